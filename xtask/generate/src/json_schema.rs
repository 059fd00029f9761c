//! The MCP tools' output schemas.
//!
//! They have no references, since not every client follows them. They list no ids as an `enum` and forbid no key, so a
//! client that kept an older schema still accepts a newer report.

use serde_json::{Map, Value, json};

use crate::released;
use crate::shape::{Shapes, Type};

pub fn of_record(shapes: &Shapes, name: &str) -> Value {
    let record = shapes.record(name);
    let fields = &record.fields;
    let mut properties = Map::new();
    for field in fields {
        let mut schema = of_type(shapes, &released::script_type(record, field));
        schema["description"] = field.doc_with_ids().replace('\n', " ").into();
        properties.insert(field.name.clone(), schema);
    }
    let required = fields.iter().filter(|field| !field.is_optional);
    let required: Vec<&str> = required.map(|field| field.name.as_str()).collect();
    json!({"type": "object", "properties": properties, "required": required})
}

fn of_type(shapes: &Shapes, kind: &Type) -> Value {
    match kind {
        Type::Text | Type::Id(_) => json!({"type": "string"}),
        Type::Flag => json!({"type": "boolean"}),
        Type::Integer(_) => json!({"type": "integer"}),
        Type::Number => json!({"type": "number"}),
        Type::Json | Type::OneOf(_) => json!({}),
        Type::List(item) => json!({"type": "array", "items": of_type(shapes, item)}),
        Type::Map(_) => json!({"type": "object"}),
        Type::Nullable(inner) => {
            let mut schema = of_type(shapes, inner);
            if let Some(name) = schema.get_mut("type") {
                *name = json!([name, "null"]);
            }
            schema
        }
        Type::Record(name) => of_record(shapes, name),
    }
}
