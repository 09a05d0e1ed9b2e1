//! A step as a person types it, with no care for YAML's quotes, and as it then has to be written.

use serde_json::{Value, json};

use super::layout::Item;
use super::{EditError, steps_of, tree, value_of};
use crate::expr::Template;
use crate::formats::lock::step_yaml;
use crate::ir::{Action, Target, Verb};
use crate::keys::steps::STEP;
use crate::read::Reader;
use crate::syntax::diagnostic::{Code, Diagnostic, Edit};
use crate::syntax::yaml::write::{flow, line_value};
use crate::syntax::yaml::{self, Node};

/// A step is read as the only one of this flow.
const FLOW: &str = "name: case\nsteps:\n";
/// Mending one mark may bring the next to light.
const MENDING_ROUNDS: usize = 4;

pub struct NewStep(pub(super) Item);

impl NewStep {
    /// `text` is a sentence, or a typed step in YAML, with or without its dash.
    pub fn read(text: &str) -> Result<Self, EditError> {
        let text = text.trim().replace("\r\n", "\n");
        let bare = text.strip_prefix("- ").map_or(&*text, str::trim_start);
        if !is_yaml(bare) {
            return Ok(Self(Item { lines: format!("- {}", line_value(&bare.into())), value: bare.into() }));
        }
        let lines = if text.starts_with("- ") { text } else { format!("- {}", text.replace('\n', "\n  ")) };
        let flow = (0..MENDING_ROUNDS).fold(format!("{FLOW}{lines}"), |flow, _| with_marks_mended(&flow));
        let parsed = yaml::parse(0, &flow);
        if let Some(Diagnostic { message, help, .. }) = parsed.diagnostics.first() {
            let help = help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
            return Err(EditError::UnreadableStep(format!("{message}{help}")));
        }
        match parsed.root.as_ref().filter(|root| root.entries().len() == 2).map(steps_of) {
            Some([step]) => Ok(Self(Item { lines: flow[FLOW.len()..].into(), value: value_of(step) })),
            _ => Err(EditError::UnreadableStep("give one step at a time".into())),
        }
    }

    pub fn navigate(address: &str) -> Self {
        let address = Value::from(address);
        Self(Item { lines: format!("- navigate: {}", line_value(&address)), value: json!({ "navigate": address }) })
    }

    /// As an item of a list in YAML.
    pub fn yaml(&self) -> &str {
        &self.0.lines
    }
}

/// Whether it is a mapping or a text in quotes. One word in lower case before a colon is a step's name, or meant as one.
fn is_yaml(text: &str) -> bool {
    let (word, rest) = text.split_at(text.find(|c: char| !c.is_ascii_lowercase() && c != '_').unwrap_or(text.len()));
    let has_key =
        !word.is_empty() && rest.starts_with(": ") || STEP.key(word).is_some() && rest.starts_with([':', '：']);
    let is_quoted = || {
        let is_whole = |node: Node| node.text().is_some() && node.span.range().end == text.len();
        text.starts_with(['"', '\'']) && yaml::parse(0, text).diagnostics.is_empty() && tree(text).is_some_and(is_whole)
    };
    has_key || text.starts_with('{') || is_quoted()
}

/// Adds the quotes and spaces that `check --fix` would.
fn with_marks_mended(flow: &str) -> String {
    let mut parsed = yaml::parse(0, flow);
    if let Some(root) = &parsed.root {
        let mut reader = Reader::new(flow, root);
        reader.document();
        parsed.diagnostics.append(&mut reader.diagnostics);
    }
    let is_about_marks = |it: &&Diagnostic| {
        matches!(it.code, Code::NeedsQuotes | Code::CutByComment | Code::FullWidthColon | Code::Syntax)
    };
    let fixes = parsed.diagnostics.iter().filter(is_about_marks).filter_map(|it| it.fix.as_ref());
    let mut edits: Vec<&Edit> = fixes.filter(|fix| !fix.is_guess(flow)).flat_map(|fix| &fix.edits).collect();
    edits.retain(|edit| edit.span.range().start >= FLOW.len());
    edits.sort_by_key(|edit| edit.span);
    Edit::apply(flow, edits)
}

/// A target as an author would write it, without what only a recording may hold.
pub fn target_text(target: &Target<String>) -> String {
    let target = target.map(|text| Template::text(text));
    let mut written = step_yaml(&Action::On { verb: Verb::Click, target, optional: false })["click"].take();
    leave_out_recorded_keys(&mut written);
    flow(&written)
}

fn leave_out_recorded_keys(target: &mut Value) {
    if let Some(entries) = target.as_object_mut() {
        entries.retain(|key, _| !["also", "beside", "fragile"].contains(&key.as_str()));
        entries.values_mut().for_each(leave_out_recorded_keys);
    }
}
