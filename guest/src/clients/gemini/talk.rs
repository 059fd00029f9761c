//! Gemini CLI's question tool. Its hooks are in the common format.

use serde_json::{Value, json};

use crate::clients::talk::{Menu, QuestionTool};

pub const QUESTION_TOOL: QuestionTool = QuestionTool {
    name: "ask_user",
    max_options: 4,
    wants_recommended_first: false,
    input,
};

fn input(menu: &Menu) -> Value {
    let mut question = menu.common_question();
    question["type"] = "choice".into();
    question["multiSelect"] = false.into();
    json!({"questions": [question]})
}
