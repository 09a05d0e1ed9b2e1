//! A suite whose case is being written: its text is edited and compiled in memory, until it is saved.

mod choice;
mod snapshot;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use burunner_compiler::detect::has_suite_extension;
use burunner_compiler::diagnostic::Diagnostic;
use burunner_compiler::edit::{NewStep, SuiteText};
use burunner_compiler::plan::Plan;
use burunner_compiler::source::{relative, resolve};
use burunner_compiler::{Compilation, Environments, Options, compile};
use burunner_runtime::files;
use burunner_runtime::program::Program;
use burunner_runtime::vars::Vars;

pub use self::choice::Choice;
use self::snapshot::{Snapshot, read_suite};
use super::{disk, report, select};

pub struct Draft {
    folder: PathBuf,
    path: PathBuf,
    environment: Option<String>,
    included: Snapshot,
    /// What the file held when it was last read or saved. Nothing while there is no file.
    on_disk: Option<String>,
    text: String,
    /// The case's name as it is written, and with the suffix of its data row.
    case: String,
    row: String,
    /// Where to stop, each by the number of steps that are left there. An edit at an earlier place keeps that true.
    pub stops: Vec<usize>,
    /// The steps that were added since the last save, each with its index in the case.
    pub added: Vec<(usize, String)>,
}

/// A change that compiles, and that the draft has yet to take.
pub struct Revision {
    pub text: String,
    pub program: Program,
    /// About the text that is new.
    pub warnings: Vec<String>,
}

/// The compiler's diagnostics, as `check` shows them.
#[derive(Debug)]
pub struct Mistakes(pub String);

impl std::fmt::Display for Mistakes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.0.trim_end())
    }
}

impl std::error::Error for Mistakes {}

impl Draft {
    pub fn open(suite: &Path, env: Option<&str>, choice: Choice, vars: &Vars) -> Result<Self> {
        let folder = std::env::current_dir()?;
        let path = resolve(&folder, suite);
        let on_disk = read_suite(&path).with_context(|| format!("cannot read {}", suite.display()))?;
        let text = choice.starting_text(suite, on_disk.as_deref())?;
        ensure!(!Plan::is_plan(&text), "{} is a plan; steps are written in its suite", suite.display());
        let environment = env.or(vars.get("BURUNNER_ENV")).map(String::from);
        let (included, case, row, stops, added) = Default::default();
        let mut draft = Self { folder, path, environment, included, on_disk, text, case, row, stops, added };
        let plan = plan_of(draft.compile(&draft.text))?;
        select::require_environment(&plan, env)?;
        let cases = plan.cases(draft.environment_in(&plan))?;
        let (case, stops) = choice.choose(&plan, cases, &draft.parsed()?)?;
        (draft.case, draft.row, draft.stops) = (case.script.name.clone(), case.name, stops);
        Ok(draft)
    }

    /// The file's name as the user would type it.
    pub fn file(&self) -> String {
        relative(&self.folder, &self.path)
    }

    pub fn case_name(&self) -> &str {
        &self.row
    }

    /// The steps that worked and were not saved, as YAML.
    pub fn unsaved(&self) -> Vec<String> {
        self.added.iter().map(|(_, step)| step.clone()).collect()
    }

    pub fn has_edits(&self) -> bool {
        self.on_disk.as_ref() != Some(&self.text)
    }

    pub fn program(&self) -> Result<Program> {
        self.program_of(self.compile(&self.text))
    }

    pub fn with_step(&self, index: usize, step: &NewStep) -> Result<Revision> {
        self.revision(self.parsed()?.with_step(&self.case, index, step)?)
    }

    /// The steps that were added just before it take its place.
    pub fn without_step(&self, index: usize) -> Result<Revision> {
        let heirs = (0..index).rev().take_while(|before| self.added.iter().any(|(added, _)| added == before));
        self.revision(self.parsed()?.without_step(&self.case, index, heirs.last().unwrap_or(index))?)
    }

    /// Takes the text of a [`Revision`].
    pub fn revise(&mut self, text: String) {
        self.text = text;
    }

    /// Whether someone else has changed the suite, or a file that it includes.
    pub fn is_outdated(&self) -> bool {
        read_suite(&self.path).ok().as_ref() != Some(&self.on_disk) || self.included.is_outdated()
    }

    /// The same case, as the files have it now.
    pub fn reopened(&self) -> Result<Self> {
        let text = read_suite(&self.path)?.with_context(|| format!("{} is gone", self.file()))?;
        Ok(Self {
            folder: self.folder.clone(),
            path: self.path.clone(),
            environment: self.environment.clone(),
            included: Snapshot::default(),
            on_disk: Some(text.clone()),
            text,
            case: self.case.clone(),
            row: self.row.clone(),
            stops: self.stops.clone(),
            added: Vec::new(),
        })
    }

    /// Gives another name to a suite that has no file yet, and gives its program under that name.
    pub fn rename(&mut self, name: &Path) -> Result<Program> {
        let (path, shown) = (resolve(&self.folder, name), name.display());
        if path != self.path {
            ensure!(self.on_disk.is_none(), "the case is in {}, and is saved there", self.file());
            let is_json = |path: &Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
            let fits = has_suite_extension(&path) && is_json(&path) == is_json(&self.path);
            ensure!(fits, "the name must end as {} does", self.file());
            let is_free = read_suite(&path).with_context(|| format!("cannot write {shown}"))?.is_none();
            ensure!(
                is_free,
                "{shown} exists; choose another name, or add a case to it with `debug {shown} --new NAME`"
            );
        }
        let before = std::mem::replace(&mut self.path, path);
        self.program().inspect_err(|_| self.path = before)
    }

    /// Writes the file, in the encoding that it has. Says whether there was anything to write.
    pub fn save(&mut self) -> Result<bool> {
        let file = self.file();
        let now = read_suite(&self.path).with_context(|| format!("cannot read {file}"))?;
        ensure!(now == self.on_disk, "{file} has changed since it was read, so nothing was written");
        if !self.has_edits() {
            return Ok(false);
        }
        let written = match self.on_disk {
            Some(_) => disk::rewrite(&self.path, &self.text),
            None => files::write(&self.path, self.text.as_bytes()),
        };
        written.with_context(|| format!("cannot write {file}"))?;
        (self.on_disk, self.added) = (Some(self.text.clone()), Vec::new());
        Ok(true)
    }

    fn parsed(&self) -> Result<SuiteText> {
        SuiteText::parse(&self.path, &self.text).with_context(|| format!("{} is empty", self.file()))
    }

    fn revision(&self, text: String) -> Result<Revision> {
        let (compilation, new) = (self.compile(&text), insertion(&self.text, &text));
        let is_new = |it: &&Diagnostic| {
            it.span.file() == 0 && new.start < it.span.range().end && it.span.range().start < new.end
        };
        let worded = |it: &Diagnostic| it.help.iter().fold(it.message.clone(), |text, help| format!("{text}; {help}"));
        let warnings = compilation.diagnostics.iter().filter(is_new).map(worded).collect();
        Ok(Revision { program: self.program_of(compilation)?, text, warnings })
    }

    fn compile(&self, text: &str) -> Compilation {
        let environments = self.environment.clone().map_or(Environments::None, Environments::Only);
        let options = Options { folder: self.folder.clone(), environments, ..Options::default() };
        compile(&self.included.beside(&self.path, text), std::slice::from_ref(&self.path), &options)
    }

    /// It has the one case, which runs even if it is marked `skip`.
    fn program_of(&self, compilation: Compilation) -> Result<Program> {
        let plan = plan_of(compilation)?;
        let environment = self.environment_in(&plan);
        let case = plan.cases(environment)?.into_iter().find(|case| case.name == self.row);
        let mut case = case.with_context(|| format!("{} has no case `{}`", self.file(), self.row))?;
        Arc::make_mut(&mut case.script).skip = None;
        let (folder, environment) = (self.folder.clone(), environment.map(String::from));
        Ok(Program { plan, folder, from_plan_file: false, environment, cases: vec![case], is_whole: false })
    }

    /// BURUNNER_ENV is meant for every suite of a project, those without environments too.
    fn environment_in(&self, plan: &Plan) -> Option<&str> {
        self.environment.as_deref().filter(|_| !plan.environments().is_empty())
    }
}

fn plan_of(mut compilation: Compilation) -> Result<Plan> {
    compilation.diagnostics.retain(Diagnostic::is_error);
    let errors = report::human(&compilation, false)?;
    Ok(compilation.into_plan().ok_or(Mistakes(errors))?)
}

/// Where `new` has the text that `old` lacks.
fn insertion(old: &str, new: &str) -> Range<usize> {
    let same = old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count();
    same..same + new.len().saturating_sub(old.len())
}
