//! Where an item goes in a list, and how it is laid out there: after a dash, between brackets, or as JSON.

use std::cmp::Ordering;
use std::ops::Range;

use serde_json::{Value, json};

use crate::detect::is_json;
use crate::syntax::Source;
use crate::syntax::yaml::Node;
use crate::syntax::yaml::write::flow;

/// Something to put into a list.
pub(super) struct Item {
    /// With its dash at the margin, and `\n` between its lines.
    pub lines: String,
    pub value: Value,
}

/// An edit gives the whole new text, or nothing where the list is not written at its place.
pub(super) struct Layout {
    source: Source,
}

impl Layout {
    pub fn new(source: Source) -> Self {
        Self { source }
    }

    pub fn last_line(&self, node: &Node) -> u32 {
        let range = node.span.range();
        self.source.line_and_column(range.start + self.source.text[range].trim_end().len()).0
    }

    /// Adds to the list that `mapping` has under `name`, or is to have.
    pub fn insert_under(&self, mapping: &Node, name: &str, index: usize, item: &Item) -> Option<String> {
        if let Some(entry) = mapping.entries().iter().find(|entry| entry.name() == name) {
            return self.insert(Some(&entry.key), &entry.value, index, item);
        }
        let last = mapping.entries().iter().max_by_key(|entry| entry.key.span)?;
        if self.has_brackets(mapping) {
            let (key, list) = (self.in_brackets(&name.into()), self.in_brackets(&json!([item.value])));
            let end = last.value.span.range().end;
            return Some(self.replace(end..end, &format!("{}{key}: {list}", self.separator(mapping, &last.key))));
        }
        let end = self.source.line_range(self.last_line(mapping)).end;
        let lines = format!("{name}:\n  {}", item.lines.trim_start().replace('\n', "\n  "));
        Some(self.with_lines(end, last.key.column as usize - 1, &lines))
    }

    /// The item comes straight after the one before it, so that a comment above the next one stays with that.
    pub fn insert(&self, key: Option<&Node>, list: &Node, index: usize, item: &Item) -> Option<String> {
        if self.has_brackets(list) {
            let (written, inside) = (self.in_brackets(&item.value), list.span.range().start + 1);
            let (at, text) = match (list.items().first(), index.checked_sub(1)) {
                (None, _) => (inside, written),
                (Some(first), None) => (first.span.range().start, written + &self.separator(list, first)),
                (Some(first), Some(before)) => {
                    (list.items().get(before)?.span.range().end, self.separator(list, first) + &written)
                }
            };
            return Some(self.replace(at..at, &text));
        }
        let items = if list.is_list() { self.dashed_items(key.map_or(list.line, |key| key.line + 1)) } else { vec![] };
        let margin = match items.first() {
            Some(first) => margin_of(&self.source.text[first.clone()]),
            None => key?.column as usize + 1,
        };
        let at = match index.checked_sub(1) {
            Some(before) => items.get(before)?.end,
            None => self.source.line_range(key?.line).end,
        };
        Some(self.with_lines(at, margin, &item.lines))
    }

    /// The comments above the item move up to the item `heir`, which is the first of those that take its place.
    pub fn remove_under(&self, mapping: &Node, name: &str, index: usize, heir: usize) -> Option<String> {
        let entry = mapping.entries().iter().find(|entry| entry.name() == name)?;
        if !self.has_brackets(&entry.value) {
            let items = self.dashed_items(entry.key.line + 1);
            let end_above =
                |item: &Range<usize>| self.source.line_range(self.source.line_and_column(item.start).0 - 1).end;
            let (item, start) = (items.get(index)?, end_above(items.get(heir)?));
            let heirs_end = items.get(heir..index)?.last().map_or(start, |last| last.end);
            let (heirs, comments) = self.source.text[start..end_above(item)].split_at(heirs_end - start);
            return Some(self.replace(start..item.end, &[comments, heirs].concat()));
        }
        let range = |index: usize| Some(entry.value.items().get(index)?.span.range());
        let gone = match index.checked_sub(1) {
            Some(before) => range(before)?.end..range(index)?.end,
            None => range(0)?.start..range(1).map_or(range(0)?.end, |next| next.start),
        };
        Some(self.replace(gone, ""))
    }

    /// The lines of each item of the list that begins at or below the line `first`. They are found by their dashes,
    /// because the span of an alias is that of its anchor.
    fn dashed_items(&self, first: u32) -> Vec<Range<usize>> {
        let (text, mut items, mut margin) = (&self.source.text, Vec::<Range<usize>>::new(), None);
        for line in (first..).map(|line| self.source.line_range(line)).take_while(|line| line.start < text.len()) {
            let (content, own) = (text[line.clone()].trim(), margin_of(&text[line.clone()]));
            if content.is_empty() || content.starts_with('#') && margin.is_none_or(|margin| own <= margin) {
                continue;
            }
            match (own.cmp(margin.get_or_insert(own)), items.last_mut()) {
                (Ordering::Equal, _) if content.split_whitespace().next() == Some("-") => items.push(line),
                (Ordering::Greater, Some(item)) => item.end = line.end,
                _ => break,
            }
        }
        items
    }

    fn has_brackets(&self, node: &Node) -> bool {
        self.source.text[node.span.range()].starts_with(['[', '{'])
    }

    fn in_brackets(&self, value: &Value) -> String {
        match is_json(&self.source.path) {
            true => format!("{value:#}").lines().map(str::trim_start).collect::<Vec<_>>().join(" "),
            false => flow(value),
        }
    }

    /// What stands between two items in the brackets of `parent`. They have a line each if `child` has.
    fn separator(&self, parent: &Node, child: &Node) -> String {
        let line = &self.source.text[self.source.line_range(child.line)];
        match child.line == parent.line {
            true => ", ".into(),
            false => format!(",{}{}", self.line_break(), &line[..margin_of(line)]),
        }
    }

    /// Adds `lines` below the line that ends `at`. So a file that has no last line break gets none.
    fn with_lines(&self, at: usize, margin: usize, lines: &str) -> String {
        let indented =
            |line: &str| format!("{}{:2$}{line}", self.line_break(), "", margin * usize::from(!line.is_empty()));
        self.replace(at..at, &lines.lines().map(indented).collect::<String>())
    }

    fn line_break(&self) -> &str {
        let after_first_line = &self.source.text[self.source.line_range(1).end..];
        ["\r\n", "\r"].into_iter().find(|mark| after_first_line.starts_with(mark)).unwrap_or("\n")
    }

    fn replace(&self, range: Range<usize>, text: &str) -> String {
        [&self.source.text[..range.start], text, &self.source.text[range.end..]].concat()
    }
}

fn margin_of(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}
