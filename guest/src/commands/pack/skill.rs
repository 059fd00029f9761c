//! Writes the block that gives a skill its answer into SKILL.md, and leaves every other byte as it was.

use std::ops::Range;

use super::allowed_tools;
use crate::parse::markdown;
use crate::text;

/// How Claude Code is told to run the script. Its permission rule must quote the path in the same way.
pub const SCRIPT: &str = r#"sh "${CLAUDE_SKILL_DIR}/scripts/hostsense""#;
const BEGIN: &str = "<!-- hostsense:begin";
const END: &str = "<!-- hostsense:end -->";
const BYTE_ORDER_MARK: char = '\u{feff}';

/// Why a SKILL.md cannot be edited.
pub struct Problem {
    /// Follows the file's name.
    pub cause: &'static str,
    pub fix: &'static str,
}

/// `questions` holds the arguments of each call, such as `check waggle`.
pub fn rewritten(
    present: Option<Vec<u8>>,
    name: &str,
    questions: &[String],
) -> Result<String, Problem> {
    let text = match present {
        Some(bytes) => decoded(bytes)?,
        None => format!(
            "---\nname: {}\ndescription: Say what this skill does, and when to use it.\n---\n",
            plain_name(name).unwrap_or("my-skill")
        ),
    };
    let first_line = text.split_inclusive('\n').next().unwrap_or_default();
    let newline = if first_line.ends_with("\r\n") {
        "\r\n"
    } else {
        "\n"
    };
    let parts = Parts::split(&text, newline)?;

    let commands: Vec<String> = questions
        .iter()
        .map(|it| format!("{SCRIPT} {it} --brief"))
        .collect();
    let fields = allowed_tools::granting(parts.fields, &commands, newline)?;
    let block = block(name, questions, &commands).replace('\n', newline);
    let body = with_block(parts.body, &block, newline)?;
    Ok([parts.opening, fields, parts.closing, body].concat())
}

/// Clients read a skill as UTF-8, and so would not load it in any other form.
fn decoded(bytes: Vec<u8>) -> Result<String, Problem> {
    let text = String::from_utf8(bytes)
        .ok()
        .filter(|text| !text.contains('\0'));
    let text = text.ok_or(Problem {
        cause: "is not UTF-8 text",
        fix: "save it as UTF-8, then pack again",
    })?;
    if text.contains('\r') && !text.contains('\n') {
        return Err(Problem {
            cause: "ends its lines with carriage returns alone",
            fix: "save it with LF or CRLF line endings, then pack again",
        });
    }
    Ok(text)
}

/// A file, cut at the edges of its frontmatter. One that has none gets the two lines of dashes.
struct Parts<'a> {
    opening: String,
    fields: &'a str,
    closing: String,
    body: &'a str,
}

impl<'a> Parts<'a> {
    fn split(text: &'a str, newline: &str) -> Result<Self, Problem> {
        let unmarked = text.trim_start_matches(BYTE_ORDER_MARK);
        let mut lines = unmarked.trim_start().split_inclusive('\n');
        let Some(dashes) = lines.next().filter(|line| line.trim_end() == "---") else {
            let mark = &text[..text.len() - unmarked.len()];
            return Ok(Self {
                opening: format!("{mark}---{newline}"),
                fields: "",
                closing: format!("---{newline}"),
                body: unmarked,
            });
        };
        let start = text.len() - unmarked.trim_start().len() + dashes.len();
        let mut end = start;
        for line in lines {
            // Indented dashes may be part of a description.
            if line.trim_end() == "---" {
                let ending = if line.ends_with('\n') { "" } else { newline };
                return Ok(Self {
                    opening: text[..start].into(),
                    fields: &text[start..end],
                    closing: [line, ending].concat(),
                    body: &text[end + line.len()..],
                });
            }
            end += line.len();
        }
        Err(Problem {
            cause: "has frontmatter that is not closed",
            fix: "end it with a line of three dashes, with no indentation",
        })
    }
}

fn plain_name(name: &str) -> Option<&str> {
    text::is_identifier(name).then_some(name)
}

/// Claude Code replaces each line that starts with `!` by its output. Other clients leave it, and the model runs the
/// loop instead. Cowork's shell sees the skill at another path than the model does.
fn block(name: &str, questions: &[String], commands: &[String]) -> String {
    let injected: String = commands
        .iter()
        .map(|it| format!("!`{it} || true`\n"))
        .collect();
    let call = |question: &String| format!("sh \"$d/scripts/hostsense\" {question} --brief\n");
    let calls: String = questions.iter().map(call).collect();
    let name = plain_name(name).unwrap_or("*");
    format!(
        "{BEGIN} (`hostsense pack` rewrites this block) -->
{injected}
Do what `Next:` says above. If there is no such line, or it says to run this again, run the following in the project's \
folder, with this file's folder in place of SKILL_DIR, and do what it says.

```sh
for d in \"SKILL_DIR\" ~/mnt/.remote-plugins/*/skills/{name} ~/mnt/.claude/skills/{name}; do [ -f \"$d/scripts/hostsense\" ] && break; done
{calls}```
{END}"
    )
}

/// A new block goes first, since the rest of the skill builds on its answer.
fn with_block(body: &str, block: &str, newline: &str) -> Result<String, Problem> {
    if let Some(old) = find_block(body)? {
        return Ok([&body[..old.start], block, &body[old.end..]].concat());
    }
    let has_gap = body.is_empty() || body.starts_with(newline);
    let gap = if has_gap { "" } else { newline };
    Ok([newline, block, newline, gap, body].concat())
}

/// Markers in code are only an example.
fn find_block(body: &str) -> Result<Option<Range<usize>>, Problem> {
    let (mut begins, mut ends) = (Vec::new(), Vec::new());
    for (start, line) in markdown::prose_lines(body) {
        let is_in_prose =
            |at: &usize| line[..*at].matches('`').count() % 2 == 0 && !line.starts_with("    ");
        let find = |marker| Some(start + line.find(marker).filter(is_in_prose)?);
        begins.extend(find(BEGIN));
        ends.extend(find(END).map(|at| at + END.len()));
    }
    match (&begins[..], &ends[..]) {
        ([], []) => Ok(None),
        (&[begin], &[end]) if begin < end => Ok(Some(begin..end)),
        _ => Err(Problem {
            cause: "does not have one hostsense:begin marker followed by one hostsense:end marker",
            fix: "delete what is left of the block, markers included, then pack again",
        }),
    }
}
