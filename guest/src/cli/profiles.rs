//! `hostsense profile`.

use serde_json::Value;

use super::{EXIT_WRONG_CALL, Outcome, Run, error_text, error_value, json_report, printing};
use crate::cli::render::{Page, Tone, cell};
use crate::commands::reads;
use crate::model::{Error, Result};
use crate::parse::json::object;
use crate::profile::{self, Profile};
use crate::text;

const ACTIONS: [&str; 5] = ["list", "show", "new", "lint", "schema"];
const TEMPLATE: &str = include_str!("../../data/template.toml");
const SCHEMA: &str = include_str!("../../data/profile.schema.json");

impl Run<'_> {
    pub(super) fn profile(&self) -> Result<Outcome> {
        match (self.call.operands[0].as_str(), &self.call.operands[1..]) {
            ("list", []) => self.list(),
            ("schema", []) => Ok(printing(SCHEMA.into())),
            ("show", [name]) if self.call.has("toml") => {
                let source = profile::source(self.host, name)?;
                profile::parse(name, &source).map(|_| self.source(&source))
            }
            ("show", [name]) => Ok(self.show(&self.load(name)?)),
            ("new", [name]) if text::is_identifier(name) => {
                let name = name.trim_end_matches(".toml");
                let variable = name
                    .to_ascii_uppercase()
                    .replace(|c: char| !c.is_ascii_alphanumeric(), "_");
                Ok(self.source(
                    &TEMPLATE
                        .replace("{{name}}", name)
                        .replace("{{NAME}}", &variable),
                ))
            }
            ("lint", names @ [_, ..]) => Ok(self.lint(names)),
            ("new", _) => Err(Error::usage(
                "`profile new` needs one name, without spaces or slashes",
                "hostsense profile new my-plugin > my-plugin.toml",
            )),
            (action @ ("show" | "lint"), _) => Err(Error::usage(
                &format!("`profile {action}` needs one profile"),
                &format!("hostsense profile {action} ./my-plugin.toml"),
            )),
            (action @ ("list" | "schema"), _) => Err(Error::usage(
                &format!("`profile {action}` takes no profile"),
                "leave it out",
            )),
            (action, _) => Err(Error::unknown("action", action, &ACTIONS)),
        }
    }

    fn load(&self, name: &str) -> Result<Profile> {
        profile::parse(name, &profile::source(self.host, name)?)
    }

    fn source(&self, toml: &str) -> Outcome {
        self.report(0, &|| json_report([("toml", toml.into())]), &|page| {
            toml.lines()
                .for_each(|line| page.line(&[(Tone::Plain, line)]))
        })
    }

    fn list(&self) -> Result<Outcome> {
        let profiles: Vec<Profile> = profile::built_in_names()
            .into_iter()
            .map(|name| self.load(name))
            .collect::<Result<_>>()?;
        let entry = |it: &Profile| {
            object([
                ("name", it.name.as_str().into()),
                ("description", it.description.as_str().into()),
            ])
        };
        let rows: Vec<_> = profiles
            .iter()
            .map(|it| {
                vec![
                    cell(Tone::Strong, &it.name),
                    cell(Tone::Plain, &it.description),
                ]
            })
            .collect();
        Ok(self.report(
            0,
            &|| json_report([("profiles", profiles.iter().map(entry).collect())]),
            &|page| page.table(&rows),
        ))
    }

    fn show(&self, profile: &Profile) -> Outcome {
        let providers: Vec<&str> = profile.providers.iter().map(|it| it.id.as_str()).collect();
        let integrations: Vec<&str> = profile
            .integrations
            .iter()
            .map(|it| it.id.as_str())
            .collect();
        let mut checks = Vec::new();
        let all_checks = profile
            .providers
            .iter()
            .flat_map(|it| &it.checks)
            .chain(&profile.checks);
        text::extend_new(&mut checks, all_checks.map(|it| it.id.as_str()).collect());
        let reads = reads::of(profile);
        let json = || {
            let setting = |it: &profile::Setting| {
                object([
                    ("key", (*it.key).into()),
                    ("description", (*it.description).into()),
                    ("default", it.default.clone().into()),
                    ("values", it.values.clone().into()),
                ])
            };
            let read = |it: &reads::Read| {
                object([
                    ("kind", it.kind.into()),
                    ("name", (*it.name).into()),
                    ("access", it.access.into()),
                ])
            };
            json_report([
                ("name", (*profile.name).into()),
                ("description", (*profile.description).into()),
                ("providers", providers.clone().into()),
                ("integrations", integrations.clone().into()),
                ("checks", checks.clone().into()),
                ("settings", profile.settings.iter().map(setting).collect()),
                ("reads", reads.iter().map(read).collect()),
            ])
        };
        self.report(0, &json, &|page: &mut Page| {
            page.line(&[
                (Tone::Strong, &profile.name),
                (Tone::Plain, "  "),
                (Tone::Plain, &profile.description),
            ]);
            for (label, ids) in [
                ("Providers", &providers),
                ("Integrations", &integrations),
                ("Checks", &checks),
            ] {
                page.row(label, Tone::Plain, &ids.join(", "));
            }
            for it in &profile.settings {
                page.row(
                    "Setting",
                    Tone::Plain,
                    &format!("{}={}  {}", it.key, it.values.join("|"), it.description),
                );
            }
            page.heading("Reads, beside what detection and the list of plugins read");
            page.table(
                &reads
                    .iter()
                    .map(|it| {
                        vec![
                            cell(Tone::Faint, it.kind),
                            cell(Tone::Faint, it.access),
                            cell(Tone::Plain, &it.name),
                        ]
                    })
                    .collect::<Vec<_>>(),
            );
        })
    }

    fn lint(&self, names: &[String]) -> Outcome {
        let results: Vec<(&String, Option<Error>)> = names
            .iter()
            .map(|name| (name, self.load(name).err()))
            .collect();
        let stderr: String = results
            .iter()
            .filter_map(|(_, error)| error.as_ref())
            .map(error_text)
            .collect();
        let entry = |(name, error): &(&String, Option<Error>)| {
            object([
                ("name", name.as_str().into()),
                ("valid", error.is_none().into()),
                ("error", error.as_ref().map_or(Value::Null, error_value)),
            ])
        };
        let text = |page: &mut Page| {
            let valid = results.iter().filter(|(_, error)| error.is_none());
            valid.for_each(|(name, _)| {
                page.line(&[
                    (Tone::Plain, name),
                    (Tone::Plain, ": "),
                    (Tone::Good, "valid"),
                ])
            });
        };
        let json = || json_report([("profiles", results.iter().map(entry).collect())]);
        let code = if stderr.is_empty() {
            0
        } else {
            EXIT_WRONG_CALL
        };
        Outcome {
            stderr,
            ..self.report(code, &json, &text)
        }
    }
}
