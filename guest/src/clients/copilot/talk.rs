//! Copilot CLI's hooks and question tool.
//!
//! A hook that is registered as `PreToolUse` gets the common input. One registered as `preToolUse` gets Copilot's
//! own, which does not name the event. The output has the keys of both formats, since VS Code reads the common ones.

use serde_json::{Value, json};

use crate::clients::talk::{self, Event, HookFormat, Menu, Moment, QuestionTool, ToolCall};
use crate::model::Choice;
use crate::world::Machine;

pub const HOOKS: HookFormat = HookFormat {
    read,
    briefing,
    refusal,
};

pub const QUESTION_TOOL: QuestionTool = QuestionTool {
    name: "ask_user",
    max_options: usize::MAX,
    wants_recommended_first: true,
    input,
};

/// Copilot's own input has at least one of these keys.
const OWN_KEYS: &[&str] = &["sessionId", "timestamp", "toolName"];
/// Each of these belongs to an event at which a hook has nothing to say.
const OTHER_EVENTS_KEYS: &[&str] = &[
    "toolResult",
    "error",
    "prompt",
    "reason",
    "stopReason",
    "hookName",
    "transcriptPath",
];

fn read(machine: &Machine) -> Option<Event> {
    if talk::event_name(machine).is_some() {
        return talk::read_common_event(machine);
    }
    if !has_any(machine, OWN_KEYS) {
        return None;
    }
    if has_any(machine, OTHER_EVENTS_KEYS) {
        return Some(Event::new("", Moment::Other));
    }
    let Some(tool) = machine.hook_field("toolName") else {
        return Some(Event::new("SessionStart", Moment::Start));
    };
    let call = ToolCall {
        tool: tool.into(),
        command: talk::command_in(&machine.peek_hook_input()?["toolArgs"]),
        input_with: |command| json!({"toolArgs": {"command": command}}),
    };
    Some(Event::new("PreToolUse", Moment::BeforeTool(call)))
}

/// A recording keeps the key, and not its value.
fn has_any(machine: &Machine, keys: &[&str]) -> bool {
    let input = machine.peek_hook_input();
    let found = keys
        .iter()
        .find(|key| input.is_some_and(|it| !it[key].is_null()));
    if let Some(&key) = found {
        machine.note(|recording| recording.set("hook_input", json!({key: true})));
    }
    found.is_some()
}

fn briefing(event: &str, text: &str) -> Value {
    let mut output = talk::common_briefing(event, text);
    output["additionalContext"] = text.into();
    output
}

fn refusal(event: &str, reason: &str) -> Value {
    let mut output = talk::common_refusal(event, reason);
    output["permissionDecision"] = "deny".into();
    output["permissionDecisionReason"] = reason.into();
    output
}

/// A form with one field. Its options have no place for a description but their title.
fn input(menu: &Menu) -> Value {
    let option = |choice: &Choice| {
        let title = match choice.description.trim() {
            "" => choice.label.clone(),
            description => format!("{}: {description}", choice.label),
        };
        json!({"const": choice.id, "title": title})
    };
    let field =
        json!({"type": "string", "oneOf": menu.options.iter().map(option).collect::<Value>()});
    json!({
        "message": menu.text,
        "requestedSchema": {"properties": {menu.id: field}, "required": [menu.id]},
    })
}
