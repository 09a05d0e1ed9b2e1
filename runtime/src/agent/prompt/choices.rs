//! The replies that a small model may give: only what can be done on this page, and what fits the sentence's wording.
//! Such a model gives no reading, since it would give a wrong one too often.

use std::collections::BTreeSet;

use burunner_compiler::language::cues::Cue;
use burunner_compiler::language::text;
use burunner_compiler::language::{numbers, roles, wording};
use burunner_compiler::plan::Check;
use serde_json::{Value as Json, json};

use super::menu::Menu;
use super::relevance;
use super::schema::{object, one_of, reply_fields};
use crate::agent::task::without_holes;
use crate::agent::{Task, vet};
use crate::page::Node;
use crate::values::secrets::Secrets;

/// A small model that may go on writing actions will, so it gets one for each clause and field, and at most this many.
const MOST_ACTIONS: usize = 5;
const LONGEST_CAPTION: usize = 20;

struct Choices<'a> {
    menu: &'a Menu<'a>,
    task: &'a Task<'a>,
    secrets: &'a Secrets,
}

pub fn schema(menu: &Menu, task: &Task, has_dialog: bool, secrets: &Secrets) -> Json {
    let choices = Choices { menu, task, secrets };
    let may_act = task.may_act(None);
    let shapes = match (has_dialog, may_act) {
        (true, _) => vec![shape(&["dialog"], None, None, Some(any_text()))],
        (_, true) => [choices.actions(), choices.any_check(any_text())].concat(),
        (_, false) => Some(choices.worded_checks())
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| choices.any_check(choices.claimed_value())),
    };
    let values = if may_act { menu.names(&is_field).len() } else { task.given().len().saturating_sub(1) };
    let most_actions = if may_act { wording::clause_count(task.sentence) + values } else { 1 + values };
    let actions = json!({ "type": "array", "items": { "anyOf": shapes }, "maxItems": most_actions.min(MOST_ACTIONS) });
    object(reply_fields(actions))
}

impl Choices<'_> {
    fn actions(&self) -> Vec<Json> {
        let clickable = worth_clicking(self.menu, &self.task.spoken);
        let clicks = ["click", "double_click", "hover"];
        let shapes = [
            (!clickable.is_empty()).then(|| shape(&clicks, Some(one_of(&clickable)), None, None)),
            self.on(&["input"], &is_field, None, Some(typable(self.task, self.secrets))),
            self.on(&["select"], &|node| !node.options.is_empty(), None, Some(any_text())),
            self.on(&["check", "uncheck"], &is_tickable, None, None),
            Some(shape(&["press", "navigate"], None, None, Some(any_text()))),
        ];
        shapes.into_iter().flatten().collect()
    }

    fn any_check(&self, value: Json) -> Vec<Json> {
        let shapes = [
            self.on(&["assert_contains"], &has_text, None, Some(value.clone())),
            self.on(&["assert_value"], &|node| node.value.is_some(), None, Some(value.clone())),
            self.on(&["assert_checked", "assert_unchecked"], &is_tickable, None, None),
            self.on(&["assert_enabled", "assert_disabled"], &|node| node.role == "button", None, None),
            Some(shape(&["assert_absent", "assert_title", "assert_url"], None, None, Some(value))),
        ];
        shapes.into_iter().flatten().collect()
    }

    /// The one kind of check that the wording asks for, if it does.
    fn worded_checks(&self) -> Vec<Json> {
        let words = wording::unquoted(self.task.sentence);
        let says = |cue: Cue| cue.is_in(&words);
        let count = numbers::in_text(&words).first().map(ToString::to_string).filter(|_| says(Cue::Items));

        let value = || Some(self.claimed_value());
        let states = vet::claimed_states(&words);
        let shape = match states.first().filter(|_| says(Cue::Control)) {
            Some(state) => self.of_state(state),
            None if says(Cue::NotOne) || says(Cue::Gone) || Cue::Presence.is_affirmed_in(&words) == Some(false) => {
                Some(shape(&["assert_absent"], None, None, value()))
            }
            None if says(Cue::Ascending) || says(Cue::Descending) => {
                let order = one_of(&[if says(Cue::Ascending) { "ascending" } else { "descending" }]);
                self.on(&["assert_sorted"], &|node| has_text(node) && node.is_item(), None, Some(order))
            }
            None if says(Cue::Order) => self.on(&["assert_contains"], &has_text, Some("position"), value()),
            None if says(Cue::Every) => self.on(&["assert_contains"], &has_text, Some("all"), value()),
            None if says(Cue::Last) => self.on(&["assert_contains"], &has_text, Some("last"), value()),
            None if says(Cue::First) => self.on(&["assert_contains"], &has_text, Some("first"), value()),
            None => count.and_then(|count| self.on(&["assert_count"], &Node::is_item, None, Some(one_of(&[count])))),
        };
        shape.into_iter().collect()
    }

    /// A control that the sentence names is the only one offered.
    fn of_state(&self, state: &Check<String>) -> Option<Json> {
        let (verb, fits): (_, &dyn Fn(&Node) -> bool) = match state {
            Check::Checked(is) => (if *is { "assert_checked" } else { "assert_unchecked" }, &is_tickable),
            Check::Enabled(false) => ("assert_disabled", &|node| roles::is_control(&node.role)),
            _ => ("assert_enabled", &|node| roles::is_control(&node.role)),
        };
        let is_named = |node: &Node| fits(node) && text::mentions(&self.task.spoken, &node.name);
        self.on(&[verb], &is_named, None, None).or_else(|| self.on(&[verb], fits, None, None))
    }

    /// Left free, a small model copies what the page shows. So it may expect only what the sentence says.
    fn claimed_value(&self) -> Json {
        let mut values = self.task.given();
        if values.is_empty() {
            values.extend(wording::claimed_phrase(self.task.sentence));
        }
        // The page's own letter case, where it has the same words.
        let as_on_page = |value: &String| {
            self.menu.nodes().find_map(|node| {
                let start = node.name.to_ascii_lowercase().find(&value.to_ascii_lowercase())?;
                node.name.get(start..start + value.len()).filter(|_| self.task.given().is_empty()).map(String::from)
            })
        };
        let values: BTreeSet<String> =
            values.iter().map(|value| self.secrets.hide(&as_on_page(value).unwrap_or_else(|| value.clone()))).collect();
        if values.is_empty() { any_text() } else { one_of(&Vec::from_iter(values)) }
    }

    fn on(&self, verbs: &[&str], fits: &dyn Fn(&Node) -> bool, by: Option<&str>, value: Option<Json>) -> Option<Json> {
        let names = self.menu.names(fits);
        (!names.is_empty()).then(|| shape(verbs, Some(one_of(&names)), by, value))
    }
}

fn shape(verbs: &[&str], element: Option<Json>, by: Option<&str>, value: Option<Json>) -> Json {
    let fields = [("do", Some(one_of(verbs))), ("ref", element), ("value", value), ("by", by.map(|by| one_of(&[by])))];
    object(fields.into_iter().filter_map(|(key, schema)| Some((key, schema?))))
}

fn any_text() -> Json {
    json!({ "type": "string" })
}

fn is_field(node: &Node) -> bool {
    roles::FIELDS.contains(&node.role.as_str()) && node.options.is_empty()
}

fn is_tickable(node: &Node) -> bool {
    roles::TICKABLE.contains(&node.role.as_str())
}

fn has_text(node: &Node) -> bool {
    !node.name.is_empty() && !is_field(node)
}

/// A step that gives values is done with those and its other words; a small model would make more up.
fn typable(task: &Task, secrets: &Secrets) -> Json {
    let given = task.given();
    if given.is_empty() {
        return any_text();
    }
    let wording = without_holes(task.sentence);
    let words = wording.split(|c: char| c.is_whitespace() || text::is_han(c));
    let words = words.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric())).filter(|word| !word.is_empty());
    let values: BTreeSet<String> = given.iter().map(String::as_str).chain(words).map(|it| secrets.hide(it)).collect();
    one_of(&Vec::from_iter(values))
}

/// Offered everything, a small model clicks its way down the page. So it gets what shares at least half as many words
/// with the step as the best match does, and every button where none is among those.
fn worth_clicking<'a>(menu: &'a Menu, sentence: &str) -> Vec<&'a str> {
    let terms = relevance::terms(sentence);
    let shared = |name: &str| terms.iter().filter(|term| text::mentions(name, term)).count();
    let is_inert = |node: &Node| {
        let is_prose = node.role == "text" && node.name.chars().count() > LONGEST_CAPTION;
        matches!(node.role.as_str(), "heading" | "status" | "alert") || node.name.is_empty() || is_prose
    };
    let spelled_out = menu.names(&|node| !is_inert(node) && text::mentions(sentence, &node.name));
    let mut names = menu.names(&|node| !is_inert(node));
    let best = names.iter().map(|name| shared(name)).max().unwrap_or(0);
    names.retain(|name| spelled_out.contains(name) || 2 * shared(name) >= best.max(spelled_out.len().min(1)));
    let has_button = names.iter().any(|name| name.starts_with("button"));
    let others =
        |node: &Node| (node.role == "button" && !has_button) || (node.role == "clickable" && node.name.is_empty());
    [names, menu.names(&others)].concat()
}
