//! The words of expressions. Unlike the grammar, this has an answer for text that is half typed.

use std::ops::Range;

use super::walk::Site;
use crate::expr::{KEYWORDS, is_name_character};
use crate::keys::Kind;
use crate::syntax::Span;
use crate::syntax::yaml::Locator;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    Variable,
    /// `env`, `data` or `page` before a dot.
    Namespace,
    Property,
    Function,
    Keyword,
    Number,
    Text,
    Operator,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Token {
    pub range: Range<usize>,
    pub kind: TokenKind,
}

pub(super) const NAMESPACES: [&str; 3] = ["env", "data", "page"];

impl Site<'_, '_> {
    /// The tokens of each expression in a scalar's text. Those of a hole start with `${`, and end with `}` if it does.
    pub fn expressions(&self) -> Vec<Vec<Token>> {
        let text = self.node.text().unwrap_or_default();
        match self.scalar_kind() {
            Some(Kind::Expr) => vec![tokens(text, 0).collect()],
            Some(Kind::Template | Kind::Setting | Kind::Term) => holes(text),
            _ => Vec::new(),
        }
    }
}

pub(super) fn holes(text: &str) -> Vec<Vec<Token>> {
    let mut holes: Vec<Vec<Token>> = Vec::new();
    for (start, _) in text.match_indices("${") {
        let last_end = holes.last().and_then(|hole| hole.last()).map_or(0, |token| token.range.end);
        if start >= last_end && !text[..start].ends_with('$') {
            let mut is_closed = false;
            let is_inside = |token: &Token| !std::mem::replace(&mut is_closed, &text[token.range.clone()] == "}");
            holes.push(tokens(text, start).take_while(is_inside).collect());
        }
    }
    holes
}

/// Where a range of a scalar's text is written, up to the end of its first line.
pub(super) fn written(locator: &Locator, decoded: Range<usize>, source: &str) -> Span {
    let span = locator.span(decoded);
    let start = span.range().start;
    let first_line = source.get(span.range()).and_then(|text| text.lines().next()).unwrap_or_default();
    Span::new(span.file(), start..start + first_line.trim_end().len())
}

fn tokens(text: &str, mut at: usize) -> impl Iterator<Item = Token> {
    std::iter::from_fn(move || {
        let rest = text[at..].trim_start();
        let start = text.len() - rest.len();
        let run = |belongs: fn(char) -> bool| rest.find(|c| !belongs(c)).unwrap_or(rest.len());
        let (length, kind) = match rest.chars().next()? {
            quote @ ('"' | '\'') => (string_length(rest, quote), TokenKind::Text),
            '0'..='9' => (run(|c| c.is_ascii_digit() || c == '.'), TokenKind::Number),
            '<' | '>' | '=' | '!' | '*' | '/' => (run(|c| "<>=!*/".contains(c)), TokenKind::Operator),
            '$' if rest.starts_with("${") => (2, TokenKind::Operator),
            first if is_name_character(first) => {
                let (word, after) = rest.split_at(run(is_name_character));
                (word.len(), word_kind(&text[..start], word, after))
            }
            other => (other.len_utf8(), TokenKind::Operator),
        };
        at = start + length;
        Some(Token { range: start..at, kind })
    })
}

fn word_kind(before: &str, word: &str, after: &str) -> TokenKind {
    let is_field = before.ends_with('.') && !["env.", "env.current.", "data."].iter().any(|it| before.ends_with(it));
    let is_namespace = NAMESPACES.contains(&word) || word == "current" && before.ends_with("env.");
    match word {
        _ if KEYWORDS.contains(&word) => TokenKind::Keyword,
        _ if after.starts_with('(') => TokenKind::Function,
        _ if is_field => TokenKind::Property,
        _ if is_namespace && after.starts_with('.') => TokenKind::Namespace,
        _ => TokenKind::Variable,
    }
}

/// A string that is never closed runs to the end of its hole.
fn string_length(text: &str, quote: char) -> usize {
    let mut is_escaped = false;
    let closes = |c: char| {
        let closes = c == quote && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        closes
    };
    text[1..].find(closes).map(|inside| inside + 2).or_else(|| text.find('}')).unwrap_or(text.len())
}
