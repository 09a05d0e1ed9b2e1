//! The compiler's entry point.

use std::path::PathBuf;

use crate::diagnostic::{Code, Diagnostic};
use crate::plan::Plan;
use crate::source::{Files, Source, Span};

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// The plan's folder, absolute: the paths in the plan are relative to it.
    pub folder: PathBuf,
    pub environments: Environments,
    /// Variables that get their values from outside, such as a mock's inputs.
    pub inputs: Vec<String>,
    /// Files that a search passed over as [`crate::detect::FileKind::AlmostSuite`], to warn about.
    pub almost_suites: Vec<PathBuf>,
    /// Also reports the steps that need a model.
    pub frozen: bool,
    /// The plan is going to be written to a file, so secrets in plain text are reported.
    pub exported: bool,
}

/// The environments that the suites must hold in.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Environments {
    #[default]
    Every,
    /// The suites as they are with no environment chosen.
    None,
    Only(String),
}

#[derive(Debug)]
pub struct Compilation {
    /// Suites and included files come first, so an index into the plan's files is one into these too.
    pub sources: Vec<Source>,
    /// In the order of their places.
    pub diagnostics: Vec<Diagnostic>,
    /// All that could be understood, even where there are errors.
    pub(crate) plan: Plan,
}

/// Reads and checks `suites`, whose paths are absolute, with the files that they name and their lock files.
pub fn compile(_files: &dyn Files, suites: &[PathBuf], _options: &Options) -> Compilation {
    let sources = vec![Source::new(suites.first().cloned().unwrap_or_default(), "")];
    let diagnostics = vec![Diagnostic::new(Code::Syntax, Span::default(), "the checker has not landed yet")];
    Compilation { sources, diagnostics, plan: Plan::default() }
}

impl Compilation {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The plan, unless there are errors.
    pub fn into_plan(self) -> Option<Plan> {
        (!self.has_errors()).then_some(self.plan)
    }
}
