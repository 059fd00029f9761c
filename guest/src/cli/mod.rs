//! The command line. It lives in the component so that every host takes the same flags and prints the same bytes.

mod args;
mod commands;
mod help;
mod hook;
mod profiles;
mod render;
pub mod spec;

use args::Call;

use crate::api;
use crate::cli::render::{Page, Tone};
use crate::data::{MAX_FILE_BYTES, MAX_INPUT_BYTES};
use crate::model::{Context, Error, ErrorKind, Named, Prompting, Request, Result, SCHEMA, to_json};
use crate::parse::json::object;
use crate::world::host::{Host, Variable};
use crate::world::read_text;

const EXIT_BLOCKED: u8 = 1;
const EXIT_WRONG_CALL: u8 = 2;
const EXIT_NEEDS_INPUT: u8 = 3;

/// All that is left for the host to do. `wit/world.wit` documents each field.
#[derive(Debug, Default, PartialEq)]
pub struct Outcome {
    pub stdout: String,
    pub stderr: String,
    pub code: u8,
    pub exports: String,
    pub handoff: Option<Handoff>,
}

#[derive(Debug, PartialEq)]
pub struct Handoff {
    pub command: String,
    pub operands: Vec<String>,
    pub options: Vec<(String, String)>,
}

/// One command line, and how it wants its answer.
struct Run<'a> {
    host: &'a dyn Host,
    call: Call,
    coloured: bool,
}

/// `styled` says that standard output is a terminal.
pub fn run(host: &dyn Host, args: &[String], styled: bool) -> Outcome {
    let mut call = Call::default();
    let parsed = call.parse(args);
    let run = Run {
        host,
        coloured: is_coloured(host, &call, styled),
        call,
    };
    parsed
        .and_then(|()| run.dispatch())
        .unwrap_or_else(|error| {
            let is_hook = run.call.command().name == "hook" && !run.call.record;
            let wants_json = !is_hook
                && args
                    .iter()
                    .take_while(|arg| *arg != "--")
                    .any(|arg| arg == "--json");
            Outcome {
                stdout: if wants_json {
                    error_json(&error)
                } else {
                    String::new()
                },
                stderr: error_text(&error),
                // An agent reads exit code 2 from a hook as a veto.
                code: if is_hook { 0 } else { EXIT_WRONG_CALL },
                ..Outcome::default()
            }
        })
}

/// Colour belongs to the real terminal, so it follows the host's variables even under a snapshot.
fn is_coloured(host: &dyn Host, call: &Call, styled: bool) -> bool {
    match call.value("color").as_deref() {
        Some("always") => true,
        None | Some("auto") if styled => {
            let values = host.vars(&["NO_COLOR", "TERM"]);
            !matches!(values.first(), Some(Variable::Text(it)) if !it.is_empty())
                && values.get(1) != Some(&Variable::Text("dumb".into()))
        }
        _ => false,
    }
}

fn error_text(error: &Error) -> String {
    format!(
        "error: {}\n{}",
        error.message,
        error
            .hint
            .as_ref()
            .map(|hint| format!(" hint: {hint}\n"))
            .unwrap_or_default()
    )
}

fn error_value(error: &Error) -> serde_json::Value {
    object([
        ("kind", error.kind.id().into()),
        ("message", error.message.as_str().into()),
        ("hint", error.hint.clone().into()),
    ])
}

fn error_json(error: &Error) -> String {
    json_report([("error", error_value(error))])
}

/// A report that only the command line has.
fn json_report<const N: usize>(fields: [(&str, serde_json::Value); N]) -> String {
    let mut report = object(fields);
    report["schema"] = SCHEMA.into();
    report["warnings"] = serde_json::Value::Array(Vec::new());
    to_json(&report)
}

fn printing(stdout: String) -> Outcome {
    Outcome {
        stdout,
        ..Outcome::default()
    }
}

impl Run<'_> {
    fn dispatch(&self) -> Result<Outcome> {
        let (call, name) = (&self.call, self.call.command().name);
        let mut page = Page::new(self.coloured);
        if call.has("help") {
            help::help(
                &mut page,
                call.named.or_else(|| {
                    spec::COMMANDS
                        .iter()
                        .find(|it| call.record && it.name == "record")
                }),
            );
            return Ok(printing(page.text));
        }
        if call.has("version") {
            page.line(&[(
                Tone::Plain,
                concat!("hostsense ", env!("CARGO_PKG_VERSION")),
            )]);
            return Ok(printing(page.text));
        }
        for [first, second] in [
            ["json", "markdown"],
            ["terminal", "json"],
            ["terminal", "no-input"],
        ] {
            if call.has(first) && call.has(second) {
                return Err(Error::usage(
                    &format!("--{first} and --{second} contradict each other"),
                    "leave one out",
                ));
            }
        }
        if call.record
            && (call.has("probe") || ["vet", "profile", "record", "mcp", "pack"].contains(&name))
        {
            let what = if call.has("probe") { "--probe" } else { name };
            return Err(Error::usage(
                &format!("`{what}` cannot be recorded"),
                "record detect, is, plugins, check, spawn, ask, recover or hook",
            ));
        }
        match name {
            "mcp" | "pack" => self.hand_off(),
            "profile" => self.profile(),
            "vet" => self.vet(),
            _ => self.look(),
        }
    }

    fn hand_off(&self) -> Result<Outcome> {
        let Call {
            operands, flags, ..
        } = &self.call;
        if let Some(seconds) = self
            .call
            .value("elicitation-timeout")
            .filter(|it| it.parse::<u32>().is_err())
        {
            return Err(Error::usage(
                &format!("`{seconds}` is not a whole number of seconds"),
                "write --elicitation-timeout 60",
            ));
        }
        let options = flags
            .iter()
            .map(|(name, value)| (String::from(*name), value.clone()))
            .collect();
        let handoff = Handoff {
            command: self.call.command().name.into(),
            operands: operands.clone(),
            options,
        };
        Ok(Outcome {
            handoff: Some(handoff),
            ..Outcome::default()
        })
    }

    /// Runs a command that looks at the world, or prints what it looked at.
    fn look(&self) -> Result<Outcome> {
        let mut request = self.request()?;
        if self.call.command().name == "hook" {
            hook::read_input(self.host, &mut request);
        }
        api::within(self.host, &request, self.call.record, |facts| {
            let outcome = self.answer(facts, &request)?;
            Ok(facts
                .machine
                .recorded()
                .map_or(outcome, |snapshot| printing(to_json(&snapshot))))
        })
    }

    fn input(&self, flag: &str, kind: ErrorKind, limit: usize) -> Result<Option<Named>> {
        let Some(path) = self.call.value(flag) else {
            return Ok(None);
        };
        let name = if path == "-" {
            "standard input".into()
        } else {
            path.clone()
        };
        match read_text(self.host, &path, limit) {
            Ok(text) => Ok(Some(Named { name, text })),
            Err(cause) => Err(Error::new(
                kind,
                &format!("{name} {cause}"),
                &format!("check the file given to --{flag}"),
            )),
        }
    }

    fn request(&self) -> Result<Request> {
        let call = &self.call;
        let context = self
            .input("context", ErrorKind::Input, MAX_INPUT_BYTES)?
            .map(|it| Context::parse(&it.name, &it.text));
        let context = context.transpose()?.unwrap_or_default();
        Ok(Request {
            snapshot: self.input("snapshot", ErrorKind::Snapshot, MAX_INPUT_BYTES)?,
            context: Context {
                tools: call.list("tools").or(context.tools),
                skills: call.list("skills").or(context.skills),
                prompt: self
                    .input("prompt-file", ErrorKind::Input, MAX_FILE_BYTES)?
                    .map(|it| it.text)
                    .or(context.prompt),
                ..context
            },
            deny: call.values("deny").map(String::from).collect(),
            answers: call.pairs("answer")?,
            prompting: match () {
                () if call.has("no-input") => Prompting::Off,
                () if call.record || call.has("json") || call.command().name == "hook" => {
                    Prompting::Return
                }
                () if call.has("terminal") => Prompting::Terminal,
                () => Prompting::Auto,
            },
            explain: call.has("explain"),
        })
    }

    /// JSON when it was asked for, else the text, which `--quiet` drops on success.
    fn report(&self, code: u8, json: &dyn Fn() -> String, text: &dyn Fn(&mut Page)) -> Outcome {
        let mut page = Page::new(self.coloured);
        if self.call.has("json") {
            page.text = json();
        } else if code != 0 || !self.call.has("quiet") {
            text(&mut page);
        }
        Outcome {
            code,
            ..printing(page.text)
        }
    }
}
