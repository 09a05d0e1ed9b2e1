//! The wire formats. Each turns a call into JSON and JSON into a reply, and does no I/O.

pub(super) mod anthropic;
pub(super) mod chat;
pub(super) mod gemini;
pub(super) mod ollama;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use url::Url;

use super::capabilities::{Capabilities, Format, OptionalParts};
use super::error::Problem;
use super::{Answer, ModelSettings, Question};
use crate::event::Tokens;
use crate::system::http;

pub(super) struct Wire {
    pub url: fn(&Call) -> Url,
    /// Without one, the key is a bearer token.
    pub key_header: Option<&'static str>,
    /// The key is first exchanged for a token.
    pub exchanges_key: bool,
    pub headers: &'static [(&'static str, &'static str)],
    /// Fields that are `null` are left out.
    pub body: fn(&Call) -> Value,
    /// Nothing when the JSON is not a reply in this format.
    pub read: fn(&Value) -> Option<Completion>,
}

/// A question, cut down to what the model is known to take.
pub(super) struct Call<'a> {
    pub settings: &'a ModelSettings,
    pub base_url: &'a Url,
    pub optional: OptionalParts,
    question: &'a Question,
    system: String,
    /// A PNG in Base64.
    image: Option<String>,
    temperature: Option<f64>,
    longest_prompt: usize,
}

/// How the server is asked to constrain its reply.
enum Constraint<'a> {
    Schema(&'a Value),
    Json,
}

impl<'a> Call<'a> {
    pub fn new(
        settings: &'a ModelSettings,
        base_url: &'a Url,
        question: &'a Question,
        capabilities: &mut Capabilities,
    ) -> Result<Self, Problem> {
        let image = match &capabilities.no_images {
            Some(said) if question.needs_image => return Err(Problem::NoImages(said.clone())),
            Some(_) => None,
            None => question.image.as_ref().map(|png| BASE64_STANDARD.encode(png)),
        };
        let format = if question.schema.is_some() { capabilities.format } else { Format::Prompt };
        let mut system = question.system.clone();
        if let Some(schema) = question.schema.as_ref().filter(|_| format != Format::Schema) {
            system += &format!("\n\nReply with one json object that follows this schema, and nothing else:\n{schema}");
        }
        capabilities.longest_prompt =
            capabilities.longest_prompt.max(question.size() - question.system.len() + system.len());
        Ok(Self {
            settings,
            base_url,
            optional: OptionalParts { fields: capabilities.fields(), image: image.is_some(), format },
            question,
            system,
            image,
            temperature: settings.temperature.filter(|_| capabilities.sends_temperature()),
            longest_prompt: capabilities.longest_prompt,
        })
    }

    pub fn body(&self, wire: &Wire) -> Value {
        let mut body = (wire.body)(self);
        for (name, json) in
            self.settings.profile().extras.iter().filter(|(name, _)| self.optional.fields.contains(name))
        {
            body[name] = serde_json::from_str(json).unwrap_or_default();
        }
        drop_nulls(&mut body);
        body
    }

    fn constraint(&self) -> Option<Constraint<'a>> {
        match self.optional.format {
            Format::Schema => self.question.schema.as_ref().map(Constraint::Schema),
            Format::Json => Some(Constraint::Json),
            Format::Prompt => None,
        }
    }

    fn system(&self) -> Option<&str> {
        Some(self.system.as_str()).filter(|text| !text.is_empty())
    }

    /// The examples' turns, each with its role.
    fn examples(&self, assistant: &'static str) -> impl Iterator<Item = (&'static str, &'a str)> + use<'a> {
        self.question.examples.iter().flat_map(move |(user, answer)| [("user", &**user), (assistant, &**answer)])
    }

    /// The system's message and the examples, as OpenAI and Ollama take them.
    fn opening_messages(&self) -> Vec<Value> {
        let turns = self.system().map(|text| ("system", text)).into_iter().chain(self.examples("assistant"));
        turns.map(|(role, text)| json!({ "role": role, "content": text })).collect()
    }

    /// `path` below the base URL. People paste addresses that already end in a part of it, which `overlaps` lists.
    fn url(&self, overlaps: &[&str], path: &str) -> Url {
        let base = self.base_url.path().trim_end_matches('/');
        let base = overlaps.iter().find_map(|overlap| base.strip_suffix(overlap)).unwrap_or(base);
        let mut url = self.base_url.clone();
        url.set_path(&format!("{base}{path}"));
        url
    }
}

fn drop_nulls(json: &mut Value) {
    if let Value::Object(fields) = json {
        fields.retain(|_, value| !value.is_null());
        fields.values_mut().for_each(drop_nulls);
    }
}

/// What a server returned, before we know whether it is a usable answer.
pub(super) struct Completion {
    pub text: String,
    pub tokens: Tokens,
    ending: Ending,
}

enum Ending {
    Complete,
    Truncated,
    Refused(String),
    Filtered(String),
    Other(String),
}

impl Completion {
    pub fn into_answer(self, settings: &ModelSettings) -> Result<Answer, Problem> {
        let quote = |text: String| http::quote(&text, settings.credentials());
        match (self.ending, without_thinking(&self.text)) {
            (Ending::Complete, "") => Err(Problem::Empty),
            (Ending::Complete, text) => Ok(Answer { text: text.into(), tokens: self.tokens }),
            (Ending::Truncated, _) => Err(Problem::Truncated),
            (Ending::Refused(why), _) => Err(Problem::Refused(quote(why))),
            (Ending::Filtered(why), _) => Err(Problem::Filtered(quote(why))),
            (Ending::Other(why), _) => Err(Problem::Unfinished(quote(why))),
        }
    }
}

/// Open-weight models think aloud first. The opening tag may be part of their prompt, and so missing here.
fn without_thinking(text: &str) -> &str {
    let text = text.trim();
    if text.starts_with(['{', '`']) {
        return text;
    }
    match ["</think>", "</thinking>"].iter().find_map(|end| text.split_once(end)) {
        Some((_, answer)) => answer.trim_start(),
        None if text.starts_with("<think") => "",
        None => text,
    }
}

/// The text of the parts that are answer, not thinking.
fn joined(parts: &Value, is_answer: fn(&Value) -> bool) -> String {
    parts
        .as_array()
        .into_iter()
        .flatten()
        .filter(|part| is_answer(part))
        .filter_map(|part| part["text"].as_str())
        .collect()
}

/// The sum of some fields of a usage report.
fn count(usage: &Value, fields: &[&str]) -> u64 {
    fields.iter().filter_map(|field| u32::try_from(usage[field].as_u64()?).ok()).map(u64::from).sum()
}
