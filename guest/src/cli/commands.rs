//! Turns a parsed command line into a typed call, and its report into output and an exit code.

use super::{EXIT_BLOCKED, EXIT_NEEDS_INPUT, Outcome, Run, json_report, render};
use crate::api;
use crate::commands::{ask, check, spawn};
use crate::data::AGENTS;
use crate::facts::Facts;
use crate::model::{
    Choice, ChosenProfile, Detection, Error, Failure, Inquiry, Launch, Request, Response, Result,
    Submission, to_json,
};
use crate::{profile, text};

fn exit_code(status: &str) -> u8 {
    match status {
        "ready" | "ok" | "answered" => 0,
        "blocked" => EXIT_BLOCKED,
        _ => EXIT_NEEDS_INPUT,
    }
}

/// `ID`, `ID=LABEL` or `ID=LABEL: description`.
fn choice(option: &str) -> Choice {
    let (id, rest) = option.split_once('=').unwrap_or((option, ""));
    let (label, description) = rest.split_once(": ").unwrap_or((rest, ""));
    Choice {
        id: id.trim().into(),
        label: if label.trim().is_empty() { id } else { label }
            .trim()
            .into(),
        description: description.into(),
    }
}

impl Run<'_> {
    pub(super) fn answer(&self, facts: &Facts, request: &Request) -> Result<Outcome> {
        let (host, call, explain) = (self.host, &self.call, request.explain);
        let operand = || call.operands[0].clone();
        Ok(match call.command().name {
            "is" => self.is(&facts.detected.report, &operand())?,
            "plugins" => {
                let report = facts.catalog().report(facts.machine);
                self.report(0, &|| to_json(&report), &|page| {
                    render::inventory(page, &report, explain)
                })
            }
            "check" => {
                let chosen = ChosenProfile {
                    name: operand(),
                    source: None,
                    settings: call.pairs("set")?,
                    task: call.value("task"),
                };
                let report = check::check(
                    facts,
                    host,
                    &profile::load(host, &chosen)?,
                    &chosen,
                    request,
                )?;
                self.report(
                    exit_code(report.status.id()),
                    &|| to_json(&report),
                    &|page| match call.has("markdown") {
                        true => page.text = render::markdown::readiness(&report),
                        false => render::check::readiness(page, &report, explain),
                    },
                )
            }
            "spawn" => {
                let launch = Launch {
                    program: operand(),
                    target_version: call.value("target-version"),
                    probe: call.has("probe"),
                };

                let report = spawn::spawn(facts, host, &launch, request)?;
                self.report(
                    exit_code(report.verdict.id()),
                    &|| to_json(&report),
                    &|page| render::launch_verdict(page, &report),
                )
            }
            "ask" => {
                let (id, choices) = (
                    call.value("id").unwrap_or_else(|| "choice".into()),
                    call.values("option").map(choice).collect(),
                );
                self.response(&ask::ask(
                    facts,
                    host,
                    Inquiry {
                        id,
                        text: operand(),
                        choices,
                        default_choice: call.value("default"),
                    },
                    request,
                )?)
            }
            "recover" => {
                let failure = Failure {
                    step: call.value("step").unwrap_or_default(),
                    error: call.value("error").unwrap_or_default(),
                    suggestion: call.value("suggestion"),
                    previous_fixes: call.values("previous-fix").map(String::from).collect(),
                    default_choice: call.value("default"),
                };
                self.response(&ask::recover(facts, host, &failure, request)?)
            }
            "hook" => self.hook(facts, request)?,
            _ => {
                let report = &facts.detected.report;
                self.report(0, &|| to_json(report), &|page| {
                    render::detection(page, report, explain)
                })
            }
        })
    }

    fn response(&self, report: &Response) -> Outcome {
        self.report(
            exit_code(report.status.id()),
            &|| to_json(report),
            &|page| render::response(page, report),
        )
    }

    fn is(&self, report: &Detection, what: &str) -> Result<Outcome> {
        let holds = match what.to_ascii_lowercase().as_str() {
            "agent" => report.agent.is_some(),
            "ci" => report.ci == Some(true),
            name => {
                name == report.environment
                    || report
                        .chain
                        .first()
                        .is_some_and(|id| id.eq_ignore_ascii_case(name))
            }
        };
        // Agent ids are an open set, so only a near miss is a mistake.
        let known = [&["agent", "ci"][..], &AGENTS.ids(), &AGENTS.environments()].concat();
        if !holds && !text::is_among(what, &known) && text::closest(what, &known).is_some() {
            return Err(Error::unknown("agent or environment", what, &known));
        }
        let json = || json_report([("what", what.into()), ("is", holds.into())]);
        Ok(self.report(if holds { 0 } else { EXIT_BLOCKED }, &json, &|_| {}))
    }

    pub(super) fn vet(&self) -> Result<Outcome> {
        let call = &self.call;
        let [name, integration, path] = [0, 1, 2].map(|at| call.operands[at].clone());
        let submission = Submission {
            integration,
            path,
            against: call.value("against"),
            format: call.value("format"),
            objection: None,
        };
        let request = Request {
            explain: call.has("explain"),
            ..Request::default()
        };
        let report = api::vet(
            self.host,
            &ChosenProfile {
                name,
                ..Default::default()
            },
            &submission,
            &request,
        )?;
        Ok(self.report(
            if report.accepted { 0 } else { EXIT_BLOCKED },
            &|| to_json(&report),
            &|page| render::vetting(page, &report),
        ))
    }
}
