//! The JSON Schema of `assignment.yaml`, which gives editors completion.

use schemars::{Schema, json_schema};
use serde_json::Map;

use super::keys::{self, Keys, Shape};

/// Its file name, in this repository and beside an assignment.
pub(crate) const FILE_NAME: &str = "assignment.schema.json";

pub(crate) fn text() -> String {
    let mut schema = json_schema!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "gradeline assignment",
    });
    let mut definitions = Map::new();
    let root = object(keys::ASSIGNMENT, &mut definitions);
    schema.ensure_object().extend(root.as_object().cloned().unwrap_or_default());
    schema.insert("definitions".to_owned(), definitions.into());
    format!("{:#}\n", schema.as_value())
}

fn object(keys: Keys, definitions: &mut Map<String, serde_json::Value>) -> Schema {
    let keys = keys.groups.iter().copied().flatten();
    let mut properties = Map::new();
    for key in keys.clone() {
        let mut schema = of(&key.shape, definitions);
        schema.insert("description".to_owned(), key.about.into());
        properties.insert(key.name.to_owned(), schema.into());
    }
    let required: Vec<&str> = keys.filter(|key| key.is_required).map(|key| key.name).collect();
    json_schema!({
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": false,
    })
}

fn of(shape: &Shape, definitions: &mut Map<String, serde_json::Value>) -> Schema {
    match shape {
        // A scalar means its text, so `send: 2` and `send: true` are fine.
        Shape::Text => json_schema!({"type": ["string", "number", "boolean", "null"]}),
        Shape::Flag => json_schema!({"type": "boolean"}),
        Shape::Count => json_schema!({"type": "integer", "minimum": 0}),
        Shape::Number => json_schema!({"type": "number", "minimum": 0}),
        Shape::Choice(choices) => json_schema!({"enum": choices}),
        Shape::List(item) => {
            let item = of(item, definitions);
            json_schema!({"anyOf": [{"type": "array", "items": item}, item]})
        }
        Shape::Map(value) => {
            let value = of(value, definitions);
            json_schema!({"type": "object", "additionalProperties": value})
        }
        Shape::Fields(keys) => {
            let definition = object(*keys, definitions);
            definitions.insert(keys.title.to_owned(), definition.into());
            json_schema!({"allOf": [{"$ref": format!("#/definitions/{}", keys.title)}]})
        }
        Shape::Either(shapes) => {
            let choices: Vec<Schema> = shapes.iter().map(|shape| of(shape, definitions)).collect();
            json_schema!({"anyOf": choices})
        }
    }
}
