//! Keeps secrets out of reports and recordings. Values are masked where they are read, so later code cannot leak one.

use crate::data::{CREDENTIAL_FILES, KEY_FILES, SECRET_VARIABLES};
use crate::text;

/// How the tokens of well-known services start.
const TOKEN_PREFIXES: &[&str] = &[
    "sk-",
    "sk_",
    "rk_",
    "ghp_",
    "gho_",
    "ghs_",
    "ghu_",
    "github_pat_",
    "glpat-",
    "xox",
    "AKIA",
    "ASIA",
    "AIza",
    "ya29.",
    "eyJ",
    "ntn_",
    "secret_",
    "npm_",
    "pypi-",
    "hf_",
    "pplx-",
];

/// Stands for a value that is there and is not shown.
pub const WITHHELD: &str = "(withheld)";

/// How much of a value its reader needs.
#[derive(Clone, Copy)]
pub enum Exposure<'a> {
    /// Only whether it is there.
    Presence,
    /// Only whether it is one of these, in any case.
    Compared(&'a [String]),
    /// The value, less anything shaped like a credential.
    Shown,
}

impl Exposure<'_> {
    pub fn mask(self, value: &str) -> String {
        match self {
            _ if value.trim().is_empty() => String::new(),
            Self::Shown => scrub(value),
            Self::Compared(known) if text::is_among(value.trim(), known) => value.trim().into(),
            _ => WITHHELD.into(),
        }
    }
}

/// Whether a variable, key or field with this name holds a secret.
pub fn is_secret_name(name: &str) -> bool {
    text::glob_any(
        SECRET_VARIABLES,
        &name.to_ascii_uppercase().replace(['-', ' '], "_"),
    )
}

pub fn is_credential_file(path: &str) -> bool {
    text::path_matches(CREDENTIAL_FILES, path)
}

/// Whether a file may be opened for the names of its keys. `real` is `path` with its links followed.
pub fn may_read_keys(path: &str, real: &str) -> bool {
    let is_key_file = |path| text::path_matches(KEY_FILES, path);
    is_key_file(path) && (is_key_file(real) || !is_credential_file(real))
}

/// Removes a URL's login, secret parameters, and words shaped like the tokens of well-known services.
pub fn scrub(value: &str) -> String {
    if value.contains("PRIVATE KEY-----") {
        return WITHHELD.into();
    }
    let is_separator = |c: char| c.is_whitespace() || "?&;,\"'".contains(c);
    let mut scrubbed = String::with_capacity(value.len());
    let mut after_scheme = false;
    for piece in without_logins(value).split_inclusive(is_separator) {
        let word = piece.trim_end_matches(is_separator);
        match word.split_once('=') {
            Some((name, _)) if is_secret_name(name) => scrubbed.extend([name, "=", WITHHELD]),
            _ if after_scheme || word.split(['=', ':']).any(is_token) => scrubbed += WITHHELD,
            _ => scrubbed += word,
        }
        scrubbed += &piece[word.len()..];
        after_scheme = word == "Bearer";
    }
    scrubbed
}

fn without_logins(value: &str) -> String {
    let mut parts = value.split("://");
    let mut cleaned = String::from(parts.next().unwrap_or_default());
    for part in parts {
        let address = part
            .split(|c: char| c.is_whitespace() || c == '?')
            .next()
            .unwrap_or_default();
        // A password may hold a slash, so an `@` after one still ends a login when a colon comes first.
        let has_password = address
            .split('/')
            .next()
            .is_some_and(|authority| authority.contains([':', '@']));
        match address.rfind('@').filter(|_| has_password) {
            Some(at) => cleaned.extend(["://", WITHHELD, &part[at..]]),
            None => cleaned.extend(["://", part]),
        }
    }
    cleaned
}

fn is_token(word: &str) -> bool {
    word.len() >= 20 && TOKEN_PREFIXES.iter().any(|prefix| word.starts_with(prefix))
}
