//! The tools of `hostsense mcp`. They live in the component, so that a host supplies only the transport.
//! `wit/extended/world.wit` documents each field.

mod arguments;
mod catalog;
mod form;
mod memory;
mod setup;
mod tools;

use serde_json::{Value, json};

use self::arguments::Arguments;
use self::catalog::Catalog;
use self::memory::Memory;
use self::setup::Setup;
use self::tools::Call;
use crate::host::Host;
use crate::model::{Error, Result};

const UNANSWERED: &str = "The form was not answered. Put the question to the user yourself, then call this tool again with their answer.";

pub struct Server {
    pub instructions: String,
    pub tools: String,
    pub form_seconds: u32,
    pub setup: String,
}

pub struct ToolCall {
    pub name: String,
    pub arguments: String,
    pub client: String,
    pub protocol: String,
    pub form_result: Option<String>,
}

pub struct Reply {
    pub tool_result: String,
    pub form: Option<String>,
    pub memory: String,
}

pub fn start(host: &dyn Host, options: &[(String, String)]) -> Result<Server> {
    let setup = Setup::from_options(host, options)?;
    let catalog = Catalog::load();
    Ok(Server {
        tools: catalog.definitions(setup.allows_run()).to_string(),
        instructions: catalog.instructions,
        form_seconds: setup.form_seconds,
        setup: json!(setup).to_string(),
    })
}

pub fn call(host: &dyn Host, setup: &str, memory: &str, request: &ToolCall) -> Reply {
    let mut memory = Memory::restore(memory);
    let (tool_result, form) =
        answer(host, setup, &mut memory, request).unwrap_or_else(|error| (failure(error), None));
    Reply {
        tool_result: tool_result.to_string(),
        form: form.as_ref().map(Value::to_string),
        memory: json!(memory).to_string(),
    }
}

/// The call's result, and the form to show in its place.
fn answer(
    host: &dyn Host,
    setup: &str,
    memory: &mut Memory,
    request: &ToolCall,
) -> Result<(Value, Option<Value>)> {
    let arguments = Arguments::parse(&request.arguments)?;
    let tool = Catalog::load().accept(&request.name, &arguments)?;
    memory.learn(&request.client, &arguments)?;
    let mut call = Call {
        host,
        setup: &Setup::restore(setup)?,
        memory,
        arguments: &arguments,
    };

    let report = call.run(tool, None)?;
    // A call that brings an answer shows that the model is doing the asking.
    let Some(question) = form::question(&report).filter(|_| !arguments.bring_an_answer()) else {
        return Ok((success(&report, None), None));
    };
    let Some(form_result) = &request.form_result else {
        return Ok((
            success(&report, None),
            Some(question.form(&request.protocol)),
        ));
    };
    let result = match question.answer(form_result) {
        Some(answer) => success(&call.run(tool, Some(answer))?, None),
        None => success(&report, Some(UNANSWERED)),
    };
    Ok((result, None))
}

/// The report goes out twice: structured, and as text for clients that read only that.
fn success(report: &Value, note: Option<&str>) -> Value {
    let mut content = vec![text_block(&report.to_string())];
    content.extend(note.map(text_block));
    json!({"content": content, "structuredContent": report, "isError": false})
}

fn failure(error: Error) -> Value {
    let text = match error.hint {
        Some(hint) => format!("{} ({hint})", error.message),
        None => error.message,
    };
    json!({"content": [text_block(&text)], "isError": true})
}

fn text_block(text: &str) -> Value {
    json!({"type": "text", "text": text})
}
