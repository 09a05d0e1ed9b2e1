//! The checked form of suites: all that the runtime needs, and nothing that it has to check again.

mod action;
mod case;
mod config;
mod step;
mod target;

pub use action::{Action, Answer, Check, Edge, TabMatch, Verb};
pub use case::{Case, Cookie, Evidence, Expectation, SameSite, Script, Section, Term, Variable};
pub use config::{Channel, Config, Provider, Viewport};
pub use step::{Owner, Position, Repeat, Sentence, Step, StepKind};
pub use target::Target;
