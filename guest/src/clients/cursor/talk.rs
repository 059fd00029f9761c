//! Cursor's hooks, as third parties describe them. It also runs hooks that were written for Claude Code.

use serde_json::{Value, json};

use crate::clients::talk::{self, Event, HookFormat, Moment, ToolCall};
use crate::world::Machine;

pub const HOOKS: HookFormat = HookFormat {
    read,
    briefing,
    refusal,
};

fn read(machine: &Machine) -> Option<Event> {
    let name = talk::event_name(machine)?;
    let moment = match name {
        "sessionStart" => Moment::Start,
        "preToolUse" | "beforeMCPExecution" => Moment::BeforeTool(talk::common_tool_call(machine)?),
        "beforeShellExecution" => Moment::BeforeTool(ToolCall {
            tool: "Shell".into(),
            command: talk::command_in(machine.peek_hook_input()?),
            input_with: |command| json!({"command": command}),
        }),
        "postToolUse" => Moment::Underway,
        _ => return talk::read_common_event(machine),
    };
    Some(Event::new(name, moment))
}

/// Cursor's own events start in lower case.
fn is_own(event: &str) -> bool {
    event.starts_with(char::is_lowercase)
}

fn briefing(event: &str, text: &str) -> Value {
    let mut output = if is_own(event) {
        json!({})
    } else {
        talk::common_briefing(event, text)
    };
    output["additional_context"] = text.into();
    output
}

fn refusal(event: &str, reason: &str) -> Value {
    let mut output = if is_own(event) {
        json!({})
    } else {
        talk::common_refusal(event, reason)
    };
    output["permission"] = "deny".into();
    output["agent_message"] = reason.into();
    output["user_message"] = reason.into();
    output
}
