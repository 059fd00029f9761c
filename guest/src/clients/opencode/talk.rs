//! OpenCode's question tool. It has no command hooks.

use serde_json::json;

use crate::clients::talk::QuestionTool;

pub const QUESTION_TOOL: QuestionTool = QuestionTool {
    name: "question",
    max_options: usize::MAX,
    wants_recommended_first: true,
    input: |menu| json!({"questions": [menu.common_question()]}),
};
