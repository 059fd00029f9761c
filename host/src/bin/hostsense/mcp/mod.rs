//! `hostsense mcp`: the library's calls as the tools of an MCP server on standard input and output.

mod connection;
mod elicitation;
mod options;
mod output_schema;
mod server;
mod tools;
mod transport;

use std::io::{self, IsTerminal, Write};

use anyhow::Result;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use self::options::Options;
use self::server::Server;
use self::transport::Stdio;

/// Serves one client until it closes standard input.
pub fn serve(options: &[(String, String)]) -> Result<()> {
    let server = Server::new(Options::parse(options)?);
    if io::stdin().is_terminal() {
        let _ = writeln!(
            io::stderr(),
            "Waiting for an MCP client on standard input. Press Ctrl-C to leave."
        );
    }
    tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()?
        .block_on(async {
            match server.serve(Stdio::open()?).await {
                Err(ServerInitializeError::ConnectionClosed(_)) => {}
                running => drop(running?.waiting().await?),
            }
            Ok(())
        })
}
