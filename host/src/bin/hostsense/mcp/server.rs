//! The MCP methods, and the course of one tool call.

use std::time::Duration;

use anyhow::Result;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Value, json};
use tokio::sync::Mutex;

use super::connection::{Client, Connection};
use super::elicitation;
use super::options::Options;
use super::tools::{self, Tool};

const INSTRUCTIONS: &str = "Tells a plugin or skill where it runs, what it can use and how to ask the user. \
    The server cannot see your tools or skills: pass their names once, as `tools` and `skills`, and it keeps them. \
    It remembers its reports until a call brings new context or `refresh`.";

const UNANSWERED: &str = "The form was not answered. Put the question to the user yourself, then call this tool again with their answer.";

pub struct Server {
    tools: Vec<Tool>,
    /// Never held while a form is open, so that other calls go on.
    connection: Mutex<Connection>,
    elicitation_timeout: Duration,
}

impl Server {
    pub fn new(
        Options {
            world,
            elicitation_timeout,
        }: Options,
    ) -> Self {
        Self {
            tools: tools::all(),
            connection: Mutex::new(Connection::new(world)),
            elicitation_timeout,
        }
    }

    async fn call(
        &self,
        tool: &Tool,
        request: CallToolRequestParams,
        context: &RequestContext<RoleServer>,
    ) -> Result<CallToolResponse> {
        let arguments = Value::Object(request.arguments.unwrap_or_default());
        let report = tool.call(
            &arguments,
            client(context),
            &mut *self.connection.lock().await,
        )?;
        let Some(question) = &report.form else {
            return result(&report.json, None);
        };

        let answer = if context
            .protocol_version()
            .is_some_and(|version| version.has_initialize())
        {
            elicitation::send(question, self.elicitation_timeout, context).await
        } else if request.request_state.is_some() || request.input_responses.is_some() {
            elicitation::collect(question, &request.input_responses.unwrap_or_default())
        } else {
            return Ok(elicitation::require(question).into());
        };
        match answer {
            Some(answer) => result(
                &tool
                    .resume(&arguments, answer, &mut *self.connection.lock().await)?
                    .json,
                None,
            ),
            None => result(&report.json, Some(UNANSWERED)),
        }
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(
                env!("CARGO_PKG_NAME"),
                env!("CARGO_PKG_VERSION"),
            ))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(
            self.tools
                .iter()
                .map(|tool| tool.definition.clone())
                .collect(),
        ))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = self
            .tools
            .iter()
            .find(|tool| tool.definition.name == request.name)
        else {
            return Err(ErrorData::invalid_params(
                format!("no tool is named {:?}", request.name),
                None,
            ));
        };
        let response = self.call(tool, request, &context).await;
        Ok(response.unwrap_or_else(|error| {
            CallToolResult::error(vec![ContentBlock::text(format!("{error:#}"))]).into()
        }))
    }
}

fn client(context: &RequestContext<RoleServer>) -> Client {
    // From protocol 2026-07-28, a request may leave out who sends it.
    let (name, version) = context
        .client_info()
        .map(|info| (info.name, info.version))
        .unwrap_or_default();
    Client {
        name,
        version,
        capabilities: json!(context.client_capabilities().unwrap_or_default()),
    }
}

/// The report goes out twice: structured, and as text for clients that read only that.
fn result(json: &str, note: Option<&str>) -> Result<CallToolResponse> {
    let mut result = CallToolResult::structured(serde_json::from_str(json)?);
    result.content.extend(note.map(ContentBlock::text));
    Ok(result.into())
}
