//! What an attempt has done so far. It is true at every moment, since a timeout may cut a step off at any point.

use std::time::{Duration, Instant, SystemTime};

use burunner_compiler::expr::{Template, Value};
use burunner_compiler::plan::{Action, Case, Evidence, Step, Term};

use super::{PageAnswers, Stop};
use crate::event::trace::Moment;
use crate::event::{Attachment, Attempt, Failure, SourceLine, Status, StepResult, Tokens, Way};
use crate::input::program::Program;
use crate::recordings::LockChange;

#[derive(Default)]
pub struct Transcript {
    /// The case's own steps that have ended.
    pub(super) steps: Vec<StepResult>,
    /// The steps under way, outermost first.
    open: Vec<(StepResult, Instant)>,
    began: Began,
    pub log: Vec<LogEntry>,
    /// A check was evaluated and found true.
    pub has_proof: bool,
    /// A check that holds also notes what it found.
    pub(super) notes_findings: bool,
    pub tokens: Tokens,
    pub lock_changes: Vec<LockChange>,
    /// Shown if the case passes. They quote no variable's value, so no secret has to be taken out of them.
    pub warnings: Vec<String>,
    /// The failures of teardowns that came after the attempt's first.
    pub later_failures: Vec<Failure>,
    pub attachments: Vec<Attachment>,
    /// The part of the report's trace that does not come from a page.
    pub moments: Vec<Moment>,
    /// The page's answers, when a mock is to be made of them.
    pub observed: Option<PageAnswers>,
}

struct Began(SystemTime);

/// One thing that the session did, with its result. A dry run prints these.
pub enum LogEntry {
    Action(Box<Action<String>>, Option<Value>),
    Llm {
        save_as: String,
        answer: Value,
    },
    Condition {
        expr: String,
        holds: bool,
    },
    Loop {
        rounds: usize,
    },
    Request {
        name: String,
        status: u16,
    },
    /// A step that is no action and has no result, by its name in reports.
    Other {
        kind: &'static str,
        step: String,
    },
    NotSimulated {
        step: String,
        why: String,
    },
}

impl Transcript {
    pub fn begin(&mut self, name: String, source: Option<SourceLine>) {
        self.open.push((not_run(name, source), Instant::now()));
    }

    /// Changes the innermost step that is under way.
    pub fn amend(&mut self, change: impl FnOnce(&mut StepResult)) {
        if let Some((step, _)) = self.open.last_mut() {
            change(step);
        }
    }

    /// Gives the step under way its name with the values filled in, and has a dry run print it.
    pub fn announce(&mut self, kind: &'static str, name: String) {
        self.amend(|step| step.name.clone_from(&name));
        self.log.push(LogEntry::Other { kind, step: name });
    }

    /// Adds to the detail of the step under way, or else of the one that ended last.
    pub fn note(&mut self, note: &str) {
        if let Some(step) = self.open.last_mut().map(|(step, _)| step).or(self.steps.last_mut()) {
            step.detail = Some(step.detail.as_ref().map_or_else(|| note.into(), |before| format!("{before}; {note}")));
        }
    }

    pub fn end(&mut self, status: Status) {
        if let Some((step, began)) = self.open.pop() {
            let siblings = self.open.last_mut().map_or(&mut self.steps, |(parent, _)| &mut parent.steps);
            siblings.push(StepResult { status, elapsed: began.elapsed(), ..step });
        }
    }

    /// Ends a step that did not work out, in a case that goes on.
    pub fn pass_over(&mut self, why: &str) {
        self.note(why);
        self.end(Status::Skipped);
    }

    /// Passes over all the steps under way below `depth`.
    pub fn pass_over_below(&mut self, depth: usize, why: &str) {
        while self.open.len() > depth {
            self.pass_over(why);
        }
    }

    /// That of the step under way.
    pub fn way(&self) -> Option<Way> {
        self.open.last().and_then(|(step, _)| step.way)
    }

    /// The innermost step under way that has a line in the suite.
    pub fn written_step(&self) -> Option<&StepResult> {
        self.open.iter().rev().map(|(step, _)| step).find(|step| step.source.is_some())
    }

    /// The sentence that the action under way belongs to, with its values filled in.
    pub fn sentence(&self) -> Option<String> {
        self.open.last().filter(|(action, _)| action.source.is_none())?;
        self.written_step().map(|step| step.name.clone())
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// The names of the steps that came before the one under way.
    pub fn story(&self) -> Vec<String> {
        let nested = self.open.iter().filter(|(step, _)| step.source.is_some()).flat_map(|(step, _)| &step.steps);
        self.steps.iter().chain(nested).filter(|step| step.source.is_some()).map(|step| step.name.clone()).collect()
    }

    /// Ends the steps under way, and lists the steps of `case` and the items of its `expect` that were not reached.
    pub fn close(&mut self, ending: Result<(), Stop>, case: &Case, program: &Program) -> Result<(), Stop> {
        let ending = ending.map_err(|stop| self.blame(0, stop));
        let steps =
            case.script.sections.iter().flat_map(|section| section.steps.iter()).map(|step| (step_name(step), step.at));
        let evidence = case.script.expect.iter().map(|item| (evidence_name(&item.evidence), item.at));
        let unreached = steps.chain(evidence).skip(self.steps.len());
        self.steps.extend(unreached.map(|(name, at)| not_run(name, Some(program.source(at)))));
        ending
    }

    /// The attempt as reporters see it, with a result for each step of `case` and each item of its `expect`.
    /// Which attempt, worker and model it was is for the caller to fill in.
    pub fn conclude(&mut self, ending: Result<(), Stop>, case: &Case, program: &Program) -> Attempt {
        let script = &*case.script;
        let stop = self.close(ending, case, program).err();
        let success = if script.skip.is_some() { Status::Skipped } else { Status::Passed };
        let status = stop.as_ref().map_or(success, Stop::status);
        Attempt {
            case: 0,
            name: case.name.clone(),
            full_name: program.full_name(case),
            source: program.source(script.at),
            description: script.description.clone(),
            tags: script.tags.clone(),
            parameters: case
                .row
                .iter()
                .flat_map(Value::fields)
                .map(|(name, cell)| (name.into(), cell.to_string()))
                .collect(),
            provider: String::new(),
            model: String::new(),
            number: 1,
            is_last: true,
            worker: 0,
            status,
            unverified: status == Status::Passed && !self.has_proof,
            skip_reason: script.skip.clone(),
            failure: stop.map(|stop| *stop.failure),
            started: self.began.0,
            elapsed: self.began.0.elapsed().unwrap_or_default(),
            tokens: self.tokens,
            steps: std::mem::take(&mut self.steps),
        }
    }

    /// Ends the steps under way below `depth`, and points the failure at the innermost one that has a line.
    pub fn blame(&mut self, depth: usize, mut stop: Stop) -> Stop {
        if let Some(source) = self.open.iter().rev().find_map(|(step, _)| step.source.clone()) {
            stop.failure.source = Some(source);
        }
        while self.open.len() > depth {
            self.note(&stop.summary());
            self.end(stop.status());
        }
        stop
    }
}

impl Default for Began {
    fn default() -> Self {
        Self(SystemTime::now())
    }
}

fn not_run(name: String, source: Option<SourceLine>) -> StepResult {
    StepResult {
        name,
        status: Status::Skipped,
        way: None,
        source,
        started: SystemTime::now(),
        elapsed: Duration::ZERO,
        detail: None,
        replies: Vec::new(),
        steps: Vec::new(),
    }
}

/// A step as it is written.
pub fn step_name(step: &Step) -> String {
    step.describe(Template::to_string)
}

/// An item of `expect` as it is written.
pub fn evidence_name(evidence: &Evidence) -> String {
    match evidence {
        Evidence::ContextEquals { key, value } => format!("context_equals: {key} == {}", written(value)),
        Evidence::Assert(expr) => format!("assert: {expr}"),
        Evidence::ArtifactExists { path } => format!("artifact_exists: {path}"),
        Evidence::ArtifactContains { path, contains } => format!("artifact_contains: {path} contains '{contains}'"),
        Evidence::Response { url, method, status } => {
            let method = method.as_ref().map(|method| format!("{method} ")).unwrap_or_default();
            format!("response: {method}{url}{}", status.map(|status| format!(" -> {status}")).unwrap_or_default())
        }
    }
}

fn written(term: &Term) -> String {
    match term {
        Term::Value(value) => value.repr(),
        Term::Template(template) => template.to_string(),
        Term::Expr(expr) => expr.to_string(),
        Term::List(items) => format!("[{}]", items.iter().map(written).collect::<Vec<_>>().join(", ")),
        Term::Record(fields) => format!("{{{}}}", fields.keys().cloned().collect::<Vec<_>>().join(", ")),
    }
}
