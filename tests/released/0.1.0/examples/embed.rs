//! An agent that embeds hostsense and shows it a world of its own: its tool list and a few variables, and no files.
//!
//! Run it with `cargo run --release --example embed`. For the live machine, `Session::new()` is all it takes.

use hostsense::{Capabilities, Check, Entry, Error, Refusal, Session};

struct MyAgent {
    tools: Vec<String>,
}

impl Capabilities for MyAgent {
    fn var(&self, name: &str) -> Result<Option<String>, Refusal> {
        Ok((name == "AI_AGENT").then(|| "my-agent@1.0".into()))
    }

    fn entry(&self, _: &std::path::Path) -> Result<Option<Entry>, Refusal> {
        Ok(None)
    }

    fn tools(&self) -> Option<Vec<String>> {
        Some(self.tools.clone())
    }
}

fn preflight() -> Result<String, Error> {
    let tools = vec!["mcp__work__notion-search".into(), "mcp__airtable__list_records".into()];
    let session = Session::builder().capabilities(MyAgent { tools }).build();

    let mut report = session.check("agentic-tasks")?;
    if let Some(question) = &report.question {
        // A real agent would put `question.text` and `question.choices` to its user here.
        report = session.check(Check::new("agentic-tasks").answer(&question.id, &question.choices[0].id))?;
    }
    let provider = report.active_provider.as_deref().unwrap_or("no provider");
    Ok(format!("{} is {} to use {provider}", report.detection.chain.join(" inside "), report.status))
}

fn main() -> Result<(), Error> {
    println!("{}", preflight()?);
    Ok(())
}

#[test]
fn it_resolves_the_provider() {
    assert_eq!(preflight().unwrap(), "my-agent is ready to use notion");
}
