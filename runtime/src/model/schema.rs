//! Fits a JSON Schema to the part of the standard that a provider takes.

use serde_json::{Map, Value, json};

const BOUNDS: &[&str] = &["minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "pattern"];

/// Closed objects, no bounds and no `const`: what all hosted providers take.
pub(super) fn plain(schema: &Value) -> Value {
    rewritten(schema, &|node| {
        node.retain(|keyword, _| !BOUNDS.contains(&keyword.as_str()));
        if let Some(only) = node.shift_remove("const") {
            node.insert("enum".into(), json!([only]));
        }
        if node.get("enum").is_some_and(|choices| choices[0].is_string()) {
            node.entry("type").or_insert("string".into());
        }
        if node.contains_key("properties") {
            node.insert("additionalProperties".into(), false.into());
        }
    })
}

/// OpenAI's strict mode has no optional fields, so those become required ones that may be `null`.
pub(super) fn strict(schema: &Value) -> Value {
    rewritten(&plain(schema), &|node| {
        let required = node.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
        let Some(Value::Object(properties)) = node.get_mut("properties") else { return };
        for (_, optional) in properties.iter_mut().filter(|(name, _)| !required.iter().any(|known| known == *name)) {
            *optional = nullable(optional.take());
        }
        let all = properties.keys().cloned().collect();
        node.insert("required".into(), all);
    })
}

fn nullable(mut schema: Value) -> Value {
    if !schema["type"].is_string() || schema.get("enum").is_some() {
        return json!({ "anyOf": [schema, { "type": "null" }] });
    }
    schema["type"] = json!([schema["type"], "null"]);
    schema
}

/// Applies `change` to every schema in `schema`, innermost first. The order of keys is kept.
fn rewritten(schema: &Value, change: &dyn Fn(&mut Map<String, Value>)) -> Value {
    let Value::Object(node) = schema else { return schema.clone() };
    let child = |keyword: &str, value: &Value| match (keyword, value) {
        ("properties" | "$defs", Value::Object(named)) => {
            named.iter().map(|(name, schema)| (name, rewritten(schema, change))).collect()
        }
        ("anyOf", Value::Array(choices)) => choices.iter().map(|schema| rewritten(schema, change)).collect(),
        ("items", schema) => rewritten(schema, change),
        _ => value.clone(),
    };
    let mut node = node.iter().map(|(keyword, value)| (keyword.clone(), child(keyword, value))).collect();
    change(&mut node);
    Value::Object(node)
}
