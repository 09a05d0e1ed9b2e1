//! Running cases over a mock.

use std::cell::RefCell;
use std::rc::Rc;

use anyhow::Result;
use burunner_compiler::expr::Value;
use burunner_compiler::plan::{Action, Case, Verb};
use futures::FutureExt;

use super::Mock;
use super::page::MockPage;
use crate::baselines::Baselines;
use crate::event::Attempt;
use crate::input::handover::Handover;
use crate::input::needs::Needs;
use crate::input::program::Program;
use crate::input::settings::{Layers, Options, RecordingMode};
use crate::recordings::Recordings;
use crate::session::{Cause, LogEntry, ModelAccess, Parts, ServerAccess, Session, Stop, Transcript};
use crate::system::env_vars::EnvVars;
use crate::values::variables::{Origin, Tracked, Variables};

/// A program with its mock. It reads no process variable and no network, and writes nothing.
pub struct Stage<'a> {
    program: &'a Program,
    mock: &'a Mock,
    layers: Layers,
    recordings: Recordings<'a>,
}

/// What came of one case. Secrets are already removed.
pub struct Rehearsal {
    pub attempt: Attempt,
    /// One line for each thing that was done.
    pub trace: Vec<String>,
    /// The steps that the mock could not stand in for, each with the reason.
    pub not_simulated: Vec<String>,
    pub context_keys: Vec<String>,
    pub inputs: usize,
    pub clicks: usize,
}

/// What is left of a session, and how it ended.
type Played = (Variables, Transcript, Result<(), Stop>);

impl<'a> Stage<'a> {
    pub fn new(program: &'a Program, mock: &'a Mock) -> Result<Self> {
        let layers = Layers::new(Options::default(), EnvVars::default())?;
        Ok(Self { program, mock, layers, recordings: Recordings::new(program, RecordingMode::Frozen) })
    }

    /// With `evidence`, the case's `expect` is evaluated too.
    pub async fn rehearse(&self, case: &Case, evidence: bool) -> Rehearsal {
        let mock = self.mock.for_case(&case.name);
        let (variables, mut transcript, ending) = match (&case.script.skip, case.fixture()) {
            (Some(_), _) => (self.variables(case, None), Transcript::default(), Ok(())),
            (None, None) => self.run_case(case, None, evidence).await,
            (None, Some(fixture)) => self.run_in_fixture(case, &fixture, evidence).await,
        };
        let mut attempt = transcript.conclude(ending, case, self.program);
        let secrets = variables.secrets();
        secrets.hide_in_attempt(&mut attempt);
        let log = &transcript.log;
        let count = |is_it: fn(&Verb<String>) -> bool| {
            let actions = log
                .iter()
                .filter_map(|entry| if let LogEntry::Action(action, _) = entry { Some(&**action) } else { None });
            actions.filter(|action| matches!(action, Action::On { verb, .. } if is_it(verb))).count()
        };
        let not_simulated = log.iter().filter_map(|entry| match entry {
            LogEntry::NotSimulated { step, why } => Some(secrets.hide(&format!("{step} ({why})"))),
            _ => None,
        });
        let own_keys = variables.context.keys().filter(|key| !mock.inputs.contains_key(*key));
        Rehearsal {
            attempt,
            trace: log.iter().map(|entry| secrets.hide_strictly(&line(entry))).collect(),
            not_simulated: not_simulated.collect(),
            context_keys: mock.inputs.keys().chain(own_keys).cloned().collect(),
            inputs: count(|verb| matches!(verb, Verb::Input(_))),
            clicks: count(|verb| matches!(verb, Verb::Click | Verb::DoubleClick | Verb::RightClick)),
        }
    }

    fn variables(&self, case: &Case, handover: Option<&Handover>) -> Variables {
        let stand_ins = Needs::of_case(case).env.into_keys().map(|name| (name.clone(), format!("${{env({name})}}")));
        let mut variables = Variables::new(case, Rc::new(stand_ins.collect()));
        if let Some(handover) = handover {
            handover.give(case, &mut variables);
        }
        for (name, value) in &self.mock.for_case(&case.name).inputs {
            let is_secret = case.script.variables.get(name).is_some_and(|variable| variable.secret);
            let origin = if is_secret { Origin::Secret } else { Origin::Written };
            variables.adopt(name, Tracked { value: Value::from_json(value), origin });
        }
        variables.learn_secrets();
        variables
    }

    async fn run_case(&self, case: &Case, handover: Option<&Handover>, evidence: bool) -> Played {
        self.run(case, handover, async |session| if evidence { session.evidence().await } else { Ok(()) }).await
    }

    /// Each case is rehearsed by itself, so each has its file's `setup` before it and its `teardown` after it.
    async fn run_in_fixture(&self, case: &Case, fixture: &Case, evidence: bool) -> Played {
        let mut played = None;
        let between = async |session: &mut Session<'_, MockPage<'_>>| {
            let handover = Handover::new(fixture, &Needs::of_case(fixture), &session.variables);
            let (variables, mut transcript, ending) = Box::pin(self.run_case(case, Some(&handover), evidence)).await;
            session.transcript.log.append(&mut transcript.log);
            played = Some((variables, transcript, ending));
            Ok(())
        };
        let (of_fixture, around, ending_of_fixture) = self.run(fixture, None, between).await;
        let (variables, mut transcript, ending) =
            played.unwrap_or_else(|| (self.variables(case, None), Transcript::default(), Ok(())));
        variables.add_secrets(&of_fixture.secrets());
        transcript.log = around.log;
        (variables, transcript, ending.and(ending_of_fixture))
    }

    /// Runs the steps of `case`, then `after_steps` if they passed, and then its teardown.
    async fn run(
        &self,
        case: &Case,
        handover: Option<&Handover>,
        after_steps: impl AsyncFnOnce(&mut Session<'_, MockPage<'_>>) -> Result<(), Stop>,
    ) -> Played {
        let (mock, variables) = (self.mock.for_case(&case.name), self.variables(case, handover));
        let settings = match self.layers.settings(&case.script.config, &variables, &self.program.folder) {
            Ok(settings) => settings,
            Err(error) => {
                return (variables, Transcript::default(), Err(Stop::of_error(Cause::Untrue, error.as_ref())));
            }
        };
        let (asked, page) = (RefCell::default(), MockPage::new(mock));
        let parts = Parts {
            program: self.program,
            case,
            settings: &settings,
            recordings: &self.recordings,
            model: ModelAccess::Mocked(&|save_as| mock.llm_answer(save_as)),
            server: ServerAccess::Mocked(&|names| mock.request_answer(names, &asked)),
            open_page: &|_| std::future::ready(Ok(page.clone())).boxed_local(),
            baselines: &Baselines::new(RecordingMode::Frozen),
            hooks: &[],
        };
        let mut session = Session::new(parts, variables);
        let mut ending = session.sections(&case.script.sections).await;
        if ending.is_ok() {
            ending = after_steps(&mut session).await;
        }
        let ending = session.tear_down(ending, std::future::pending()).await;
        (session.variables, session.transcript, ending)
    }
}

/// As rpa2test prints it: `[kind:subject] what happened => result`.
fn line(entry: &LogEntry) -> String {
    match entry {
        LogEntry::Action(action, result) => {
            let kind = action.name();
            let subject = action.target().map_or_else(|| kind.into(), ToString::to_string);
            match (&**action, result) {
                (Action::Navigate(url), _) => format!("[navigate:{url}] navigate -> {url}"),
                (_, Some(value)) => format!("[{kind}:{subject}] {kind} {subject} -> {value} => {value}"),
                _ if action.is_check() => format!("[{kind}:{subject}] {action} -> True => True"),
                _ => format!("[{kind}:{subject}] {action}"),
            }
        }
        LogEntry::Llm { save_as, answer } => format!("[llm:{save_as}] llm -> {answer} => {answer}"),
        LogEntry::Condition { expr, holds } => {
            format!("[condition:condition] condition {expr} -> {}", Value::Bool(*holds).repr())
        }
        LogEntry::Request { name, status } => format!("[request:{name}] request -> {status}"),
        LogEntry::Other { kind, step } => format!("[{kind}:{kind}] {step}"),
        LogEntry::Loop { rounds } => format!("[loop:loop] loop {rounds} times"),
        LogEntry::NotSimulated { step, .. } => format!("[not simulated] {step}"),
    }
}
