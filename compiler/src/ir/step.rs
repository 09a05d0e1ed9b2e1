//! The steps of a case, each with its place in the source.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::lock::SentenceKey;
use super::{Action, LooksLike, PageScript, Request, Route, Term};
use crate::expr::{Expr, Template};
use crate::syntax::{Source, Span};
use crate::text::{clip, collapse};

/// In characters.
const LONGEST_SCRIPT_NAME: usize = 80;

/// A place in one of the plan's files. Lines and columns count from 1, in characters.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Position {
    /// An index into the plan's files.
    pub file: usize,
    pub line: u32,
    pub column: u32,
    /// How many characters of that line it covers.
    pub width: u32,
}

impl Position {
    /// Its bytes in `source`, which is the file that it is in.
    pub(crate) fn span(self, source: &Source) -> Span {
        let line = source.line_range(self.line);
        let offset = |chars: u32| {
            let found = source.text[line.clone()].char_indices().nth(chars as usize);
            found.map_or(line.end, |(offset, _)| line.start + offset)
        };
        Span::new(self.file, offset(self.column - 1)..offset(self.column - 1 + self.width))
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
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
    Llm {
        prompt: Template,
        save_as: String,
    },
    Loop {
        repeat: Repeat,
        variable: Option<String>,
        steps: Vec<Step>,
    },
    Condition {
        expr: Expr,
        then: Vec<Step>,
        otherwise: Vec<Step>,
    },
    Request(Box<Request>),
    Phrase(PhraseCall),
    Route(Box<Route>),
    /// Switches to the user of this name.
    Session(Template),
    Script(Box<PageScript>),
    LooksLike(Box<LooksLike>),
}

/// A sentence that stands for the steps of one of the suite's own phrases.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PhraseCall {
    pub text: Template,
    /// What the sentence gives for each parameter. Only the phrase's own steps see these names.
    pub arguments: Vec<(String, Template)>,
    pub steps: Arc<[Step]>,
}

impl PhraseCall {
    /// Whether `expr`, in one of the phrase's steps, reads a parameter.
    pub fn is_given(&self, expr: &Expr) -> bool {
        expr.variables().iter().any(|used| self.arguments.iter().any(|(name, _)| name == used.name))
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Repeat {
    /// Once for each item of a list.
    Over(Term),
    /// That many times, counting from 0.
    Times(Term),
}

impl Step {
    /// `steps` and all the steps inside them, in the order that they are written.
    pub fn walk(steps: &[Self]) -> impl Iterator<Item = &Self> {
        Self::descend(steps, true)
    }

    /// Like [`Self::walk`], without the steps of the phrases that are used: those are written elsewhere.
    pub(crate) fn written(steps: &[Self]) -> impl Iterator<Item = &Self> {
        Self::descend(steps, false)
    }

    fn descend(steps: &[Self], enters_phrases: bool) -> impl Iterator<Item = &Self> {
        let mut pending: Vec<&Self> = steps.iter().rev().collect();
        std::iter::from_fn(move || {
            let step = pending.pop()?;
            if enters_phrases || !matches!(step.kind, StepKind::Phrase(_)) {
                pending.extend(step.inner().into_iter().flatten().rev());
            }
            Some(step)
        })
    }

    /// The lists of steps that are directly inside this one. Either may be empty.
    pub fn inner(&self) -> [&[Self]; 2] {
        match &self.kind {
            StepKind::Loop { steps, .. } => [steps, &[]],
            StepKind::Condition { then, otherwise, .. } => [then, otherwise],
            StepKind::Phrase(call) => [&call.steps, &[]],
            _ => [&[], &[]],
        }
    }

    /// Whether `steps` end in a request that states its status. That is a check; an earlier one prepares the case.
    pub fn end_in_status_check(steps: &[Self]) -> bool {
        match steps.last().map(|step| &step.kind) {
            Some(StepKind::Request(request)) => !request.status.is_empty(),
            Some(StepKind::Phrase(call)) => Self::end_in_status_check(&call.steps),
            _ => false,
        }
    }

    pub(crate) fn sentences(steps: &[Self]) -> impl Iterator<Item = &Sentence> {
        Self::written(steps).filter_map(|step| if let StepKind::Sentence(it) = &step.kind { Some(it) } else { None })
    }

    /// The names that this step gives a value to.
    pub(crate) fn saves(&self) -> Vec<&str> {
        let name = match &self.kind {
            StepKind::Phrase(call) => return call.arguments.iter().map(|(name, _)| name.as_str()).collect(),
            StepKind::Request(request) => request.save_as.as_ref(),
            StepKind::Script(script) => script.save_as.as_ref(),
            StepKind::Action(action) => match &**action {
                Action::Extract { save_as, .. } => Some(save_as),
                _ => None,
            },
            StepKind::Llm { save_as, .. } => Some(save_as),
            StepKind::Loop { variable, .. } => variable.as_ref(),
            _ => None,
        };
        name.into_iter().map(String::as_str).collect()
    }

    /// One line, with each text as `show` gives it.
    pub fn describe(&self, show: impl Fn(&Template) -> String) -> String {
        match &self.kind {
            StepKind::Sentence(sentence) if sentence.only_claims => format!("verify {}", show(&sentence.text)),
            StepKind::Sentence(sentence) => show(&sentence.text),
            StepKind::Action(action) => action.map(show).to_string(),
            StepKind::Judge(claim) => format!("judge {}", show(claim)),
            StepKind::Llm { prompt, save_as } => format!("llm {} as {save_as}", show(prompt)),
            StepKind::Loop { variable: Some(name), .. } => format!("loop as {name}"),
            StepKind::Loop { .. } => "loop".into(),
            StepKind::Condition { expr, .. } => format!("condition {expr}"),
            StepKind::Request(request) => format!("request {} {}", request.method, show(&request.url)),
            StepKind::Phrase(call) => show(&call.text),
            StepKind::Route(route) => format!("route {}", route.describe(&show(&route.url))),
            StepKind::Session(name) => format!("session {}", show(name)),
            StepKind::Script(script) => {
                let saved = script.save_as.as_ref().map(|name| format!(" as {name}")).unwrap_or_default();
                format!("script {}{saved}", clip(&collapse(&script.js), LONGEST_SCRIPT_NAME))
            }
            StepKind::LooksLike(check) => {
                let target = check.target.as_ref().map_or("the page".into(), |target| target.map(&show).to_string());
                format!("assert {target} looks like {}", show(&check.name))
            }
        }
    }
}

/// The part of a file that a step is written in.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Owner {
    Preset(String),
    Case(String),
    /// By its name as it is written: `Sign in as {user}`.
    Phrase(String),
    /// The file's own `setup`.
    Setup,
    /// The file's own `teardown`.
    Teardown,
}

/// A step in natural language. Its recordings are in the lock of the file that it is written in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sentence {
    pub text: Template,
    pub owner: Owner,
    /// Counts the owner's sentences of the same text, from 1.
    pub occurrence: u32,
    /// It is written under `verify`, so it claims something and may change nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub only_claims: bool,
}

impl Sentence {
    pub fn key(&self) -> SentenceKey {
        SentenceKey { owner: self.owner.clone(), sentence: self.text.to_string(), occurrence: self.occurrence }
    }
}
