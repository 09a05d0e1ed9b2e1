//! Text → spanned tree → checked suite → plan, with diagnostics and the queries that an editor needs.
//!
//! - The compiler is pure. Files come through one trait, and it has no clock, randomness or environment.
//! - It always returns what it could understand, together with its diagnostics.
//! - Every value keeps its byte span from the first parse to the run-time failure.
//! - One table describes the keys. The checker, completion, hover, the JSON Schema and the reference come from it.

mod check;
mod compile;
pub mod data;
pub mod detect;
pub mod diagnostic;
pub mod expr;
pub mod ide;
pub mod keys;
pub mod limits;
pub mod literal;
pub mod lock;
pub mod plan;
mod read;
pub mod source;
mod suggest;
#[cfg(test)]
mod tests;
mod yaml;

pub use compile::{Compilation, Environments, Options, compile};
