//! The npm package's report types.

use std::fmt::{Error, Write};

use crate::shape::{Field, Record, Shapes, Type};
use crate::{NOTICE, released};

pub fn module(shapes: &Shapes) -> Result<String, Error> {
    let mut out = format!(
        "// The reports, exactly as `--json` prints them. `null` means unknown.\n\
         // {NOTICE}\n\
         // biome-ignore-all format: generated\n\n\
         /** A set of ids that later releases may add to. */\n\
         export type Open<Known extends string> = Known | (string & {{}});\n"
    );
    if let Some(report) = shapes.records.iter().find(|record| record.is_report) {
        writeln!(out, "\n/** What every report has. */")?;
        let common = report.fields.iter().filter(|field| field.is_common());
        interface(&mut out, "Report", report, common)?;
    }
    for record in &shapes.records {
        let name = released::script_name(&record.name);
        let base = if record.is_report {
            " extends Report"
        } else {
            ""
        };
        writeln!(out)?;
        doc(&mut out, "", &record.doc)?;
        interface(
            &mut out,
            &format!("{name}{base}"),
            record,
            record.own_fields(),
        )?;
    }
    Ok(out)
}

fn interface<'a>(
    out: &mut String,
    heading: &str,
    record: &Record,
    fields: impl Iterator<Item = &'a Field>,
) -> Result<(), Error> {
    writeln!(out, "export interface {heading} {{")?;
    for field in fields {
        let kind = match released::typescript_type(record, field) {
            Some(kind) => kind.into(),
            None => type_name(&released::script_type(record, field)),
        };
        let key = if field.name.contains('-') {
            format!("{:?}", field.name)
        } else {
            field.name.clone()
        };
        let optional = if field.is_optional { "?" } else { "" };
        doc(out, "  ", &field.doc)?;
        writeln!(out, "  {key}{optional}: {kind};")?;
    }
    writeln!(out, "}}")
}

fn doc(out: &mut String, indent: &str, text: &str) -> Result<(), Error> {
    let text = text.replace("*/", "*\\/");
    let lines: Vec<&str> = text.lines().collect();
    match lines[..] {
        [] => Ok(()),
        [line] => writeln!(out, "{indent}/** {line} */"),
        _ => {
            writeln!(out, "{indent}/**")?;
            for line in lines {
                writeln!(out, "{}", format!("{indent} * {line}").trim_end())?;
            }
            writeln!(out, "{indent} */")
        }
    }
}

fn type_name(kind: &Type) -> String {
    match kind {
        Type::Text => "string".into(),
        Type::Flag => "boolean".into(),
        Type::Integer(_) | Type::Number => "number".into(),
        Type::Id(ids) => {
            let quoted: Vec<String> = ids.iter().map(|id| format!("{id:?}")).collect();
            format!("Open<{}>", quoted.join(" | "))
        }
        Type::Json => "unknown".into(),
        Type::List(item) if matches!(**item, Type::Nullable(_) | Type::OneOf(_)) => {
            format!("({})[]", type_name(item))
        }
        Type::List(item) => format!("{}[]", type_name(item)),
        Type::Map(value) => format!("Record<string, {}>", type_name(value)),
        Type::Nullable(inner) => format!("{} | null", type_name(inner)),
        Type::OneOf(kinds) => kinds.iter().map(type_name).collect::<Vec<_>>().join(" | "),
        Type::Record(name) => released::script_name(name).into(),
    }
}
