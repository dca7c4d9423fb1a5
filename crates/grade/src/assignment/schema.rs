//! The JSON Schema of `assignment.yaml`, which gives editors completion.

use schemars::{Schema, json_schema};
use serde_json::Map;

use super::keys::{self, Keys, Shape};

/// Its file name, in this repository and beside an assignment.
pub const FILE_NAME: &str = "assignment.schema.json";

pub fn text() -> String {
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
        Shape::Any => json_schema!({}),
        Shape::Either(shapes) => {
            let choices: Vec<Schema> = shapes.iter().map(|shape| of(shape, definitions)).collect();
            json_schema!({"anyOf": choices})
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use serde_json::{Value, json};

    use super::*;

    /// Knows just the keywords that the schema uses.
    fn accepts(root: &Value, schema: &Value, value: &Value) -> bool {
        let list = |rule: &Value| rule.as_array().cloned().unwrap_or_else(|| vec![rule.clone()]);
        let has_type = |name: &Value| match value {
            Value::Null => name == "null",
            Value::Bool(_) => name == "boolean",
            Value::Number(number) => name == "number" || (name == "integer" && !number.is_f64()),
            Value::String(_) => name == "string",
            Value::Array(_) => name == "array",
            Value::Object(_) => name == "object",
        };
        let Some(rules) = schema.as_object() else { return schema == true };
        rules.iter().all(|(keyword, rule)| match keyword.as_str() {
            "$ref" => accepts(root, root.pointer(&rule.as_str().unwrap()[1..]).unwrap(), value),
            "anyOf" => list(rule).iter().any(|one| accepts(root, one, value)),
            "allOf" => list(rule).iter().all(|one| accepts(root, one, value)),
            "type" => list(rule).iter().any(has_type),
            "enum" => list(rule).contains(value),
            "items" => list(value).iter().all(|item| accepts(root, rule, item)),
            "required" => list(rule).iter().all(|key| value.get(key.as_str().unwrap()).is_some()),
            "additionalProperties" => {
                value.as_object().into_iter().flatten().all(|(key, entry)| {
                    accepts(root, schema["properties"].get(key).unwrap_or(rule), entry)
                })
            }
            _ => true,
        })
    }

    #[test]
    fn the_committed_schema_is_current() {
        let committed = fs::read_to_string(Path::new("../../schema").join(FILE_NAME)).unwrap();
        assert!(committed == text(), "copy the schema that `gradeline init` writes to schema/");
    }

    #[test]
    fn it_accepts_our_assignments_and_no_misspelt_key() {
        let schema: Value = serde_json::from_str(&text()).unwrap();
        let ours = fs::read_dir("../../grader").unwrap().map(|entry| entry.unwrap().path());
        for folder in ours
            .filter(|path| path.join("assignment.yaml").exists())
            .chain(["../../tests/data/assignment/stored-v1".into()])
        {
            let text = fs::read_to_string(folder.join("assignment.yaml")).unwrap();
            assert!(
                accepts(&schema, &schema, &gradeline_text::yaml::from_str(&text).unwrap()),
                "{folder:?}"
            );
        }
        assert!(!accepts(&schema, &schema, &json!({"tests": [{"id": "a", "dialog": ""}]})));
    }
}
