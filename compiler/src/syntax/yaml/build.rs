//! From the parser's events to a tree: anchors, merge keys, duplicate keys and limits.

use std::collections::HashMap;
use std::ops::Range;

use granit_parser::{ErrorKind, Event, Marker, Options, Parser, ScalarStyle, ScanError, StructureStyle};

use super::{Content, Entry, Node, Parsed, Style};
use crate::limits;
use crate::syntax::Span;
use crate::syntax::diagnostic::{Code, Diagnostic};

/// Against the limit on aliases, a text counts as one more value for each this many bytes.
const BYTES_IN_A_VALUE: usize = 64;

/// Why a file gave no tree.
pub(super) enum BuildError {
    Syntax(ScanError),
    Refused(Box<Diagnostic>),
}

/// A node, with what it would amount to if its aliases were written out.
#[derive(Clone)]
struct Measured {
    node: Node,
    values: usize,
    depth: usize,
}

/// A list or mapping whose end is still to come.
struct Open {
    so_far: Measured,
    anchor: usize,
    bracketed: bool,
    /// Where its children start in `Builder::children`.
    first_child: usize,
}

struct Builder<'a> {
    file: usize,
    source: &'a str,
    masked: &'a [Mask],
    origin: Origin,
    open: Vec<Open>,
    children: Vec<Node>,
    anchors: HashMap<usize, Measured>,
    alias_budget: usize,
    parsed: Parsed,
}

/// A value that the parser could not read, and that it is shown as one plain word.
pub(super) struct Mask {
    pub range: Range<usize>,
    /// Whether the author clearly meant the text as it stands.
    pub is_text: bool,
}

/// How much of the source lies before the text that is read.
#[derive(Clone, Copy, Default)]
pub(super) struct Origin {
    pub bytes: usize,
    pub lines: u32,
}

/// Reads `patched`, which is `source` from `origin` on, with its bad places overwritten byte for byte.
pub(super) fn build(
    file: usize,
    source: &str,
    origin: Origin,
    patched: &str,
    masked: &[Mask],
) -> Result<Parsed, BuildError> {
    let mut builder = Builder {
        file,
        source,
        masked,
        origin,
        open: Vec::new(),
        children: Vec::new(),
        anchors: HashMap::new(),
        alias_budget: limits::ALIASED_VALUES + source.len(),
        parsed: Parsed::default(),
    };
    let mut options = Options::default();
    options.set_emit_comments(false);
    for event in Parser::new_from_str_with_options(patched, options) {
        let (event, span) = event.map_err(|error| match error.kind() {
            ErrorKind::RecursionLimitExceeded => too_deep(builder.span(*error.marker(), *error.marker())),
            _ => BuildError::Syntax(error),
        })?;
        builder.take(event, span.start, span.end)?;
    }
    Ok(builder.parsed)
}

pub(super) fn offset_of(marker: Marker, source: &str) -> usize {
    source.floor_char_boundary(marker.byte_offset().unwrap_or_default())
}

fn refuse(span: Span, message: String) -> BuildError {
    BuildError::Refused(Box::new(Diagnostic::new(Code::Limit, span, message)))
}

pub(super) fn too_long(span: Span) -> Diagnostic {
    Diagnostic::new(Code::Limit, span, format!("a list here has more than {} items", limits::CASES))
}

fn too_deep(span: Span) -> BuildError {
    refuse(span, format!("lists and mappings are nested more than {} deep", limits::NESTING))
}

impl Builder<'_> {
    fn span(&self, start: Marker, end: Marker) -> Span {
        let [start, end] = [start, end].map(|at| self.origin.bytes + offset_of(at, &self.source[self.origin.bytes..]));
        Span::new(self.file, start..end.max(start))
    }

    fn take(&mut self, event: Event<'_>, start: Marker, end: Marker) -> Result<(), BuildError> {
        let span = self.span(start, end);
        let (line, column) = (self.origin.lines + start.line() as u32, start.col() as u32 + 1);
        let node = |content| Node { span, line, column, content };
        if let Some(tag) = event.tag().filter(|tag| !tag.is_yaml_core_schema()) {
            let message = format!("YAML reads `{}` as a tag, and suites have none", tag.original());
            let diagnostic = Diagnostic::new(Code::Syntax, span, message).help("if it is text, put it in quotes");
            self.parsed.diagnostics.push(diagnostic);
        }
        match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let mut node = node(self.scalar(&value, style, tag.is_some(), span));
                if node.plain() == Some("") {
                    node.span = Span::new(self.file, span.range().start..span.range().start);
                }
                self.add(Measured { node, values: 1 + value.len() / BYTES_IN_A_VALUE, depth: 0 }, anchor_id)
            }
            Event::Alias { anchor_id, .. } => self.repeat(anchor_id, span),
            Event::SequenceStart { style, anchor_id, .. } | Event::MappingStart { style, anchor_id, .. } => {
                let so_far = Measured { node: node(Content::Broken), values: 1, depth: 1 };
                let bracketed = style == StructureStyle::Flow && self.source[span.range()].starts_with(['[', '{']);
                self.open.push(Open { so_far, anchor: anchor_id, bracketed, first_child: self.children.len() });
                if self.open.len() > limits::NESTING { Err(too_deep(span)) } else { Ok(()) }
            }
            Event::SequenceEnd { .. } => self.close(span, |_, items| Content::List(items.into())),
            Event::MappingEnd { .. } => self.close(span, Self::mapping),
            _ => Ok(()),
        }
    }

    fn scalar(&self, value: &str, style: ScalarStyle, tagged: bool, span: Span) -> Content {
        let written = &self.source[span.range()];
        if let Some(mask) = self.masked.iter().find(|mask| span.range().contains(&mask.range.start)) {
            let is_text = mask.is_text && mask.range == span.range();
            return if is_text { Content::Scalar(written.into(), Style::Plain) } else { Content::Broken };
        }
        match style {
            ScalarStyle::Plain { implicit: true, .. } => Content::Scalar("".into(), Style::Plain),
            ScalarStyle::Plain { .. } if !tagged => Content::Scalar(value.into(), Style::Plain),
            ScalarStyle::SingleQuoted { .. } => Content::Scalar(value.into(), Style::SingleQuoted),
            ScalarStyle::DoubleQuoted { .. } => Content::Scalar(value.into(), Style::DoubleQuoted),
            _ => Content::Scalar(value.into(), Style::Block),
        }
    }

    fn repeat(&mut self, anchor: usize, span: Span) -> Result<(), BuildError> {
        let Some(named) = self.anchors.get(&anchor).cloned() else {
            let message = "this alias is inside the value that it names";
            return Err(BuildError::Refused(Box::new(Diagnostic::new(Code::Cycle, span, message))));
        };
        let Some(left) = self.alias_budget.checked_sub(named.values) else {
            return Err(refuse(span, format!("aliases expand to more than {} values", limits::ALIASED_VALUES)));
        };
        self.alias_budget = left;
        if self.open.len() + named.depth > limits::NESTING {
            return Err(too_deep(span));
        }
        self.attach(named, span)
    }

    fn close(&mut self, end: Span, content: fn(&mut Self, Vec<Node>) -> Content) -> Result<(), BuildError> {
        let Some(Open { mut so_far, anchor, bracketed, first_child }) = self.open.pop() else { return Ok(()) };
        let children = self.children.split_off(first_child);
        so_far.node.content = content(self, children);
        if bracketed {
            so_far.node.span = so_far.node.span.to(end);
        }
        self.add(so_far, anchor)
    }

    fn add(&mut self, value: Measured, anchor: usize) -> Result<(), BuildError> {
        if anchor != 0 {
            self.anchors.insert(anchor, value.clone());
            self.parsed.has_anchors = true;
        }
        let span = value.node.span;
        self.attach(value, span)
    }

    /// Gives a finished value, which is written at `span`, to its parent.
    fn attach(&mut self, value: Measured, span: Span) -> Result<(), BuildError> {
        let Some(parent) = self.open.last_mut() else {
            if self.parsed.root.is_some() && !value.node.is_null() {
                let diagnostic = Diagnostic::new(Code::Syntax, span, "a second YAML document starts here");
                self.parsed.diagnostics.push(diagnostic.help("remove the `---` above, or split the file in two"));
            } else if !value.node.is_null() {
                self.parsed.root = Some(value.node);
            }
            return Ok(());
        };
        parent.so_far.values += value.values;
        parent.so_far.depth = parent.so_far.depth.max(value.depth + 1);
        parent.so_far.node.span = parent.so_far.node.span.to(span);
        self.children.push(value.node);
        if self.children.len() - parent.first_child > limits::CASES {
            return Err(BuildError::Refused(Box::new(too_long(span))));
        }
        Ok(())
    }

    fn mapping(&mut self, children: Vec<Node>) -> Content {
        let mut entries = Vec::with_capacity(children.len() / 2);
        let mut merged = Vec::new();
        let mut children = children.into_iter();
        while let Some((key, value)) = children.next().zip(children.next()) {
            match key.content {
                Content::Scalar(..) if key.plain() == Some("<<") => merged.extend(self.merged(&value)),
                Content::Scalar(..) => entries.push(Entry { key, value }),
                Content::Broken => {}
                _ => {
                    let diagnostic = Diagnostic::new(Code::Syntax, key.span, "a key must be text");
                    self.parsed.diagnostics.push(diagnostic.help("a variable is written `${name}`, in quotes"));
                    self.parsed.damage.get_or_insert(key.span.range().start);
                }
            }
        }
        let own = entries.len();
        entries.append(&mut merged);
        if entries.len() > 1 {
            self.drop_repeated_keys(&mut entries, own);
        }
        Content::Map(entries.into())
    }

    /// The entries that the value of a merge key brings, strongest first.
    fn merged(&mut self, value: &Node) -> Vec<Entry> {
        let maps = if value.is_list() { value.items() } else { std::slice::from_ref(value) };
        if let Some(other) = maps.iter().find(|map| !map.is_map() && !map.is_broken()) {
            self.parsed.diagnostics.push(Diagnostic::new(Code::Syntax, other.span, "`<<` can only merge mappings"));
        }
        maps.iter().flat_map(Node::entries).cloned().collect()
    }

    /// Keeps the first entry of each key. A repeat is a mistake among the first `own` entries; the rest are merged.
    fn drop_repeated_keys(&mut self, entries: &mut Vec<Entry>, own: usize) {
        let mut order: Vec<usize> = (0..entries.len()).collect();
        order.sort_by_key(|&index| entries[index].name());
        let mut repeats = Vec::new();
        for same in order.chunk_by(|&one, &other| entries[one].name() == entries[other].name()) {
            repeats.extend(&same[1..]);
            for &index in same[1..].iter().filter(|&&index| index < own) {
                let (first, again) = (&entries[same[0]], &entries[index]);
                let mut diagnostic = Diagnostic::repeated_key(again.name(), again.key.span, first.key.span);
                if again.name() == "name" {
                    diagnostic = diagnostic.help("if a new item starts here, it needs a `-` in front");
                }
                self.parsed.diagnostics.push(diagnostic);
            }
        }
        repeats.sort_unstable();
        let mut indexes = 0..;
        entries.retain(|_| indexes.next().is_some_and(|index: usize| repeats.binary_search(&index).is_err()));
    }
}
