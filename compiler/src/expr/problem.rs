//! Mistakes in the text of an expression or template.

use std::ops::Range;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Problem {
    pub kind: ProblemKind,
    pub message: String,
    /// Bytes of the text that was parsed.
    pub span: Range<usize>,
    /// What to write in place of the span.
    pub fix: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ProblemKind {
    Syntax,
    UnknownFunction,
    /// A value of the wrong type, or the wrong number of arguments.
    Type,
    /// Too long or too deeply nested.
    Limit,
}

impl Problem {
    pub(super) fn new(kind: ProblemKind, span: Range<usize>, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), span, fix: None }
    }

    pub(super) fn syntax(span: Range<usize>, message: impl Into<String>) -> Self {
        Self::new(ProblemKind::Syntax, span, message)
    }

    pub(super) fn fixed_by(self, fix: impl Into<String>) -> Self {
        Self { fix: Some(fix.into()), ..self }
    }

    /// Offers the name that is nearest to a misspelt one, or else lists them all.
    pub(super) fn suggesting(mut self, written: &str, names: &[&str]) -> Self {
        let distance = |name: &str| strsim::damerau_levenshtein(&written.to_lowercase(), name);
        match names.iter().min_by_key(|name| distance(name)).filter(|name| distance(name) <= name.len().div_ceil(3)) {
            Some(name) => {
                self.message += &format!("; did you mean `{name}`?");
                self.fixed_by(*name)
            }
            None => Self { message: format!("{}; there are {}", self.message, names.join(", ")), ..self },
        }
    }

    /// The same problem in a text that has `offset` more bytes in front.
    pub(super) fn shifted(self, offset: usize) -> Self {
        Self { span: self.span.start + offset..self.span.end + offset, ..self }
    }
}

/// One line, for a damaged plan.
pub(super) fn summary(source: &str, problems: &[Problem]) -> String {
    let messages: Vec<&str> = problems.iter().map(|problem| problem.message.as_str()).collect();
    format!("in `{source}`: {}", messages.join("; "))
}
