//! The commands that failed checks advise. A gate must let them run, or the profile could never become ready.

use super::gate::{Call, Gate};
use super::invocation::{self, Invocation, program_name};
use crate::model::Readiness;
use crate::parse::shell::Dialect;

/// One simple command that a fix names.
struct Remedy {
    source: String,
    words: Vec<String>,
}

/// The advised command, if the gated part of `call` does nothing but follow the fixes of `reports`. It is empty for
/// an advised tool that takes no command.
pub fn for_call(reports: &[Readiness], gates: &[Gate], call: &Call) -> Option<String> {
    let remedies = advised(reports);
    if call.invocations.is_empty() {
        let is_advised = remedies.iter().any(|it| it.is_tool(call));
        return is_advised.then(String::new);
    }
    let mut followed = None;
    for invocation in &call.invocations {
        let is_gated = gates.iter().any(|gate| gate.covers_command(invocation));
        if let Some(remedy) = remedies.iter().find(|it| it.is(invocation)) {
            followed = Some(remedy.source.clone());
        } else if is_gated && !only_prepares(invocation) {
            return None;
        }
    }
    followed
}

/// Whether it does no work of its own, and so may stand beside a fix.
fn only_prepares(invocation: &Invocation) -> bool {
    let program = invocation.layers.last().map(|words| words[0].as_str());
    invocation.is_script || matches!(program, None | Some("cd"))
}

fn advised(reports: &[Readiness]) -> Vec<Remedy> {
    let checks = reports.iter().flat_map(|report| &report.checks);
    let failed = checks.filter(|check| check.passed == Some(false));
    let lines = failed
        .filter_map(|check| check.fix.as_deref())
        .flat_map(command_lines);
    let invocations = lines.flat_map(|line| invocation::all(&line, Dialect::Posix));
    let remedy = |it: Invocation| {
        Some(Remedy {
            words: comparable(it.layers.last()?),
            source: it.source,
        })
    };
    invocations.filter_map(remedy).collect()
}

/// What a fix has in backticks, or else what follows its word "run", up to the end of the clause.
fn command_lines(fix: &str) -> Vec<String> {
    let mut lines: Vec<&str> = fix.split('`').skip(1).step_by(2).collect();
    if lines.is_empty() {
        let after_run = fix.split_once("Run ").or(fix.split_once(" run "));
        lines.extend(after_run.map(|(_, rest)| first_clause(rest)));
    }
    lines.into_iter().map(with_plain_placeholders).collect()
}

/// A shell would take `<model>` for a redirection.
fn with_plain_placeholders(line: &str) -> String {
    let word = |word: &str| match word.split_once('<') {
        Some((flag, _)) if word.ends_with('>') => format!("{flag}VALUE"),
        _ => word.into(),
    };
    line.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

fn first_clause(text: &str) -> &str {
    const ENDS: &[&str] = &[". ", ", ", " to ", " and ", " or ", " in ", " first"];
    let end = ENDS.iter().filter_map(|end| text.find(end)).min();
    let clause = &text[..end.unwrap_or(text.len())];
    clause.trim_end_matches('.').trim_matches(['"', '\''])
}

/// The program by its name, and `--flag=value` as two words.
fn comparable(words: &[String]) -> Vec<String> {
    let mut comparable = vec![program_name(&words[0]).to_string()];
    for word in &words[1..] {
        match word.split_once('=').filter(|_| word.starts_with("--")) {
            Some((flag, value)) => comparable.extend([flag.into(), value.into()]),
            None => comparable.push(word.clone()),
        }
    }
    comparable
}

/// Such as `MODEL`.
fn is_placeholder(word: &str) -> bool {
    word.len() > 1 && word.chars().all(|c| c.is_ascii_uppercase() || c == '_')
}

impl Remedy {
    /// More arguments may follow the advised ones, unless the fix names only the program.
    fn is(&self, invocation: &Invocation) -> bool {
        let Some(words) = invocation.layers.last() else {
            return false;
        };
        let words = comparable(words);
        let (program, advised) = (&self.words[0], &self.words[1..]);
        let given = &words[1..];
        let agrees =
            |(advised, given): (&String, &String)| advised == given || is_placeholder(advised);
        *program == words[0]
            && given.len() >= advised.len()
            && given.is_empty() == advised.is_empty()
            && advised.iter().zip(given).all(agrees)
    }

    fn is_tool(&self, call: &Call) -> bool {
        matches!(&self.words[..], [only] if !only.contains('*') && call.tool.is_tool(only))
    }
}
