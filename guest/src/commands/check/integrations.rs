//! What is optional: used if present, else replaced by a fallback. It never blocks.

use super::switches;
use crate::lookup::Prober;
use crate::lookup::sources::Gap;
use crate::model::{
    Error, Integration, IntegrationOverride, IntegrationStatus, Need, PluginState, Readiness,
    Result,
};
use crate::parse::toggles::Toggles;
use crate::{profile, text};

pub fn fill(prober: &Prober, task: Option<&str>, report: &mut Readiness) -> Result<()> {
    let profile = prober.profile;
    if let Some(task) = task {
        refuse_unknown_task(&profile.integrations, task)?;
    }
    let switch = profile.routing.switch.as_deref();
    let (toggles, unread) = match switch.map(|switch| switches::read(prober, switch)) {
        Some(Ok(toggles)) => (toggles, None),
        Some(Err(Gap::Unknown(_, cause))) => (Toggles::default(), Some(cause)),
        _ => (Toggles::default(), None),
    };
    report.integration_override = extent(&toggles);

    for declared in profile.integrations.iter().filter(|it| serves(it, task)) {
        let mut integration = match switch {
            Some(switch) if !toggles.allows(&declared.id) => {
                let detail = format!("turned off in {}", switch.file);
                row(declared, IntegrationStatus::Disabled, detail)
            }
            _ => seek(prober, declared, &mut report.needs),
        };
        // The project may have opted out, for example to keep its data from leaving.
        if let (Some(cause), IntegrationStatus::Detected) = (&unread, integration.status) {
            let detail = format!("it may be turned off, but {cause}");
            integration = row(declared, IntegrationStatus::Unknown, detail);
        }
        report.integrations.push(integration);
    }
    Ok(())
}

/// Its `when` must hold, and then its skill must be there. It has at least one of the two.
fn seek(prober: &Prober, declared: &profile::Integration, needs: &mut Vec<Need>) -> Integration {
    let mut detail = String::new();
    if let Some(when) = &declared.when {
        let finding = prober.evaluate(when);
        detail = finding.detail();
        text::extend_new(needs, finding.needs);
        match finding.holds {
            None => return row(declared, IntegrationStatus::Unknown, detail),
            Some(false) => return row(declared, IntegrationStatus::NotFound, detail),
            Some(true) => {}
        }
    }
    match declared.skill() {
        Some(pattern) => by_skill(prober, declared, pattern),
        None => row(declared, IntegrationStatus::Detected, detail),
    }
}

fn serves(integration: &profile::Integration, task: Option<&str>) -> bool {
    let tasks = &integration.serves;
    tasks.is_empty() || task.is_none_or(|task| text::is_among(task, tasks))
}

/// An integration that names no task serves every one, so beside it only a near miss is a mistake.
fn refuse_unknown_task(integrations: &[profile::Integration], task: &str) -> Result<()> {
    let named = integrations.iter().flat_map(|it| &it.serves);
    let mut tasks = Vec::new();
    text::extend_new(&mut tasks, named.map(String::as_str).collect());
    let one_serves_all = integrations.iter().any(|it| it.serves.is_empty());
    if text::is_among(task, &tasks) || one_serves_all && text::closest(task, &tasks).is_none() {
        return Ok(());
    }
    Err(Error::unknown("task", task, &tasks))
}

fn extent(toggles: &Toggles) -> IntegrationOverride {
    if toggles.all_off {
        IntegrationOverride::Full
    } else if toggles.on.is_empty() && toggles.off.is_empty() {
        IntegrationOverride::None
    } else {
        IntegrationOverride::Partial
    }
}

/// An integration's entry in the report, with nothing about a skill.
fn row(declared: &profile::Integration, status: IntegrationStatus, detail: String) -> Integration {
    Integration {
        id: declared.id.clone(),
        status,
        version: None,
        use_skill: None,
        fallback: declared.fallback.clone(),
        serves: declared.serves.clone(),
        name: None,
        description: None,
        triggers: Vec::new(),
        detail,
    }
}

fn by_skill(prober: &Prober, declared: &profile::Integration, pattern: &str) -> Integration {
    let Some(found) = prober.find_skill(pattern) else {
        let (status, detail) = why_no_skill(prober, pattern);
        return row(declared, status, detail);
    };
    if let Some(fault) = found.trouble() {
        return row(declared, IntegrationStatus::Unavailable, fault);
    }
    let skill = found.skill.clone();
    let version = skill.version.as_deref();
    let (status, detail) = match &declared.version {
        Some(range) if version.and_then(|it| range.contains(it)) != Some(true) => {
            let detail = format!("its version is not within {}", range.text);
            (IntegrationStatus::Unavailable, detail)
        }
        _ => (
            IntegrationStatus::Detected,
            format!("the skill {} is loaded", skill.id),
        ),
    };
    Integration {
        use_skill: (status == IntegrationStatus::Detected).then_some(skill.id),
        version: skill.version,
        name: Some(skill.name),
        description: skill.description,
        triggers: skill.triggers,
        ..row(declared, status, detail)
    }
}

fn why_no_skill(prober: &Prober, pattern: &str) -> (IntegrationStatus, String) {
    if let Some(doubt) = &prober.facts.catalog().other_skills {
        let detail = format!("it may be loaded, but {}", doubt.cause);
        return (IntegrationStatus::Unknown, detail);
    }
    let plugin = pattern
        .split_once(':')
        .and_then(|(plugin, _)| prober.find_plugin(plugin));
    let detail = match plugin {
        Some(plugin) if plugin.state != PluginState::Loaded => {
            format!(
                "the plugin {} is {} ({})",
                plugin.id, plugin.state, plugin.reason
            )
        }
        _ => format!("the skill {pattern} is not loaded"),
    };
    (IntegrationStatus::NotFound, detail)
}
