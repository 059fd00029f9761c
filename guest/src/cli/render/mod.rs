//! Reports as text for people. Colour only repeats what the words and marks say.

pub mod briefing;
pub mod check;
pub mod markdown;
mod page;

pub use page::{Page, Tone, cell};

use crate::model::{
    Aspect, Channel, Detection, Evidence, Inventory, LaunchVerdict, Network, PluginState, Question,
    Response, Role, Vetting,
};
use crate::text;

fn agent_line(report: &Detection) -> String {
    report.agent.as_ref().map_or("none".into(), |agent| {
        [&*agent.name, agent.version.as_deref().unwrap_or_default()]
            .join(" ")
            .trim_end()
            .into()
    })
}

pub fn detection(page: &mut Page, report: &Detection, explain: bool) {
    page.row("Agent", Tone::Strong, &agent_line(report));
    if let Some(agent) = &report.agent {
        page.row(
            "Id",
            Tone::Plain,
            &format!("{} ({} confidence)", agent.id, agent.confidence),
        );
        page.row(
            "Surface",
            Tone::Plain,
            agent.surface.as_deref().unwrap_or_default(),
        );
        page.row(
            "Session",
            Tone::Plain,
            agent.session_id.as_deref().unwrap_or_default(),
        );
    }
    if report.chain.len() > 1 {
        let chain = if report.chain_ordered {
            report.chain.join(" inside ")
        } else {
            report.chain.join(", ") + " (order unknown)"
        };
        page.row("Chain", Tone::Plain, &chain);
    }
    page.row("Environment", Tone::Strong, report.environment);
    page.row("Role", Tone::Plain, report.role.map_or("", Role::id));
    page.row(
        "Attended",
        Tone::Plain,
        report
            .attended
            .map_or("", |attended| if attended { "yes" } else { "no" }),
    );
    page.row(
        "CI",
        Tone::Plain,
        if report.ci == Some(true) { "yes" } else { "" },
    );
    page.row(
        "Network",
        Tone::Wary,
        report.network.map_or("", Network::id),
    );
    let how = match report.ask {
        Channel::Terminal => "prompt the user directly",
        Channel::Elicitation => "show an MCP form",
        Channel::Model => "return the question for the model to ask",
        Channel::None => "nobody is there to answer",
    };
    page.row("Ask", Tone::Plain, &format!("{} ({how})", report.ask));
    if explain {
        evidence(page, &report.evidence);
    } else {
        let mut signs = Vec::new();
        let decisive = report
            .evidence
            .iter()
            .filter(|it| matches!(it.field, Aspect::Agent | Aspect::Environment) && !it.overruled);
        text::extend_new(
            &mut signs,
            decisive
                .map(|it| format!("{} {}", it.source, it.key))
                .collect(),
        );
        let hidden = report.evidence.len() - signs.len().min(3);
        signs.truncate(3);
        signs.extend(
            (hidden > 0)
                .then(|| format!("{hidden} more with --explain"))
                .filter(|_| report.evidence.iter().any(|it| it.field == Aspect::Agent)),
        );
        page.row("Evidence", Tone::Faint, &signs.join(", "));
    }
    page.warnings(&report.warnings);
}

fn evidence(page: &mut Page, evidence: &[Evidence]) {
    page.heading(if evidence.is_empty() {
        "No evidence of an agent"
    } else {
        "Evidence"
    });
    let row = |it: &Evidence| {
        let note = it
            .note
            .as_ref()
            .map(|note| format!("overruled: {note}"))
            .unwrap_or_default();
        vec![
            cell(Tone::Faint, it.source.id()),
            cell(Tone::Plain, &it.key),
            (Tone::Plain, format!("{}: {}", it.field, it.supports)),
            (Tone::Wary, note),
        ]
    };
    page.table(&evidence.iter().map(row).collect::<Vec<_>>());
}

pub fn inventory(page: &mut Page, report: &Inventory, explain: bool) {
    page.heading(&format!(
        "{} of {} loaded",
        report.loaded.len(),
        text::count(report.plugins.len(), "plugin")
    ));
    let mut rows = Vec::new();
    for plugin in &report.plugins {
        let is_loaded = plugin.state == PluginState::Loaded;
        rows.push(vec![
            if is_loaded {
                cell(Tone::Good, "✓")
            } else {
                cell(Tone::Faint, "-")
            },
            cell(Tone::Plain, &plugin.id),
            cell(Tone::Plain, plugin.version.as_deref().unwrap_or_default()),
            cell(
                if is_loaded { Tone::Good } else { Tone::Wary },
                plugin.state.id(),
            ),
            cell(
                Tone::Faint,
                if is_loaded && !explain {
                    plugin.scope.as_deref().unwrap_or_default()
                } else {
                    &plugin.reason
                },
            ),
        ]);
    }
    page.table(&rows);
    page.heading(&text::count(report.skills.len(), "skill"));
    let row = |skill: &crate::model::Skill| {
        let summary = || text::shorten(skill.description.as_deref().unwrap_or_default(), 60);
        let last = if explain {
            skill
                .path
                .clone()
                .unwrap_or_else(|| "listed by the session".into())
        } else {
            summary()
        };
        vec![
            cell(Tone::Plain, &skill.id),
            cell(Tone::Plain, skill.version.as_deref().unwrap_or_default()),
            (Tone::Faint, last),
        ]
    };
    page.table(&report.skills.iter().map(row).collect::<Vec<_>>());
    page.warnings(&report.warnings);
}

fn status_tone(status: &str) -> Tone {
    match status {
        "ready" | "ok" | "detected" => Tone::Good,
        "blocked" => Tone::Bad,
        "not-found" | "disabled" => Tone::Faint,
        _ => Tone::Wary,
    }
}

pub fn launch_verdict(page: &mut Page, report: &LaunchVerdict) {
    let reason = report
        .reason
        .map(|reason| format!(" ({reason})"))
        .unwrap_or_default();
    page.line(&[
        (Tone::Strong, report.program),
        (Tone::Plain, ": "),
        (status_tone(report.verdict.id()), report.verdict.id()),
        (Tone::Plain, &reason),
    ]);
    page.row(
        "Version",
        Tone::Plain,
        report.version.as_deref().unwrap_or_default(),
    );
    page.row(
        "Path",
        Tone::Plain,
        report.path.as_deref().unwrap_or_default(),
    );
    page.row("Detail", Tone::Plain, &report.detail);
    page.row("Unset", Tone::Plain, &report.unset_env.join(", "));
    page.row(
        "Fix",
        Tone::Strong,
        report.fix.as_deref().unwrap_or_default(),
    );
    page.warnings(&report.warnings);
}

fn question(page: &mut Page, question: &Question, channel: Channel) {
    page.gap();
    question
        .text
        .lines()
        .for_each(|line| page.line(&[(Tone::Strong, line)]));
    let row = |choice: &crate::model::Choice| {
        let mark = if question.recommended.as_ref() == Some(&choice.id) {
            " (recommended)"
        } else {
            ""
        };
        let label = if choice.label == choice.id {
            ""
        } else {
            &choice.label
        };
        vec![
            cell(Tone::Strong, &choice.id),
            cell(Tone::Plain, label),
            cell(Tone::Faint, [&choice.description, mark].concat().trim()),
        ]
    };
    let by_model = matches!(channel, Channel::Model | Channel::Elicitation);
    page.table(
        &if by_model {
            &question.options
        } else {
            &question.choices
        }
        .iter()
        .map(row)
        .collect::<Vec<_>>(),
    );
    let lead = match channel {
        _ if by_model => "Ask the user (with AskUserQuestion, if you have it), then run",
        Channel::None => "Nobody can be asked here. Run",
        _ => "No answer was given. Run",
    };
    page.line(&[(
        Tone::Plain,
        &format!("{lead} this again with --answer {}=ID", question.id),
    )]);
}

/// An answer is its id alone, so that a shell can capture it.
pub fn response(page: &mut Page, report: &Response) {
    match &report.question {
        Some(open) => question(page, open, report.channel),
        None => page.line(&[(Tone::Plain, report.answer.as_deref().unwrap_or_default())]),
    }
}

pub fn vetting(page: &mut Page, report: &Vetting) {
    if !report.accepted {
        page.line(&[
            (Tone::Wary, "use the fallback"),
            (Tone::Plain, ": "),
            (Tone::Plain, &report.fallback),
        ]);
        return page.row(
            "Reason",
            Tone::Plain,
            report.reason.as_deref().unwrap_or_default(),
        );
    }
    let counts = report
        .results
        .as_ref()
        .and_then(|results| results.as_array())
        .map(|results| {
            format!(
                ": {}, {} dropped; --json lists them",
                text::count(results.len(), "new result"),
                text::count(report.duplicates as usize, "duplicate")
            )
        });
    page.line(&[
        (Tone::Good, "accepted"),
        (Tone::Plain, &counts.unwrap_or_default()),
    ]);
}
