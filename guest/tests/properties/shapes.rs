//! A secret inside an ordinary value, in each known shape, reaches no output and no recording.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::machine::Machine;
use crate::shuffle::Shuffle;
use crate::worlds::PROFILE;
use crate::{config, run};

const WORD: &str = "";
const IN_A_URL: &str = "/?#@:!$";
const IN_QUOTES: &str = " ;=&@:/{}";

/// Each with the awkward characters that a secret in it may hold.
const SHAPES: &[(&str, &str)] = &[
    (
        "postgres://sam:SECRET@db:5432/app?sslmode=require",
        IN_A_URL,
    ),
    ("redis://:SECRET@cache", IN_A_URL),
    ("https://SECRET@git.example/app.git", WORD),
    ("sam:SECRET@tcp(db:3306)/app", IN_A_URL),
    ("https://db.example/a?sv=2024&sig=SECRET&x=1", "%/+=;"),
    ("https://db.example/a?X-Amz-Signature=SECRET", "%/+="),
    ("https://db.example/a#access_token=SECRET", "%."),
    (
        "jdbc:sqlserver://db;user=sam;password=SECRET;encrypt=true",
        " &@!",
    ),
    ("Server=db;Password=\"SECRET\";", IN_QUOTES),
    ("Server=db;Password = SECRET", " &@!"),
    ("Pwd=SECRET;Server=db", " &@!"),
    ("Driver=x;PWD={SECRET};", " ;=&"),
    ("AccountName=a;AccountKey=SECRET;", "/+="),
    ("host=db password='SECRET' user=sam", IN_QUOTES),
    ("DB_PASSWORD=SECRET ./migrate", "&@!=/"),
    ("{\"user\": \"sam\", \"password\": \"SECRET\"}", IN_QUOTES),
    ("{'apiKey': 'SECRET'}", IN_QUOTES),
    ("body=\"{\\\"client_secret\\\":\\\"SECRET\\\"}\"", IN_QUOTES),
    ("password: SECRET", "&@!=/;"),
    ("Authorization: Basic SECRET", "/+="),
    ("Basic SECRET", "/+="),
    ("bearer SECRET", "./+="),
    ("curl -H \"X-Api-Key: SECRET\" https://db.example", "/+="),
    ("Cookie: theme=dark; id=SECRET", "/+="),
    ("curl -u sam:SECRET https://db.example", "@!"),
    ("login --password SECRET", "@!=/"),
    ("https://hooks.slack.com/services/T0/B0/SECRET", WORD),
    ("ghp_SECRET", "_"),
];

const SHOWS_EVERY_SOURCE: &str = r#"
name = "demo"
[facts]
address.from = { env = "ADDRESS" }
[[provider]]
id = "sql"
when = { env = "ADDRESS" }
config.variable = { from = { env = "ADDRESS" } }
config.json = { from = { json = "db.json", pointer = "/url" } }
config.yaml = { from = { yaml = "db.yaml", pointer = "/url" } }
config.field = { from = { markdown = "DB.md", field = "Address" } }
config.block = { from = { prompt-block = "db" } }
[[check]]
id = "mode"
require = { env = "ADDRESS", is = "local" }
fix = "Change ${address}."
"#;

fn world_with(value: &str) -> Value {
    let (quoted, plugin) = (Value::from(value), "/home/sam/.claude/skills/db");
    let marketplaces = json!({"shop": {"source": {"source": "git", "url": value}}});
    json!({
        "os": "linux",
        "cwd": "/app",
        "env": {"HOME": "/home/sam", "CLAUDECODE": "1", "ADDRESS": value, "CLAUDE_CODE_ENTRYPOINT": value},
        "prompt": format!("<db>{value}</db>"),
        "files": {
            "/app/db.json": json!({"url": value}).to_string(),
            "/app/db.yaml": format!("url: {quoted}"),
            "/app/DB.md": format!("Address: {value}"),
            format!("{plugin}/SKILL.md"): format!("---\ndescription: {quoted}\n---\n"),
            "/home/sam/.claude/plugins/known_marketplaces.json": marketplaces.to_string(),
            "/home/sam/.claude/settings.json": json!({"enabledPlugins": {"db@shop": true}}).to_string(),
        },
        "hook_input": {"hook_event_name": "SessionStart", "session_id": value},
        PROFILE: SHOWS_EVERY_SOURCE,
    })
}

/// A value, and the two halves of the secret in it, between which the awkward characters go.
fn values() -> impl Strategy<Value = (String, [String; 2])> {
    let halves = ["Q[a-z]{5}[0-9]Z[a-z]{2}", "J[a-z]{5}[0-9]X[a-z]{2}"];
    let awkward = prop::collection::vec(any::<prop::sample::Index>(), 0..3);
    (select(SHAPES), halves, awkward).prop_map(|((shape, allowed), halves, awkward)| {
        let allowed: Vec<char> = allowed.chars().collect();
        let picked = awkward.iter().filter(|_| !allowed.is_empty());
        let middle: String = picked.map(|index| index.get(&allowed)).collect();
        (shape.replace("SECRET", &halves.join(&middle)), halves)
    })
}

proptest! {
    #![proptest_config(config(120))]

    #[test]
    fn a_secret_inside_a_value_is_never_printed((value, halves) in values()) {
        let world = world_with(&value);
        let machine = Machine::new(&world, Shuffle::NONE);
        let commands: [&[&str]; 6] = [
            &["check", PROFILE],
            &["detect"],
            &["plugins"],
            &["hook", PROFILE],
            &["recover", "--step", &value, "--error", &value, "--suggestion", &value],
            &["ask", &value, "--option", "yes", "--option", "no"],
        ];
        for command in commands {
            let forms = ["--json", "--explain", "--brief"].map(|flag| run(&machine, &[command, &[flag]]));
            prop_assert_ne!(forms[0].code, 2, "{}", forms[0].stderr);
            let printed = format!("{forms:?}{:?}", run(&machine, &[&["record"], command]));
            for half in &halves {
                prop_assert!(!printed.contains(half), "{command:?} printed {printed}");
            }
        }
    }
}

#[test]
fn the_profile_shows_a_value_that_holds_no_secret() {
    let world = world_with("postgres://db/app");
    let checked = run(
        &Machine::new(&world, Shuffle::NONE),
        &[&["check", PROFILE, "--json"]],
    );
    let report: Value = serde_json::from_str(&checked.stdout).unwrap();
    for key in ["variable", "json", "yaml", "field", "block"] {
        assert_eq!(report["config"][key], "postgres://db/app", "{report:#}");
    }
}
