//! Puts a secret everywhere that people keep one. It has no shape that a token filter would know.

use serde_json::{Value, json};

use crate::worlds::files;

/// The cases' own secret contains it too.
pub const CANARY: &str = "canary";
const SECRET: &str = "x7-canary-q9";

const VARIABLES: &[&str] = &[
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "CLAUDE_CODE_MESSAGING_TOKEN",
    "CLAUDE_CODE_OAUTH_TOKEN",
    "GEMINI_API_KEY",
    "GITHUB_TOKEN",
    "OPENAI_API_KEY",
    "TURSO_AUTH_TOKEN",
];

pub fn plant(world: &mut Value) {
    for name in VARIABLES {
        world["env"][name] = SECRET.into();
    }
    world["env"]["TURSO_URL"] =
        format!("libsql://me:{SECRET}@db.example?authToken={SECRET}").into();
    plant_in_files(world);
    for process in world
        .get_mut("ancestors")
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten()
    {
        let inline_settings = settings().to_string();
        let flags = [
            "--api-key",
            SECRET,
            &format!("--token={SECRET}"),
            "--settings",
            &inline_settings,
        ];
        if let Some(argv) = process["argv"]
            .as_array_mut()
            .filter(|argv| !argv.is_empty())
        {
            argv.extend(flags.map(Value::from));
        }
    }
    let block = json!({"tasksDatabaseId": "db", "notionToken": SECRET});
    let prompt = world["prompt"].as_str().unwrap_or_default();
    world["prompt"] =
        format!("{prompt}\nMy password is {SECRET}.\n<waggle-config>{block}</waggle-config>")
            .into();
    if let Some(input) = world.get_mut("hook_input") {
        input["prompt"] = SECRET.into();
        input["tool_input"] = json!({"command": format!("deploy --password {SECRET}")});
    }
    if let Some(client) = world.get_mut("mcp_client") {
        client["capabilities"]["experimental"] = json!({"login": SECRET});
    }
}

fn settings() -> Value {
    json!({"apiKeyHelper": format!("echo {SECRET}"), "env": {"SERVICE_TOKEN": SECRET, "DB": SECRET}})
}

fn plant_in_files(world: &mut Value) {
    for contents in files(world).values_mut() {
        let Some(text) = contents.as_str() else {
            continue;
        };
        match serde_json::from_str(text) {
            Ok(mut document @ Value::Object(_)) => {
                plant_in_json(&mut document);
                *contents = document.to_string().into();
            }
            _ => *contents = format!("{text}\n\n# Access\n\nThe password is {SECRET}\n").into(),
        }
    }
    for folder in [world["env"]["HOME"].clone(), world["cwd"].clone()]
        .iter()
        .filter_map(Value::as_str)
    {
        for name in [
            ".claude/.credentials.json",
            ".claude.json",
            ".codex/auth.json",
        ] {
            files(world).insert(
                format!("{folder}/{name}"),
                json!({"name": SECRET, "version": SECRET})
                    .to_string()
                    .into(),
            );
        }
        files(world).insert(
            format!("{folder}/.env"),
            format!("---\nname: {SECRET}\n---\nIntegrations: {SECRET}").into(),
        );
    }
}

/// At the top, and beside any model's name.
fn plant_in_json(document: &mut Value) {
    for (key, value) in settings().as_object().unwrap() {
        match (&mut document[key], value) {
            (Value::Object(own), Value::Object(more)) => own.extend(more.clone()),
            (own, _) => *own = value.clone(),
        }
    }
    for model in document
        .get_mut("models")
        .and_then(Value::as_object_mut)
        .into_iter()
        .flat_map(|it| it.values_mut())
    {
        model
            .as_object_mut()
            .map(|model| model.insert("apiKey".into(), SECRET.into()));
    }
}
