//! A profile's report as text.

use serde_json::Value;

use super::{Page, Tone, cell, status_tone};
use crate::model::{Check, IntegrationStatus, Need, Readiness};
use crate::parse::json;

pub const INTEGRATION_COLUMNS: [&str; 4] = ["Plugin", "Status", "Version", "Fallback"];

pub fn integration_summary(report: &Readiness) -> String {
    let detected = report
        .integrations
        .iter()
        .filter(|it| it.status == IntegrationStatus::Detected)
        .count();
    format!(
        "Integrations: {detected} of {} detected, override: {}",
        report.integrations.len(),
        report.integration_override
    )
}

/// The labelled lines above the tables. Some values are empty.
pub fn summary(report: &Readiness) -> Vec<(&'static str, String)> {
    let shown = |value: &Value| json::scalar(value).unwrap_or_else(|| value.to_string());
    let mut rows = vec![("Environment", report.execution_environment.clone())];
    for (label, pairs) in [("Labels", &report.labels), ("Config", &report.config)] {
        if label == "Config" {
            rows.push((
                "Provider",
                report.active_provider.clone().unwrap_or_default(),
            ));
            rows.push(("Load", report.load.clone().unwrap_or_default()));
        }
        rows.extend(pairs.iter().enumerate().map(|(at, (key, value))| {
            (
                if at == 0 { label } else { "" },
                format!("{key} = {}", shown(value)),
            )
        }));
    }
    rows.push(("Missing", report.missing_config.join(", ")));
    rows.push(("Look up", report.config_lookup.clone().unwrap_or_default()));
    rows.push((
        "Needs",
        report
            .needs
            .iter()
            .map(|need| how_to_give(*need))
            .collect::<Vec<_>>()
            .join(", "),
    ));
    rows
}

fn how_to_give(need: Need) -> String {
    match need {
        Need::Tools | Need::Skills => format!("{need} (pass --{need} A,B)"),
        Need::Prompt => "prompt (pass --prompt-file FILE)".into(),
        _ => format!("{need} (it is withheld)"),
    }
}

pub fn mark(check: &Check) -> (Tone, &'static str) {
    match check.passed {
        Some(true) => (Tone::Good, "✓"),
        None => (Tone::Wary, "?"),
        _ if check.blocks() => (Tone::Bad, "✗"),
        _ => (Tone::Wary, "!"),
    }
}

pub fn readiness(page: &mut Page, report: &Readiness, explain: bool) {
    page.line(&[
        (Tone::Strong, &report.profile),
        (Tone::Plain, ": "),
        (status_tone(report.status.id()), report.status.id()),
    ]);
    summary(report)
        .iter()
        .for_each(|(label, value)| page.row(label, Tone::Plain, value));
    if !report.integrations.is_empty() {
        page.heading(&integration_summary(report));
        let mut rows = vec![
            INTEGRATION_COLUMNS
                .map(|name| cell(Tone::Faint, name))
                .into(),
        ];
        rows.extend(report.integrations.iter().map(|it| {
            let version = cell(Tone::Plain, it.version.as_deref().unwrap_or("-"));
            let row = [
                cell(Tone::Plain, &it.id),
                cell(status_tone(it.status.id()), it.status.id()),
                version,
                cell(Tone::Plain, &it.fallback),
            ];
            row.into_iter()
                .chain(explain.then(|| cell(Tone::Faint, &it.detail)))
                .collect::<Vec<_>>()
        }));
        page.table(&rows);
    }
    if !report.checks.is_empty() {
        page.gap();
    }
    for check in &report.checks {
        let (tone, mark) = mark(check);
        page.line(&[
            (Tone::Plain, "  "),
            (tone, mark),
            (Tone::Plain, " "),
            (Tone::Plain, &check.name),
        ]);
        if explain || check.passed != Some(true) {
            page.line(&[(Tone::Plain, "      "), (Tone::Faint, &check.detail)]);
        }
        if let Some(fix) = &check.fix {
            page.line(&[
                (Tone::Plain, "      "),
                (Tone::Strong, "fix: "),
                (Tone::Plain, fix),
            ]);
        }
    }
    if let Some(question) = &report.question {
        super::question(page, question, report.detection.ask);
    }
    if explain {
        super::evidence(page, &report.detection.evidence);
    }
    page.warnings(&report.warnings);
}
