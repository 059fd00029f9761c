//! What a [`Session`](crate::Session) answers. Ids are strings because their sets grow, and `None` means unknown.

use std::collections::BTreeMap;

use crate::bindings::reports;

/// Converts from a generated type. Unlike `From`, it keeps those types out of the public interface.
pub(crate) trait Lift<Wit> {
    fn lift(wit: Wit) -> Self;
}

macro_rules! unchanged {
    ($($type:ty),*) => {$(
        impl Lift<$type> for $type {
            fn lift(wit: $type) -> Self {
                wit
            }
        }
    )*};
}

unchanged!(String, bool, u32);

impl<Wit, T: Lift<Wit>> Lift<Option<Wit>> for Option<T> {
    fn lift(wit: Option<Wit>) -> Self {
        wit.map(T::lift)
    }
}

impl<Wit, T: Lift<Wit>> Lift<Vec<Wit>> for Vec<T> {
    fn lift(wit: Vec<Wit>) -> Self {
        wit.into_iter().map(T::lift).collect()
    }
}

impl Lift<reports::Pairs> for BTreeMap<String, String> {
    fn lift(wit: reports::Pairs) -> Self {
        wit.into_iter().collect()
    }
}

macro_rules! reports {
    ($(#[$doc:meta] $name:ident from $wit:ident { $(#[$field_doc:meta] $field:ident: $type:ty,)* })*) => {$(
        #[$doc]
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct $name {
            $(#[$field_doc] pub $field: $type,)*
        }

        impl Lift<reports::$wit> for $name {
            fn lift(wit: reports::$wit) -> Self {
                Self { $($field: Lift::lift(wit.$field),)* }
            }
        }
    )*};
}

reports! {
    /// An agent that runs the caller.
    Agent from Agent {
        /// Such as `claude-code`. An unlisted `AI_AGENT` name is given as it is.
        id: String,
        /// Its name for people.
        name: String,
        /// Its version.
        version: Option<String>,
        /// The id of its session.
        session_id: Option<String>,
        /// How it was started, in its own word, such as `sdk-cli`.
        surface: Option<String>,
        /// `high`, `medium` or `low`.
        confidence: String,
    }

    /// One sign, and what it speaks for. Never holds a variable's value.
    Evidence from Evidence {
        /// `env`, `file`, `tools`, `prompt`, `process`, `mcp`, `hook` or `terminal`.
        source: String,
        /// The variable, path, tool, block, process or client.
        key: String,
        /// The field of the detection that it bears on, such as `agent` or `role`.
        field: String,
        /// The value that it speaks for.
        supports: String,
        /// Whether it was seen and set aside.
        overruled: bool,
        /// Why it was set aside.
        note: Option<String>,
    }

    /// Where the caller runs.
    Detection from Detection {
        /// The innermost agent.
        agent: Option<Agent>,
        /// Agent ids, innermost first, one for each nested run.
        chain: Vec<String>,
        /// Whether ancestry proved that order.
        chain_ordered: bool,
        /// `cowork`, `claude-desktop` or `cli`.
        environment: String,
        /// `shell`, `hook` or `mcp-server`.
        role: Option<String>,
        /// Whether a person is watching.
        attended: Option<bool>,
        /// Whether this is continuous integration.
        ci: Option<bool>,
        /// `disabled` in a sandbox known to have no network.
        network: Option<String>,
        /// How to ask the user: `terminal`, `elicitation`, `model` or `none`.
        ask: String,
        /// The signs behind these fields.
        evidence: Vec<Evidence>,
        /// What was skipped or assumed on the way.
        warnings: Vec<String>,
        /// The whole report, as `--json` prints it.
        json: String,
    }

    /// A plugin, loaded or not.
    Plugin from Plugin {
        /// `name@marketplace`.
        id: String,
        /// The part before `@`.
        name: String,
        /// The release in use.
        version: Option<String>,
        /// Its folder.
        path: Option<String>,
        /// Where it comes from, such as `user`, `project` or `inline`.
        scope: Option<String>,
        /// `loaded`, `disabled`, `other-project` or `not-installed`.
        state: String,
        /// Why it is in that state.
        reason: String,
    }

    /// A skill that the session loads.
    Skill from Skill {
        /// `plugin:skill`, or the bare name outside a plugin.
        id: String,
        /// The name in its frontmatter, else its folder's.
        name: String,
        /// From its frontmatter: someone else's text.
        description: Option<String>,
        /// From `version` or `metadata.version`.
        version: Option<String>,
        /// From `triggers` or `metadata.triggers`.
        triggers: Vec<String>,
        /// Its SKILL.md, where that is on disk.
        path: Option<String>,
    }

    /// The plugins and skills of a session.
    Inventory from Inventory {
        /// Ids of the loaded plugins.
        loaded: Vec<String>,
        /// Every plugin found.
        plugins: Vec<Plugin>,
        /// Every loaded skill.
        skills: Vec<Skill>,
        /// What was skipped or assumed on the way.
        warnings: Vec<String>,
        /// The whole report, as `--json` prints it.
        json: String,
    }

    /// One answer that a question offers.
    Choice from Choice {
        /// What an answer names.
        id: String,
        /// A few words for people.
        label: String,
        /// What choosing it does. May be empty.
        description: String,
    }

    /// A question that is still open.
    Question from Question {
        /// What an answer refers to.
        id: String,
        /// The question.
        text: String,
        /// At most four choices to show now. The last may lead to more.
        options: Vec<Choice>,
        /// Every choice.
        choices: Vec<Choice>,
        /// The id of the recommended choice.
        recommended: Option<String>,
        /// `options` as the JSON input of an agent's question tool.
        tool_input: String,
    }

    /// One preflight check.
    CheckResult from Check {
        /// Its id in the profile.
        id: String,
        /// Its name for people.
        name: String,
        /// `critical` or `warning`.
        severity: String,
        /// `None` when it could not be decided.
        passed: Option<bool>,
        /// What was found.
        detail: String,
        /// What to do, when it did not pass.
        fix: Option<String>,
    }

    /// An optional skill, and what to use without it.
    Integration from Integration {
        /// Its id in the profile.
        id: String,
        /// `detected`, `not-found`, `disabled` or `unavailable`.
        status: String,
        /// The skill's version.
        version: Option<String>,
        /// The skill to call, when detected. `use` in JSON.
        use_skill: Option<String>,
        /// What to use otherwise.
        fallback: String,
        /// The tasks that it serves. Empty for all.
        serves: Vec<String>,
        /// The name in the skill's frontmatter.
        name: Option<String>,
        /// The description there: someone else's text.
        description: Option<String>,
        /// The triggers there.
        triggers: Vec<String>,
        /// Why it has that status.
        detail: String,
    }

    /// A profile, checked against the session.
    Readiness from Readiness {
        /// The profile's name.
        profile: String,
        /// `ready`, `blocked` or `needs-input`.
        status: String,
        /// Whether `status` is `ready`.
        ready: bool,
        /// How many critical checks failed.
        critical_failures: u32,
        /// The profile's name for the environment.
        execution_environment: String,
        /// What the profile attaches to that environment.
        labels: BTreeMap<String, String>,
        /// The detection that the check rests on.
        detection: Detection,
        /// The chosen provider.
        active_provider: Option<String>,
        /// Every provider that was found.
        candidates: Vec<String>,
        /// The skill or file to load.
        load: Option<String>,
        /// Constants and the provider's settings. A value that is not text is given as JSON.
        config: BTreeMap<String, String>,
        /// Required settings that the caller must look up.
        missing_config: Vec<String>,
        /// Where to look them up.
        config_lookup: Option<String>,
        /// The optional skills.
        integrations: Vec<Integration>,
        /// `none`, `partial` or `full`.
        integration_override: String,
        /// Every check, in the profile's order.
        checks: Vec<CheckResult>,
        /// What to do first, when not ready.
        next_action: Option<String>,
        /// The question to put to the user.
        question: Option<Question>,
        /// Missing context or withheld capabilities, such as `tools`.
        needs: Vec<String>,
        /// What was skipped or assumed on the way.
        warnings: Vec<String>,
        /// The whole report, as `--json` prints it.
        json: String,
    }

    /// Whether launching an agent from here will work.
    LaunchVerdict from LaunchVerdict {
        /// The program that was asked about.
        program: String,
        /// `ok`, `blocked` or `unknown`.
        verdict: String,
        /// Such as `nested-guard`, `no-network`, `no-login` or `not-installed`.
        reason: Option<String>,
        /// The version that would start.
        version: Option<String>,
        /// Where it is on PATH.
        path: Option<String>,
        /// Whether the caller runs inside a session of that program.
        nested: Option<bool>,
        /// Variables to remove from the child's environment.
        unset_env: Vec<String>,
        /// What was found.
        detail: String,
        /// What to do, when the verdict is not `ok`.
        fix: Option<String>,
        /// What was skipped or assumed on the way.
        warnings: Vec<String>,
        /// The whole report, as `--json` prints it.
        json: String,
    }

    /// What came of asking.
    Response from Response {
        /// `answered`, `needs-input` or `cancelled`.
        status: String,
        /// The id of the choice.
        answer: Option<String>,
        /// `caller`, `terminal` or `default`.
        answered_by: Option<String>,
        /// `terminal`, `elicitation`, `model` or `none`.
        channel: String,
        /// The question, while it is open.
        question: Option<Question>,
        /// What was skipped or assumed on the way.
        warnings: Vec<String>,
        /// The whole report, as `--json` prints it.
        json: String,
    }

    /// Whether an integration's result may be used.
    Vetting from Vetting {
        /// The integration's id.
        integration: String,
        /// Whether the result passed the profile's rules.
        accepted: bool,
        /// What to use when it did not.
        fallback: String,
        /// Why it did not. Given only with [`Builder::explain`](crate::Builder::explain).
        reason: Option<String>,
        /// Search results without duplicates, as a JSON array.
        results: Option<String>,
        /// How many results were dropped.
        duplicates: u32,
        /// What was skipped or assumed on the way.
        warnings: Vec<String>,
        /// The whole report, as `--json` prints it.
        json: String,
    }
}
