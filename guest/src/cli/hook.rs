//! `hostsense hook`. It always exits 0: its trouble must not become the session's.

use serde_json::Value;

use super::{Outcome, Run, error_text};
use crate::model::{ChosenProfile, Named, Readiness, Request, Result, Status, to_json};
use crate::world::read_text;

use crate::cli::render::briefing;
use crate::commands::check;
use crate::data::{AGENTS, MAX_INPUT_BYTES};
use crate::facts::Facts;
use crate::parse::json::{self, object};
use crate::world::host::Host;
use crate::{profile, text};

const SESSION_START: &str = "SessionStart";

/// Input that is missing or broken still leaves the variables and the ancestors to go by.
pub fn read_input(host: &dyn Host, request: &mut Request) {
    let in_snapshot =
        |snapshot: &Named| json::parse(&snapshot.text).is_ok_and(|it| it["hook_input"].is_object());
    if request.context.hook_input.is_none() && !request.snapshot.as_ref().is_some_and(in_snapshot) {
        let input = read_text(host, "-", MAX_INPUT_BYTES).and_then(|text| json::parse(&text));
        request.context.hook_input = Some(
            input
                .ok()
                .filter(Value::is_object)
                .unwrap_or_else(|| object([])),
        );
    }
}

/// Whether `gate`, which is `TOOL` or `TOOL(COMMAND)` with wildcards, covers this call.
fn is_gated(gate: &str, tool: &str, command: &str) -> bool {
    let Some((name, pattern)) = gate.strip_suffix(')').and_then(|gate| gate.split_once('(')) else {
        return text::glob(gate, tool);
    };
    text::glob(name, tool)
        && command
            .split([';', '&', '|', '(', '\n'])
            .any(|part| text::glob(pattern, part.trim()))
}

impl Run<'_> {
    pub(super) fn hook(&self, facts: &Facts, request: &Request) -> Result<Outcome> {
        let machine = facts.machine;
        let event = machine
            .hook_field("hook_event_name")
            .unwrap_or(SESSION_START);
        let mut outcome = Outcome::default();
        if event == SESSION_START {
            let (reports, unusable) = self.check_each(facts, request, &mut outcome.stderr)?;
            let mut lines = vec![briefing::environment(&facts.detected.report)];
            lines.extend(reports.iter().flat_map(briefing::profile));
            lines.extend((unusable > 0).then(|| {
                format!(
                    "{} could not be used; `hostsense profile lint` says why.",
                    text::count(unusable, "profile")
                )
            }));
            let output = object([
                ("hookEventName", event.into()),
                ("additionalContext", lines.join("\n").into()),
            ]);
            outcome.stdout = to_json(&object([("hookSpecificOutput", output)]));
            outcome.exports = briefing::exports(&facts.detected.report, &reports);
        } else if AGENTS.pre_tool_events.contains(&event) && self.is_call_gated(facts) {
            let (reports, _) = self.check_each(facts, request, &mut outcome.stderr)?;
            let lines: Vec<String> = reports
                .iter()
                .filter(|it| it.status == Status::Blocked)
                .flat_map(briefing::profile)
                .collect();
            if !lines.is_empty() {
                outcome.stdout = refusal(
                    event,
                    &format!("hostsense refused this call.\n{}", lines.join("\n")),
                );
            }
        }
        Ok(outcome)
    }

    fn is_call_gated(&self, facts: &Facts) -> bool {
        let machine = facts.machine;
        let tool = machine.hook_field("tool_name").unwrap_or_default();
        let command = machine
            .peek_hook_input()
            .and_then(|input| input["tool_input"]["command"].as_str())
            .unwrap_or_default();
        let gate = self
            .call
            .values("gate")
            .find(|gate| is_gated(gate, tool, command));
        // The real command may hold a secret. The pattern matches itself, and so can stand in for it.
        if let Some((_, pattern)) = gate.and_then(|gate| gate.strip_suffix(')')?.split_once('(')) {
            machine.note(|it| {
                it.set(
                    "hook_input",
                    object([("tool_input", object([("command", pattern.into())]))]),
                )
            });
        }
        gate.is_some()
    }

    /// The report of each usable profile, and how many were not. Each takes only the settings that it declares.
    fn check_each(
        &self,
        facts: &Facts,
        request: &Request,
        errors: &mut String,
    ) -> Result<(Vec<Readiness>, usize)> {
        let settings = self.call.pairs("set")?;
        let check_one = |name: &String| {
            let mut chosen = ChosenProfile {
                name: name.clone(),
                settings: settings.clone(),
                ..Default::default()
            };
            let profile = profile::load(self.host, &chosen)?;
            chosen.settings.retain(|(key, _)| {
                self.call.operands.len() == 1 || profile.settings.iter().any(|it| it.key == *key)
            });
            check::check(facts, self.host, &profile, &chosen, request)
        };
        let usable = |name| {
            check_one(name)
                .inspect_err(|error| *errors += &error_text(error))
                .ok()
        };
        let reports: Vec<Readiness> = self.call.operands.iter().filter_map(usable).collect();
        let unusable = self.call.operands.len() - reports.len();
        Ok((reports, unusable))
    }
}

/// Some clients read `decision`, and others `permissionDecision`.
fn refusal(event: &str, reason: &str) -> String {
    let specific = object([
        ("hookEventName", event.into()),
        ("permissionDecision", "deny".into()),
        ("permissionDecisionReason", reason.into()),
    ]);
    to_json(&object([
        ("decision", "block".into()),
        ("reason", reason.into()),
        ("hookSpecificOutput", specific),
    ]))
}
