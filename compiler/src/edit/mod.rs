//! Adds steps and cases to the text of a suite, and takes steps out. Comments, layout and line ends stay as they are.
//!
//! Each edit is read back, and refused if it has changed any other value, as an edit under a YAML anchor would.

mod layout;
mod step;
#[cfg(test)]
mod tests;

use std::path::Path;

use serde_json::{Value, json};

use self::layout::{Item, Layout};
pub use self::step::{NewStep, target_text};
use crate::detect::is_json;
use crate::syntax::Source;
use crate::syntax::yaml::write::line_value;
use crate::syntax::yaml::{self, Content, Node};

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    #[error("{0}")]
    UnreadableStep(String),
    #[error("the file has no case `{0}` with such a step")]
    NoSuchStep(String),
    #[error("the file is no suite that a case can be added to")]
    NoPlaceForCases,
    #[error("the steps cannot be changed without changing more: write them out in the case, with no anchor or alias")]
    ChangesMore,
}

/// The text of a suite, with its tree.
pub struct SuiteText {
    layout: Layout,
    root: Node,
}

impl SuiteText {
    /// Nothing if `text` is empty, or has an error in its YAML.
    pub fn parse(path: &Path, text: &str) -> Option<Self> {
        Some(Self { root: tree(text)?, layout: Layout::new(Source::new(path.into(), text)) })
    }

    /// The text of a new suite with one case.
    pub fn starting_with(path: &Path, base_url: Option<&str>, name: &str, first: &NewStep) -> String {
        let (case, base_url) = (new_case(name, first), base_url.map(Value::from));
        if is_json(path) {
            let config = base_url.map(|url| ("config", json!({ "base_url": url })));
            return format!("{:#}\n", Value::from_iter(config.into_iter().chain([("cases", json!([case.value]))])));
        }
        let config = base_url.map(|url| format!("config:\n  base_url: {}\n\n", line_value(&url)));
        format!("{}cases:\n  {}\n", config.unwrap_or_default(), case.lines.trim_start().replace('\n', "\n  "))
    }

    /// The text with a case after the others.
    pub fn with_case(&self, name: &str, first: &NewStep) -> Result<String, EditError> {
        let case = new_case(name, first);
        if self.root.is_list() {
            let end = self.root.items().len();
            return self.checked(self.layout.insert(None, &self.root, end, &case), "", |it| add(it, end, &case));
        }
        if !self.root.is_map() || self.root.get("steps").is_some() {
            return Err(EditError::NoPlaceForCases);
        }
        let end = self.root.get("cases").map_or(0, |cases| cases.items().len());
        self.checked(self.layout.insert_under(&self.root, "cases", end, &case), "", |it| {
            add(&mut it["cases"], end, &case)
        })
    }

    /// The text with `step` as the case's step `index`, counted from 0.
    pub fn with_step(&self, case: &str, index: usize, step: &NewStep) -> Result<String, EditError> {
        let (pointer, node) = self.case(case, index)?;
        let edited = self.layout.insert_under(node, "steps", index, &step.0);
        self.checked(edited, &pointer, |case| add(&mut case["steps"], index, &step.0))
    }

    /// The text without the step `index`. The steps from `heir` up to it take its place, below its comments.
    pub fn without_step(&self, case: &str, index: usize, heir: usize) -> Result<String, EditError> {
        let (pointer, node) = self.case(case, index + 1)?;
        self.checked(self.layout.remove_under(node, "steps", index, heir), &pointer, |case| {
            case["steps"].as_array_mut().map(|steps| steps.remove(index));
        })
    }

    /// The name of the case that `line` is in, and how many of its steps end before that line.
    pub fn step_at(&self, line: u32) -> Option<(&str, usize)> {
        let (_, case) = self.cases().find(|(_, case)| (case.line..=self.layout.last_line(case)).contains(&line))?;
        Some((name_of(case)?, steps_of(case).iter().take_while(|step| self.layout.last_line(step) < line).count()))
    }

    /// Each with its JSON pointer.
    fn cases(&self) -> impl Iterator<Item = (String, &Node)> {
        let (prefix, list) = self.root.get("cases").map_or(("", &self.root), |cases| ("/cases", cases));
        let listed = list.items().iter().enumerate().map(move |(index, case)| (format!("{prefix}/{index}"), case));
        listed.chain(self.root.get("steps").map(|_| (String::new(), &self.root)))
    }

    fn case(&self, name: &str, least_steps: usize) -> Result<(String, &Node), EditError> {
        let found = self.cases().find(|(_, case)| name_of(case) == Some(name) && steps_of(case).len() >= least_steps);
        found.ok_or_else(|| EditError::NoSuchStep(name.into()))
    }

    /// `edited`, if it says what this text says with `change` made at `pointer`.
    fn checked(
        &self,
        edited: Option<String>,
        pointer: &str,
        change: impl FnOnce(&mut Value),
    ) -> Result<String, EditError> {
        let mut wanted = value_of(&self.root);
        wanted.pointer_mut(pointer).map(change);
        let is_as_wanted = |text: &String| tree(text).is_some_and(|root| is_alike(&value_of(&root), &wanted));
        edited.filter(is_as_wanted).ok_or(EditError::ChangesMore)
    }
}

fn tree(text: &str) -> Option<Node> {
    let parsed = yaml::parse(0, text);
    parsed.root.filter(|_| parsed.damage.is_none())
}

fn name_of(case: &Node) -> Option<&str> {
    Some(case.get("name")?.text()?.trim())
}

fn steps_of(case: &Node) -> &[Node] {
    case.get("steps").map_or(&[], Node::items)
}

fn new_case(name: &str, NewStep(first): &NewStep) -> Item {
    let steps = first.lines.replace('\n', "\n    ");
    let lines = format!("\n- name: {}\n  steps:\n    {steps}", line_value(&name.into()));
    Item { lines, value: json!({ "name": name, "steps": [first.value] }) }
}

fn add(list: &mut Value, index: usize, item: &Item) {
    match list.as_array_mut() {
        Some(items) => items.insert(index, item.value.clone()),
        None => *list = json!([item.value]),
    }
}

/// A bare `true` or whole number keeps its type, so that it is written to JSON without quotes.
fn value_of(node: &Node) -> Value {
    match &node.content {
        Content::List(items) => items.iter().map(value_of).collect(),
        Content::Map(entries) => entries.iter().map(|entry| (entry.name(), value_of(&entry.value))).collect(),
        Content::Scalar(text, _) if !node.is_null() => {
            let typed = node.plain().and_then(|plain| plain.parse::<Value>().ok());
            typed.filter(|value| value.to_string().as_str() == &**text).unwrap_or_else(|| text.as_ref().into())
        }
        _ => Value::Null,
    }
}

/// Quotes make no difference to a suite. A block of text at the end of a file gains a line break when a step follows.
fn is_alike(one: &Value, other: &Value) -> bool {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), |it| it.trim_end_matches('\n').into());
    match (one, other) {
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(one, other)| is_alike(one, other))
        }
        (Value::Object(one), Value::Object(other)) => {
            one.len() == other.len() && one.iter().all(|(key, one)| other.get(key).is_some_and(|it| is_alike(one, it)))
        }
        _ => text(one) == text(other),
    }
}
