//! The expression language of `${…}`, `assert`, `condition`, `filter` and `skip_if`.

use serde::{Deserialize, Serialize};

/// A parsed expression. It is stored in plans as its source text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Expr(String);

/// Text with `${…}` holes. It is stored in plans and lock files as its source text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Template(String);

/// What an expression evaluates to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Value {}

impl std::fmt::Display for Expr {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::fmt::Display for Template {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}
