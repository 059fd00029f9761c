//! Whether a .env file sets a key.
//!
//! `dotenvy` does not fit. It expands `$NAME`, so a short file can grow without limit and `KEY=$OTHER` reads as blank.
//! It also rejects lines that Node's and Python's readers take, such as `NAME=Sam's shop`, and loses the lines after.

/// The last line that names `key` decides.
pub fn sets(text: &str, key: &str) -> bool {
    let mut is_set = false;
    let mut rest = text;
    while !rest.is_empty() {
        let (line, next_lines) = rest.split_once('\n').unwrap_or((rest, ""));
        let Some((name, after_name)) = assignment(line) else {
            rest = next_lines;
            continue;
        };
        let written = after_name.trim_start();
        let value;
        (value, rest) = match quoted(&rest[line.len() - written.len()..]) {
            Some((inside, after)) => (inside, after.split_once('\n').map_or("", |(_, next)| next)),
            None if written.starts_with('#') => ("", next_lines),
            None => (written, next_lines),
        };
        if name == key {
            is_set = !value.trim().is_empty();
        }
    }
    is_set
}

/// The name in `NAME=value` or `export NAME=value`, and the rest of the line.
fn assignment(line: &str) -> Option<(&str, &str)> {
    let (before, value) = line.split_once('=')?;
    let mut words = before.split_whitespace();
    match (words.next()?, words.next(), words.next()) {
        (name, None, _) | ("export", Some(name), None) if !name.starts_with('#') => {
            Some((name, value))
        }
        _ => None,
    }
}

/// What is between the quotes that `text` starts with, which may span lines, and what follows them.
fn quoted(text: &str) -> Option<(&str, &str)> {
    let quote = text.chars().next().filter(|c| "\"'`".contains(*c))?;
    let inside = &text[1..];
    let is_escaped = |at: usize| {
        let backslashes = inside[..at].bytes().rev().take_while(|byte| *byte == b'\\');
        quote == '"' && backslashes.count() % 2 == 1
    };
    let (end, _) = inside
        .match_indices(quote)
        .find(|(at, _)| !is_escaped(*at))?;
    Some((&inside[..end], &inside[end + 1..]))
}
