//! Which tool calls a `--gate` covers.

use crate::text;

/// `TOOL` or `TOOL(COMMAND)`, with wildcards.
pub struct Gate<'a> {
    tool: &'a str,
    pub command: Option<&'a str>,
}

impl<'a> Gate<'a> {
    pub fn parse(gate: &'a str) -> Self {
        match gate.strip_suffix(')').and_then(|it| it.split_once('(')) {
            Some((tool, command)) => Self {
                tool,
                command: Some(command),
            },
            None => Self {
                tool: gate,
                command: None,
            },
        }
    }

    pub fn covers(&self, tool: &str, command: &str) -> bool {
        let mut parts = command.split([';', '&', '|', '(', '\n']);
        let matches_a_part = |pattern| parts.any(|part| text::glob(pattern, part.trim()));
        text::glob(self.tool, tool) && self.command.is_none_or(matches_a_part)
    }
}
