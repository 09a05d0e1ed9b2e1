//! Ollama's own chat format, the only one of its three in which the context length can be set.

use serde_json::{Value, json};
use url::Url;

use super::{Call, Completion, Constraint, Ending, Wire, count};
use crate::event::Tokens;

/// A small model that repeats itself has to be stopped.
const REPLY_TOKENS: usize = 1024;
/// Ollama loads the model again whenever the length changes, so it starts ample and only ever doubles.
const LEAST_CONTEXT: usize = 8192;
const IMAGE_TOKENS: usize = 2048;
/// Fewer than English has, to be safe with Chinese and with numbers.
const BYTES_PER_TOKEN: usize = 2;
const OVERLAPS: &[&str] = &["/api/chat", "/api", "/v1"];

pub const WIRE: Wire = Wire {
    url: |call| call.url(OVERLAPS, "/api/chat"),
    key_header: None,
    exchanges_key: false,
    headers: &[],
    body,
    read,
};

fn body(call: &Call) -> Value {
    let mut messages = call.opening_messages();
    messages.push(match &call.image {
        None => json!({ "role": "user", "content": call.question.user }),
        Some(image) => json!({ "role": "user", "content": call.question.user, "images": [image] }),
    });
    let format = call.constraint().map(|constraint| match constraint {
        Constraint::Schema(wanted) => wanted.clone(),
        Constraint::Json => "json".into(),
    });
    let needed = call.longest_prompt / BYTES_PER_TOKEN + IMAGE_TOKENS + REPLY_TOKENS;
    json!({
        "model": call.settings.model,
        "messages": messages,
        "stream": false,
        // A prompt that is too long for the model is an error, not cut short in silence.
        "truncate": false,
        "shift": false,
        "format": format,
        "options": {
            "temperature": call.temperature,
            "num_ctx": needed.next_power_of_two().max(LEAST_CONTEXT),
            "num_predict": REPLY_TOKENS,
        },
    })
}

fn read(reply: &Value) -> Option<Completion> {
    Some(Completion {
        text: reply["message"]["content"].as_str()?.into(),
        tokens: Tokens { input: count(reply, &["prompt_eval_count"]), output: count(reply, &["eval_count"]) },
        ending: if reply["done_reason"] == "length" { Ending::Truncated } else { Ending::Complete },
    })
}

pub fn ask_capabilities(call: &Call) -> (Url, Value) {
    (call.url(OVERLAPS, "/api/show"), json!({ "model": call.settings.model }))
}

pub fn has_vision(reply: &Value) -> Option<bool> {
    Some(reply["capabilities"].as_array()?.contains(&"vision".into()))
}
