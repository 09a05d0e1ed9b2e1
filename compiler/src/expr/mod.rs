//! The expression language of `${…}`, `assert`, `condition`, `filter` and `skip_if`.
//!
//! Text is parsed into a tree, which can be asked questions, type-checked, and evaluated in a [`Scope`].

mod check;
mod eval;
mod functions;
mod grammar;
mod loose;
mod operators;
mod parser;
mod problem;
mod queries;
mod scope;
mod template;
#[cfg(test)]
mod tests;
mod tree;
mod value;

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use check::Type;
pub use functions::{FUNCTIONS, Function, METHODS, is_secret_name};
pub(crate) use grammar::{KEYWORDS, is_name_character};
pub use problem::{Problem, ProblemKind};
pub use queries::{EnvCall, Reference};
pub use scope::{EvalError, PageField, Scope};
pub use template::{Part, Template};
use tree::Node;
pub use value::{Record, Value, same_name};

/// A parsed expression. It is stored in plans as its source text.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Expr {
    source: Arc<str>,
    root: Arc<Node>,
}

impl Expr {
    /// Finds mistakes of syntax only: unknown functions and wrong types are for [`Self::check`].
    pub fn parse(source: &str) -> Result<Self, Vec<Problem>> {
        parser::parse(source).map(|root| Self::new(source, root))
    }

    /// `"Hi " + str(user) in page.text`, or `not in`. A needle past the limits of an expression gives none.
    pub fn page_contains(field: PageField, needle: &Template, wanted: bool) -> Option<Self> {
        Self::parse(&format!("{} {} {field}", needle.as_expression(), if wanted { "in" } else { "not in" })).ok()
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    fn new(source: &str, root: Node) -> Self {
        Self { source: source.into(), root: Arc::new(root) }
    }

    /// The expression whose value is this text.
    pub(crate) fn string(text: &str) -> Self {
        let source = format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace("${", "\\${"));
        Self::new(&source, Node::new(tree::Kind::Constant(Value::Text(text.into())), 0..source.len()))
    }

    fn text_of(&self, node: &Node) -> &str {
        &self.source[node.span.clone()]
    }
}

impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.source)
    }
}

impl fmt::Debug for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Expr").field(&self.source).finish()
    }
}

impl From<Expr> for String {
    fn from(expr: Expr) -> Self {
        expr.to_string()
    }
}

impl TryFrom<String> for Expr {
    type Error = String;

    fn try_from(source: String) -> Result<Self, String> {
        Self::parse(&source).map_err(|problems| problem::summary(&source, &problems))
    }
}
