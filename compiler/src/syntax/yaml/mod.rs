//! YAML and JSON text as a tree in which every value knows its place. Only this module knows the YAML parser.

mod build;
mod lines;
mod locate;
mod pieces;
mod recover;
mod size;
mod splice;
#[cfg(test)]
mod tests;
pub(crate) mod write;

use std::sync::Arc;

pub(crate) use lines::{bad_colon, open_marks, values_under};
pub(crate) use locate::Locator;
pub(crate) use recover::parse;
pub(crate) use splice::{Earlier, parse_again};

use crate::syntax::Span;
use crate::syntax::diagnostic::Diagnostic;

/// What could be read of a file.
#[derive(Debug, Default)]
pub(crate) struct Parsed {
    /// `None` for a file that is empty or beyond repair.
    pub root: Option<Node>,
    pub diagnostics: Vec<Diagnostic>,
    /// The offset of the first text that had to be left out of the tree.
    pub damage: Option<usize>,
    has_anchors: bool,
}

impl Parsed {
    /// Whether it has no errors and no anchors, so that each case can be parsed by itself.
    pub fn is_plain(&self) -> bool {
        self.diagnostics.is_empty() && self.damage.is_none() && !self.has_anchors
    }
}

/// A value. An alias is the node that it names, with that node's place; merge keys are already merged.
#[derive(Debug, Clone)]
pub(crate) struct Node {
    /// With its quotes or brackets.
    pub span: Span,
    /// Where it starts, from 1, in characters.
    pub line: u32,
    pub column: u32,
    pub content: Content,
}

#[derive(Debug, Clone)]
pub(crate) enum Content {
    /// The text as it was written: `007` and `no` are not converted.
    Scalar(Arc<str>, Style),
    List(Arc<[Node]>),
    /// No two keys are the same.
    Map(Arc<[Entry]>),
    /// Something unreadable, which has been reported.
    Broken,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    /// After `|` or `>`.
    Block,
}

#[derive(Debug, Clone)]
pub(crate) struct Entry {
    /// Always a scalar.
    pub key: Node,
    pub value: Node,
}

impl Entry {
    pub fn name(&self) -> &str {
        self.key.text().unwrap_or_default()
    }
}

impl Node {
    pub fn text(&self) -> Option<&str> {
        match &self.content {
            Content::Scalar(text, _) => Some(text),
            _ => None,
        }
    }

    /// The text of a scalar that has no quotes.
    pub fn plain(&self) -> Option<&str> {
        match &self.content {
            Content::Scalar(text, Style::Plain) => Some(text),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.plain(), Some("" | "~" | "null" | "Null" | "NULL"))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.content, Content::List(_))
    }

    pub fn is_map(&self) -> bool {
        matches!(self.content, Content::Map(_))
    }

    pub fn is_broken(&self) -> bool {
        matches!(self.content, Content::Broken)
    }

    /// The items of a list; none for anything else.
    pub fn items(&self) -> &[Node] {
        match &self.content {
            Content::List(items) => items,
            _ => &[],
        }
    }

    /// The entries of a mapping; none for anything else.
    pub fn entries(&self) -> &[Entry] {
        match &self.content {
            Content::Map(entries) => entries,
            _ => &[],
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().iter().find(|entry| entry.name() == key).map(|entry| &entry.value)
    }
}
