//! Profiles: what one product needs, in TOML. `docs/profile-reference.md` describes every key.

mod probes;

mod sections;
mod table;

use serde_json::Value;

use crate::model::{ChosenProfile, Error, ErrorKind, Result, Severity};
use crate::world::read_text;

use crate::data::{Agent, PROFILES};
use crate::parse::version::Range;
use crate::text;
use crate::world::host::Host;

/// The formats that `vet` can recognise.
pub const FIGURE_FORMATS: [&str; 8] = ["png", "jpeg", "gif", "webp", "tiff", "svg", "pdf", "eps"];

const MAX_PROFILE_BYTES: usize = 256 << 10;

pub struct Profile {
    pub name: String,
    pub description: String,
    /// By environment id, or `default`.
    pub environments: Vec<(String, Environment)>,
    pub settings: Vec<Setting>,
    pub constants: Vec<(String, Value)>,
    pub probes: Vec<(String, Probe)>,
    pub selection: Selection,
    pub providers: Vec<Provider>,
    /// The Markdown file and field that turn integrations on and off.
    pub integration_override: Option<(String, String)>,
    pub integrations: Vec<Integration>,
    pub checks: Vec<Check>,
}

pub struct Environment {
    pub name: Option<String>,
    pub labels: Vec<(String, Value)>,
}

pub struct Setting {
    pub key: String,
    pub description: String,
    pub default: Option<String>,
    pub values: Vec<String>,
}

#[derive(Default)]
pub struct Selection {
    pub question: Option<String>,
    pub overrides: Vec<Source>,
    pub fix: Option<String>,
}

pub struct Provider {
    pub id: String,
    pub label: String,
    pub description: String,
    pub when: Probe,
    pub load: Option<String>,
    pub lookup: Option<String>,
    pub config: Vec<ConfigKey>,
    pub checks: Vec<Check>,
}

pub struct ConfigKey {
    pub key: String,
    pub from: Vec<Source>,
    pub default: Option<String>,
    pub required: bool,
    pub secret: bool,
    pub is_path: bool,
}

pub struct Integration {
    pub id: String,
    pub skill: String,
    pub version: Option<Range>,
    pub serves: Vec<String>,
    pub fallback: String,
    pub vet: VetRules,
}

#[derive(Default)]
pub struct VetRules {
    pub formats: Vec<String>,
    pub required: Vec<String>,
    pub forbidden: Vec<String>,
    pub dedupe: Vec<String>,
}

pub struct Check {
    pub id: String,
    pub name: String,
    pub severity: Severity,
    pub when: Option<Probe>,
    pub require: Probe,
    pub detail: Option<String>,
    pub fix: Option<String>,
    pub hints: Vec<(Probe, String)>,
    pub next_action: Option<String>,
}

pub enum Probe {
    All(Vec<Probe>),
    Any(Vec<Probe>),
    Not(Box<Probe>),
    /// A condition, and what must hold when it does and when it does not.
    If(Box<(Probe, Probe, Option<Probe>)>),
    /// An index into [`Profile::probes`].
    Named(usize),
    Value(Source, Test),
    File(String, Test),
    Tool(Vec<String>),
    Server(Vec<String>),
    Skill(String, Test),
    Plugin(String, Test),
    Program(Vec<String>, Test),
    Spawn(&'static Agent),
    Nested(&'static Agent),
    Environment(Vec<String>),
    Agent(Vec<String>),
}

/// A place that may hold a value.
pub enum Source {
    Env(String),
    Setting(String),
    Json { file: String, pointer: String },
    Markdown { file: String, field: String },
    AgentSetting(String),
    Instruction(String),
    PromptBlock { tag: String, pointer: String },
}

#[derive(Clone)]
pub enum Test {
    Present,
    Is(Vec<String>),
    Contains(String),
    Version(Range),
}

pub fn built_in_names() -> Vec<&'static str> {
    PROFILES.iter().map(|(name, _)| *name).collect()
}

/// The TOML text of a built-in profile, or of a file.
pub fn source(host: &dyn Host, name: &str) -> Result<String> {
    if let Some((_, source)) = PROFILES
        .iter()
        .find(|(built_in, _)| built_in.eq_ignore_ascii_case(name))
    {
        return Ok((*source).into());
    }
    let names = built_in_names();
    if !name.contains(['.', '/', '\\']) && name != "-" {
        let hint = format!(
            "{}; a profile of your own is a path such as ./my-plugin.toml",
            text::suggest(name, &names)
        );
        return Err(Error::new(
            ErrorKind::Profile,
            &format!("unknown profile `{}`", text::shorten(name, 80)),
            &hint.replace("?;", "?"),
        ));
    }
    read_text(host, name, MAX_PROFILE_BYTES).map_err(|cause| {
        Error::new(
            ErrorKind::Profile,
            &format!("{name} {cause}"),
            "check the path; `hostsense profile new NAME` prints a profile to start from",
        )
    })
}

pub fn load(host: &dyn Host, chosen: &ChosenProfile) -> Result<Profile> {
    let Some(given) = &chosen.source else {
        return parse(&chosen.name, &source(host, &chosen.name)?);
    };
    let text = text::decode(given.as_bytes()).filter(|text| text.len() <= MAX_PROFILE_BYTES);
    let refusal = || {
        Error::new(
            ErrorKind::Profile,
            &format!(
                "{} is not text of at most {} KiB",
                chosen.name,
                MAX_PROFILE_BYTES >> 10
            ),
            "",
        )
    };
    parse(&chosen.name, &text.ok_or_else(refusal)?)
}

/// `name` stands for the text in errors.
pub fn parse(name: &str, text: &str) -> Result<Profile> {
    let document = toml::de::DeTable::parse(text).map_err(|error| table::Mistake {
        at: error.span().map_or(0, |span| span.start),
        message: format!("not valid TOML: {}", error.message()),
        hint: table::syntax_hint(text, error.span().map_or(0, |span| span.start)).into(),
    });
    document
        .and_then(|document| sections::profile(document.get_ref()))
        .map_err(|mistake| {
            let before = &text[..text.floor_char_boundary(mistake.at)];
            let (line, column) = (
                before.split('\n').count(),
                before
                    .rsplit('\n')
                    .next()
                    .unwrap_or_default()
                    .chars()
                    .count()
                    + 1,
            );
            Error::new(
                ErrorKind::Profile,
                &format!("{name}:{line}:{column}: {}", mistake.message),
                &mistake.hint,
            )
        })
}
