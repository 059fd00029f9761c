//! Matches an MCP tool whatever the client made of its name.
//!
//! Clients write `mcp__srv__tool`, `mcp__plugin_<plugin>_srv__tool`, `mcp_srv_tool`, `srv_tool` or `tool`, and some turn
//! `-` into `_`.

use crate::text;

/// Whether the tool's own name, after any prefix, matches `pattern`.
pub fn is_tool(name: &str, pattern: &str) -> bool {
    fits(pattern, name) || readings(name).iter().any(|(_, tool)| fits(pattern, tool))
}

/// Whether the tool comes from a server that matches `pattern`.
pub fn is_from_server(name: &str, pattern: &str) -> bool {
    readings(name)
        .iter()
        .any(|(server, _)| fits(pattern, server))
}

fn fits(pattern: &str, name: &str) -> bool {
    let plain = |text: &str| text.to_ascii_lowercase().replace('-', "_");
    text::glob(&plain(pattern), &plain(name))
}

/// Each way to split the name into server and tool. Single underscores leave more than one.
fn readings(name: &str) -> Vec<(&str, &str)> {
    if let Some(rest) = name.strip_prefix("mcp__") {
        let split = rest
            .split_once("__")
            .or_else(|| rest.split_once(['/', '.']));
        return split
            .map(|(server, tool)| (own_name(server), tool))
            .into_iter()
            .collect();
    }
    let rest = name.strip_prefix("mcp_").unwrap_or(name);
    rest.match_indices('_')
        .take(8)
        .map(|(at, _)| (&rest[..at], &rest[at + 1..]))
        .collect()
}

fn own_name(server: &str) -> &str {
    let of_plugin = server
        .strip_prefix("plugin_")
        .and_then(|rest| Some(rest.split_once('_')?.1));
    of_plugin
        .or_else(|| server.strip_prefix("claude_ai_"))
        .unwrap_or(server)
}
