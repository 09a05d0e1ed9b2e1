//! Runs one attempt at a case, a step at a time, over a page that is real or mock.
//!
//! A session owns all its state. So a client may drop a step's future, as a timeout does, and go on using the session.

mod action;
mod answers;
mod artifact;
mod asking;
mod checks;
mod clues;
mod consult;
mod control;
mod earlier;
mod evidence;
mod fill;
mod guards;
mod health;
mod hook;
mod lazy_page;
mod live;
mod looks_like;
mod phrase;
mod refutation;
mod replay;
mod request;
mod rereading;
mod restraint;
mod route;
mod script;
mod secrecy;
mod sentence;
mod shortfall;
mod sought;
mod stop;
mod teardown;
mod trace;
mod transcript;
mod users;
mod values;

use std::time::SystemTime;

use burunner_compiler::expr::Value;
use burunner_compiler::plan::{Case, Owner, Position, Section, Step, StepKind};

pub use answers::PageAnswers;
use checks::CheckMemory;
pub use hook::{ActionCall, Course, Hook};
pub use lazy_page::Visitor;
use lazy_page::{LazyPage, Opener};
pub use live::{Element, Live, Tried};
pub use request::ServerAccess;
pub use stop::{Cause, Stop};
pub use teardown::TEARDOWN_FAILED;
use teardown::Teardown;
pub use trace::Tracer;
pub use transcript::{LogEntry, Transcript, step_name};
use users::{PageMemory, Users};

use crate::baselines::Baselines;
use crate::event::{Status, Way};
use crate::input::program::Program;
use crate::input::settings::Settings;
use crate::model::Models;
use crate::page::{Node, Page};
use crate::recordings::Recordings;
use crate::values::variables::{Binding, Variables};

/// What a session is made from.
pub struct Parts<'a, P> {
    pub program: &'a Program,
    pub case: &'a Case,
    pub settings: &'a Settings,
    pub recordings: &'a Recordings<'a>,
    pub baselines: &'a Baselines,
    pub model: ModelAccess<'a>,
    pub server: ServerAccess<'a>,
    pub open_page: Opener<'a, P>,
    pub hooks: &'a [&'a dyn Hook<P>],
}

/// What happens when a step needs a model.
#[derive(Clone, Copy)]
pub enum ModelAccess<'a> {
    Live(&'a Models),
    /// In a dry run. The function gives the answer of an `llm` step, by its `save_as`.
    Mocked(&'a dyn Fn(&str) -> Result<Value, Stop>),
    /// The step fails.
    Frozen,
}

/// The part of a case that a session is in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// The presets, or a file's `setup`.
    SetUp,
    Steps,
    /// The items of `expect`.
    Evidence,
    Teardown,
}

pub struct Session<'a, P> {
    pub program: &'a Program,
    pub case: &'a Case,
    pub settings: &'a Settings,
    recordings: &'a Recordings<'a>,
    baselines: &'a Baselines,
    model: ModelAccess<'a>,
    server: ServerAccess<'a>,
    hooks: &'a [&'a dyn Hook<P>],
    /// The current user's.
    pub page: LazyPage<'a, P>,
    pub users: Users<'a, P>,
    pub variables: Variables,
    pub transcript: Transcript,
    pub phase: Phase,
    pub teardown: Teardown,
    began: SystemTime,
    /// The step under way.
    at: Position,
    /// The uses of phrases that the step under way is in, outermost first.
    phrase_calls: Vec<Position>,
    /// The values that earlier steps put into the page, latest last.
    mentioned: Vec<Binding>,
    model_calls: u32,
    /// The page as a model last saw it, and how many responses there had been.
    last_look: Option<(Vec<Node>, usize)>,
    /// How many rounds all loops have taken.
    rounds: usize,
    /// These two are the current user's.
    memory: PageMemory,
    checks: CheckMemory,
}

impl<'a, P: Page> Session<'a, P> {
    pub fn new(parts: Parts<'a, P>, variables: Variables) -> Self {
        let Parts { program, case, settings, recordings, baselines, model, server, open_page, hooks } = parts;
        Self {
            program,
            case,
            settings,
            recordings,
            baselines,
            model,
            server,
            hooks,
            page: LazyPage::new(open_page),
            users: Users::new(),
            variables,
            transcript: Transcript::default(),
            phase: Phase::SetUp,
            teardown: Teardown::default(),
            began: SystemTime::now(),
            at: case.script.at,
            phrase_calls: Vec::new(),
            mentioned: Vec::new(),
            model_calls: 0,
            last_look: None,
            rounds: 0,
            memory: PageMemory::default(),
            checks: CheckMemory::default(),
        }
    }

    /// Runs presets, or the case's own steps, up to the first step that fails.
    pub async fn sections(&mut self, sections: &[Section]) -> Result<(), Stop> {
        for section in sections {
            self.phase = if matches!(section.owner, Owner::Case(_)) { Phase::Steps } else { Phase::SetUp };
            self.teardown.due.extend((!section.teardown.is_empty()).then(|| section.clone()));
            self.steps(&section.steps).await?;
            self.transcript.has_proof |= self.phase == Phase::Steps && Step::end_in_status_check(&section.steps);
        }
        Ok(())
    }

    /// Lists steps that need not run.
    pub fn pass_over(&mut self, sections: &[Section], why: &str) {
        for step in sections.iter().flat_map(|section| section.steps.iter()) {
            self.transcript.begin(step_name(step), Some(self.program.source(step.at)));
            self.transcript.pass_over(why);
        }
    }

    async fn steps(&mut self, steps: &[Step]) -> Result<(), Stop> {
        if self.phase == Phase::Teardown && self.phrase_calls.is_empty() {
            self.clean_up(steps).await;
            return Ok(());
        }
        for (index, step) in steps.iter().enumerate() {
            self.checks.expect_next(steps.get(index + 1));
            Box::pin(self.step(step)).await?;
        }
        Ok(())
    }

    /// A step that fails is left open in the transcript, which then knows where the case stopped.
    pub async fn step(&mut self, step: &Step) -> Result<(), Stop> {
        let depth = self.transcript.depth();
        self.at = step.at;
        self.transcript.begin(step_name(step), Some(self.program.source(step.at)));
        self.go_by(Way::Typed);
        for hook in self.hooks {
            hook.before(self, step).await;
        }
        let outcome = self.dispatch(&step.kind).await.and_then(|()| self.report_problems());
        for hook in self.hooks {
            hook.after(self, &outcome).await;
        }
        match outcome {
            Ok(()) => {
                self.take_notes();
                self.transcript.end(Status::Passed);
            }
            Err(stop) if stop.cause == Cause::NotSimulated => {
                self.transcript.pass_over_below(depth, &format!("not simulated: {}", stop.failure.message));
                let why = stop.failure.message;
                self.transcript.log.push(LogEntry::NotSimulated { step: step_name(step), why });
            }
            Err(stop) => {
                self.doubt_last_click().await;
                return Err(stop);
            }
        }
        Ok(())
    }

    async fn dispatch(&mut self, kind: &StepKind) -> Result<(), Stop> {
        match kind {
            StepKind::Action(action) => self.typed(action).await,
            StepKind::Sentence(sentence) => self.sentence(sentence).await,
            StepKind::Request(request) => self.request(request).await,
            StepKind::Phrase(call) => self.phrase(call).await,
            StepKind::Route(route) => self.route(route).await,
            StepKind::Session(name) => self.switch_user(name).await,
            StepKind::Script(script) => self.script(script).await,
            StepKind::LooksLike(check) => self.looks_like(check).await,
            StepKind::Judge(claim) => self.judge(claim).await,
            StepKind::Llm { prompt, save_as } => self.llm(prompt, save_as).await,
            StepKind::Loop { repeat, variable, steps } => self.repeat(repeat, variable.as_deref(), steps).await,
            StepKind::Condition { expr, then, otherwise } => {
                let holds = self.condition(expr).await?;
                self.steps(if holds { then } else { otherwise }).await
            }
        }
    }

    fn go_by(&mut self, way: Way) {
        self.transcript.amend(|step| step.way = Some(way));
    }

    /// Notes what the page did on the user's behalf.
    pub fn take_notes(&mut self) {
        for note in self.page.journal().notes.iter().skip(self.memory.notes_seen) {
            self.transcript.note(note);
            self.memory.notes_seen += 1;
        }
    }

    fn is_dry(&self) -> bool {
        matches!(self.model, ModelAccess::Mocked(_))
    }
}
