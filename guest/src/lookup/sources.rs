//! Looks values up for a profile. This is the fence between a third party's profile and the user's secrets.

use serde_json::Value;

use super::Prober;
use super::privacy::{compared_at_most, is_private_key};
use crate::clients::{Claude, Client};
use crate::facts::Facts;
use crate::model::{Capability, Need};
use crate::parse::markdown::{self, Field};
use crate::parse::{json, prompt};
use crate::profile::Source;
use crate::secrets::{Exposure, WITHHELD};
use crate::text;
use crate::world::{Denied, Fault, Reach};

/// Why there is no value.
pub enum Gap {
    /// Not there. Holds the cause, when it is more than that.
    Missing(Option<String>),
    /// Holds what is needed to know, if anything can help, and the cause.
    Unknown(Option<Need>, String),
}

pub type Lookup = Result<String, Gap>;

fn present(value: Option<String>) -> Lookup {
    value
        .filter(|value| !value.is_empty())
        .ok_or(Gap::Missing(None))
}

/// The first that is found. An unknown one stops the search, because it would have outranked the rest.
pub fn first<T>(lookups: impl Iterator<Item = Result<T, Gap>>) -> Result<T, Gap> {
    let mut missing = None;
    for lookup in lookups {
        match lookup {
            Err(Gap::Missing(cause)) => missing = missing.or(cause),
            other => return other,
        }
    }
    Err(Gap::Missing(missing))
}

fn withheld_variables(what: &str) -> Gap {
    Gap::Unknown(
        Some(Need::Env),
        format!("{what} cannot be found while variables are withheld"),
    )
}

impl Prober<'_> {
    /// A source's value, masked to no more than `exposure`.
    pub fn look_up(&self, source: Source, exposure: Exposure) -> Lookup {
        let facts = self.facts;
        let exposure = if source.is_secret() {
            Exposure::Presence
        } else {
            exposure
        };
        match source {
            Source::Env(name) => {
                let value = facts.machine.try_var(name, exposure);
                present(value.map_err(|Denied| withheld_variables(name))?)
            }
            Source::Setting(key) => present(self.settings.get(key).cloned()),
            Source::Json { file, pointer } => {
                let nearest = &facts.project_files(&file.relative)?[0];
                facts.json_value(nearest, Reach::Project, pointer, exposure)
            }
            Source::Markdown { file, field } => {
                let paths = facts.project_files(&file.relative)?;
                first(
                    paths
                        .iter()
                        .map(|path| facts.field_value(path, Reach::Project, field, exposure)),
                )
            }
            Source::AgentSetting(pointer) => facts.agent_setting(pointer, exposure),
            Source::Instruction(key) => facts.instruction(key, exposure),
            Source::PromptBlock { tag, pointer } => facts.prompt_block(tag, pointer, exposure),
        }
    }
}

impl Facts<'_> {
    pub fn trouble(&self, path: &str, fault: Fault) -> Gap {
        let cause = fault.describe(path);
        match fault {
            Fault::Absent => Gap::Missing(None),
            Fault::Denied => Gap::Unknown(Some(Need::Fs), cause),
            Fault::Refused(_) => {
                self.machine.warn(cause.clone());
                Gap::Unknown(None, cause)
            }
            Fault::Broken(_) => {
                self.machine.warn(cause.clone());
                Gap::Missing(Some(cause))
            }
        }
    }

    /// The places in the project where a profile's file is, the nearest first.
    pub fn project_files(&self, file: &str) -> Result<Vec<String>, Gap> {
        let machine = self.machine;
        let mut found = Vec::new();
        for path in self
            .project()
            .search
            .iter()
            .map(|folder| machine.paths.join(folder, file))
        {
            match machine.locate(&path) {
                Err(Fault::Absent) => {}
                Err(fault) => return Err(self.trouble(&path, fault)),
                Ok(_) => found.push(path),
            }
        }
        match found.is_empty() {
            true if machine.denies(Capability::Fs) => Err(self.trouble(file, Fault::Denied)),
            // A withheld variable may have named a project elsewhere.
            true if machine.denies(Capability::Env) => Err(withheld_variables(file)),
            true => Err(Gap::Missing(Some(format!("the project has no {file}")))),
            false => Ok(found),
        }
    }

    /// The value in the strongest settings file that has it.
    pub fn agent_setting(&self, pointer: &str, exposure: Exposure) -> Lookup {
        if self.machine.denies(Capability::Env) {
            return Err(withheld_variables("the agent's settings"));
        }
        let at = self.place();
        let files = self
            .client()
            .settings_files(&at)
            .or_else(|| Claude.settings_files(&at));
        first(files.iter().flatten().map(|file| {
            self.json_value(&file.path, file.reach, pointer, compared_at_most(exposure))
        }))
    }

    fn json_value(&self, path: &str, reach: Reach, pointer: &str, exposure: Exposure) -> Lookup {
        let (real, document) = self
            .machine
            .peek_json(path, reach)
            .map_err(|fault| self.trouble(path, fault))?;
        let exposure = if self.is_private(path, &real) {
            compared_at_most(exposure)
        } else {
            exposure
        };
        let (value, excerpt) = pick(&document, pointer, exposure);
        self.machine
            .note(|recording| recording.json(&real, excerpt));
        present(value)
    }

    /// A field and its file's real path. The caller notes the part that it uses.
    pub fn peek_field(&self, path: &str, reach: Reach, key: &str) -> Result<(String, Field), Gap> {
        let file = self
            .machine
            .peek_text(path, reach, None)
            .map_err(|fault| self.trouble(path, fault))?;
        Ok((
            file.real,
            markdown::field(&file.text, key).ok_or(Gap::Missing(None))?,
        ))
    }

    fn field_value(&self, path: &str, reach: Reach, key: &str, exposure: Exposure) -> Lookup {
        let (real, field) = self.peek_field(path, reach, key)?;
        let value = mask_field(
            &field,
            if self.is_private(path, &real) {
                compared_at_most(exposure)
            } else {
                exposure
            },
        );
        self.machine
            .note(|recording| recording.excerpt(&real, format!("- {key}: {value}")));
        present(Some(value))
    }

    /// A `KEY: value` line in the prompt, the project's instruction files or the user's.
    fn instruction(&self, key: &str, exposure: Exposure) -> Lookup {
        let machine = self.machine;
        if let Some(field) = machine
            .peek_prompt()
            .and_then(|prompt| markdown::field(prompt, key))
        {
            let value = mask_field(&field, exposure);
            machine.note(|recording| recording.prompt(format!("{key}: {value}")));
            return present(Some(value));
        }
        let at = self.place();
        let files = self
            .client()
            .instruction_files(&at)
            .or_else(|| Claude.instruction_files(&at));
        let values = files
            .iter()
            .flatten()
            .map(|file| self.field_value(&file.path, file.reach, key, exposure));
        match first(values) {
            Err(Gap::Missing(_)) if machine.denies(Capability::Env) => {
                Err(withheld_variables("the user's instructions"))
            }
            lookup => lookup,
        }
    }

    fn prompt_block(&self, tag: &str, pointer: &str, exposure: Exposure) -> Lookup {
        let machine = self.machine;
        let prompt = machine
            .peek_prompt()
            .ok_or_else(|| Gap::Unknown(Some(Need::Prompt), "the prompt was not given".into()))?;
        let note = |inside: &str| {
            machine.note(|recording| recording.prompt(format!("<{tag}>{inside}</{tag}>")))
        };
        first(prompt::blocks(prompt, tag).into_iter().map(|block| {
            if pointer.is_empty() {
                return present(Some(exposure.mask(block.trim())).inspect(|value| note(value)));
            }
            // People put the JSON in a code fence.
            let block = block.trim().trim_start_matches("```json").trim_matches('`');
            match json::parse(block) {
                Ok(document) => {
                    let (value, excerpt) = pick(&document, pointer, exposure);
                    note(&excerpt.to_string());
                    present(value)
                }
                Err(_) => {
                    note("?");
                    machine.warn(format!("the prompt's <{tag}> block is not valid JSON"));
                    Err(Gap::Missing(None))
                }
            }
        }))
    }
}

/// People end a line with a full stop or a remark.
fn mask_field(field: &Field, exposure: Exposure) -> String {
    let bare = markdown::unadorned(
        field
            .first()
            .split(" (")
            .next()
            .unwrap_or_default()
            .trim_end_matches('.'),
    );
    match exposure {
        Exposure::Compared(known) if text::is_among(bare, known) => bare.into(),
        _ => exposure.mask(field.first()),
    }
}

/// The masked value at `pointer`, and a document that has nothing else. A list or an object is never shown.
fn pick(document: &Value, pointer: &str, exposure: Exposure) -> (Option<String>, Value) {
    let steps = json::steps(pointer);
    let exposure = if steps.iter().any(|step| is_private_key(step)) {
        compared_at_most(exposure)
    } else {
        exposure
    };
    match document.pointer(pointer) {
        _ if pointer.is_empty() => (Some(WITHHELD.into()), Value::Null),
        None | Some(Value::Null) => (None, Value::Null),
        Some(value) => {
            let masked = json::scalar(value).map_or(WITHHELD.into(), |text| exposure.mask(&text));
            (
                Some(masked.clone()),
                json::only(document, &steps, masked.into()),
            )
        }
    }
}
