//! A question fits the tool of the client that runs the caller.

use serde_json::{Value, json};

use crate::desk::Desk;

fn report(marker: &str, args: &[&str]) -> Value {
    let outcome = Desk::with(&[(marker, "1")]).run(&[args, &["--json"]].concat());
    serde_json::from_str(&outcome.stdout).unwrap()
}

fn length(text: &Value) -> usize {
    text.as_str().unwrap().encode_utf16().count()
}

#[test]
fn each_client_gets_its_own_shape() {
    let ask = [
        "ask", "Where?", "--id", "to", "--option", "a", "--option", "b=B: far",
    ];
    let input = |marker| report(marker, &ask)["question"]["tool_input"].clone();
    let options = json!([{"label": "a", "description": ""}, {"label": "B", "description": "far"}]);
    let codex = json!({"id": "to", "header": "to", "question": "Where?", "options": options});
    assert_eq!(input("CODEX_THREAD_ID"), json!({"questions": [codex]}));
    let opencode = json!({"header": "to", "question": "Where?", "options": options});
    assert_eq!(input("OPENCODE"), json!({"questions": [opencode]}));
    assert_eq!(input("GEMINI_CLI")["questions"][0]["type"], "choice");
    assert_eq!(
        input("QWEN_CODE")["questions"][0]["options"][0]["description"],
        "a"
    );
    let field = json!({"type": "string", "oneOf": [{"const": "a", "title": "a"}, {"const": "b", "title": "B: far"}]});
    let form = json!({"properties": {"to": field}, "required": ["to"]});
    assert_eq!(
        input("COPILOT_CLI"),
        json!({"message": "Where?", "requestedSchema": form})
    );
}

#[test]
fn codex_pages_hold_three_options_with_the_recommended_first() {
    let ask = [
        "ask",
        "Which?",
        "--option=a",
        "--option=b",
        "--option=c",
        "--option=d",
        "--option=e",
        "--default=d",
    ];
    let page = |more: &[&str]| {
        let options = &report("CODEX_THREAD_ID", &[&ask, more].concat())["question"]["options"];
        options
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["id"].clone())
            .collect::<Value>()
    };
    assert_eq!(page(&[]), json!(["d", "a", "more"]));
    assert_eq!(
        page(&["--answer", "choice=More options"]),
        json!(["b", "c", "e"])
    );
}

#[test]
fn a_long_recovery_keeps_every_part_within_the_limit() {
    let long = "🙂 went wrong ".repeat(400);
    let error = format!("first {long} last");
    let mut args = vec![
        "recover",
        "--step",
        "build",
        "--error",
        &error,
        "--suggestion",
        &long,
    ];
    args.extend(["--previous-fix", &long].repeat(50));
    let question = &report("CLAUDECODE", &args)["question"];
    assert_eq!(
        question["text"],
        question["tool_input"]["questions"][0]["question"]
    );
    assert!((1900..=2000).contains(&length(&question["text"])));
    for part in [
        "\"build\" failed: first",
        " last\n",
        "Suggested fix",
        "45 earlier",
        "How do you want to go on?",
    ] {
        assert!(question["text"].as_str().unwrap().contains(part), "{part}");
    }
}

#[test]
fn a_label_that_was_cut_still_names_its_choice() {
    let long = "word ".repeat(1000);
    let (first, second) = (
        format!("a={long}1{long}: {long}"),
        format!("b={long}2{long}"),
    );
    let ask = ["ask", &long, "--option", &first, "--option", &second];
    let shown = &report("CLAUDECODE", &ask)["question"]["tool_input"]["questions"][0];
    assert_eq!(length(&shown["question"]), 2000);
    assert_eq!(length(&shown["options"][0]["description"]), 500);
    let answer = format!(
        "--answer=choice={}",
        shown["options"][1]["label"].as_str().unwrap()
    );
    assert_eq!(
        report("CLAUDECODE", &[&ask[..], &[&answer]].concat())["answer"],
        "b"
    );
}
