//! What a system prompt lists: tagged blocks, skills and deferred tools.

use super::markdown::after_bullet;

use crate::text;

/// The blocks of a system prompt that list skills.
pub const SKILL_BLOCKS: &[&str] = &["available_skills", "skills_instructions"];
/// Claude Code lists them below a line with these words.
const SKILL_HEADING: &str = "skills are available";
/// The blocks that may list deferred tools.
const REMINDER_BLOCKS: &[&str] = &["system-reminder", "available-deferred-tools"];

/// The insides of every `<tag>…</tag>`. Prose may name the tag before the block, so each starts at the last opening.
pub fn blocks<'a>(prompt: &'a str, tag: &str) -> Vec<&'a str> {
    let (open, close) = (format!("<{tag}>"), format!("</{tag}>"));
    let closed = prompt
        .split_inclusive(&close)
        .filter_map(|part| part.strip_suffix(&close));
    closed
        .filter_map(|part| Some(part.rsplit_once(&open)?.1))
        .collect()
}

/// The skills that the prompt lists, or `None` when it has no such list.
pub fn skills(prompt: &str) -> Option<Vec<String>> {
    let listed_blocks: Vec<&str> = SKILL_BLOCKS
        .iter()
        .flat_map(|tag| blocks(prompt, tag))
        .collect();
    let mut has_list = !listed_blocks.is_empty();
    let mut names = Vec::new();
    for block in listed_blocks {
        let tagged = blocks(block, "name");
        if tagged.is_empty() {
            names.extend(block.lines().filter_map(listed_skill));
        }
        names.extend(
            tagged
                .into_iter()
                .map(str::trim)
                .filter(|name| text::is_identifier(name)),
        );
    }
    let mut lines = prompt.lines();
    while lines.any(|line| line.contains(SKILL_HEADING)) {
        let listed: Vec<&str> = list_at(&mut lines).collect();
        has_list |= !listed.is_empty();
        names.extend(listed);
    }
    has_list.then(|| names.into_iter().map(String::from).collect())
}

/// The skills of the list that comes next, up to a tag, a heading or a new paragraph. A description may run over
/// several lines.
fn list_at<'a>(lines: &mut impl Iterator<Item = &'a str>) -> impl Iterator<Item = &'a str> {
    let mut follows_a_gap = true;
    let listed = lines.take_while(move |line| {
        let is_blank = line.trim().is_empty();
        let starts_a_paragraph = follows_a_gap && !is_blank && !line.starts_with(['-', ' ']);
        follows_a_gap = is_blank;
        !starts_a_paragraph && !line.starts_with(['<', '#'])
    });
    listed.filter_map(listed_skill)
}

/// The name in `- name: description` or `- name (alias): description`.
fn listed_skill(line: &str) -> Option<&str> {
    let item = line.strip_prefix("- ")?.trim_end();
    let name = item
        .split_once(": ")
        .map_or(item.trim_end_matches(':'), |(name, _)| name);
    let name = name
        .split_once(" (")
        .filter(|_| name.ends_with(')'))
        .map_or(name, |(name, _)| name);
    text::is_identifier(name).then_some(name)
}

/// Tools that the model can load but has not yet: bare names below a line that says "deferred", and MCP tools that
/// stand alone, or as `- "name": ...`, on a line of a reminder block.
pub fn deferred_tools(prompt: &str) -> Vec<String> {
    let reminders = REMINDER_BLOCKS
        .iter()
        .flat_map(|tag| blocks(prompt, tag))
        .flat_map(str::lines);
    let quoted = |line: &'_ str| {
        line.strip_prefix("- \"")
            .and_then(|rest| rest.find("\":"))
            .map(|end| 3..3 + end)
    };
    let candidates = reminders.map(|line| quoted(line).map_or(line.trim(), |name| &line[name]));
    let mut names: Vec<&str> = candidates
        .filter(|name| name.starts_with("mcp_") && text::is_identifier(name))
        .collect();
    let mut in_list = false;
    for line in prompt.lines().filter(|line| !line.trim().is_empty()) {
        let is_heading = ["deferred tool", "Deferred tool", "deferred-tools>"]
            .iter()
            .any(|words| line.contains(words));
        let list = if is_heading {
            line.rsplit_once(':').map_or("", |(_, rest)| rest)
        } else {
            line
        };
        let list = list.split("</").next().unwrap_or_default();
        let items = after_bullet(list)
            .unwrap_or(list)
            .split(',')
            .map(str::trim)
            .filter(|item| !item.is_empty());
        let are_names = items.clone().all(text::is_identifier);
        if are_names && (is_heading || in_list) {
            names.extend(items);
        }
        in_list = (is_heading || in_list && are_names) && !line.contains("</");
    }
    names.into_iter().map(String::from).collect()
}
