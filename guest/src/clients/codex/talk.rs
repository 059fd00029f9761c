//! Codex's question tool, which its model has in Plan mode. Its hooks are in the common format.

use serde_json::{Value, json};

use crate::clients::talk::{Menu, QuestionTool};

pub const QUESTION_TOOL: QuestionTool = QuestionTool {
    name: "request_user_input",
    max_options: 3,
    wants_recommended_first: true,
    input,
};

fn input(menu: &Menu) -> Value {
    let mut question = menu.common_question();
    question["id"] = menu.id.into();
    json!({"questions": [question]})
}
