//! What is wrong with a suite, where, and how to mend it.

mod code;
mod render;

pub use code::{Code, Explanation, reference};
pub use render::Renderer;

use crate::expr::{Problem, ProblemKind};
use crate::source::Span;
use crate::suggest::{listing, nearest};
use crate::yaml;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Diagnostic {
    pub code: Code,
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    /// The other places that are involved.
    pub labels: Vec<Label>,
    pub help: Option<String>,
    pub fix: Option<Fix>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Label {
    pub span: Span,
    pub message: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Fix {
    pub title: String,
    /// In order, all in one file.
    pub edits: Vec<Edit>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    /// `text` with `edits` made, which are in order. One that overlaps the one before is passed over.
    pub fn apply<'a>(text: &str, edits: impl IntoIterator<Item = &'a Self>) -> String {
        let mut edited = String::with_capacity(text.len());
        let mut done = 0;
        for edit in edits {
            if let Some(kept) = text.get(done..edit.span.range().start) {
                edited.extend([kept, &edit.text]);
                done = edit.span.range().end;
            }
        }
        edited + &text[done..]
    }
}

impl Diagnostic {
    pub(crate) fn new(code: Code, span: Span, message: impl Into<String>) -> Self {
        let (severity, message) = (code.severity(), message.into());
        Self { code, severity, span, message, labels: Vec::new(), help: None, fix: None }
    }

    /// A problem of an expression, whose own span is `span` in the file.
    pub(crate) fn of_problem(span: Span, problem: Problem) -> Self {
        let code = match problem.kind {
            ProblemKind::Syntax => Code::BadExpression,
            ProblemKind::UnknownFunction => Code::UnknownFunction,
            ProblemKind::Type => Code::TypeMismatch,
            ProblemKind::Limit => Code::Limit,
        };
        let diagnostic = Self::new(code, span, problem.message);
        // A quotation mark could end the YAML scalar that the expression is in.
        match problem.fix.filter(|text| !text.contains(['"', '\''])) {
            Some(text) => diagnostic.change_to(&text),
            None => diagnostic,
        }
    }

    pub(crate) fn repeated_key(name: &str, again: Span, first: Span) -> Self {
        Self::new(Code::DuplicateKey, again, format!("`{name}` is given twice")).label(first, "it is first given here")
    }

    pub(crate) fn label(mut self, span: Span, message: impl Into<String>) -> Self {
        self.labels.push(Label { span, message: message.into() });
        self
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub(crate) fn edits(self, title: impl Into<String>, edits: Vec<Edit>) -> Self {
        Self { fix: Some(Fix { title: title.into(), edits }), ..self }
    }

    pub(crate) fn fix(self, title: impl Into<String>, span: Span, text: impl Into<String>) -> Self {
        self.edits(title, vec![Edit { span, text: text.into() }])
    }

    /// Offers `text` in place of what is at this diagnostic's place.
    pub(crate) fn change_to(self, text: &str) -> Self {
        let span = self.span;
        self.fix(format!("change it to `{}`", text.trim()), span, text)
    }

    /// Offers to put `text`, which stands at `span`, in quotes.
    pub(crate) fn quote(self, span: Span, text: &str) -> Self {
        self.fix("put it in quotes", span, yaml::quoted(text))
    }

    /// Offers the one of `known` that `word`, at this diagnostic's place, was meant to be; else names them.
    pub(crate) fn suggest<'a>(self, word: &str, what: &str, known: impl Iterator<Item = &'a str> + Clone) -> Self {
        match nearest(word, known.clone()) {
            Some(meant) => self.change_to(meant),
            None if known.clone().next().is_none() => self,
            None => self.help(format!("{what} {}", listing(known))),
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
