//! Visits every subject of a profile.

use super::fact::{Entry, Fact};
use super::probe::{InlineProbe, Place, Probe, Subject, Test};
use super::reader::At;
use super::sections::Profile;

/// Is given a subject, and its test unless it is only a place.
type Visit<'v, 'a> = &'v mut dyn FnMut(&'a At<Subject>, Option<&'a At<Test>>);

impl Profile {
    pub fn for_each_subject<'a>(&'a self, visit: Visit<'_, 'a>) {
        for named in self.probes.values() {
            probe(named, visit);
        }
        for declared in self.facts.values() {
            fact(declared, visit);
        }
        places(&self.selection.overrides, visit);
        for provider in &self.providers {
            probe(&provider.when, visit);
            provider
                .config
                .values()
                .for_each(|key| places(&key.from, visit));
        }
        let of_integrations = self.integrations.iter().filter_map(|it| it.when.as_ref());
        let of_checks = self.all_checks().flat_map(|check| check.probes());
        of_integrations
            .chain(of_checks)
            .for_each(|it| probe(it, visit));
    }
}

fn probe<'a>(probe: &'a Probe, visit: Visit<'_, 'a>) {
    if let Probe::Inline(probe) = probe {
        inline(probe, visit);
    }
}

fn inline<'a>(InlineProbe { subject, test }: &'a InlineProbe, visit: Visit<'_, 'a>) {
    visit(subject, Some(test));
    subject
        .parts()
        .into_iter()
        .for_each(|part| probe(part, visit));
}

fn places<'a>(places: &'a [Place], visit: Visit<'_, 'a>) {
    places.iter().for_each(|place| visit(&place.subject, None));
}

fn fact<'a>(fact: &'a Fact, visit: Visit<'_, 'a>) {
    let entries = match fact {
        Fact::Probe(whether) => return probe(whether, visit),
        Fact::Ranked { from, .. } => from,
    };
    for entry in entries {
        match entry {
            Entry::Fixed { when, .. } => probe(when, visit),
            Entry::Found(place) => inline(place, visit),
        }
    }
}
