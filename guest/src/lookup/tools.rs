//! The `tool` and `server` probes.

use super::{Finding, Prober};
use crate::clients::tool_name::ToolName;
use crate::model::Need;
use crate::text;

impl Prober<'_> {
    pub(super) fn tool(
        &self,
        patterns: &[String],
        matches: fn(&ToolName, &str) -> bool,
        none: &str,
    ) -> Finding {
        let tools = self.facts.machine.tools();
        match tools
            .names
            .iter()
            .map(|name| ToolName::read(name, self.facts.client().unprefixed_tool_separator()))
            .find(|name| patterns.iter().any(|pattern| matches(name, pattern)))
        {
            Some(name) => Finding::new(true, format!("the tool {} is available", name.whole)),
            None if tools.complete => {
                Finding::new(false, format!("{none} {}", text::list(patterns, "or")))
            }
            None => Finding::unknown(Some(Need::Tools), "the tool list was not given".into()),
        }
    }
}
