//! `hook`: briefs the model at a session's start, and refuses a gated call while a profile is blocked.

mod gate;

use serde_json::{Value, json};

use super::check;
use crate::data::{AGENTS, MAX_INPUT_BYTES};
use crate::facts::Facts;
use crate::model::{
    ChosenProfile, Envelope, Error, Hook, HookReply, Notice, Readiness, Request, Result, Status,
};
use crate::world::host::Host;
use crate::world::read_text;
use crate::{parse, profile};
use gate::Gate;

const SESSION_START: &str = "SessionStart";

/// Input that is missing or broken still leaves the variables and the ancestors to go by.
pub fn read_input(host: &dyn Host) -> Value {
    let text = read_text(host, "-", MAX_INPUT_BYTES);
    match text.and_then(|text| parse::json::parse(&text)) {
        Ok(input) if input.is_object() => input,
        _ => json!({}),
    }
}

pub fn hook(facts: &Facts, host: &dyn Host, hook: &Hook, request: &Request) -> HookReply {
    let mut run = Run {
        facts,
        host,
        hook,
        request,
        errors: Vec::new(),
    };
    let event = facts.machine.hook_field("hook_event_name");
    let message = match event.unwrap_or(SESSION_START) {
        SESSION_START => Some((run.start(), briefing())),
        event if AGENTS.pre_tool_events.contains(&event) => {
            run.refusal().map(|notice| (notice, refusal(event.into())))
        }
        _ => None,
    };
    HookReply {
        message,
        errors: run.errors,
    }
}

struct Run<'a> {
    facts: &'a Facts<'a>,
    host: &'a dyn Host,
    hook: &'a Hook,
    request: &'a Request,
    errors: Vec<Error>,
}

impl Run<'_> {
    fn start(&mut self) -> Notice {
        Notice::Start {
            reports: self.check_each(),
            detection: Box::new(self.facts.detected.report.clone()),
        }
    }

    fn refusal(&mut self) -> Option<Notice> {
        let machine = self.facts.machine;
        let tool = machine.hook_field("tool_name").unwrap_or_default();
        let input = machine.peek_hook_input()?;
        let command = input["tool_input"]["command"].as_str().unwrap_or_default();
        let mut gates = self.hook.gates.iter().map(|gate| Gate::parse(gate));
        let gate = gates.find(|gate| gate.covers(tool, command))?;
        // The real command may hold a secret. The pattern matches itself, and so can stand in for it.
        if let Some(pattern) = gate.command {
            machine.note(|it| it.set("hook_input", json!({"tool_input": {"command": pattern}})));
        }
        let mut reports = self.check_each();
        reports.retain(|report| report.status == Status::Blocked);
        (!reports.is_empty()).then_some(Notice::Refusal(reports))
    }

    /// The report of each usable profile.
    fn check_each(&mut self) -> Vec<Readiness> {
        let mut reports = Vec::new();
        for name in &self.hook.profiles {
            match self.check(name) {
                Ok(report) => reports.push(report),
                Err(error) => self.errors.push(error),
            }
        }
        reports
    }

    fn check(&self, name: &str) -> Result<Readiness> {
        let mut chosen = ChosenProfile {
            name: name.into(),
            settings: self.hook.settings.clone(),
            ..ChosenProfile::default()
        };
        let profile = profile::load(self.host, &chosen)?;
        if self.hook.profiles.len() > 1 {
            let is_declared = |key: &str| profile.settings.named(key).is_some();
            chosen.settings.retain(|(key, _)| is_declared(key));
        }
        check::check(self.facts, self.host, &profile, &chosen, self.request)
    }
}

fn briefing() -> Envelope {
    Box::new(
        |text| json!({"hookSpecificOutput": {"hookEventName": SESSION_START, "additionalContext": text}}),
    )
}

/// Some clients read `decision`, and others `permissionDecision`.
fn refusal(event: String) -> Envelope {
    Box::new(move |reason| {
        json!({
            "decision": "block",
            "reason": reason,
            "hookSpecificOutput": {
                "hookEventName": event,
                "permissionDecision": "deny",
                "permissionDecisionReason": reason,
            },
        })
    })
}
