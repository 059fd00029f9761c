//! Qwen Code's question tool. Its hooks are in the common format.

use serde_json::{Value, json};

use crate::clients::talk::{Menu, QuestionTool};

pub const QUESTION_TOOL: QuestionTool = QuestionTool {
    name: "ask_user_question",
    max_options: 4,
    wants_recommended_first: false,
    input,
};

fn input(menu: &Menu) -> Value {
    let mut question = menu.common_question();
    question["multiSelect"] = false.into();
    // The tool refuses an option whose description is blank.
    for (index, option) in menu.options.iter().enumerate() {
        if option.description.trim().is_empty() {
            question["options"][index]["description"] = option.label.as_str().into();
        }
    }
    json!({"questions": [question]})
}
