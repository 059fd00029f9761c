//! Finds agents among the ancestors. Programs are matched by whole name: an argument is not a program.

use serde_json::Value;

use crate::data::{AGENTS, Agent, Kind, Signal};
use crate::parse::json;
use crate::world::Machine;
use crate::world::host::Process;
use crate::{secrets, text};

/// One ancestor that is an agent.
pub struct Ancestor {
    /// Its place among all ancestors, the parent being 0.
    pub depth: usize,
    pub agent: &'static Agent,
    pub signal: &'static Signal,
    pub program: String,
    /// Only the flags that hostsense knows. Other arguments may hold prompts and secrets.
    pub flags: Vec<(&'static str, Option<String>)>,
    pub cwd: Option<String>,
}

impl Ancestor {
    pub fn has_flag(&self, name: &str) -> bool {
        self.flags.iter().any(|(flag, _)| *flag == name)
    }

    pub fn values(&self, name: &str) -> impl Iterator<Item = &str> {
        self.flags
            .iter()
            .filter(move |(flag, _)| *flag == name)
            .filter_map(|(_, value)| value.as_deref())
    }
}

/// Parent first. `None` when the ancestors are not known.
pub fn find(machine: &Machine) -> Option<Vec<Ancestor>> {
    let processes = machine.peek_ancestors()?;
    let found: Vec<Ancestor> = processes
        .iter()
        .enumerate()
        .filter_map(|(depth, it)| identify(depth, it))
        .collect();
    machine.note(|recording| {
        let excerpt =
            |(depth, process): (usize, &Process)| match found.iter().find(|it| it.depth == depth) {
                Some(ancestor) => {
                    let flags = ancestor
                        .flags
                        .iter()
                        .flat_map(|(flag, value)| [Some(*flag), value.as_deref()])
                        .flatten();
                    let argv: Value = [ancestor.program.as_str()]
                        .into_iter()
                        .chain(flags)
                        .collect();
                    json::object([
                        ("name", (*process.name).into()),
                        ("argv", argv),
                        ("cwd", ancestor.cwd.clone().into()),
                    ])
                }
                None => json::object([
                    ("name", (*process.name).into()),
                    ("argv", Value::Array(Vec::new())),
                ]),
            };
        recording.set(
            "ancestors",
            processes.iter().enumerate().map(excerpt).collect(),
        );
    });
    Some(found)
}

/// The last part of a path of any system, without `.exe`.
pub fn program_name(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
    name.strip_suffix(".exe")
        .or_else(|| name.strip_suffix(".EXE"))
        .unwrap_or(name)
}

fn identify(depth: usize, process: &Process) -> Option<Ancestor> {
    let first = process.argv.first().unwrap_or(&process.name);
    let is_interpreter = text::glob_any(AGENTS.interpreters, program_name(first));
    let at = if is_interpreter {
        script_position(&process.argv)
    } else {
        Some(0)
    };
    let script = at.and_then(|at| process.argv.get(at));
    let (program, agent, signal) =
        script
            .into_iter()
            .chain([&process.name])
            .find_map(|program| {
                let (name, path) = (program_name(program), program.replace('\\', "/"));
                let mut signals = AGENTS
                    .agents
                    .iter()
                    .flat_map(|agent| agent.signals.iter().map(move |it| (agent, it)));
                let (agent, signal) = signals.find(|(_, signal)| match signal.kind {
                    Kind::Process => signal.key == name,
                    Kind::Script => path.contains('/') && text::glob(signal.key, &path),
                    _ => false,
                })?;
                Some((program.clone(), agent, signal))
            })?;
    let args = process
        .argv
        .get(at.unwrap_or(usize::MAX - 1) + 1..)
        .unwrap_or_default();
    Some(Ancestor {
        depth,
        agent,
        signal,
        program,
        flags: known_flags(agent, args),
        cwd: process.cwd.clone(),
    })
}

fn script_position(argv: &[String]) -> Option<usize> {
    let mut at = 1;
    while let Some(arg) = argv.get(at).filter(|arg| arg.starts_with('-')) {
        if AGENTS.interpreter_inline_flags.contains(&arg.as_str()) {
            return None;
        }
        at += if AGENTS.interpreter_value_flags.contains(&arg.as_str()) {
            2
        } else {
            1
        };
    }
    Some(at)
}

fn known_flags(agent: &'static Agent, args: &[String]) -> Vec<(&'static str, Option<String>)> {
    let switches: Vec<&str> = agent
        .signals
        .iter()
        .filter(|it| it.kind == Kind::Arg)
        .map(|it| it.key)
        .chain(agent.switches.iter().copied())
        .collect();
    let mut flags = Vec::new();
    let mut args = args
        .iter()
        .map(String::as_str)
        .take_while(|arg| *arg != "--");
    while let Some(arg) = args.next() {
        let (name, attached) = arg
            .split_once('=')
            .map_or((arg, None), |(name, value)| (name, Some(value)));
        if let Some(flag) = agent.valued_flags.iter().find(|flag| **flag == name) {
            flags.push((
                *flag,
                Some(without_secrets(
                    attached.or_else(|| args.next()).unwrap_or_default(),
                )),
            ));
        } else if let Some(flag) = switches.iter().find(|flag| **flag == name) {
            flags.push((*flag, None));
        }
    }
    flags
}

/// Settings given as JSON may hold keys beside the plugin switches.
fn without_secrets(value: &str) -> String {
    if !value.trim_start().starts_with('{') {
        return secrets::scrub(value);
    }
    json::parse(value).map_or("{}".into(), |settings| {
        json::prune(settings, &["/enabledPlugins"]).to_string()
    })
}
