//! The steps of a case, each with its place in the source.

use serde::{Deserialize, Serialize};

use super::{Action, Term};
use crate::expr::{Expr, Template};
use crate::lock::SentenceKey;

/// A place in one of the plan's files. Lines and columns count from 1, in characters.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    /// An index into the plan's files.
    pub file: usize,
    pub line: u32,
    pub column: u32,
    /// How many characters of that line it covers.
    pub width: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub at: Position,
    pub kind: StepKind,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StepKind {
    Sentence(Sentence),
    Action(Box<Action>),
    Judge(Template),
    Llm { prompt: Template, save_as: String },
    Loop { repeat: Repeat, variable: Option<String>, steps: Vec<Step> },
    Condition { expr: Expr, then: Vec<Step>, otherwise: Vec<Step> },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Repeat {
    /// Once for each item of a list.
    Over(Term),
    /// That many times, counting from 0.
    Times(Term),
}

/// The case or preset that a step is written in.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Owner {
    Preset(String),
    Case(String),
}

/// A step in natural language. Its recordings are in the lock of the file that it is written in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sentence {
    pub text: Template,
    pub owner: Owner,
    /// Counts the owner's sentences of the same text, from 1.
    pub occurrence: u32,
}

impl Sentence {
    pub fn key(&self) -> SentenceKey {
        SentenceKey { owner: self.owner.clone(), sentence: self.text.to_string(), occurrence: self.occurrence }
    }
}
