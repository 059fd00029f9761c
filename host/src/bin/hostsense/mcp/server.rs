//! The MCP methods, and the course of one tool call.

use std::time::Duration;

use anyhow::Result;
use hostsense::serving::{ToolCall, Tools};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ElicitRequest,
    Implementation, ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
    Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Value, json};

use super::elicitation;

pub struct Server {
    tools: Tools,
    definitions: Vec<Tool>,
}

impl Server {
    pub fn start(options: &[(String, String)]) -> Result<Self> {
        let tools = Tools::start(options)?;
        let definitions = serde_json::from_str(&tools.server.tools)?;
        Ok(Self { tools, definitions })
    }

    async fn call(
        &self,
        request: CallToolRequestParams,
        context: &RequestContext<RoleServer>,
    ) -> Result<CallToolResponse> {
        let protocol = context.protocol_version().unwrap_or_default();
        let mut call = ToolCall {
            form_result: elicitation::collect(&request),
            name: request.name.into(),
            arguments: Value::Object(request.arguments.unwrap_or_default()).to_string(),
            client: client(context).to_string(),
            protocol: protocol.to_string(),
        };
        let mut reply = self.tools.call(&call)?;
        if let Some(form) = &reply.form {
            let form = ElicitRequest::new(serde_json::from_str(form)?);
            if !protocol.has_initialize() {
                return Ok(elicitation::require(form).into());
            }
            let timeout = Duration::from_secs(self.tools.server.form_seconds.into());
            let result = elicitation::send(form, timeout, context).await;
            call.form_result = Some(elicitation::result_text(result.as_ref()));
            reply = self.tools.call(&call)?;
        }
        Ok(serde_json::from_str::<CallToolResult>(&reply.tool_result)?.into())
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(
                env!("CARGO_PKG_NAME"),
                env!("CARGO_PKG_VERSION"),
            ))
            .with_instructions(&self.tools.server.instructions)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.definitions.clone()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if !self
            .definitions
            .iter()
            .any(|tool| tool.name == request.name)
        {
            let message = format!("no tool is named {:?}", request.name);
            return Err(ErrorData::invalid_params(message, None));
        }
        let response = self.call(request, &context).await;
        Ok(response.unwrap_or_else(|error| {
            CallToolResult::error(vec![ContentBlock::text(format!("{error:#}"))]).into()
        }))
    }
}

fn client(context: &RequestContext<RoleServer>) -> Value {
    // From protocol 2026-07-28, a request may leave out who sends it.
    let (name, version) = context
        .client_info()
        .map(|info| (info.name, info.version))
        .unwrap_or_default();
    let capabilities = context.client_capabilities().unwrap_or_default();
    json!({"name": name, "version": version, "capabilities": capabilities})
}
