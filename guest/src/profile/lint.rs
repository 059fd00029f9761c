//! What is valid in a profile, and probably not what its author meant.

use super::mistake::Mistake;
use super::probe::{Probe, Subject, Test};
use super::reader::At;
use super::sections::{Pick, Profile, Provider};
use super::source::Source;
use crate::data::AGENTS;
use crate::text;

pub fn doubts(profile: &Profile) -> Vec<Mistake> {
    let mut doubts = Vec::new();
    profile.for_each_subject(&mut |subject, test| {
        let about_subject = misspelt_agents(subject)
            .into_iter()
            .chain(literal_star(subject));
        doubts.extend(about_subject.map(|doubt| doubt.at(subject.at)));
        if let Some(test) = test {
            let about_test = star_in_test(test).or_else(|| search_of_private_file(subject, test));
            doubts.extend(about_test.map(|doubt| doubt.at(test.at)));
        }
    });
    doubts.extend(Logic::new(profile).providers_never_chosen());
    doubts
}

/// An agent that hostsense does not list may still declare its id, so only a near miss is a doubt.
fn misspelt_agents(subject: &Subject) -> Vec<Mistake> {
    let Subject::Agent(patterns) = subject else {
        return Vec::new();
    };
    let ids = AGENTS.ids();
    let doubt = |pattern: &String| {
        if ids.iter().any(|id| text::glob(pattern, id)) {
            return None;
        }
        let meant = text::closest(pattern.trim_matches('*'), &ids)?;
        let message = format!("no known agent has the id `{}`", text::shorten(pattern, 80));
        Some(Mistake::new(message, format!("did you mean `{meant}`?")))
    };
    patterns.iter().filter_map(doubt).collect()
}

fn no_wildcard(text: &str, hint: &str) -> Option<Mistake> {
    let message = || format!("the * in `{}` is no wildcard", text::shorten(text, 80));
    text.contains('*').then(|| Mistake::new(message(), hint))
}

fn literal_star(subject: &Subject) -> Option<Mistake> {
    const IN_PATH: &str = "only `file` takes a pattern; name each file in a list";
    const IN_NAME: &str = "name each one in a list";
    match subject {
        Subject::Run(command) => {
            let hint = "there is no shell, so the program gets it as it is";
            command.argv.iter().find_map(|item| no_wildcard(item, hint))
        }
        Subject::Dotenv { dotenv, .. } => dotenv
            .iter()
            .find_map(|file| no_wildcard(&file.relative, IN_PATH)),
        _ => subject.sources().find_map(|source| match source {
            Source::Document {
                file,
                pointer: name,
                ..
            }
            | Source::Markdown { file, field: name } => {
                no_wildcard(&file.relative, IN_PATH).or_else(|| no_wildcard(name, IN_NAME))
            }
            Source::AgentSetting(name)
            | Source::Instruction(name)
            | Source::PromptBlock { pointer: name, .. } => no_wildcard(name, IN_NAME),
            _ => None,
        }),
    }
}

fn star_in_test(test: &Test) -> Option<Mistake> {
    let hint = "use `matches` to test a value against a pattern";
    match test {
        Test::Is(values) => values.iter().find_map(|value| no_wildcard(value, hint)),
        Test::Contains(needle) => no_wildcard(needle, hint),
        _ => None,
    }
}

fn search_of_private_file(subject: &Subject, test: &Test) -> Option<Mistake> {
    if matches!(test, Test::Present | Test::Is(_)) {
        return None;
    }
    let file = subject
        .sources()
        .filter_map(Source::file)
        .find(|file| file.base.is_private())?;
    let message = format!("{file} is private, so this test can never hold");
    Some(Mistake::new(
        message,
        "test for presence, or compare a value with `is`",
    ))
}

/// What can be told about probes without looking at any session.
struct Logic<'a> {
    profile: &'a Profile,
    /// The fixed outcome of each named probe that has one.
    named: Vec<Option<bool>>,
}

impl<'a> Logic<'a> {
    fn new(profile: &'a Profile) -> Self {
        let mut logic = Self {
            profile,
            named: Vec::new(),
        };
        for probe in profile.probes.values() {
            logic.named.push(logic.fixed(probe));
        }
        logic
    }

    fn providers_never_chosen(&self) -> Vec<Mistake> {
        let providers = &self.profile.providers;
        let doubt = |(index, provider): (usize, &Provider)| {
            let (cause, hint) = self.why_never_chosen(&provider.when, &providers[..index])?;
            let message = format!(
                "the provider {} can never be chosen, because {cause}",
                provider.id
            );
            Some(Mistake::new(message, hint).at(provider.when.at))
        };
        providers.iter().enumerate().filter_map(doubt).collect()
    }

    fn why_never_chosen(
        &self,
        when: &At<Probe>,
        above: &[Provider],
    ) -> Option<(String, &'static str)> {
        if self.fixed(when) == Some(false) {
            return Some(("its `when` never holds".into(), "correct the probe"));
        }
        let selection = &self.profile.selection;
        if selection.pick != Pick::First || !selection.overrides.is_empty() {
            return None;
        }
        let rival = above
            .iter()
            .find(|it| self.fixed(&it.when) == Some(true) || implies(when, &it.when))?;
        let cause = format!("{} comes first and is found whenever it is", rival.id);
        Some((cause, "move it up, or add an `override` to [providers]"))
    }

    /// The outcome of a probe that has the same one in every session.
    fn fixed(&self, probe: &Probe) -> Option<bool> {
        let subject = match probe {
            Probe::Always(_) => return Some(true),
            Probe::Named(name) => return self.named[self.profile.probes.position(name)?],
            Probe::Inline(inline) => &inline.subject.value,
        };
        match subject {
            Subject::Not(probe) => self.fixed(probe).map(|holds| !holds),
            Subject::All(parts) if contradict(parts) => Some(false),
            Subject::All(parts) => self.combined(parts, false),
            Subject::Any(parts) => self.combined(parts, true),
            Subject::Environment(names) if names.is_empty() => Some(false),
            _ => None,
        }
    }

    /// One part with the outcome `decisive` settles the whole.
    fn combined(&self, parts: &[Probe], decisive: bool) -> Option<bool> {
        let outcomes: Vec<Option<bool>> = parts.iter().map(|part| self.fixed(part)).collect();
        if outcomes.contains(&Some(decisive)) {
            return Some(decisive);
        }
        outcomes.iter().all(Option::is_some).then_some(!decisive)
    }
}

/// Comparing each part with each other takes quadratic time, so only this many are compared.
const MAX_COMPARED: usize = 32;

fn subject_of(probe: &Probe) -> Option<&Subject> {
    match probe {
        Probe::Inline(inline) => Some(&inline.subject),
        _ => None,
    }
}

/// Whether `weaker` plainly holds whenever `stronger` does.
fn implies(stronger: &Probe, weaker: &Probe) -> bool {
    let required = match subject_of(stronger) {
        Some(Subject::All(parts)) => &parts[..],
        _ => &[],
    };
    let sufficient = match subject_of(weaker) {
        Some(Subject::Any(parts)) => &parts[..],
        _ => &[],
    };
    stronger == weaker || required.contains(weaker) || sufficient.contains(stronger)
}

/// Whether two of the parts exclude each other.
fn contradict(parts: &[Probe]) -> bool {
    let parts = &parts[..parts.len().min(MAX_COMPARED)];
    let excludes = |one: &Probe, other: &Probe| match (subject_of(one), subject_of(other)) {
        (Some(Subject::Not(negated)), _) => negated == other,
        (Some(Subject::Os(these)), Some(Subject::Os(those)))
        | (Some(Subject::Environment(these)), Some(Subject::Environment(those))) => {
            !these.iter().any(|name| those.contains(name))
        }
        _ => false,
    };
    parts
        .iter()
        .any(|one| parts.iter().any(|other| excludes(one, other)))
}
