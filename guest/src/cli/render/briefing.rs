//! What a session-start hook tells the model and the shell.
//!
//! The model takes these lines as instructions, so they hold only our words, the profile's own and plain ids. A check's
//! detail, a warning and a config value may all quote someone else's file, and are left out.

use serde_json::Value;

use crate::model::{Detection, Readiness};
use crate::text::{self, printable};

const MAX_LINE_CHARS: usize = 500;

fn plain(id: &str) -> Option<&str> {
    (text::is_identifier(id) && id.len() <= 64).then_some(id)
}

pub fn environment(report: &Detection) -> String {
    let agent = report.agent.as_ref().map_or("none".into(), |agent| {
        let version = agent
            .version
            .as_deref()
            .filter(|it| crate::parse::version::parse(it).is_some())
            .and_then(plain);
        [plain(&agent.id).unwrap_or("unlisted")]
            .into_iter()
            .chain(version)
            .collect::<Vec<_>>()
            .join(" ")
    });
    let unattended = if report.attended == Some(false) {
        " Nobody is watching, so questions cannot be answered."
    } else {
        ""
    };
    let offline = if report.network.is_some() {
        " The network is disabled."
    } else {
        ""
    };
    format!(
        "hostsense: agent {agent}, environment {}. Do not detect these again.{unattended}{offline}",
        report.environment
    )
}

pub fn profile(report: &Readiness) -> Vec<String> {
    let mut head = format!("{}: {}", report.profile, report.status);
    head.extend(
        report
            .active_provider
            .iter()
            .map(|provider| format!(", provider {provider}")),
    );
    head.extend(
        report
            .load
            .iter()
            .map(|load| format!(", load {}", Value::from(load.as_str()))),
    );
    let mut lines = vec![head + "."];
    for check in report
        .checks
        .iter()
        .filter(|check| check.passed == Some(false))
    {
        let fix = check
            .fix
            .as_ref()
            .map(|fix| format!(" Fix: {fix}"))
            .unwrap_or_default();
        lines.push(format!(
            "- {}: {}.{fix}",
            if check.blocks() { "Failed" } else { "Warning" },
            check.name
        ));
    }
    if let Some(question) = &report.question {
        let ids: Vec<&str> = question
            .choices
            .iter()
            .map(|choice| choice.id.as_str())
            .collect();
        lines.push(format!(
            "- When it is needed, ask the user: {} ({})",
            question.text,
            text::list(&ids, "or")
        ));
    }
    if !report.needs.is_empty() {
        lines.push(format!(
            "- A hook cannot see your {}. Check again with them before use.",
            text::list(&report.needs, "or")
        ));
    }
    if let Some(lookup) = &report.config_lookup {
        lines.push(format!("- Config: {lookup}"));
    }
    if !report.integrations.is_empty() {
        let usable: Vec<&str> = report
            .integrations
            .iter()
            .filter_map(|it| plain(it.use_skill.as_deref()?))
            .collect();
        let list = if usable.is_empty() {
            "none".into()
        } else {
            usable.join(", ")
        };
        lines.push(format!(
            "- Optional skills to use: {list}. Use the fallback for the rest."
        ));
    }
    lines
        .iter()
        .map(|line| text::shorten(&printable(line), MAX_LINE_CHARS))
        .collect()
}
