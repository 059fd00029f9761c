//! The shapes of the reports, read from their JSON Schemas into the few types that every language has.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value;

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Text,
    Flag,
    /// Holds the Rust type's name, such as `u32`.
    Integer(String),
    Number,
    /// Text from a set that later releases may add to.
    Id(Vec<String>),
    /// Any JSON value.
    Json,
    List(Box<Type>),
    Map(Box<Type>),
    Nullable(Box<Type>),
    OneOf(Vec<Type>),
    /// The name of a [`Record`].
    Record(String),
}

pub struct Record {
    pub name: String,
    pub doc: String,
    pub fields: Vec<Field>,
    /// Whether a call returns it, so that it has `schema` and `warnings`.
    pub is_report: bool,
}

pub struct Field {
    pub name: String,
    pub doc: String,
    pub kind: Type,
    /// Whether the key may be absent, which is not the same as null.
    pub is_optional: bool,
}

impl Field {
    /// Whether every report has it.
    pub fn is_common(&self) -> bool {
        matches!(self.name.as_str(), "schema" | "warnings")
    }

    /// Its description, for a language in which an id is plain text.
    pub fn doc_with_ids(&self) -> String {
        match self.kind.listed_ids() {
            Some(ids) => format!("{}\nSuch as {ids}.", self.doc),
            None => self.doc.clone(),
        }
    }
}

impl Record {
    /// The fields that it does not share with every report.
    pub fn own_fields(&self) -> impl Iterator<Item = &Field> {
        let is_own = |field: &&Field| !(self.is_report && field.is_common());
        self.fields.iter().filter(is_own)
    }
}

impl Type {
    /// The ids that it may hold, as "`a`, `b` or `c`".
    fn listed_ids(&self) -> Option<String> {
        match self {
            Self::List(inner) | Self::Nullable(inner) => inner.listed_ids(),
            Self::Id(ids) => Some(match ids.split_last()? {
                (only, []) => format!("`{only}`"),
                (last, others) => format!("`{}` or `{last}`", others.join("`, `")),
            }),
            _ => None,
        }
    }
}

/// Every record, each after those that it holds.
#[derive(Default)]
pub struct Shapes {
    pub records: Vec<Record>,
}

impl Shapes {
    /// Adds a report and all that it holds, and returns its name.
    pub fn add_report<T: JsonSchema>(&mut self) -> String {
        let generator = SchemaSettings::draft2020_12()
            .for_serialize()
            .into_generator();
        let schema = generator.into_root_schema_for::<T>().to_value();
        let name = T::schema_name().into_owned();
        let mut reader = Reader {
            definitions: &schema["$defs"],
            records: &mut self.records,
        };
        reader.record(&name, &schema, true);
        name
    }

    pub fn record(&self, name: &str) -> &Record {
        let found = self.records.iter().find(|record| record.name == name);
        found.expect("a record is added before anything names it")
    }
}

struct Reader<'a> {
    definitions: &'a Value,
    records: &'a mut Vec<Record>,
}

impl Reader<'_> {
    fn record(&mut self, name: &str, schema: &Value, is_report: bool) {
        if self.records.iter().any(|record| record.name == name) {
            return;
        }
        // Only `required` keeps the order in which the struct declares its fields.
        let required = strings(&schema["required"]);
        let properties = schema["properties"].as_object().into_iter().flatten();
        let optional = properties
            .map(|(name, _)| name.clone())
            .filter(|name| !required.contains(name));

        let mut fields = Vec::new();
        for name in required.iter().cloned().chain(optional) {
            let property = &schema["properties"][&name];
            fields.push(Field {
                doc: description(property),
                kind: self.kind(property),
                is_optional: !required.contains(&name),
                name,
            });
        }
        self.records.push(Record {
            name: name.into(),
            doc: description(schema),
            fields,
            is_report,
        });
    }

    fn kind(&mut self, schema: &Value) -> Type {
        if let Some(reference) = schema["$ref"].as_str() {
            return self.named(reference.trim_start_matches("#/$defs/"));
        }
        if let Some(options) = schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
            let is_null = |option: &Value| option["type"] == "null";
            let others = options.iter().filter(|option| !is_null(option));
            let kinds = others.map(|option| self.kind(option)).collect();
            return union(kinds, options.iter().any(is_null));
        }
        let names = strings(&schema["type"]);
        let others = names.iter().filter(|name| *name != "null");
        let kinds = others.map(|name| self.plain(name, schema)).collect();
        union(kinds, names.iter().any(|name| name == "null"))
    }

    fn named(&mut self, name: &str) -> Type {
        let definition = &self.definitions[name];
        if definition["properties"].is_object() {
            self.record(name, definition, false);
            Type::Record(name.into())
        } else {
            self.kind(definition)
        }
    }

    /// `name` is one of JSON Schema's own types.
    fn plain(&mut self, name: &str, schema: &Value) -> Type {
        match name {
            "string" => {
                let ids = [strings(&schema["enum"]), strings(&schema["const"])].concat();
                if ids.is_empty() {
                    Type::Text
                } else {
                    Type::Id(ids)
                }
            }
            "boolean" => Type::Flag,
            "integer" => Type::Integer(match schema["format"].as_str() {
                Some("uint8" | "uint16" | "uint32") => "u32".into(),
                Some("uint" | "uint64") => "u64".into(),
                _ => "i64".into(),
            }),
            "number" => Type::Number,
            "array" => Type::List(self.kind(&schema["items"]).into()),
            _ => Type::Map(self.kind(&schema["additionalProperties"]).into()),
        }
    }
}

/// schemars gives each documented variant of an enum a schema of its own, so ids are gathered into one set.
fn union(kinds: Vec<Type>, is_nullable: bool) -> Type {
    let mut distinct = Vec::new();
    for kind in kinds {
        match (distinct.last_mut(), kind) {
            (Some(Type::Id(ids)), Type::Id(more)) => ids.extend(more),
            (Some(last), kind) if *last == kind => {}
            (_, kind) => distinct.push(kind),
        }
    }
    let kind = match distinct.len() {
        0 => Type::Json,
        1 => distinct.remove(0),
        _ => Type::OneOf(distinct),
    };
    if is_nullable {
        Type::Nullable(kind.into())
    } else {
        kind
    }
}

/// One string, or the strings of a list.
fn strings(value: &Value) -> Vec<String> {
    let items = value.as_array().map(Vec::as_slice);
    let items = items.unwrap_or(std::slice::from_ref(value));
    let texts = items.iter().filter_map(Value::as_str);
    texts.map(String::from).collect()
}

fn description(schema: &Value) -> String {
    schema["description"].as_str().unwrap_or_default().into()
}
