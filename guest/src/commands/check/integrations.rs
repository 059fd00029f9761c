//! Optional skills: used if present, else replaced by a fallback. They never block.

use crate::lookup::Prober;
use crate::lookup::sources;
use crate::model::{
    Error, Integration, IntegrationOverride, IntegrationStatus, Need, PluginState, Readiness,
    Result,
};
use crate::parse::markdown::Field;
use crate::parse::toggles::{self, Toggles};
use crate::profile;
use crate::text;
use crate::world::Reach;

pub fn fill(prober: &Prober, task: Option<&str>, report: &mut Readiness) -> Result<()> {
    let all = &prober.profile.integrations;
    let mut tasks: Vec<&str> = Vec::new();
    text::extend_new(
        &mut tasks,
        all.iter()
            .flat_map(|it| &it.serves)
            .map(String::as_str)
            .collect(),
    );
    // An integration that names no task serves every one, so only a near miss is a mistake.
    if let Some(task) = task.filter(|task| !text::is_among(task, &tasks))
        && (all.iter().all(|it| !it.serves.is_empty()) || text::closest(task, &tasks).is_some())
    {
        return Err(Error::unknown("task", task, &tasks));
    }

    let (toggles, origin) = overrides(prober).unwrap_or_default();
    report.integration_override = match &toggles {
        Toggles { all_off: true, .. } => IntegrationOverride::Full,
        Toggles { on, off, .. } if on.is_empty() && off.is_empty() => IntegrationOverride::None,
        _ => IntegrationOverride::Partial,
    };
    let serving = all.iter().filter(|it| {
        task.is_none_or(|task| it.serves.is_empty() || text::is_among(task, &it.serves))
    });
    report.integrations = serving
        .map(|it| status(prober, it, (!toggles.allows(&it.id)).then_some(&origin)))
        .collect();
    Ok(())
}

/// The project's switches, and the file that has them.
fn overrides(prober: &Prober) -> Option<(Toggles, String)> {
    let (facts, (file, key)) = (prober.facts, prober.profile.integration_override.as_ref()?);
    let paths = facts.project_files(file).ok()?;
    let (real, field) = sources::first(
        paths
            .iter()
            .map(|path| facts.peek_field(path, Reach::Project, key)),
    )
    .ok()?;
    let ids: Vec<&str> = prober
        .profile
        .integrations
        .iter()
        .map(|it| it.id.as_str())
        .collect();
    let toggles = toggles::parse(&field, &ids);

    // What was not understood may be anything, so it is neither quoted nor recorded.
    let near: Vec<&str> = toggles
        .ignored
        .iter()
        .filter_map(|part| text::closest(part.split(':').next()?, &ids))
        .collect();
    if !toggles.ignored.is_empty() {
        let hint = near
            .first()
            .map_or("write `none`, or a list of ids".into(), |id| {
                format!("check how {id} is written")
            });
        facts.machine.warn(format!(
            "a part of {key} in {file} was not understood and is ignored; {hint}"
        ));
    }
    facts.machine.note(|recording| {
        let states = toggles
            .on
            .iter()
            .cloned()
            .chain(toggles.off.iter().map(|id| format!("{id}: off")));
        let ignored = toggles
            .ignored
            .first()
            .map(|_| format!("{}: ?", near.first().unwrap_or(&"?")));
        let items: Vec<String> = states.chain(ignored).collect();
        let value = if toggles.all_off {
            "none"
        } else if items.is_empty() {
            "auto"
        } else {
            ""
        };
        recording.excerpt(
            &real,
            Field {
                value: value.into(),
                items,
            }
            .to_text(key),
        );
    });
    Some((toggles, file.clone()))
}

fn status(
    prober: &Prober,
    integration: &profile::Integration,
    turned_off_by: Option<&String>,
) -> Integration {
    let row = |status, detail| Integration {
        id: integration.id.clone(),
        status,
        version: None,
        use_skill: None,
        fallback: integration.fallback.clone(),
        serves: integration.serves.clone(),
        name: None,
        description: None,
        triggers: Vec::new(),
        detail,
    };
    if let Some(file) = turned_off_by {
        return row(IntegrationStatus::Disabled, format!("turned off in {file}"));
    }
    let Some(found) = prober.find_skill(&integration.skill) else {
        let plugin = integration
            .skill
            .split_once(':')
            .and_then(|(plugin, _)| prober.find_plugin(plugin));
        return match (
            prober.facts.catalog().needs,
            plugin.filter(|plugin| plugin.state != PluginState::Loaded),
        ) {
            (Some(need @ (Need::Env | Need::Fs)), _) => row(
                IntegrationStatus::Unavailable,
                format!("it cannot be found while {need} is withheld"),
            ),
            (_, Some(plugin)) => row(
                IntegrationStatus::NotFound,
                format!(
                    "the plugin {} is {} ({})",
                    plugin.id, plugin.state, plugin.reason
                ),
            ),
            _ => row(
                IntegrationStatus::NotFound,
                format!("the skill {} is not loaded", integration.skill),
            ),
        };
    };
    let skill = found.skill.clone();
    let out_of_range = integration
        .version
        .as_ref()
        .filter(|range| skill.version.as_ref().and_then(|it| range.contains(it)) != Some(true));
    let outcome = match (&found.fault, out_of_range) {
        (Some(fault), _) => return row(IntegrationStatus::Unavailable, fault.clone()),
        (_, Some(range)) => row(
            IntegrationStatus::Unavailable,
            format!("its version is not within {}", range.text),
        ),
        _ => Integration {
            use_skill: Some(skill.id.clone()),
            ..row(
                IntegrationStatus::Detected,
                format!("the skill {} is loaded", skill.id),
            )
        },
    };
    Integration {
        version: skill.version,
        name: Some(skill.name),
        description: skill.description,
        triggers: skill.triggers,
        ..outcome
    }
}
