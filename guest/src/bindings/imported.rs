//! The imports as a [`Host`]. In the released world, the methods that it lacks keep their refusing defaults.

use serde_json::Value;

#[cfg(feature = "extended")]
use super::extended::{
    bytes, clock, commands, files, markers, packing, processes, read, read_input,
};
use super::hostsense::detect::{caller, env, fs, session, tools};
#[cfg(not(feature = "extended"))]
use super::hostsense::detect::{caller::read_input, fs::read};
use crate::parse::json;
#[cfg(feature = "extended")]
use crate::world::host::OwnProgram;
use crate::world::host::{Entry, Host, Probed, Process, Refusal, Reply, Variable, World};

pub struct Imports;

fn refusal(refusal: fs::Refusal) -> Refusal {
    match refusal {
        fs::Refusal::Denied => Refusal::Denied,
        fs::Refusal::NotGranted => Refusal::NotGranted,
        fs::Refusal::Unreadable => Refusal::Unreadable,
    }
}

fn probed(caller::Probed { code, output }: caller::Probed) -> Probed {
    Probed { code, output }
}

fn borrowed(words: &[String]) -> Vec<&str> {
    words.iter().map(String::as_str).collect()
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
        fs::confine(&borrowed(roots));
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
        read(path, limit as u32).map_err(refusal)
    }

    #[cfg(feature = "extended")]
    fn read_keys(&self, path: &str, _: &str, limit: usize) -> Result<Vec<u8>, Refusal> {
        files::read_keys(path, limit as u32)
            .map(bytes)
            .map_err(refusal)
    }

    #[cfg(feature = "extended")]
    fn read_program(&self, path: &str, _: &str, limit: usize) -> Result<Vec<u8>, Refusal> {
        files::read_program(path, limit as u32)
            .map(bytes)
            .map_err(refusal)
    }

    #[cfg(feature = "extended")]
    fn read_record(&self, path: &str, offset: u64, limit: usize) -> Result<Vec<u8>, Refusal> {
        files::read_record(path, offset, limit as u32)
            .map(bytes)
            .map_err(refusal)
    }

    #[cfg(feature = "extended")]
    fn pause(&self, millis: u32) -> bool {
        clock::pause(millis)
    }

    #[cfg(feature = "extended")]
    fn run(&self, argv: &[String], cwd: &str) -> Result<Probed, String> {
        commands::run(&borrowed(argv), cwd).map(probed)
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

    #[cfg(feature = "extended")]
    fn ancestors_are_slow(&self) -> bool {
        processes::are_slow()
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
        read_input(path, limit as u32)
    }

    fn read_line(&self, text: &str) -> Reply {
        match caller::read_line(text) {
            caller::Reply::Line(line) => Reply::Line(line),
            caller::Reply::Closed => Reply::Closed,
            caller::Reply::Interrupted => Reply::Interrupted,
        }
    }

    fn probe(&self, program: &str, args: &[&str]) -> Result<Probed, String> {
        caller::probe(program, args).map(probed)
    }

    #[cfg(feature = "extended")]
    fn mark(&self, name: &str) -> Option<bool> {
        markers::mark(name)
    }

    #[cfg(feature = "extended")]
    fn is_marked(&self, name: &str) -> Option<bool> {
        markers::is_marked(name)
    }

    #[cfg(feature = "extended")]
    fn own_program(&self) -> Option<OwnProgram> {
        let packing::Program { name, bytes } = packing::own_program()?;
        Some(OwnProgram { name, bytes })
    }

    #[cfg(feature = "extended")]
    fn write_file(&self, path: &str, bytes: &[u8], executable: bool) -> Result<(), String> {
        packing::write_file(path, bytes, executable)
    }
}
