//! Reads the sections of a profile.

use serde_json::Value;
use toml::de::DeTable;

use super::probes::{self, Scope};
use super::table::{Item, Mistake, Parsed, Table};
use super::{
    Check, ConfigKey, Environment, Integration, Probe, Profile, Provider, Selection, Setting,
    Source, VetRules,
};
use crate::data::AGENTS;
use crate::model::Severity;

/// Named probes refer to each other, so their number bounds the depth of an evaluation.
const MAX_NAMED_PROBES: usize = 64;
/// Defaults are read again for each provider, so their number bounds a profile's size in memory.
const MAX_PROVIDERS: usize = 64;

const TOP_KEYS: [&str; 12] = [
    "schema",
    "name",
    "description",
    "environments",
    "settings",
    "constants",
    "probes",
    "providers",
    "provider",
    "integrations",
    "integration",
    "check",
];

pub fn profile(document: &DeTable) -> Parsed<Profile> {
    let top = Table::root(document);
    // A later schema may have keys that this release does not know, so the number is read first.
    if let Some(schema) = top
        .get("schema")
        .filter(|schema| schema.json().ok().is_none_or(|number| number != 1))
    {
        return schema.mistake(
            "this release reads profiles of schema 1".into(),
            "write `schema = 1`, or update hostsense",
        );
    }
    let top = top.allowing(&TOP_KEYS)?;
    let settings: Vec<Setting> = top
        .entries("settings")?
        .into_iter()
        .map(setting)
        .collect::<Parsed<_>>()?;
    let mut named = Vec::new();
    for item in top.entries("probes")? {
        if named.len() == MAX_NAMED_PROBES {
            return item.mistake(
                format!("a profile has at most {MAX_NAMED_PROBES} named probes"),
                "split the profile",
            );
        }
        named.push((
            item.key.into(),
            Scope {
                settings: &settings,
                probes: &named,
            }
            .probe(item)?,
        ));
    }
    let scope = Scope {
        settings: &settings,
        probes: &named,
    };

    let defaults = |key, keys: &[&str]| {
        top.get(key)
            .map(|item| shared_table(item, keys))
            .transpose()
    };
    let every_provider = defaults(
        "providers",
        &[
            "question", "override", "fix", "when", "load", "lookup", "check",
        ],
    )?;
    let every_integration = defaults("integrations", &["override", "skill", "version"])?;
    if let Some(extra) = top.list("provider").get(MAX_PROVIDERS) {
        return extra.mistake(
            format!("a profile has at most {MAX_PROVIDERS} providers"),
            "split the profile",
        );
    }
    Ok(Profile {
        name: top.need("name")?.identifier()?,
        description: top.text("description")?.unwrap_or_default(),
        environments: top
            .entries("environments")?
            .into_iter()
            .map(environment)
            .collect::<Parsed<_>>()?,
        constants: values(top, "constants")?,
        selection: every_provider
            .map(|table| selection(scope, table))
            .transpose()?
            .unwrap_or_default(),
        providers: with_ids(top.list("provider"))?
            .into_iter()
            .map(|it| provider(scope, it, every_provider))
            .collect::<Parsed<_>>()?,
        integration_override: every_integration
            .and_then(|it| it.get("override"))
            .map(integration_override)
            .transpose()?,
        integrations: with_ids(top.list("integration"))?
            .into_iter()
            .map(|it| integration(it, every_integration))
            .collect::<Parsed<_>>()?,
        checks: checks(scope, top.list("check"))?,
        settings,
        probes: named,
    })
}

fn shared_table<'a>(item: Item<'a>, keys: &[&str]) -> Parsed<Table<'a>> {
    if item.value.is_array() {
        let hint = format!(
            "write [[{}]] for each one, and [{}] for what they share",
            item.key.trim_end_matches('s'),
            item.key
        );
        return item.mistake(format!("`{}` is not a list", item.key), &hint);
    }
    item.table(keys)
}

/// Each item with its id, which no other has.
fn with_ids(items: Vec<Item>) -> Parsed<Vec<(String, Table)>> {
    let mut all: Vec<(String, Table)> = Vec::new();
    for item in items {
        let table = item.map()?;
        let id = table.need("id")?.identifier()?;
        if all
            .iter()
            .any(|(earlier, _)| earlier.eq_ignore_ascii_case(&id))
        {
            return table.need("id")?.mistake(
                format!("there is already a {} with the id `{id}`", item.key),
                "give each its own id",
            );
        }
        all.push((id, table));
    }
    Ok(all)
}

fn values<'a>(table: Table<'a>, key: &'a str) -> Parsed<Vec<(String, Value)>> {
    table
        .entries(key)?
        .into_iter()
        .map(|item| Ok((item.key.into(), item.json()?)))
        .collect()
}

fn setting(item: Item) -> Parsed<Setting> {
    let table = item.table(&["description", "default", "values"])?;
    let (default, values) = (table.text("default")?, table.texts("values")?);
    if default
        .as_ref()
        .is_some_and(|default| !values.is_empty() && !values.contains(default))
    {
        return table.need("default")?.mistake(
            "the default is not one of `values`".into(),
            "add it to them",
        );
    }
    Ok(Setting {
        key: item.key.into(),
        description: table.text("description")?.unwrap_or_default(),
        default,
        values,
    })
}

fn environment(item: Item) -> Parsed<(String, Environment)> {
    let known = [&AGENTS.environments()[..], &["default"]].concat();
    if !known.contains(&item.key) {
        return item.mistake(
            format!("unknown environment `{}`", item.key),
            &crate::text::suggest(item.key, &known),
        );
    }
    let table = item.table(&["name", "labels"])?;
    let name = table.get("name").map(Item::identifier).transpose()?;
    Ok((
        item.key.into(),
        Environment {
            name,
            labels: values(table, "labels")?,
        },
    ))
}

fn selection(scope: Scope, table: Table) -> Parsed<Selection> {
    let overrides = scope.sources(table, "override")?;
    if let Some(secret) = overrides.iter().find(|source| source.is_secret()) {
        return table.need("override")?.mistake(
            format!(
                "{} is a secret, so it cannot name a provider",
                secret.describe()
            ),
            "use another name",
        );
    }
    Ok(Selection {
        question: table.text("question")?,
        overrides,
        fix: table.text("fix")?,
    })
}

fn provider(scope: Scope, (id, table): (String, Table), shared: Option<Table>) -> Parsed<Provider> {
    let table = table
        .allowing(&[
            "id",
            "label",
            "description",
            "when",
            "load",
            "lookup",
            "config",
            "check",
        ])?
        .for_id(&id);
    let shared = shared.map(|shared| shared.for_id(&id));
    let inherited = |key| table.get(key).or_else(|| shared?.get(key));
    let own_then_shared = [
        table.list("check"),
        shared
            .map(|shared| shared.list("check"))
            .unwrap_or_default(),
    ]
    .concat();
    Ok(Provider {
        label: table.text("label")?.unwrap_or_else(|| id.clone()),
        description: table.text("description")?.unwrap_or_default(),
        when: scope.probe(inherited("when").map_or_else(|| table.need("when"), Ok)?)?,
        load: inherited("load").map(Item::text).transpose()?,
        lookup: inherited("lookup").map(Item::text).transpose()?,
        config: table
            .entries("config")?
            .into_iter()
            .map(|item| config_key(scope, item))
            .collect::<Parsed<_>>()?,
        checks: checks(scope, own_then_shared)?,
        id: id.clone(),
    })
}

fn config_key(scope: Scope, item: Item) -> Parsed<ConfigKey> {
    let table = item.table(&["from", "default", "required", "secret", "path"])?;
    let from = scope.sources(table, "from")?;
    let secret = table.flag("secret")? || from.iter().any(Source::is_secret);
    let is_unshowable = |source: &&Source| {
        matches!(source, Source::AgentSetting(_)) || secret && !matches!(source, Source::Env(_))
    };
    if let Some(source) = from.iter().find(is_unshowable) {
        let hint =
            "take it from a variable with { env = \"NAME\" }; a secret one is reported by its name";
        return table.need("from")?.mistake(
            format!(
                "{} may be a secret, so it cannot go into a report",
                source.describe()
            ),
            hint,
        );
    }
    Ok(ConfigKey {
        key: item.key.into(),
        from,
        default: table.text("default")?,
        required: table.flag("required")?,
        secret,
        is_path: table.flag("path")?,
    })
}

fn checks(scope: Scope, items: Vec<Item>) -> Parsed<Vec<Check>> {
    let hint = |item: Item| -> Parsed<(Probe, String)> {
        let table = item.table(&["when", "text"])?;
        Ok((
            scope.probe(table.need("when")?)?,
            table.need("text")?.text()?,
        ))
    };
    let check = |(id, table): (String, Table)| {
        let table = table.allowing(&[
            "id",
            "name",
            "severity",
            "when",
            "require",
            "detail",
            "fix",
            "hint",
            "next-action",
        ])?;
        Ok(Check {
            name: table.text("name")?.unwrap_or_else(|| id.clone()),
            severity: table
                .get("severity")
                .map(|it| it.one_of(Severity::IDS))
                .transpose()?
                .and_then(Severity::from_id)
                .unwrap_or(Severity::Critical),
            when: table
                .get("when")
                .map(|item| scope.probe(item))
                .transpose()?,
            require: scope.probe(table.need("require")?)?,
            detail: table.text("detail")?,
            fix: table.text("fix")?,
            hints: table
                .list("hint")
                .into_iter()
                .map(hint)
                .collect::<Parsed<_>>()?,
            next_action: table.get("next-action").map(Item::identifier).transpose()?,
            id,
        })
    };
    with_ids(items)?.into_iter().map(check).collect()
}

fn integration_override(item: Item) -> Parsed<(String, String)> {
    let table = item.table(&["markdown", "field"])?;
    let (file, field) = (
        probes::readable_path(table.need("markdown")?)?,
        table.need("field")?.text()?,
    );
    if crate::secrets::is_secret_name(&field) {
        return Err(Mistake {
            at: table.at,
            message: format!("the field {field} is named like a secret"),
            hint: "use another name".into(),
        });
    }
    Ok((file, field))
}

fn integration((id, table): (String, Table), shared: Option<Table>) -> Parsed<Integration> {
    let table = table
        .allowing(&["id", "skill", "version", "serves", "fallback", "vet"])?
        .for_id(&id);
    let inherited = |key| table.get(key).or_else(|| shared?.for_id(&id).get(key));
    Ok(Integration {
        skill: inherited("skill").map_or_else(|| Ok(id.clone()), Item::text)?,
        version: inherited("version").map(probes::range).transpose()?,
        serves: table.texts("serves")?,
        fallback: table.need("fallback")?.text()?,
        vet: table
            .get("vet")
            .map(vet_rules)
            .transpose()?
            .unwrap_or_default(),
        id: id.clone(),
    })
}

fn vet_rules(item: Item) -> Parsed<VetRules> {
    let table = item.table(&["formats", "required", "forbidden", "dedupe"])?;
    let formats = table
        .list("formats")
        .into_iter()
        .map(|format| format.one_of(&super::FIGURE_FORMATS).map(String::from));
    Ok(VetRules {
        formats: formats.collect::<Parsed<_>>()?,
        required: table.texts("required")?,
        forbidden: table.texts("forbidden")?,
        dedupe: table.texts("dedupe")?,
    })
}
