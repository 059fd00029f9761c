//! The Rust host's report types. The published crate cannot depend on the guest, and its ids are strings.

use std::fmt::{Error, Write};

use crate::shape::{Field, Record, Shapes, Type};
use crate::{NOTICE, released};

const KEYWORDS: &str = "as async await break const continue dyn else enum extern final fn for gen if impl in let \
    loop match mod move mut override pub ref return static struct trait try type use where while yield";

pub fn module(shapes: &Shapes) -> Result<String, Error> {
    let mut out = format!(
        "//! {NOTICE}\n\n\
         use std::collections::BTreeMap;\n\n\
         use serde::Deserialize;\n\n\
         use super::as_text;\n"
    );
    // The host gives a warning as its message.
    let records = shapes.records.iter();
    for record in records.filter(|record| record.name != "Warning") {
        structure(&mut out, record)?;
    }
    Ok(out)
}

fn structure(out: &mut String, record: &Record) -> Result<(), Error> {
    writeln!(out)?;
    doc(out, "", &record.doc)?;
    writeln!(out, "#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]")?;
    writeln!(out, "#[non_exhaustive]")?;
    writeln!(out, "pub struct {} {{", released::rust_name(&record.name))?;
    for field in &record.fields {
        member(out, record, field)?;
    }
    if record.is_report {
        doc(out, "    ", "The whole report, as `--json` prints it.")?;
        writeln!(out, "    #[serde(skip)]\n    pub json: String,")?;
    }
    writeln!(out, "}}")
}

fn member(out: &mut String, record: &Record, field: &Field) -> Result<(), Error> {
    doc(out, "    ", &field.doc_with_ids())?;
    let kind = match (released::rust_as_text(record, field), &field.kind) {
        (Some(as_text), _) => {
            doc(out, "    ", as_text.note)?;
            let reader = as_text.reader;
            writeln!(
                out,
                "    #[serde(deserialize_with = \"as_text::{reader}\")]"
            )?;
            as_text.rust_type.into()
        }
        (None, kind) if field.is_optional && !matches!(kind, Type::Nullable(_)) => {
            format!("Option<{}>", type_name(kind))
        }
        (None, kind) => type_name(kind),
    };

    let name = released::rust_field_name(record, field).replace('-', "_");
    if name != field.name {
        writeln!(out, "    #[serde(rename = {:?})]", field.name)?;
    }
    let is_keyword = KEYWORDS.split(' ').any(|keyword| keyword == name);
    let raw = if is_keyword { "r#" } else { "" };
    writeln!(out, "    pub {raw}{name}: {kind},")
}

fn doc(out: &mut String, indent: &str, text: &str) -> Result<(), Error> {
    for line in text.replace("Null ", "`None` ").lines() {
        writeln!(out, "{}", format!("{indent}/// {line}").trim_end())?;
    }
    Ok(())
}

fn type_name(kind: &Type) -> String {
    match kind {
        Type::Text | Type::Id(_) => "String".into(),
        Type::Flag => "bool".into(),
        Type::Integer(name) => name.clone(),
        // Unlike `f64`, it is `Eq`.
        Type::Number => "serde_json::Number".into(),
        Type::Json | Type::OneOf(_) => "serde_json::Value".into(),
        Type::List(item) => format!("Vec<{}>", type_name(item)),
        Type::Map(value) => format!("BTreeMap<String, {}>", type_name(value)),
        Type::Nullable(inner) => format!("Option<{}>", type_name(inner)),
        Type::Record(name) => released::rust_name(name).into(),
    }
}
