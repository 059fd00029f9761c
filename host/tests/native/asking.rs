//! Questions where there is no terminal.

use serde_json::json;

use crate::support::{SECRET, Scratch, column};

const RECOVER: [&str; 5] = ["recover", "--step", "build", "--error", "no module"];

fn under_agent() -> Scratch {
    Scratch::new().env("CLAUDECODE", "1")
}

#[test]
fn recovery_fits_a_question_tool_in_two_pages() {
    let scratch = under_agent();
    let first = scratch.json(&RECOVER);
    assert_eq!(
        column(&first["question"]["options"], "id"),
        ["auto-fix", "edit", "skip", "more"]
    );
    let for_tool = &first["question"]["tool_input"]["questions"][0];
    assert_eq!(
        column(&for_tool["options"], "label"),
        ["Auto-fix (Recommended)", "Edit", "Skip", "More options"]
    );

    let resume = |answer: &str| {
        scratch.json(&[&RECOVER[..], &["--answer", &format!("recover={answer}")]].concat())
    };
    assert_eq!(
        column(&resume("More options")["question"]["options"], "id"),
        ["file-issue", "continue", "abort"]
    );
    assert_eq!(resume("Auto-fix (Recommended)")["answer"], "auto-fix");
    assert_eq!(resume("abort")["answer"], "abort");
}

#[test]
fn every_choice_is_reachable_in_pages_of_two_to_four() {
    let scratch = under_agent();
    for count in 2..=11 {
        // One real choice is named like the way to the next page.
        let ids: Vec<String> = (1..count)
            .map(|number| format!("c{number}"))
            .chain(["more".into()])
            .collect();
        let mut args: Vec<String> = ["ask", "Which?"].map(String::from).into();
        args.extend(ids.iter().map(|id| format!("--option={id}")));
        let mut seen = Vec::new();
        while seen.len() < count {
            let report = scratch.json(&args.iter().map(String::as_str).collect::<Vec<_>>());
            let page = column(&report["question"]["options"], "id");
            assert!((2..=4).contains(&page.len()), "{page:?}");
            seen.extend(
                page.iter()
                    .map(|id| id.to_string())
                    .filter(|id| ids.contains(id)),
            );
            args.push(format!("--answer=choice={}", page[page.len() - 1]));
        }
        assert_eq!(seen, ids);
    }
}

#[test]
fn the_default_is_for_when_nobody_is_there() {
    let args = [&RECOVER[..], &["--default", "abort"]].concat();
    let alone = Scratch::new().json(&args);
    assert_eq!(
        [&alone["answer"], &alone["answered_by"], &alone["channel"]],
        ["abort", "default", "none"]
    );
    assert_eq!(under_agent().json(&args)["answer"], json!(null));
    assert_eq!(
        under_agent().json(&[&args[..], &["--no-input"]].concat())["answer"],
        "abort"
    );
    Scratch::new()
        .run(&RECOVER)
        .says(3, &["Nobody can be asked"]);
}

#[test]
fn a_wrong_answer_or_default_is_the_callers_mistake() {
    let run = |extra: &[&str]| under_agent().run(&[&RECOVER[..], extra].concat());
    run(&["--answer", "recover=skpi"]).says(2, &["did you mean `skip`?"]);
    run(&["--answer", "recovr=skip"]).says(2, &["did you mean `recover`?"]);
    run(&["--default", "retry"]).says(2, &["unknown default"]);
    under_agent()
        .run(&["ask", "Which?", "--option", "only"])
        .says(2, &["2 to 100 options"]);
}

#[test]
fn a_login_in_an_error_message_is_not_repeated() {
    let error = format!("cannot reach https://bot:{SECRET}@example.test/x with API_TOKEN={SECRET}");
    under_agent()
        .run(&["recover", "--step", "push", "--error", &error])
        .says(3, &["example.test/x"])
        .never(SECRET);
}
