//! What is being typed. A mark is put at the cursor and the line is finished, so that the parser finds a place for it.

use std::ops::Range;

use super::lexer::{Token, TokenKind};
use super::walk::{Holder, Part, Site, walk_file};
use crate::expr::{FUNCTIONS, Function, METHODS, is_name_character};
use crate::syntax::Source;
use crate::syntax::yaml::{self, Content, Node, Style};

/// Put in at the cursor. It is valid both as a name in an expression and as plain text in YAML.
const MARK: &str = "burunner_cursor";

pub(super) struct Cursor {
    /// The file with the mark in it, in which all offsets before the cursor still hold.
    pub patched: String,
    pub part: Part,
    pub holder: Holder,
    /// The nearest key of the table above it.
    pub section: &'static str,
    /// The mapping whose key or value it is.
    pub map: Option<Node>,
    pub style: Style,
    /// Where the scalar's content starts.
    pub start: usize,
    /// Whether the scalar is all of a list's item.
    pub is_item: bool,
    /// The scalar's text before the cursor.
    pub typed: String,
    /// Inside an expression, its tokens in `typed`. The last is the one that the cursor is in, and may be empty.
    pub tokens: Option<Vec<Token>>,
}

/// The call that the cursor is in.
pub struct Call {
    pub function: &'static Function,
    /// Counted from 0.
    pub argument: usize,
}

pub fn call_at(text: &str, offset: usize) -> Option<Call> {
    let Cursor { typed, tokens, .. } = Cursor::find(text, offset, None)?;
    let tokens = tokens?;
    let mut open: Vec<(&str, usize)> = Vec::new();
    for (before, token) in tokens.iter().zip(tokens.iter().skip(1)) {
        match &typed[token.range.clone()] {
            "(" if before.kind == TokenKind::Function => open.push((&typed[before.range.clone()], 0)),
            "(" | "[" => open.push(("", 0)),
            ")" | "]" => drop(open.pop()),
            "," => open.last_mut()?.1 += 1,
            _ => {}
        }
    }
    let (name, argument) = open.into_iter().rfind(|(name, _)| !name.is_empty())?;
    Some(Call { function: FUNCTIONS.iter().chain(&METHODS).find(|function| function.name == name)?, argument })
}

/// The line that `offset` is in, without its break.
pub(super) fn line_around(text: &str, offset: usize) -> Range<usize> {
    let start = text[..offset].rfind(['\n', '\r']).map_or(0, |at| at + 1);
    start..text[offset..].find(['\n', '\r']).map_or(text.len(), |length| offset + length)
}

impl Cursor {
    pub fn find(text: &str, offset: usize, earlier: Option<&Source>) -> Option<Self> {
        let line = line_around(text, offset);
        let marked = format!("{}{MARK}{}", &text[line.start..offset], &text[offset..line.end]);
        endings(&marked).into_iter().find_map(|ending| {
            let patched = [&text[..line.start], &marked, &ending, &text[line.end..]].concat();
            let mut found = None;
            walk_file(&yaml::parse_again(0, &patched, earlier.and_then(Source::as_earlier)).root?, |site| {
                if found.is_none() && site.node.span.range().contains(&offset) {
                    found = Self::at(site, &patched);
                }
            });
            found
        })
    }

    fn at(site: &Site, patched: &str) -> Option<Self> {
        let Content::Scalar(text, style) = &site.node.content else { return None };
        let length = text.find(MARK)?;
        let has_mark = |tokens: &Vec<Token>| tokens.iter().any(|token| token.range.contains(&length));
        let before = |token: Token| {
            let range = token.range.start..token.range.end.min(length);
            (range.start <= length).then_some(Token { range, ..token })
        };
        let expression = site.expressions().into_iter().find(has_mark);
        Some(Self {
            patched: patched.into(),
            part: site.part,
            holder: site.holder.clone(),
            section: site.section(),
            map: site.trail.last().map(|link| link.map.clone()),
            style: *style,
            start: site.node.locator(patched).offset(0),
            is_item: patched[..site.node.span.range().start].trim_end_matches(' ').ends_with('-'),
            typed: text[..length].into(),
            tokens: expression.map(|tokens| tokens.into_iter().filter_map(before).collect()),
        })
    }
}

/// What may be missing from the end of the line, likeliest first.
fn endings(line: &str) -> Vec<String> {
    let closer = |&(_, mark): &(usize, char)| match mark {
        '[' => ']',
        '{' => '}',
        quote => quote,
    };
    let closers: String = yaml::open_marks(line).iter().rev().map(closer).collect();
    let is_lone_word = line.trim().chars().all(|c| is_name_character(c) || c == '-') && !line.contains("- ");
    // Brackets may be closed on a later line, so the fewer closers are tried too.
    let partial = (0..=closers.len().min(8)).rev().map(|count| closers[..count].to_owned());
    is_lone_word.then(|| ":".into()).into_iter().chain(partial).collect()
}
