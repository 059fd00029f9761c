//! Reads probes: one subject, and at most one test of it.

use super::table::{Item, Mistake, Parsed, Table};
use super::{Probe, Setting, Source, Test};
use crate::data::{AGENTS, Agent};
use crate::parse::json;
use crate::parse::version::Range;
use crate::{secrets, text};

const MAX_DEPTH: usize = 12;
const TESTS: [&str; 3] = ["is", "contains", "version"];

/// Each subject that holds a value, with the key that says where in it.
const SOURCES: [(&str, &[&str]); 7] = [
    ("env", &[]),
    ("setting", &[]),
    ("json", &["pointer"]),
    ("markdown", &["field"]),
    ("agent-setting", &[]),
    ("instruction", &[]),
    ("prompt-block", &["pointer"]),
];

/// The other subjects, with the keys that may go with them.
const SUBJECTS: [(&str, &[&str]); 14] = [
    ("all", &[]),
    ("any", &[]),
    ("not", &[]),
    ("if", &["then", "else"]),
    ("file", &["contains"]),
    ("tool", &[]),
    ("server", &[]),
    ("skill", &["contains", "version"]),
    ("plugin", &["version"]),
    ("program", &["version"]),
    ("spawn", &[]),
    ("nested", &[]),
    ("environment", &[]),
    ("agent", &[]),
];

/// What a probe may refer to.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub settings: &'a [Setting],
    pub probes: &'a [(String, Probe)],
}

/// The one subject among `subjects`, with the keys that go with it.
fn subject<'a>(
    item: Item<'a>,
    subjects: &[(&'static str, &'static [&'static str])],
    extra: &[&str],
) -> Parsed<(Table<'a>, Item<'a>, Vec<&'static str>)> {
    let names: Vec<&str> = subjects.iter().map(|(name, _)| *name).collect();
    let companions = subjects.iter().flat_map(|(_, keys)| keys.iter().copied());
    let mut allowed = names.clone();
    text::extend_new(
        &mut allowed,
        extra.iter().copied().chain(companions).collect(),
    );
    let table = item.table(&allowed)?;
    let mut present = subjects
        .iter()
        .filter_map(|(name, keys)| Some((table.get(name)?, [&[*name], *keys].concat())));
    match (present.next(), present.next()) {
        (Some((subject, keys)), None) => Ok((table, subject, keys)),
        (Some((first, _)), Some((second, _))) => second.mistake(
            format!("this probe has both `{}` and `{}`", first.key, second.key),
            "split it in two, inside `all = [...]` or `any = [...]`",
        ),
        _ => item.mistake(
            format!("`{}` does not say what to look at", item.key),
            &format!("add one of {}", text::list(&names, "or")),
        ),
    }
}

impl Scope<'_> {
    pub fn probe(self, item: Item) -> Parsed<Probe> {
        self.nested(item, 0)
    }

    fn nested(self, item: Item, depth: usize) -> Parsed<Probe> {
        if depth > MAX_DEPTH {
            return item.mistake(
                format!("probes are nested more than {MAX_DEPTH} deep"),
                "give a part a name in [probes]",
            );
        }
        if let Some(name) = item.value.as_str() {
            let names: Vec<&str> = self.probes.iter().map(|(name, _)| name.as_str()).collect();
            let hint = text::closest(name, &names).map_or(
                "define it in [probes], above any probe that uses it".into(),
                |_| text::suggest(name, &names),
            );
            let unknown = || {
                item.mistake(
                    format!("unknown probe `{}`", text::shorten(name, 80)),
                    &hint,
                )
            };
            return names
                .iter()
                .position(|known| *known == name)
                .map_or_else(unknown, |index| Ok(Probe::Named(index)));
        }
        let (table, subject, keys) = subject(item, &[&SOURCES[..], &SUBJECTS].concat(), &TESTS)?;
        if SOURCES.iter().any(|(name, _)| *name == subject.key) {
            let table = table.allowing(&[&keys[..], &TESTS].concat())?;
            let test = test(table)?;
            let sources = self.sources_in(table, subject)?.into_iter();
            let mut probes: Vec<Probe> = sources
                .map(|source| self.value_probe(subject, source, &test))
                .collect::<Parsed<_>>()?;
            return Ok(if probes.len() == 1 {
                probes.remove(0)
            } else {
                Probe::Any(probes)
            });
        }
        let table = table.allowing(&keys)?;
        let inner = |item| self.nested(item, depth + 1);
        let several = || match subject.each() {
            items if items.is_empty() => subject.mistake(
                format!("`{}` is an empty list", subject.key),
                "add a probe to it",
            ),
            items => items.into_iter().map(inner).collect(),
        };
        let target = || {
            Ok(Agent::launched_by(subject.one_of(&AGENTS.commands())?)
                .expect("it is one of the programs"))
        };
        Ok(match subject.key {
            "all" => Probe::All(several()?),
            "any" => Probe::Any(several()?),
            "not" => Probe::Not(Box::new(inner(subject)?)),
            "if" => Probe::If(Box::new((
                inner(subject)?,
                inner(table.need("then")?)?,
                table.get("else").map(inner).transpose()?,
            ))),
            "file" => match (subject.text()?, test(table)?) {
                (path, Test::Present) if path.starts_with("~/") && !path.contains("..") => {
                    Probe::File(path, Test::Present)
                }
                (path, Test::Present) => Probe::File(project_path(subject, path)?, Test::Present),
                (_, test) => Probe::File(readable_path(subject)?, test),
            },
            "tool" => Probe::Tool(subject.texts()?),
            "server" => Probe::Server(subject.texts()?),
            "skill" => Probe::Skill(subject.text()?, test(table)?),
            "plugin" => Probe::Plugin(subject.text()?, test(table)?),
            "program" => Probe::Program(
                subject
                    .texts()
                    .and(subject.each().into_iter().map(Item::identifier).collect())?,
                test(table)?,
            ),
            "spawn" => Probe::Spawn(target()?),
            "nested" => Probe::Nested(target()?),
            "environment" => Probe::Environment(
                subject
                    .each()
                    .into_iter()
                    .map(|it| it.one_of(&AGENTS.environments()).map(String::from))
                    .collect::<Parsed<_>>()?,
            ),
            _ => Probe::Agent(subject.texts()?),
        })
    }

    fn value_probe(self, subject: Item, source: Source, test: &Test) -> Parsed<Probe> {
        if source.is_secret() && !matches!(test, Test::Present) {
            return subject.mistake(
                format!(
                    "{} is a secret, so only its presence can be tested",
                    source.describe()
                ),
                "remove the test",
            );
        }
        if let (Source::AgentSetting(_), Test::Contains(_) | Test::Version(_)) = (&source, test) {
            return subject.mistake(
                "an agent's setting can only be compared whole".into(),
                "use `is`",
            );
        }
        if let (Source::Setting(key), Test::Is(values)) = (&source, test)
            && let Some(setting) = self
                .settings
                .iter()
                .find(|it| it.key == *key && !it.values.is_empty())
            && let Some(other) = values
                .iter()
                .find(|value| !text::is_among(value, &setting.values))
        {
            let known: Vec<&str> = setting.values.iter().map(String::as_str).collect();
            return subject.mistake(
                format!("the setting {key} is never `{other}`"),
                &text::suggest(other, &known),
            );
        }
        Ok(Probe::Value(source, test.clone()))
    }

    /// The places of an optional list such as `from` or `override`.
    pub fn sources<'a>(self, table: Table<'a>, key: &'a str) -> Parsed<Vec<Source>> {
        let mut all = Vec::new();
        for item in table.list(key) {
            let (table, subject, keys) = subject(item, &SOURCES, &[])?;
            all.extend(self.sources_in(table.allowing(&keys)?, subject)?);
        }
        Ok(all)
    }

    /// One source for each name or pointer that is listed.
    fn sources_in(self, table: Table, subject: Item) -> Parsed<Vec<Source>> {
        subject.texts()?;
        let pointers = table.get("pointer").map_or(Ok(vec![String::new()]), |it| {
            it.texts().and(it.each().into_iter().map(pointer).collect())
        })?;
        let mut sources = Vec::new();
        for (item, place) in subject
            .each()
            .into_iter()
            .flat_map(|item| pointers.iter().map(move |place| (item, place.clone())))
        {
            sources.push(match subject.key {
                "env" => Source::Env(item.identifier()?),
                "setting" => Source::Setting(self.setting(item)?),
                "json" => Source::Json {
                    file: readable_path(item)?,
                    pointer: place,
                },
                "markdown" => Source::Markdown {
                    file: readable_path(item)?,
                    field: table.need("field")?.text()?,
                },
                "agent-setting" => Source::AgentSetting(pointer(item)?),
                "instruction" => Source::Instruction(item.text()?),
                _ => Source::PromptBlock {
                    tag: item.identifier()?,
                    pointer: place,
                },
            });
        }
        Ok(sources)
    }

    fn setting(self, item: Item) -> Parsed<String> {
        let key = item.text()?;
        if self.settings.iter().any(|setting| setting.key == key) {
            return Ok(key);
        }
        item.mistake(
            format!("the setting `{key}` is not declared"),
            &format!("add a table [settings.{key}]"),
        )
    }
}

fn test(table: Table) -> Parsed<Test> {
    let mut present = TESTS.into_iter().filter_map(|key| table.get(key));
    let Some(test) = present.next() else {
        return Ok(Test::Present);
    };
    if let Some(second) = present.next() {
        return second.mistake(
            format!("this probe has both `{}` and `{}`", test.key, second.key),
            "split it in two, inside `all = [...]`",
        );
    }
    Ok(match test.key {
        "is" => Test::Is(
            test.each()
                .into_iter()
                .map(|it| Ok(json::scalar(&it.json()?).unwrap_or_default()))
                .collect::<Parsed<_>>()?,
        ),
        "contains" => Test::Contains(test.text()?),
        _ => Test::Version(range(test)?),
    })
}

pub fn range(item: Item) -> Parsed<Range> {
    let text = item.text()?;
    Range::parse(&text).map_or_else(
        || {
            item.mistake(
                format!("`{text}` is not a version range"),
                "write it like \">=1.2, <2\"",
            )
        },
        Ok,
    )
}

fn pointer(item: Item) -> Parsed<String> {
    match item.text()? {
        pointer if pointer.starts_with('/') && pointer.len() <= 256 => Ok(pointer),
        other => item.mistake(
            format!("`{}` is not a JSON pointer", text::shorten(&other, 80)),
            &format!(
                "write it like \"/{}\"",
                text::shorten(&other, 80).replace('.', "/")
            ),
        ),
    }
}

fn project_path(item: Item, path: String) -> Result<String, Mistake> {
    let leaves = path.starts_with(['/', '\\', '~'])
        || path.contains([':', '$'])
        || path.split(['/', '\\']).any(|part| part == "..");
    if leaves || path.is_empty() {
        return item.mistake(
            format!("`{path}` is not a path inside the project"),
            "write it from the project's top, without `..`",
        );
    }
    Ok(path.replace('\\', "/"))
}

pub fn readable_path(item: Item) -> Parsed<String> {
    let path = project_path(item, item.text()?)?;
    if secrets::is_credential_file(&format!("/project/{path}")) {
        return item.mistake(
            format!("`{path}` may hold credentials, so it is never read"),
            &format!("test for it with {{ file = \"{path}\" }}"),
        );
    }
    Ok(path)
}

impl Source {
    /// Whether its name says that it holds a secret.
    pub fn is_secret(&self) -> bool {
        match self {
            Self::Setting(_) => false,
            Self::Env(name) | Self::Markdown { field: name, .. } | Self::Instruction(name) => {
                secrets::is_secret_name(name)
            }
            Self::Json { pointer, .. }
            | Self::AgentSetting(pointer)
            | Self::PromptBlock { pointer, .. } => json::steps(pointer)
                .iter()
                .any(|step| secrets::is_secret_name(step)),
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Env(name) => name.clone(),
            Self::Setting(key) => format!("the setting {key}"),
            Self::Json { file, pointer } if pointer.is_empty() => file.clone(),
            Self::Json {
                file,
                pointer: place,
            }
            | Self::Markdown { file, field: place } => format!("{place} in {file}"),
            Self::AgentSetting(pointer) => format!("{pointer} in the agent's settings"),
            Self::Instruction(key) => format!("{key} in the instructions"),
            Self::PromptBlock { tag, pointer } if pointer.is_empty() => {
                format!("the prompt's <{tag}> block")
            }
            Self::PromptBlock { tag, pointer } => {
                format!("{pointer} in the prompt's <{tag}> block")
            }
        }
    }
}
