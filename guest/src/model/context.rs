//! What only the caller knows. It outranks the same facts from the host or a snapshot.

use serde_json::Value;

use crate::model::{Error, ErrorKind, Result};
use crate::parse::json;

#[derive(Clone, Default)]
pub struct Context {
    pub tools: Option<Vec<String>>,
    pub skills: Option<Vec<String>>,
    pub prompt: Option<String>,
    pub mcp_client: Option<Value>,
    pub hook_input: Option<Value>,
}

impl Context {
    /// `name` stands for the text in errors. Other keys are ignored.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let hint = "give one JSON object, such as {\"tools\": [\"Bash\"]}";
        let context = json::parse(text).and_then(|mut value| Self::take_from(&mut value));
        context.map_err(|cause| Error::new(ErrorKind::Input, &format!("{name} {cause}"), hint))
    }

    /// The error is a cause, to follow the file's name.
    pub(crate) fn take_from(value: &mut Value) -> std::result::Result<Self, String> {
        let object = value.as_object_mut().ok_or("is not a JSON object")?;
        let mut take = |key: &str, kind: &str, fits: fn(&Value) -> bool| match object.remove(key) {
            None | Some(Value::Null) => Ok(None),
            Some(value) if fits(&value) => Ok(Some(value)),
            Some(_) => Err(format!("has a `{key}` that is not {kind}")),
        };
        let is_names = |value: &Value| names(value).is_some();
        Ok(Self {
            tools: take("tools", "a list of names", is_names)?
                .as_ref()
                .and_then(names),
            skills: take("skills", "a list of names", is_names)?
                .as_ref()
                .and_then(names),
            prompt: take("prompt", "text", Value::is_string)?
                .as_ref()
                .and_then(json::scalar),
            mcp_client: take("mcp_client", "an object with a `name`", |client| {
                client["name"].is_string()
            })?,
            hook_input: take("hook_input", "an object", Value::is_object)?,
        })
    }
}

/// Names, or objects that have one, as MCP's `tools/list` gives.
fn names(value: &Value) -> Option<Vec<String>> {
    value
        .as_array()?
        .iter()
        .map(|item| item.as_str().or(item["name"].as_str()).map(String::from))
        .collect()
}
