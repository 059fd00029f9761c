//! Which agent runs the caller. The signals are in `data/agents.toml`; this module only weighs them.

mod ancestry;
mod chain;
mod declared;
mod sightings;
mod situation;

pub use ancestry::Ancestor;
use sightings::Sightings;
pub use sightings::session_home;
use situation::Situation;

use crate::data::{AGENTS, Agent, Means};
use crate::model::{Aspect, Capability, Channel, Detection, Evidence, Need, SCHEMA, SignSource};
use crate::text;
use crate::world::Machine;

/// The report, and what the other commands need beside it.
pub struct Detected {
    pub report: Detection,
    /// The processes of the innermost agent's run.
    pub run: Vec<Ancestor>,
    /// The project, as the innermost agent's own variable names it.
    pub project_variable: Option<String>,
    /// A withheld capability that could have shown another environment.
    pub environment_hidden_by: Option<Need>,
}

impl Detected {
    pub fn agent_id(&self) -> Option<&str> {
        self.report.chain.first().map(String::as_str)
    }
}

fn evidence(source: SignSource, key: &str, field: Aspect, supports: &str) -> Evidence {
    Evidence {
        source,
        key: text::shorten(key, 200),
        field,
        supports: supports.into(),
        overruled: false,
        note: None,
    }
}

pub fn detect(machine: &Machine) -> Detected {
    let ancestors = ancestry::find(machine);
    let at_terminal = machine.terminal() == Some(true)
        && machine.mcp_client().is_none()
        && machine.peek_hook_input().is_none();
    let mut sightings = sightings::collect(machine, ancestors.as_deref().unwrap_or_default());
    let stale = sightings.weigh(ancestors.is_some(), at_terminal);
    let ancestors = ancestors.unwrap_or_default();
    let mut chain = sightings.chain(&ancestors);

    let forced = machine
        .var(AGENTS.override_variable)
        .and_then(|value| force(&mut sightings, &mut chain, &value));
    let mut report = Detection {
        schema: SCHEMA,
        agent: None,
        evidence: identity_evidence(&sightings, &chain.ids),
        chain: chain.ids.clone(),
        chain_ordered: chain.ordered,
        environment: AGENTS.default_environment,
        role: None,
        attended: None,
        ci: None,
        network: None,
        ask: Channel::None,
        warnings: Vec::new(),
    };
    report
        .evidence
        .extend(stale.into_iter().map(|(declared, note)| Evidence {
            overruled: true,
            note: Some(note.into()),
            ..evidence(
                SignSource::Env,
                declared.variable,
                Aspect::Agent,
                &declared.id,
            )
        }));
    let situation = Situation {
        machine,
        sightings: &sightings,
        chain: &chain.ids,
        at_terminal,
    };
    situation.describe(&mut report);
    if let Some((field, value)) = forced {
        report.evidence.insert(
            0,
            evidence(SignSource::Env, AGENTS.override_variable, field, value),
        );
        if field == Aspect::Environment {
            report.environment = value;
        }
    }
    if machine.denies(Capability::Env) {
        machine
            .warn("variables are withheld, so an agent or environment may have gone unseen".into());
    }
    report.warnings = machine.warnings();

    let hides_environment = sightings
        .unseen
        .iter()
        .any(|agent| !agent.environment.is_empty());
    Detected {
        project_variable: situation
            .of_innermost(Means::Project)
            .and_then(|it| it.value.clone()),
        environment_hidden_by: machine
            .denies(Capability::Env)
            .then_some(Need::Env)
            .or(hides_environment.then_some(Need::Fs)),
        run: innermost_run(ancestors, chain.ids.first()),
        report,
    }
}

/// Applies the override variable: `none`, an environment, or an agent with an optional `@version`. Gives the field and
/// value that no declared agent stands for.
fn force(
    sightings: &mut Sightings,
    chain: &mut chain::Chain,
    value: &str,
) -> Option<(Aspect, &'static str)> {
    let value = value.trim();
    let environment = AGENTS
        .environments()
        .into_iter()
        .find(|name| name.eq_ignore_ascii_case(value));
    let declared = declared::parse(AGENTS.override_variable, value)
        .filter(|_| !value.eq_ignore_ascii_case("none"));
    if let Some(environment) =
        environment.filter(|_| declared.as_ref().is_none_or(|it| it.agent.is_none()))
    {
        return Some((Aspect::Environment, environment));
    }
    for sighting in sightings.all.iter_mut().filter(|it| it.agent.is_some()) {
        sighting.overruled = Some(format!("{} is set", AGENTS.override_variable));
    }
    sightings.unseen.clear();
    sightings.declared = declared.into_iter().collect();
    *chain = chain::Chain {
        ids: sightings.declared.iter().map(|it| it.id.clone()).collect(),
        ordered: false,
    };
    chain.ids.is_empty().then_some((Aspect::Agent, "none"))
}

fn identity_evidence(sightings: &Sightings, chain: &[String]) -> Vec<Evidence> {
    let mut all: Vec<_> = sightings
        .declared
        .iter()
        .map(|it| evidence(SignSource::Env, it.variable, Aspect::Agent, &it.id))
        .collect();
    for sighting in &sightings.all {
        let Some(agent) = sighting.agent else {
            continue;
        };
        let means = |meaning| sighting.signal.means(meaning);
        let in_chain = chain.iter().any(|id| situation::concerns(sighting, id));
        if means(Means::Identity) || means(Means::Fallback) || means(Means::Place) && in_chain {
            all.push(sighting.evidence(Aspect::Agent, agent.id));
        } else if means(Means::Hint) && !in_chain {
            let note = Some("also present when this agent is not running".into());
            all.push(Evidence {
                overruled: true,
                note,
                ..sighting.evidence(Aspect::Agent, agent.id)
            });
        } else if sighting.shows(Means::Version) && in_chain {
            all.push(sighting.evidence(Aspect::Version, agent.id));
        }
    }
    all
}

fn innermost_run(ancestors: Vec<Ancestor>, id: Option<&String>) -> Vec<Ancestor> {
    let Some(agent) = id.and_then(|id| Agent::find(id)) else {
        return Vec::new();
    };
    let mut run: Vec<Ancestor> = Vec::new();
    for ancestor in ancestors
        .into_iter()
        .filter(|it| [agent.id, agent.built_on].contains(&it.agent.id))
    {
        if run
            .last()
            .is_none_or(|previous| previous.depth + 1 == ancestor.depth)
        {
            run.push(ancestor);
        }
    }
    run
}
