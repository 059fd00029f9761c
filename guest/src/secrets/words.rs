//! Secrets that their own form or the word before them gives away: the tokens of well-known services, private keys,
//! webhook addresses, and what follows `Bearer`, `Basic`, `--password` or `--user`.

use std::ops::Range;

use super::{end_of_run, is_prose, is_quote, is_secret_key};
use crate::text;

const MIN_TOKEN_BYTES: usize = 20;
/// How the tokens of well-known services start.
const TOKEN_PREFIXES: &[&str] = &[
    "AIza",
    "AKIA",
    "eyJ",
    "gho_",
    "ghp_",
    "ghr_",
    "ghs_",
    "ghu_",
    "github_pat_",
    "glpat-",
    "ntn_",
    "pplx-",
    "sk-ant-",
    "sk-proj-",
    "sk_live_",
    "sk_test_",
    "xapp-",
    "xox",
    "ya29.",
];
/// Ordinary names start with these too, so a token must also have a digit or a capital.
const COMMON_PREFIXES: &[&str] = &[
    "ASIA", "gsk_", "hf_", "npm_", "pypi-", "rk_", "secret_", "sk-", "sk_", "xai-",
];
/// Whoever knows the rest of such an address can use it.
const WEBHOOKS: &[&str] = &[
    "api.telegram.org/bot",
    "discord.com/api/webhooks/",
    "discordapp.com/api/webhooks/",
    "hooks.slack.com/",
    "hooks.zapier.com/",
    "webhook.office.com/",
];

/// Each word, after its offset.
pub fn split(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end_of_run(text, end, |b| b.is_ascii_whitespace());
        end = end_of_run(text, start, |b| !b.is_ascii_whitespace());
        (start < end).then(|| (start, &text[start..end]))
    })
}

pub fn find(text: &str, secrets: &mut Vec<Range<usize>>) {
    let (mut previous, mut known_until) = ("", 0);
    for (start, word) in split(text) {
        if start >= known_until
            && let Some(secret) = announced(previous, text, start, word)
        {
            known_until = secret.end;
            secrets.push(secret);
        }
        if word.len() >= MIN_TOKEN_BYTES {
            tokens(word, start, secrets);
            secrets.extend(webhook(word).map(|rest| start + rest.start..start + rest.end));
        }
        previous = word;
    }
}

/// The secret that starts with `word`, by the word before it.
fn announced(previous: &str, text: &str, start: usize, word: &str) -> Option<Range<usize>> {
    let ends_with = |ending: &str| {
        let tail = previous.len().checked_sub(ending.len());
        tail.is_some_and(|at| previous.as_bytes()[at..].eq_ignore_ascii_case(ending.as_bytes()))
    };
    if previous == "PRIVATE" && word.starts_with("KEY") && text[start..].starts_with("KEY-----")
        || previous == "KEY" && word.starts_with("BLOCK-----")
    {
        return Some(0..text.len());
    }
    let is_secret = match previous.strip_prefix("--") {
        _ if ends_with("bearer") => !is_prose(word),
        _ if ends_with("basic") => is_encoded(word),
        _ if previous == "-u" || previous == "--user" => word.contains(':'),
        Some(flag) => takes_a_secret(flag) && !is_prose(word) && !word.starts_with("--"),
        None => false,
    };
    (is_secret && !word.starts_with(['$', '<'])).then(|| argument(text, start, word))
}

fn takes_a_secret(flag: &str) -> bool {
    let is_indirect = text::glob_any(&["*-file", "*-stdin", "*-env", "no-*"], flag);
    text::is_identifier(flag) && is_secret_key(flag) && !is_indirect
}

/// Whether a word is no ordinary one, as in `Basic auth` and `Visual Basic 6.0`.
fn is_encoded(word: &str) -> bool {
    let word = unquoted(word);
    let is_unusual = |b: u8| b.is_ascii_digit() || b.is_ascii_uppercase() || b == b'=';
    word.len() >= 6 && word.bytes().skip(1).any(is_unusual)
}

fn unquoted(word: &str) -> &str {
    word.trim_end_matches(['"', '\'', '`', ',', ';', '\\', '}', ']'])
}

/// A word, or a whole quotation.
fn argument(text: &str, start: usize, word: &str) -> Range<usize> {
    match word.as_bytes()[0] {
        mark if is_quote(mark) => start + 1..end_of_run(text, start + 1, |b| b != mark),
        _ => start..start + unquoted(word).len(),
    }
}

fn tokens(word: &str, offset: usize, secrets: &mut Vec<Range<usize>>) {
    let is_token_byte = |b: u8| b.is_ascii_alphanumeric() || b"-_.".contains(&b);
    let mut end = 0;
    while end < word.len() {
        let start = end_of_run(word, end, |b| !is_token_byte(b));
        end = end_of_run(word, start, is_token_byte);
        if is_token(&word[start..end]) {
            // Base64 goes on past these.
            end = end_of_run(word, end, |b| is_token_byte(b) || b"+=".contains(&b));
            secrets.push(offset + start..offset + end);
        }
    }
}

fn is_token(run: &str) -> bool {
    let looks_random = |rest: &str| {
        rest.bytes()
            .any(|b| b.is_ascii_digit() || b.is_ascii_uppercase())
    };
    run.len() >= MIN_TOKEN_BYTES
        && (TOKEN_PREFIXES.iter().any(|prefix| run.starts_with(prefix))
            || COMMON_PREFIXES
                .iter()
                .any(|prefix| run.strip_prefix(prefix).is_some_and(looks_random)))
}

fn webhook(word: &str) -> Option<Range<usize>> {
    // Most long words are paths, which this turns away at once.
    if !word.contains("://") {
        return None;
    }
    let start = WEBHOOKS
        .iter()
        .find_map(|host| Some(word.find(host)? + host.len()))?;
    Some(start..start + unquoted(&word[start..]).len())
}
