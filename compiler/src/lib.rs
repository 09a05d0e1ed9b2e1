//! Text → spanned tree → checked suite → plan, with diagnostics and the queries that an editor needs.
//!
//! - The compiler is pure. Files come through one trait, and it has no clock, randomness or environment.
//! - It always returns what it could understand, together with its diagnostics.
//! - Every value keeps its byte span from the first parse to the run-time failure.
//! - One table describes the keys. The checker, completion, hover, the JSON Schema and the reference come from it.
//!
//! `docs/architecture.md` lists the modules in the order in which they may import each other.

mod check;
pub mod data;
pub mod detect;
pub mod edit;
pub mod expr;
mod formats;
pub mod ide;
pub mod import;
mod ir;
pub mod keys;
pub mod language;
pub mod limits;
mod read;
mod suggest;
mod syntax;
#[cfg(test)]
mod tests;
mod text;

pub use check::{Compilation, Environments, Options, compile};

/// What is wrong with a suite, where, and how to mend it.
pub mod diagnostic {
    pub use crate::syntax::Renderer;
    pub use crate::syntax::diagnostic::*;
}

/// What a sentence says on its face. [`language`] has these and more.
pub mod literal {
    pub use crate::language::wording::{claimed, is_claim, is_conditional, is_pure_claim};
    pub use crate::language::{examples, quoted, read};
    pub use crate::text::is_han;
}

/// Lock files: the typed steps that a model turned each sentence into.
pub mod lock {
    pub use crate::formats::lock::{LockError, path_for};
    pub use crate::ir::lock::*;
}

/// The checked form of suites: all that the runtime needs, and nothing that it has to check again.
pub mod plan {
    pub use crate::formats::plan::PlanError;
    pub use crate::ir::*;
}

/// Files, and places in them.
pub mod source {
    pub use crate::syntax::{Files, Source, Span, decode, relative, resolve};
}
