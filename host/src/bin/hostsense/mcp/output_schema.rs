//! JSON Schemas of the reports. Every listed field is present, ids are open sets, and later releases may add fields.

use rmcp::model::JsonObject;
use serde_json::{Value, json};

pub fn detection() -> JsonObject {
    let agent = object([
        ("id", string()),
        ("name", string()),
        ("version", nullable(string())),
        ("session_id", nullable(string())),
        ("surface", nullable(string())),
        ("confidence", text("high, medium or low")),
    ]);
    let evidence = object([
        ("source", string()),
        ("key", string()),
        ("field", string()),
        ("supports", string()),
        ("overruled", boolean()),
        ("note", nullable(string())),
    ]);
    report([
        ("agent", nullable(agent)),
        ("chain", list(text("An agent's id, innermost first"))),
        ("chain_ordered", boolean()),
        ("environment", text("cowork, claude-desktop or cli")),
        ("role", nullable(text("shell, hook or mcp-server"))),
        ("attended", nullable(boolean())),
        ("ci", nullable(boolean())),
        (
            "network",
            nullable(text("disabled, in a sandbox without network")),
        ),
        ("ask", channel()),
        ("evidence", list(evidence)),
    ])
}

pub fn inventory() -> JsonObject {
    let plugin = object([
        ("id", text("name@marketplace")),
        ("name", string()),
        ("version", nullable(string())),
        ("path", nullable(string())),
        ("scope", nullable(string())),
        (
            "state",
            text("loaded, disabled, other-project or not-installed"),
        ),
        ("reason", string()),
    ]);
    let skill = object([
        (
            "id",
            text("plugin:skill, or the bare name outside a plugin"),
        ),
        ("name", string()),
        ("description", nullable(string())),
        ("version", nullable(string())),
        ("triggers", list(string())),
        ("path", nullable(string())),
    ]);
    report([
        ("loaded", list(text("A plugin's id"))),
        ("plugins", list(plugin)),
        ("skills", list(skill)),
    ])
}

pub fn readiness() -> JsonObject {
    let integration = object([
        ("id", string()),
        (
            "status",
            text("detected, not-found, disabled or unavailable"),
        ),
        ("version", nullable(string())),
        ("use", nullable(text("The skill to call"))),
        ("fallback", text("What to use without it")),
        ("serves", list(string())),
        ("name", nullable(string())),
        ("description", nullable(string())),
        ("triggers", list(string())),
        ("detail", string()),
    ]);
    let check = object([
        ("id", string()),
        ("name", string()),
        ("severity", text("critical or warning")),
        ("passed", nullable(boolean())),
        ("detail", string()),
        ("fix", nullable(string())),
    ]);
    report([
        ("profile", string()),
        ("status", text("ready, blocked or needs-input")),
        ("ready", boolean()),
        ("critical_failures", integer()),
        ("execution_environment", string()),
        ("labels", json!({"type": "object"})),
        ("detection", detection().into()),
        ("active_provider", nullable(string())),
        ("candidates", list(string())),
        ("load", nullable(text("The skill or file to load"))),
        ("config", json!({"type": "object"})),
        (
            "missing_config",
            list(text("A required setting to look up")),
        ),
        ("config_lookup", nullable(text("Where to look it up"))),
        ("integrations", list(integration)),
        ("integration_override", text("none, partial or full")),
        ("checks", list(check)),
        ("next_action", nullable(string())),
        ("question", nullable(question())),
        (
            "needs",
            list(text(
                "Missing context, such as tools, or a withheld capability",
            )),
        ),
    ])
}

pub fn launch_verdict() -> JsonObject {
    report([
        ("program", string()),
        ("verdict", text("ok, blocked or unknown")),
        ("reason", nullable(string())),
        ("version", nullable(string())),
        ("path", nullable(string())),
        ("nested", nullable(boolean())),
        (
            "unset_env",
            list(text("A variable to remove from the child's environment")),
        ),
        ("detail", string()),
        ("fix", nullable(string())),
    ])
}

pub fn response() -> JsonObject {
    report([
        ("status", text("answered, needs-input or cancelled")),
        ("answer", nullable(text("The id of the choice"))),
        ("answered_by", nullable(string())),
        ("channel", channel()),
        ("question", nullable(question())),
    ])
}

fn question() -> Value {
    let choice = object([
        ("id", string()),
        ("label", string()),
        ("description", string()),
    ]);
    object([
        ("id", string()),
        ("text", string()),
        (
            "options",
            described(
                list(choice.clone()),
                "At most four choices to show now. The last may lead to more",
            ),
        ),
        ("choices", described(list(choice), "Every choice")),
        ("recommended", nullable(string())),
        (
            "tool_input",
            described(
                json!({"type": "object"}),
                "The options as the input of a question tool",
            ),
        ),
    ])
}

fn channel() -> Value {
    text("How the user is asked: terminal, elicitation, model or none")
}

fn report(fields: impl IntoIterator<Item = (&'static str, Value)>) -> JsonObject {
    let common = [
        ("schema", integer()),
        ("warnings", list(object([("message", string())]))),
    ];
    rmcp::model::object(object(common.into_iter().chain(fields)))
}

fn object(fields: impl IntoIterator<Item = (&'static str, Value)>) -> Value {
    let properties: JsonObject = fields
        .into_iter()
        .map(|(name, schema)| (name.into(), schema))
        .collect();
    json!({"type": "object", "required": properties.keys().collect::<Vec<_>>(), "properties": properties})
}

fn list(items: Value) -> Value {
    json!({"type": "array", "items": items})
}

fn nullable(mut schema: Value) -> Value {
    schema["type"] = json!([schema["type"], "null"]);
    schema
}

fn described(mut schema: Value, description: &str) -> Value {
    schema["description"] = description.into();
    schema
}

fn text(description: &str) -> Value {
    described(string(), description)
}

fn string() -> Value {
    json!({"type": "string"})
}

fn boolean() -> Value {
    json!({"type": "boolean"})
}

fn integer() -> Value {
    json!({"type": "integer"})
}
