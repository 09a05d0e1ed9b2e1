//! OpenAI's chat completions, which most providers copy. Azure and IBM differ in the address and the key.

use serde_json::{Value, json};
use url::Url;

use super::{Call, Completion, Constraint, Ending, Wire, count, joined};
use crate::event::Tokens;
use crate::model::schema;

const PATH: &str = "/chat/completions";
/// The first stable version with schemas.
const AZURE_VERSION: &str = "2024-10-21";
const WATSONX_VERSION: &str = "2026-11-12";

pub const OPENAI: Wire =
    Wire { url: |call| call.url(&[PATH], PATH), key_header: None, exchanges_key: false, headers: &[], body, read };
pub const AZURE: Wire = Wire { url: azure_url, key_header: Some("api-key"), ..OPENAI };
pub const WATSONX: Wire = Wire { url: watsonx_url, exchanges_key: true, body: watsonx_body, ..OPENAI };

fn azure_url(call: &Call) -> Url {
    let given = call.base_url.path();
    if given.contains("/openai/v1") {
        return call.url(&[PATH], PATH);
    }
    let mut url = match given.contains("/openai/deployments/") {
        true => call.url(&[PATH], PATH),
        false => call.url(&["/openai"], &format!("/openai/deployments/{}{PATH}", call.settings.model)),
    };
    if !url.query_pairs().any(|(name, _)| name == "api-version") {
        url.query_pairs_mut()
            .append_pair("api-version", call.settings.azure_version.as_deref().unwrap_or(AZURE_VERSION));
    }
    url
}

fn watsonx_url(call: &Call) -> Url {
    let mut url = call.url(&["/ml/v1/text/chat", "/ml/v1"], "/ml/v1/text/chat");
    url.set_query(Some(&format!("version={WATSONX_VERSION}")));
    url
}

fn body(call: &Call) -> Value {
    let mut messages = call.opening_messages();
    let content = match &call.image {
        None => json!(call.question.user),
        Some(image) => json!([
            { "type": "text", "text": call.question.user },
            { "type": "image_url", "image_url": { "url": format!("data:image/png;base64,{image}") } },
        ]),
    };
    messages.push(json!({ "role": "user", "content": content }));
    let format = call.constraint().map(|constraint| match constraint {
        Constraint::Json => json!({ "type": "json_object" }),
        Constraint::Schema(wanted) => json!({
            "type": "json_schema",
            "json_schema": { "name": "reply", "strict": true, "schema": schema::strict(wanted) },
        }),
    });
    json!({ "model": call.settings.model, "messages": messages, "temperature": call.temperature, "response_format": format })
}

fn watsonx_body(call: &Call) -> Value {
    let mut body = body(call);
    body["model_id"] = body["model"].take();
    body["project_id"] = json!(call.settings.ibm_project);
    body
}

fn read(reply: &Value) -> Option<Completion> {
    let choice = reply["choices"].get(0)?;
    let (message, usage) = (&choice["message"], &reply["usage"]);
    let text = match &message["content"] {
        Value::String(text) => text.clone(),
        parts => joined(parts, |part| part["type"] == "text"),
    };
    let refusal = message["refusal"].as_str().filter(|refusal| !refusal.is_empty());
    let ending = match (refusal, choice["finish_reason"].as_str().unwrap_or_default()) {
        (Some(refusal), _) => Ending::Refused(refusal.into()),
        (_, "length" | "model_length") => Ending::Truncated,
        (_, why @ ("content_filter" | "sensitive")) => Ending::Filtered(why.into()),
        (_, why @ ("error" | "time_limit" | "cancelled" | "insufficient_system_resource")) => Ending::Other(why.into()),
        _ => Ending::Complete,
    };
    let input = count(usage, &["prompt_tokens"]);
    // Grok counts its reasoning in the total alone.
    let output = count(usage, &["completion_tokens"]).max(count(usage, &["total_tokens"]).saturating_sub(input));
    Some(Completion { text, tokens: Tokens { input, output }, ending })
}
