//! The imports as a [`Host`].

use serde_json::Value;

use super::hostsense::detect::{caller, env, fs, session, tools};
use crate::parse::json;
use crate::world::host::{Entry, Host, Probed, Process, Refusal, Reply, Variable, World};

pub struct Imports;

fn refusal(refusal: fs::Refusal) -> Refusal {
    match refusal {
        fs::Refusal::Denied => Refusal::Denied,
        fs::Refusal::NotGranted => Refusal::NotGranted,
        fs::Refusal::Unreadable => Refusal::Unreadable,
    }
}

impl World for Imports {
    fn os(&self) -> String {
        session::os()
    }

    fn vars(&self, names: &[&str]) -> Vec<Variable> {
        let variable = |value| match value {
            env::Value::Unset => Variable::Unset,
            env::Value::Text(text) => Variable::Text(text),
            env::Value::Denied => Variable::Denied,
        };
        env::get(names).into_iter().map(variable).collect()
    }

    fn is_set(&self, name: &str) -> Option<bool> {
        env::is_set(name)
    }

    fn cwd(&self) -> Option<String> {
        fs::cwd()
    }

    fn confine(&self, roots: &[String]) {
        fs::confine(&roots.iter().map(String::as_str).collect::<Vec<_>>());
    }

    fn stat(&self, path: &str) -> Result<Option<Entry>, Refusal> {
        Ok(fs::stat(path).map_err(refusal)?.map(|entry| match entry {
            fs::Entry::File => Entry::File,
            fs::Entry::Executable => Entry::Executable,
            fs::Entry::Folder => Entry::Folder,
            fs::Entry::Link(target) => Entry::Link(target),
            fs::Entry::Special => Entry::Special,
        }))
    }

    fn read_folder(&self, path: &str) -> Result<Vec<String>, Refusal> {
        fs::read_folder(path).map_err(refusal)
    }

    fn read(&self, path: &str, _: &str, limit: usize) -> Result<Vec<u8>, Refusal> {
        fs::read(path, limit as u32).map_err(refusal)
    }

    fn tools(&self) -> Option<Vec<String>> {
        tools::tool_names()
    }

    fn skills(&self) -> Option<Vec<String>> {
        tools::skill_names()
    }

    fn ancestors(&self) -> Option<Vec<Process>> {
        Some(
            session::ancestors()?
                .into_iter()
                .map(|it| Process {
                    name: it.name,
                    argv: it.argv,
                    cwd: it.cwd,
                })
                .collect(),
        )
    }

    fn terminal(&self) -> Option<bool> {
        session::terminal()
    }

    fn prompt(&self) -> Option<String> {
        session::prompt()
    }

    fn mcp_client(&self) -> Option<Value> {
        let client = session::mcp_client()?;
        let capabilities = json::parse(&client.capabilities).unwrap_or_default();
        Some(json::object([
            ("name", client.name.into()),
            ("version", client.version.into()),
            ("capabilities", capabilities),
        ]))
    }

    fn hook_input(&self) -> Option<Value> {
        Some(json::parse(&session::hook_input()?).unwrap_or_default())
    }
}

impl Host for Imports {
    fn read_input(&self, path: &str, limit: usize) -> Result<Vec<u8>, String> {
        caller::read_input(path, limit as u32)
    }

    fn read_line(&self, text: &str) -> Reply {
        match caller::read_line(text) {
            caller::Reply::Line(line) => Reply::Line(line),
            caller::Reply::Closed => Reply::Closed,
            caller::Reply::Interrupted => Reply::Interrupted,
        }
    }

    fn probe(&self, program: &str, args: &[&str]) -> Result<Probed, String> {
        caller::probe(program, args).map(|probed| Probed {
            code: probed.code,
            output: probed.output,
        })
    }
}
