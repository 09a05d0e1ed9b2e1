//! Text with `${…}` holes.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::eval::{MAX_TEXT, too_large};
use super::grammar::is_word;
use super::{EvalError, Expr, Problem, Scope, Type, Value, parser, problem};

/// Text with `${…}` holes. It is stored in plans and lock files as its source text.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Template(Arc<Parsed>);

struct Parsed {
    source: String,
    parts: Vec<Part>,
    /// Where the expression of each hole starts in the source.
    offsets: Vec<usize>,
}

/// No text is empty, and no two stand side by side.
#[derive(Debug, Clone, PartialEq)]
pub enum Part {
    Text(String),
    Hole(Expr),
}

impl Template {
    pub fn parse(source: &str) -> Result<Self, Vec<Problem>> {
        let mut parsed = Parsed { source: source.into(), parts: Vec::new(), offsets: Vec::new() };
        let mut problems = Vec::new();
        let mut rest = source;
        while let Some((before, after)) = split_at_hole(rest) {
            if let Some(before) = before.strip_suffix('$') {
                push_text(&mut parsed.parts, before);
                push_text(&mut parsed.parts, "${");
                rest = after;
                continue;
            }
            push_text(&mut parsed.parts, before);
            let start = source.len() - after.len();
            let Some(length) = parser::hole_length(after) else {
                let message = "this `${` is never closed; `$${` writes the two characters themselves";
                problems.push(Problem::syntax(start - 2..start, message));
                break;
            };
            let inside = after[..length].trim_start();
            let offset = start + length - inside.len();
            match parser::parse_hole(inside.trim_end()) {
                Ok(root) => parsed.parts.push(Part::Hole(Expr::new(inside.trim_end(), root))),
                Err(found) => problems.extend(found.into_iter().map(|problem| problem.shifted(offset))),
            }
            parsed.offsets.push(offset);
            rest = &after[length + 1..];
        }
        push_text(&mut parsed.parts, rest);
        if problems.is_empty() { Ok(Self(Arc::new(parsed))) } else { Err(problems) }
    }

    /// The template that renders as exactly this text.
    pub fn text(text: &str) -> Self {
        Self::from_parts(vec![Part::Text(text.into())])
    }

    pub fn from_parts(pieces: Vec<Part>) -> Self {
        let mut parts = Vec::new();
        for piece in pieces {
            match piece {
                Part::Text(text) => push_text(&mut parts, &text),
                Part::Hole(expr) => {
                    move_dollars_into_hole(&mut parts);
                    parts.push(Part::Hole(expr));
                }
            }
        }
        let (mut source, mut offsets) = (String::new(), Vec::new());
        for part in &parts {
            match part {
                Part::Text(text) => source += &text.replace("${", "$${"),
                Part::Hole(expr) => {
                    offsets.push(source.len() + 2);
                    source += &format!("${{{expr}}}");
                }
            }
        }
        Self(Arc::new(Parsed { source, parts, offsets }))
    }

    pub fn source(&self) -> &str {
        &self.0.source
    }

    pub fn parts(&self) -> &[Part] {
        &self.0.parts
    }

    pub fn holes(&self) -> impl Iterator<Item = &Expr> {
        self.parts().iter().filter_map(|part| if let Part::Hole(expr) = part { Some(expr) } else { None })
    }

    /// Each hole with the byte at which its expression starts in the source.
    pub fn located_holes(&self) -> impl Iterator<Item = (usize, &Expr)> {
        self.0.offsets.iter().copied().zip(self.holes())
    }

    /// The text, where there is no hole.
    pub fn as_literal(&self) -> Option<&str> {
        match self.parts() {
            [] => Some(""),
            [Part::Text(text)] => Some(text),
            _ => None,
        }
    }

    /// [`Expr::check`] for every hole, with spans in the template's source. The type is that of [`Self::eval`].
    pub fn check(&self, types: &dyn Fn(&str) -> Option<Type>) -> (Type, Vec<Problem>) {
        let (mut whole, mut problems) = (Type::Loose, Vec::new());
        for (offset, expr) in self.located_holes() {
            let (found, own) = expr.check(types);
            whole = if self.parts().len() == 1 { found } else { Type::Loose };
            problems.extend(own.into_iter().map(|problem| problem.shifted(offset)));
        }
        (whole, problems)
    }

    pub fn render(&self, scope: &dyn Scope) -> Result<String, EvalError> {
        let mut text = String::new();
        for part in self.parts() {
            match part {
                Part::Text(piece) => text += piece,
                Part::Hole(expr) => text += &expr.eval(scope)?.to_string(),
            }
            if text.len() > MAX_TEXT {
                return Err(too_large());
            }
        }
        Ok(text)
    }

    /// The source of an expression that gives the same text.
    pub(crate) fn as_expression(&self) -> String {
        let term = |part: &Part| match part {
            Part::Text(text) => Expr::string(text).to_string(),
            // Only a hole can hold such a name as `first-name`.
            Part::Hole(name) if name.as_variable().is_some_and(|it| !is_word(it.name)) => {
                format!("str(${{{name}}})")
            }
            Part::Hole(expr) => format!("str({expr})"),
        };
        self.parts().iter().map(term).reduce(|sum, term| format!("{sum} + {term}")).unwrap_or_else(|| "\"\"".into())
    }

    /// Like [`Self::render`], but a lone hole keeps its type.
    pub fn eval(&self, scope: &dyn Scope) -> Result<Value, EvalError> {
        match self.parts() {
            [Part::Hole(expr)] => expr.eval(scope),
            _ => self.render(scope).map(Value::Loose),
        }
    }
}

/// The text before and after the first `${`.
fn split_at_hole(text: &str) -> Option<(&str, &str)> {
    // Searching for one character is several times as fast as for two, and every step of a suite comes through here.
    text.match_indices('$').find_map(|(at, _)| Some((&text[..at], text[at + 1..].strip_prefix('{')?)))
}

fn push_text(parts: &mut Vec<Part>, text: &str) {
    match parts.last_mut() {
        Some(Part::Text(last)) => last.push_str(text),
        _ if text.is_empty() => {}
        _ => parts.push(Part::Text(text.into())),
    }
}

/// A `$` in front of a hole would escape it, so it is written as `${"$"}`.
fn move_dollars_into_hole(parts: &mut Vec<Part>) {
    if let Some(Part::Text(text)) = parts.pop_if(|last| matches!(last, Part::Text(text) if text.ends_with('$'))) {
        let (before, dollars) = text.split_at(text.trim_end_matches('$').len());
        push_text(parts, before);
        parts.push(Part::Hole(Expr::string(dollars)));
    }
}

impl PartialEq for Template {
    fn eq(&self, other: &Self) -> bool {
        self.source() == other.source()
    }
}

impl fmt::Display for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.source())
    }
}

impl fmt::Debug for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Template").field(&self.source()).finish()
    }
}

impl From<Template> for String {
    fn from(template: Template) -> Self {
        template.source().into()
    }
}

impl TryFrom<String> for Template {
    type Error = String;

    fn try_from(source: String) -> Result<Self, String> {
        Self::parse(&source).map_err(|problems| problem::summary(&source, &problems))
    }
}
