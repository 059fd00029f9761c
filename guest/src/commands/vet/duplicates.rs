//! Drops search results that the caller has already, however each source writes their ids.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::parse::json;

/// Keeps the first of each, in order.
pub fn remove(mut results: Vec<Value>, built_in: &[Value], keys: &[String]) -> Vec<Value> {
    let identities = |record: &Value| -> Vec<String> {
        let of_key = |key: &String| {
            identity(
                &key.to_ascii_lowercase(),
                &json::scalar(super::field(record, key)?)?,
            )
        };
        let mut identities = Vec::new();
        crate::text::extend_new(&mut identities, keys.iter().filter_map(of_key).collect());
        identities
    };
    let mut seen = BTreeSet::new();
    seen.extend(built_in.iter().flat_map(identities));
    // Every id of a duplicate is remembered too, since a third copy may share only that one.
    results.retain(|record| {
        identities(record)
            .into_iter()
            .filter(|id| !seen.insert(id.clone()))
            .count()
            == 0
    });
    results
}

fn identity(key: &str, value: &str) -> Option<String> {
    let value = value.trim().to_lowercase();
    let plain: String = match key {
        "doi" => value[value.find("10.")?..]
            .trim_end_matches(['.', '/'])
            .replace("%2f", "/"),
        "pmid" => value
            .chars()
            .filter(char::is_ascii_digit)
            .skip_while(|digit| *digit == '0')
            .collect(),
        "title" => value.chars().filter(|c| c.is_alphanumeric()).collect(),
        "url" => {
            let address = address(&value);
            match address.split_once('/') {
                Some(("doi.org" | "dx.doi.org", doi)) => return identity("doi", doi),
                Some(("pubmed.ncbi.nlm.nih.gov", pmid)) => return identity("pmid", pmid),
                _ => address,
            }
        }
        _ => value,
    };
    (!plain.is_empty()).then(|| format!("{key} {plain}"))
}

/// Without the scheme, `www.`, the fragment, tracking parameters and a final slash.
fn address(url: &str) -> String {
    let url = url
        .split_once("://")
        .map_or(url, |(_, rest)| rest)
        .trim_start_matches("www.");
    let url = url.split('#').next().unwrap_or_default();
    let (path, query) = url.split_once('?').unwrap_or((url, ""));
    let parameters = query
        .split('&')
        .filter(|parameter| !parameter.is_empty() && !parameter.starts_with("utm_"));
    parameters.fold(
        path.trim_end_matches('/').into(),
        |address: String, parameter| address + "&" + parameter,
    )
}
