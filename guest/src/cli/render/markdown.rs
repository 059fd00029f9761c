//! The report of `check` as Markdown. Every value is escaped, so that none can add a link, a cell or markup.

use super::check::{INTEGRATION_COLUMNS, integration_summary, mark, summary};
use super::or_blank;
use crate::model::{Check, Integration, Question, Readiness};
use crate::text::printable;

const MARKUP: &str = "\\`*_[]<>|&~$";
const CHECK_COLUMNS: [&str; 4] = ["", "Check", "Detail", "Fix"];

pub fn readiness(report: &Readiness) -> String {
    let mut text = format!("## {}: {}\n\n", escaped(&report.profile), report.status);
    for (label, values) in summary(report) {
        for value in values.iter().filter(|value| !value.is_empty()) {
            text += &format!("- {label}: {}\n", escaped(value));
        }
    }
    if !report.integrations.is_empty() {
        text += &format!("\n{}\n", integration_summary(report));
        let rows = report.integrations.iter().map(integration_row);
        text += &table(INTEGRATION_COLUMNS, rows);
    }
    if !report.checks.is_empty() {
        text += &table(CHECK_COLUMNS, report.checks.iter().map(check_row));
    }
    if let Some(open) = &report.question {
        text += &question(open);
    }
    for warning in &report.warnings {
        text += &format!("\nWarning: {}\n", escaped(&warning.message));
    }
    text
}

fn integration_row(it: &Integration) -> [&str; 4] {
    let version = it.version.as_deref().unwrap_or("-");
    [&it.id, it.status.id(), version, &it.fallback]
}

fn check_row(check: &Check) -> [&str; 4] {
    let (_, mark) = mark(check);
    if check.same_cause_as.is_some() {
        return [mark, &check.name, "follows from a failure above", ""];
    }
    [mark, &check.name, &check.detail, or_blank(&check.fix)]
}

fn question(question: &Question) -> String {
    let mut text = format!("\nQuestion: {}\n\n", escaped(&question.text));
    for choice in &question.choices {
        let label = escaped(&choice.label);
        text += &format!("- `--answer {}={}`: {label}\n", question.id, choice.id);
    }
    text
}

fn table<'a>(columns: [&str; 4], rows: impl Iterator<Item = [&'a str; 4]>) -> String {
    let mut table = format!("\n| {} |\n|---|---|---|---|\n", columns.join(" | "));
    for row in rows {
        table += &format!("| {} |\n", row.map(escaped).join(" | "));
    }
    table
}

fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for c in printable(text).chars() {
        if MARKUP.contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}
