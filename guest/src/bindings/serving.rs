//! The `mcp` export.

use super::exported::Component;
use super::exports::hostsense::extended::mcp as wit;
use super::imported::Imports;
use super::lowering::Lower;
use crate::mcp;

impl wit::Guest for Component {
    fn start(options: Vec<(String, String)>) -> Result<wit::Server, wit::Error> {
        let server = mcp::start(&Imports, &options).map_err(Lower::lower)?;
        Ok(wit::Server {
            instructions: server.instructions,
            tools: server.tools,
            form_seconds: server.form_seconds,
            setup: server.setup,
        })
    }

    fn call(setup: String, memory: String, request: wit::ToolCall) -> wit::Reply {
        let request = mcp::ToolCall {
            name: request.name,
            arguments: request.arguments,
            client: request.client,
            protocol: request.protocol,
            form_result: request.form_result,
        };
        let reply = mcp::call(&Imports, &setup, &memory, &request);
        wit::Reply {
            tool_result: reply.tool_result,
            form: reply.form,
            memory: reply.memory,
        }
    }
}
