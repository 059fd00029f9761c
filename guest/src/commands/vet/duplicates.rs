//! Drops search results that the caller has already, however each source writes their ids.
//!
//! Dropping a distinct record is worse than keeping a copy, so only what cannot tell two works apart is ignored.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::parse::json;
use crate::text;

/// What sources write where they have no value.
const PLACEHOLDERS: &[&str] = &[
    "n/a",
    "na",
    "none",
    "null",
    "unknown",
    "untitled",
    "not available",
    "tbd",
    "-",
    "?",
];

/// Keeps the first of each, in order.
pub fn remove(mut results: Vec<Value>, built_in: &[Value], keys: &[String]) -> Vec<Value> {
    let identities = |record: &Value| -> BTreeSet<String> {
        let of_key = |key: &String| {
            let value = json::scalar(super::field(record, key)?)?;
            identity(&key.to_ascii_lowercase(), &value)
        };
        keys.iter().filter_map(of_key).collect()
    };
    let mut seen: BTreeSet<String> = built_in.iter().flat_map(identities).collect();
    results.retain(|record| {
        let own = identities(record);
        let is_new = own.is_disjoint(&seen);
        // Every id of a duplicate is remembered too, since a third copy may share only that one.
        seen.extend(own);
        is_new
    });
    results
}

/// `None` for a value that identifies nothing.
fn identity(key: &str, value: &str) -> Option<String> {
    let value = value.trim();
    if text::is_among(value, PLACEHOLDERS) {
        return None;
    }
    let plain = match key {
        "doi" => doi(value)?,
        "pmid" => {
            let digits = value.chars().filter(char::is_ascii_digit);
            digits.skip_while(|digit| *digit == '0').collect()
        }
        "title" => title(value),
        "url" => {
            let address = address(value)?;
            match address.split_once('/') {
                Some(("doi.org" | "dx.doi.org", doi)) => return identity("doi", doi),
                Some(("pubmed.ncbi.nlm.nih.gov", pmid))
                    if pmid.bytes().all(|b| b.is_ascii_digit()) =>
                {
                    return identity("pmid", pmid);
                }
                _ => address,
            }
        }
        _ => value.to_lowercase(),
    };
    (!plain.is_empty()).then(|| format!("{key} {plain}"))
}

/// A registrant is a number, which a template such as `10.xxxx/xxxxx` is not.
fn doi(value: &str) -> Option<String> {
    let doi = value[value.find("10.")?..]
        .to_lowercase()
        .replace("%2f", "/");
    let (registrant, name) = doi.trim_end_matches(['.', '/']).split_once('/')?;
    let is_registrant = registrant.bytes().all(|b| b.is_ascii_digit() || b == b'.');
    let is_name = name.contains(|c| c != 'x');
    (is_registrant && is_name).then(|| format!("{registrant}/{name}"))
}

/// Without case, spaces and punctuation. Signs, symbols and marks stay: `HER2-` is not `HER2+`, and `1.5` is not `15`.
fn title(value: &str) -> String {
    let is_dash = |c: char| matches!(c, '-' | '‐'..='―' | '−');
    let is_punctuation = |c: char| {
        c.is_whitespace() || ".,:;!?'\"`()[]{}_*/\\‘’“”«»…、。，：；！？（）「」".contains(c)
    };
    let chars: Vec<char> = value.to_lowercase().chars().collect();
    let mut plain = String::new();
    for (at, &c) in chars.iter().enumerate() {
        let before = at.checked_sub(1).map_or(' ', |at| chars[at]);
        let after = chars.get(at + 1).copied().unwrap_or(' ');
        let is_sign = before.is_alphanumeric() && is_punctuation(after)
            || is_punctuation(before) && after.is_numeric();
        if is_dash(c) {
            plain.extend((is_sign || before.is_numeric() && after.is_numeric()).then_some('-'));
        } else if !is_punctuation(c) || before.is_numeric() && after.is_numeric() {
            plain.push(c);
        }
    }
    plain
}

/// Without the scheme, `www.`, tracking parameters, a final slash and a fragment that is only a place on the page.
/// Only the host ignores case.
fn address(url: &str) -> Option<String> {
    let url = url.split_once("://").map_or(url, |(_, rest)| rest);
    let (url, fragment) = url.split_once('#').unwrap_or((url, ""));
    let (location, query) = url.split_once('?').unwrap_or((url, ""));
    let (host, path) = location.split_at(location.find('/').unwrap_or(location.len()));
    if host.contains(char::is_whitespace) {
        return None;
    }

    let mut address = host.to_lowercase().trim_start_matches("www.").to_owned();
    address += path.trim_end_matches('/');
    for parameter in query
        .split('&')
        .filter(|it| !it.is_empty() && !it.starts_with("utm_"))
    {
        address.extend(["&", parameter]);
    }
    let is_route = fragment.contains(['/', '=', '!'])
        && !fragment.starts_with(":~:")
        && !fragment.starts_with("page=");
    if is_route {
        address.extend(["#", fragment]);
    }
    Some(address)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    fn kept(key: &str, first: &str, second: &str) -> usize {
        let records = vec![json!({key: first}), json!({key: second})];
        super::remove(records, &[], &[key.into()]).len()
    }

    #[test]
    fn distinct_records_are_kept() {
        for (key, first, second) in [
            ("title", "HER2+ breast cancer", "HER2- breast cancer"),
            ("title", "HER2 breast cancer", "HER2- breast cancer"),
            ("title", "Memory safety in C", "Memory safety in C++"),
            ("title", "Stroke at age < 65", "Stroke at age > 65"),
            ("title", "A dose of 1.5 mg", "A dose of 15 mg"),
            ("title", "Storage at -20 C", "Storage at 20 C"),
            ("title", "การปลูกข้าว", "การปลูกข่าว"),
            ("title", "TNF-α in sepsis", "TNF-β in sepsis"),
            ("title", "Untitled", "Untitled"),
            (
                "url",
                "https://a.example/?id=aB3x",
                "https://a.example/?id=Ab3X",
            ),
            ("url", "https://a.example/aB", "https://a.example/Ab"),
            (
                "url",
                "https://a.example/#/paper/1",
                "https://a.example/#/paper/2",
            ),
            (
                "url",
                "https://pubmed.ncbi.nlm.nih.gov/?term=a1",
                "https://pubmed.ncbi.nlm.nih.gov/?term=b1",
            ),
            ("url", "N/A", "N/A"),
            ("url", "see the appendix", "see the appendix"),
            ("doi", "10.xxxx/xxxxx", "10.xxxx/xxxxx"),
        ] {
            assert_eq!(kept(key, first, second), 2, "{first} and {second}");
        }
    }

    #[test]
    fn a_copy_is_dropped_however_it_is_written() {
        for (key, first, second) in [
            (
                "title",
                "Long-term Outcomes: A Review.",
                "Long term outcomes - a review",
            ),
            ("title", "COVID–19 in 2020–2021", "Covid 19 in 2020-2021"),
            (
                "url",
                "https://www.A.example/a/?utm_source=x#top",
                "http://a.example/a",
            ),
            (
                "url",
                "https://doi.org/10.1000/ABC",
                "https://dx.doi.org/10.1000%2Fabc",
            ),
            ("doi", "https://doi.org/10.1000/ABC", "10.1000/abc"),
            ("pmid", "PMID: 0123", "123"),
        ] {
            assert_eq!(kept(key, first, second), 1, "{first} and {second}");
        }
    }
}
