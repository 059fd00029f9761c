//! Checks a profile against the session.

mod config;
mod integrations;
mod selection;

pub use config::placeholders;
use std::collections::BTreeMap;

use crate::lookup::Finding;
use crate::lookup::Prober;
use crate::model::{
    Check, ChosenProfile, Error, IntegrationOverride, Readiness, Request, Result, SCHEMA, Severity,
    Status,
};

use crate::commands::ask;
use crate::facts::Facts;
use crate::profile::{self, Profile};
use crate::text;
use crate::world::host::Host;

pub fn check(
    facts: &Facts,
    host: &dyn Host,
    profile: &Profile,
    chosen: &ChosenProfile,
    request: &Request,
) -> Result<Readiness> {
    ask::refuse_other_answers(
        request,
        if profile.providers.is_empty() {
            &[]
        } else {
            &[selection::QUESTION_ID]
        },
    )?;
    let prober = Prober::new(facts, profile, settings(profile, &chosen.settings)?);
    let mut report = blank_report(facts, profile);
    integrations::fill(&prober, chosen.task.as_deref(), &mut report)?;

    let mut gates: Vec<&profile::Check> = profile.checks.iter().collect();
    if !profile.providers.is_empty() {
        let selected = selection::select(&prober, host, request)?;
        report.candidates = selected
            .candidates
            .iter()
            .map(|provider| provider.id.clone())
            .collect();
        report.question = selected.question;
        let none_found = selected.finding.holds == Some(false);
        let check = Check {
            id: "provider".into(),
            name: "Provider".into(),
            severity: Severity::Critical,
            passed: selected.finding.holds,
            detail: [
                if none_found {
                    "No provider found: "
                } else {
                    ""
                },
                &selected.finding.detail(),
            ]
            .concat(),
            fix: profile.selection.fix.clone().filter(|_| none_found),
        };
        add(
            &mut report,
            check,
            selected.finding,
            Some("install_provider"),
        );
        if let Some(provider) = selected.active {
            config::fill(&prober, provider, &mut report);
            gates.splice(0..0, &provider.checks);
        }
    }
    for gate in gates {
        let (check, finding) = run(&prober, gate);
        add(&mut report, check, finding, gate.next_action.as_deref());
    }

    let is_open = report
        .checks
        .iter()
        .any(|check| check.severity == Severity::Critical && check.passed.is_none());
    if report.critical_failures > 0 {
        report.status = Status::Blocked;
    } else if is_open {
        report.status = Status::NeedsInput;
        report.next_action = Some(
            if report.question.is_some() {
                "answer_question"
            } else {
                "provide_context"
            }
            .into(),
        );
    }
    report.ready = report.status == Status::Ready;
    report.warnings = facts.machine.warnings();
    Ok(report)
}

fn add(report: &mut Readiness, check: Check, finding: Finding, next_action: Option<&str>) {
    if check.blocks() {
        report.critical_failures += 1;
        report.next_action.get_or_insert_with(|| {
            next_action.map_or_else(|| format!("fix_{}", check.id), String::from)
        });
    }
    if check.severity == Severity::Critical {
        text::extend_new(&mut report.needs, finding.needs);
    }
    report.checks.push(check);
}

fn run(prober: &Prober, gate: &profile::Check) -> (Check, Finding) {
    let finding = match gate.when.as_ref().map(|when| prober.evaluate(when)) {
        None => prober.evaluate(&gate.require),
        Some(when) if when.holds == Some(false) => {
            Finding::new(true, format!("does not apply: {}", when.detail()))
        }
        Some(when) => match prober.evaluate(&gate.require) {
            required if required.holds == Some(true) => required,
            required if when.holds == Some(true) => required.after(when),
            _ => when,
        },
    };
    let mut detail = finding.detail();
    let mut fix = None;
    if finding.holds == Some(false) {
        detail = gate
            .detail
            .as_ref()
            .map(|why| format!("{why} ({detail})"))
            .unwrap_or(detail);
        let hints = gate
            .hints
            .iter()
            .filter(|(when, _)| prober.evaluate(when).holds == Some(true))
            .map(|(_, text)| text);
        fix = gate
            .fix
            .iter()
            .chain(hints)
            .cloned()
            .reduce(|fix, hint| fix + " " + &hint);
    }
    (
        Check {
            id: gate.id.clone(),
            name: gate.name.clone(),
            severity: gate.severity,
            passed: finding.holds,
            detail,
            fix,
        },
        finding,
    )
}

/// The value of each declared setting: the last one given, else its default.
fn settings(profile: &Profile, given: &[(String, String)]) -> Result<Vec<(String, String)>> {
    let keys: Vec<&str> = profile
        .settings
        .iter()
        .map(|setting| setting.key.as_str())
        .collect();
    for (key, value) in given {
        let setting = profile
            .settings
            .iter()
            .find(|it| it.key == *key)
            .ok_or_else(|| Error::unknown("setting", key, &keys))?;
        if !setting.values.is_empty() && !text::is_among(value, &setting.values) {
            return Err(Error::unknown(
                key,
                value,
                &setting
                    .values
                    .iter()
                    .map(String::as_str)
                    .collect::<Vec<_>>(),
            ));
        }
    }
    let value = |setting: &profile::Setting| {
        let last = given
            .iter()
            .rfind(|(key, _)| *key == setting.key)
            .map(|(_, value)| value);
        Some((
            setting.key.clone(),
            last.or(setting.default.as_ref())?.clone(),
        ))
    };
    Ok(profile.settings.iter().filter_map(value).collect())
}

fn blank_report(facts: &Facts, profile: &Profile) -> Readiness {
    let detection = facts.detected.report.clone();
    let entry = |id: &str| {
        profile
            .environments
            .iter()
            .find(|(key, _)| key == id)
            .map(|(_, environment)| environment)
    };
    let environment = entry(detection.environment).or_else(|| entry("default"));
    let map = |pairs: &[(String, serde_json::Value)]| {
        let mut map = BTreeMap::new();
        map.extend(pairs.iter().cloned());
        map
    };
    Readiness {
        schema: SCHEMA,
        profile: profile.name.clone(),
        status: Status::Ready,
        ready: false,
        critical_failures: 0,
        execution_environment: environment
            .and_then(|it| it.name.clone())
            .unwrap_or_else(|| detection.environment.into()),
        labels: map(environment.map_or(&[], |it| &it.labels)),
        active_provider: None,
        candidates: Vec::new(),
        load: None,
        config: map(&profile.constants),
        missing_config: Vec::new(),
        config_lookup: None,
        integrations: Vec::new(),
        integration_override: IntegrationOverride::None,
        checks: Vec::new(),
        next_action: None,
        question: None,
        needs: Vec::new(),
        detection,
        warnings: Vec::new(),
    }
}
