//! A profile's report as Markdown. Every value is escaped, so that none can add a link, a cell or markup.

use super::check::{INTEGRATION_COLUMNS, integration_summary, mark, summary};
use crate::model::Readiness;
use crate::text::printable;

fn escaped(text: &str) -> String {
    printable(text)
        .chars()
        .flat_map(|c| {
            "\\`*_[]<>|&~$"
                .contains(c)
                .then_some('\\')
                .into_iter()
                .chain([c])
        })
        .collect()
}

fn table(columns: [&str; 4], rows: impl Iterator<Item = [String; 4]>) -> String {
    let head = format!("\n| {} |\n|---|---|---|---|\n", columns.join(" | "));
    rows.fold(head, |table, row| {
        table + &format!("| {} |\n", row.map(|cell| escaped(&cell)).join(" | "))
    })
}

pub fn readiness(report: &Readiness) -> String {
    let mut text = format!("## {}: {}\n\n", escaped(&report.profile), report.status);
    let mut current = "";
    for (label, value) in summary(report)
        .into_iter()
        .filter(|(_, value)| !value.is_empty())
    {
        current = if label.is_empty() { current } else { label };
        text += &format!("- {current}: {}\n", escaped(&value));
    }
    if !report.integrations.is_empty() {
        let rows = report.integrations.iter().map(|it| {
            [
                it.id.clone(),
                it.status.to_string(),
                it.version.clone().unwrap_or_else(|| "-".into()),
                it.fallback.clone(),
            ]
        });
        text += &format!(
            "\n{}\n{}",
            integration_summary(report),
            table(INTEGRATION_COLUMNS, rows)
        );
    }
    if !report.checks.is_empty() {
        let rows = report.checks.iter().map(|it| {
            [
                mark(it).1.into(),
                it.name.clone(),
                it.detail.clone(),
                it.fix.clone().unwrap_or_default(),
            ]
        });
        text += &table(["", "Check", "Detail", "Fix"], rows);
    }
    if let Some(question) = &report.question {
        text += &format!("\nQuestion: {}\n\n", escaped(&question.text));
        text.extend(question.choices.iter().map(|it| {
            format!(
                "- `--answer {}={}`: {}\n",
                question.id,
                it.id,
                escaped(&it.label)
            )
        }));
    }
    text.extend(
        report
            .warnings
            .iter()
            .map(|warning| format!("\nWarning: {}\n", escaped(&warning.message))),
    );
    text
}
