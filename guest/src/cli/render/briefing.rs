//! What a hook tells the model.
//!
//! The model takes these lines as instructions, so they hold only our words, the profile's own and plain ids. A check's
//! detail, a warning and a config value may all quote someone else's file, and are left out.

use serde_json::Value;

use crate::model::{
    Agent, Check, Detection, FactValue, IntegrationStatus, Need, PassedOver, Question, Readiness,
};
use crate::parse::version;
use crate::text::{self, printable};

const MAX_LINE_CHARS: usize = 500;
const MAX_ID_BYTES: usize = 64;

/// `word`, if it is too plain to be taken for an instruction.
pub fn plain(word: &str) -> Option<&str> {
    let is_plain = word.len() <= MAX_ID_BYTES && text::is_identifier(&word.replace('/', "."));
    is_plain.then_some(word)
}

/// Text that the model can tell from our own words.
pub fn quoted(text: &str) -> String {
    Value::from(printable(text)).to_string()
}

pub fn as_line(text: &str) -> String {
    text::shorten(&printable(text), MAX_LINE_CHARS)
}

pub fn environment(report: &Detection) -> String {
    let agent = report.agent.as_ref().map_or("none".into(), release);
    let environment = report.environment;
    let mut line =
        format!("hostsense: agent {agent}, environment {environment}. Do not detect these again.");
    if report.attended == Some(false) {
        line += " Nobody is watching, so questions cannot be answered.";
    }
    if report.network.is_some() {
        line += " The network is disabled.";
    }
    line
}

fn release(agent: &Agent) -> String {
    let id = plain(&agent.id).unwrap_or("unlisted");
    match plain_version(agent.version.as_deref()) {
        Some(version) => format!("{id} {version}"),
        None => id.into(),
    }
}

pub fn plain_version(given: Option<&str>) -> Option<&str> {
    plain(given.filter(|it| version::parse(it).is_some())?)
}

pub fn profile(report: &Readiness) -> Vec<String> {
    let mut points = Vec::new();
    if let Some(notice) = passed_over(report) {
        points.push(format!(
            "{notice} Tell the user before you use this provider."
        ));
    }
    points.extend(failures(report).map(failure));
    if let Some(open) = &report.question {
        points.push(format!(
            "When it is needed, ask the user: {}",
            question(open)
        ));
    }
    points.extend(open_needs(report));
    if report.needs.is_empty() && !report.unchecked_providers.is_empty() {
        points.push(format!(
            "If you have tools for {}, check again {}.",
            unchecked_providers(report),
            how_to_give(Need::Tools)
        ));
    }
    if let Some(lookup) = &report.config_lookup {
        points.push(format!("Config: {lookup}"));
    }
    let facts: Vec<String> = report.facts.iter().filter_map(fact).collect();
    if !facts.is_empty() {
        points.push(format!("Facts: {}.", facts.join(", ")));
    }
    if !report.integrations.is_empty() {
        let usable = usable_integrations(report).join(", ");
        let list = if usable.is_empty() { "none" } else { &usable };
        points.push(format!(
            "Optional skills to use: {list}. Use the fallback for the rest."
        ));
    }

    let mut lines = vec![as_line(&head(report))];
    lines.extend(points.iter().map(|point| as_line(&format!("- {point}"))));
    lines
}

fn head(report: &Readiness) -> String {
    let mut head = format!("{}: {}", report.profile, report.status);
    if let Some(provider) = &report.active_provider {
        head += &format!(", provider {provider}");
    }
    // The user asked for another provider, and should hear of it before this one is loaded.
    if let (Some(load), None) = (&report.load, &report.passed_over) {
        head += &format!(", load {}", quoted(load));
    }
    head + "."
}

pub fn passed_over(report: &Readiness) -> Option<String> {
    let PassedOver { provider, source } = report.passed_over.as_ref()?;
    Some(format!(
        "{source} names {provider}, which was not found, so it was passed over."
    ))
}

/// One failed check for each cause.
pub fn failures(report: &Readiness) -> impl Iterator<Item = &Check> {
    let is_own_failure =
        |check: &&Check| check.passed == Some(false) && check.same_cause_as.is_none();
    report.checks.iter().filter(is_own_failure)
}

/// A check's name states what is wished for, so it must not stand as a sentence of its own.
pub fn failure(check: &Check) -> String {
    let kind = if check.blocks() {
        "Requirement"
    } else {
        "Warning: recommendation"
    };
    let failure = format!("{kind} not met: {}.", quoted(&check.name));
    match &check.fix {
        Some(fix) => format!("{failure} Fix: {fix}"),
        None => failure,
    }
}

pub fn question(question: &Question) -> String {
    let ids: Vec<&str> = question.choices.iter().map(|it| it.id.as_str()).collect();
    format!("{} ({})", question.text, text::list(&ids, "or"))
}

fn open_needs(report: &Readiness) -> Option<String> {
    if report.needs.is_empty() {
        return None;
    }
    let needs = text::list(&report.needs, "and");
    Some(if report.waits_for_the_session() {
        format!(
            "Not known yet: your {needs}. Unless hostsense settles this later, check again before use."
        )
    } else {
        let ways: Vec<&str> = report.needs.iter().map(|&need| how_to_give(need)).collect();
        format!(
            "Not known to this hook: {needs}. Before use, check again {}.",
            text::list(&ways, "and")
        )
    })
}

/// The providers that only tools would show.
pub fn unchecked_providers(report: &Readiness) -> String {
    text::shorten(&text::list(&report.unchecked_providers, "or"), 80)
}

/// Words that follow "run it again".
pub fn how_to_give(need: Need) -> &'static str {
    match need {
        Need::Tools => "with --tools A,B (your MCP tools' names)",
        Need::Skills => "with --skills A,B (your skills' names)",
        Need::Prompt => "with --prompt-file FILE",
        Need::Run => "with --allow-run, if the user lets this profile run its commands",
        Need::Env => "where variables may be read",
        Need::Fs => "where files may be read",
        Need::Process => "where processes may be seen",
    }
}

/// `None` for a value that is not plain, since it may come from a project's file.
pub fn fact((name, value): (&String, &Option<FactValue>)) -> Option<String> {
    let shown = match value {
        None => "(unknown)".into(),
        Some(FactValue::Holds(holds)) => holds.to_string(),
        Some(FactValue::Text(text)) if text.is_empty() => quoted(text),
        Some(FactValue::Text(text)) => quoted(plain(text)?),
    };
    Some(format!("{name}={shown}"))
}

/// Each by its skill, or by its id if it needs none.
pub fn usable_integrations(report: &Readiness) -> Vec<&str> {
    let all = report.integrations.iter();
    let detected = all.filter(|it| it.status == IntegrationStatus::Detected);
    let names = detected.map(|it| it.use_skill.as_ref().unwrap_or(&it.id));
    names.filter_map(|name| plain(name)).collect()
}
