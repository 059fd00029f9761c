//! Finds the server and the tool in the name that a client gave an MCP tool.
//!
//! The prefixes `mcp__` and `mcp_` leave no doubt, so they are read under every client. A name with neither is one of
//! the client's own tools, unless that client joins server and tool with no prefix.

use super::claude;
use crate::text;

/// A name is split at no more than this many separators.
const MAX_READINGS: usize = 8;

pub struct ToolName<'a> {
    pub whole: &'a str,
    /// Both parts may hold the separator, so there can be several. A client's own tool has none.
    pub readings: Vec<Reading<'a>>,
}

/// One way to split a name.
pub struct Reading<'a> {
    pub server: &'a str,
    pub tool: &'a str,
}

impl<'a> ToolName<'a> {
    /// `unprefixed` is the client's separator in names with no prefix.
    pub fn read(whole: &'a str, unprefixed: Option<char>) -> Self {
        let readings = if let Some(rest) = whole.strip_prefix("mcp__") {
            split_once(rest).into_iter().collect()
        } else if let Some(rest) = whole.strip_prefix("mcp_") {
            split_at_each(rest, '_')
        } else if let Some(separator) = unprefixed {
            split_at_each(whole, separator)
        } else {
            Vec::new()
        };
        Self { whole, readings }
    }

    /// Whether the whole name, or the tool's own part of it, matches `pattern`.
    pub fn is_tool(&self, pattern: &str) -> bool {
        fits(pattern, self.whole) || self.readings.iter().any(|it| fits(pattern, it.tool))
    }

    pub fn is_from_server(&self, pattern: &str) -> bool {
        self.readings.iter().any(|it| fits(pattern, it.server))
    }
}

/// Ignores case, and the difference between `-` and `_`, because some clients turn one into the other.
pub fn fits(pattern: &str, name: &str) -> bool {
    let plain = |text: &str| text.to_ascii_lowercase().replace('-', "_");
    text::glob(&plain(pattern), &plain(name))
}

/// Codex keeps the server in a namespace, which its model joins to the tool with `.` or `/`.
fn split_once(name: &str) -> Option<Reading<'_>> {
    let (server, tool) = name
        .split_once("__")
        .or_else(|| name.split_once(['/', '.']))?;
    Some(Reading {
        server: claude::own_server_name(server),
        tool,
    })
}

fn split_at_each(name: &str, separator: char) -> Vec<Reading<'_>> {
    let reading = |(at, separator): (usize, &str)| Reading {
        server: &name[..at],
        tool: &name[at + separator.len()..],
    };
    let separators = name.match_indices(separator).take(MAX_READINGS);
    separators.map(reading).collect()
}

#[cfg(test)]
mod tests {
    use super::ToolName;

    #[test]
    fn a_tool_is_known_under_every_clients_prefix() {
        for whole in [
            "mcp__srv__notion-search",
            "mcp__plugin_p_srv__notion-search",
            "mcp__claude_ai_Srv__notion-search",
            "mcp__srv/notion_search",
            "mcp_srv_notion-search",
            "srv_notion-search",
        ] {
            let name = ToolName::read(whole, Some('_'));
            assert!(name.is_tool("notion-*"), "{whole}");
            assert!(name.is_from_server("srv"), "{whole}");
        }
    }

    #[test]
    fn a_word_elsewhere_in_the_name_is_no_match() {
        for whole in [
            "mcp__notion-helper__search",
            "mcp__other__my_notion_search",
            "promotion-search",
            "mcp__plugin_srv_other__x",
        ] {
            let name = ToolName::read(whole, Some('_'));
            assert!(!name.is_tool("notion-*"), "{whole}");
            assert!(!name.is_from_server("srv"), "{whole}");
        }
    }
}
