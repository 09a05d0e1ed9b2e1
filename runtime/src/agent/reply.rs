//! What the model says.

use serde::Deserialize;
use serde_json::Value as Json;

use crate::page::By;

/// These two bound the work on a model that repeats itself, where each `{` could cost a pass over the whole text.
const LONGEST_REPLY: usize = 64 * 1024;
const MOST_TRIES: usize = 200;

#[derive(Debug, Deserialize)]
pub struct Reply {
    pub reading: Option<ReadingReply>,
    #[serde(default, deserialize_with = "or_default")]
    pub actions: Vec<Proposal>,
    pub status: Progress,
    #[serde(default, deserialize_with = "or_default")]
    pub reason: String,
}

#[derive(Debug, Deserialize)]
pub struct ReadingReply {
    pub acts: bool,
    #[serde(default, deserialize_with = "or_default")]
    pub claims: Vec<ClaimReply>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct ClaimReply {
    pub of: String,
    #[serde(deserialize_with = "scalars")]
    pub expects: Vec<String>,
}

/// How far the model says that it has come with the sentence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Progress {
    Done,
    Continue,
    Failed,
}

/// One action, not yet checked. The aliases are the keys that typed steps have.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Proposal {
    #[serde(rename = "do")]
    pub verb: String,
    /// The number of an outline line, or the line itself.
    #[serde(rename = "ref", alias = "from", deserialize_with = "scalar")]
    pub element: Option<String>,
    #[serde(deserialize_with = "scalar")]
    pub to: Option<String>,
    #[serde(alias = "url", alias = "key", alias = "text", alias = "file", alias = "expr", alias = "title")]
    #[serde(alias = "ms", alias = "count", deserialize_with = "scalar")]
    pub value: Option<String>,
    #[serde(deserialize_with = "scalar")]
    pub answer: Option<String>,
    pub save_as: Option<String>,
    pub by: Option<String>,
    /// `if` or `until`, for a check that is a condition.
    #[serde(rename = "as")]
    pub role: Option<String>,
    pub attribute: Option<String>,
    pub pattern: Option<String>,
    /// Points of the screenshot, each as two numbers.
    #[serde(deserialize_with = "scalar")]
    pub at: Option<String>,
    #[serde(deserialize_with = "scalar")]
    pub times: Option<String>,
    /// A quotation that describes the action's result, and is neither typed nor clicked.
    #[serde(rename = "for", deserialize_with = "scalar")]
    pub purpose: Option<String>,
}

impl Proposal {
    pub fn by(&self) -> By {
        match self.by.as_deref() {
            Some("first") => By::First,
            Some("last") => By::Last,
            Some("position") => By::Position,
            Some("all") => By::All,
            _ => By::Name,
        }
    }

    pub fn attribute(&self) -> Option<&str> {
        self.attribute.as_deref().filter(|name| !name.is_empty())
    }
}

impl Reply {
    /// Finds the reply in whatever fence or prose surrounds it.
    pub fn read(text: &str) -> Option<Self> {
        let starting_at = |start| {
            let candidate = &text[start..text.floor_char_boundary(start + LONGEST_REPLY)];
            serde_json::Deserializer::from_str(candidate).into_iter().next()?.ok()
        };
        let opens_object = |start: &usize| text[start + 1..].trim_start().starts_with('"');
        text.match_indices('{').map(|(start, _)| start).filter(opens_object).take(MOST_TRIES).find_map(starting_at)
    }
}

fn or_default<'de, D: serde::Deserializer<'de>, T: Deserialize<'de> + Default>(json: D) -> Result<T, D::Error> {
    Ok(Option::deserialize(json)?.unwrap_or_default())
}

fn scalar<'de, D: serde::Deserializer<'de>>(json: D) -> Result<Option<String>, D::Error> {
    Ok(text_of(Json::deserialize(json)?))
}

fn scalars<'de, D: serde::Deserializer<'de>>(json: D) -> Result<Vec<String>, D::Error> {
    Ok(match Json::deserialize(json)? {
        Json::Array(values) => values.into_iter().filter_map(text_of).collect(),
        value => text_of(value).into_iter().collect(),
    })
}

fn text_of(json: Json) -> Option<String> {
    match json {
        Json::Null => None,
        Json::String(text) => Some(text),
        other => Some(other.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_is_found_inside_prose() {
        let text = r#"Use {this}: ```json
            {"actions": [{"do": "input", "ref": 7, "value": 42, "to": null}], "status": "done", "reason": null} ```"#;
        let reply = Reply::read(text).unwrap();
        assert_eq!(reply.status, Progress::Done);
        assert_eq!((reply.actions[0].element.as_deref(), reply.actions[0].value.as_deref()), (Some("7"), Some("42")));
    }

    #[test]
    fn the_search_gives_up_in_a_reply_that_loops() {
        let after = |loops| Reply::read(&(r#"{"x":["#.repeat(loops) + r#"{"status":"done"}"#));
        assert!(after(MOST_TRIES - 1).is_some() && after(MOST_TRIES).is_none() && after(500_000).is_none());
    }

    #[test]
    fn without_a_status_there_is_no_reply() {
        for text in
            ["I clicked it.", r#"{"actions": []}"#, r#"{"success": true}"#, r#"{"status": "done", "actions": [{"#]
        {
            assert!(Reply::read(text).is_none(), "{text}");
        }
    }
}
