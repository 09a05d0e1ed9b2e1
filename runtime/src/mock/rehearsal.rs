//! Running cases over a mock.

use std::rc::Rc;

use anyhow::Result;
use burunner_compiler::expr::Value;
use burunner_compiler::plan::{Action, Case, Verb};

use super::Mock;
use super::page::MockPage;
use crate::event::Attempt;
use crate::interpreter::{Cause, Deed, Interpreter, Oracle, Stop, Surroundings, Transcript};
use crate::needs::Needs;
use crate::program::Program;
use crate::recordings::Recordings;
use crate::settings::{Layers, Options, RecordingMode};
use crate::variables::{Origin, Tracked, Variables};
use crate::vars::Vars;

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

impl<'a> Stage<'a> {
    pub fn new(program: &'a Program, mock: &'a Mock) -> Result<Self> {
        let layers = Layers::new(Options::default(), Vars::default())?;
        Ok(Self { program, mock, layers, recordings: Recordings::new(program, RecordingMode::Frozen) })
    }

    /// With `evidence`, the case's `expect` is evaluated too.
    pub async fn rehearse(&self, case: &Case, evidence: bool) -> Rehearsal {
        let mock = self.mock.for_case(&case.name);
        let stand_ins = Needs::of_case(case).env.into_keys().map(|name| (name.clone(), format!("${{env({name})}}")));
        let mut variables = Variables::new(case, Rc::new(stand_ins.collect()));
        for (name, value) in &mock.inputs {
            let is_secret = case.script.variables.get(name).is_some_and(|variable| variable.secret);
            let origin = if is_secret { Origin::Secret } else { Origin::Written };
            variables.adopt(name, Tracked { value: Value::from_json(value), origin });
        }
        variables.learn_secrets();
        let mut transcript = Transcript::default();
        let ending = match case.script.skip {
            Some(_) => Ok(()),
            None => self.interpret(case, mock, &mut variables, &mut transcript, evidence).await,
        };
        let mut attempt = transcript.conclude(ending, case, self.program);
        let secrets = variables.secrets();
        secrets.hide_in_attempt(&mut attempt);
        let deeds = &transcript.deeds;
        let count = |is_it: fn(&Verb<String>) -> bool| {
            let actions =
                deeds.iter().filter_map(|deed| if let Deed::Action(action, _) = deed { Some(&**action) } else { None });
            actions.filter(|action| matches!(action, Action::On { verb, .. } if is_it(verb))).count()
        };
        let not_simulated = deeds.iter().filter_map(|deed| match deed {
            Deed::NotSimulated { step, why } => Some(secrets.hide(&format!("{step} ({why})"))),
            _ => None,
        });
        let own_keys = variables.context.keys().filter(|key| !mock.inputs.contains_key(*key));
        Rehearsal {
            attempt,
            trace: deeds.iter().map(|deed| secrets.hide(&line(deed))).collect(),
            not_simulated: not_simulated.collect(),
            context_keys: mock.inputs.keys().chain(own_keys).cloned().collect(),
            inputs: count(|verb| matches!(verb, Verb::Input(_))),
            clicks: count(|verb| matches!(verb, Verb::Click | Verb::DoubleClick | Verb::RightClick)),
        }
    }

    async fn interpret(
        &self,
        case: &Case,
        mock: &Mock,
        variables: &mut Variables,
        transcript: &mut Transcript,
        evidence: bool,
    ) -> Result<(), Stop> {
        let settings = self.layers.settings(&case.script.config, variables, &self.program.folder);
        let settings = settings.map_err(|error| Stop::of_error(Cause::Untrue, error.as_ref()))?;
        let around = Surroundings {
            program: self.program,
            case,
            settings: &settings,
            recordings: &self.recordings,
            oracle: Oracle::Mock(mock),
            announce: &drop,
        };
        let mut page = MockPage::new(mock);
        let mut interpreter = Interpreter::new(&mut page, variables, transcript, around);
        interpreter.sections(&case.script.sections).await?;
        if evidence { interpreter.evidence().await } else { Ok(()) }
    }
}

/// As rpa2test prints it: `[kind:subject] what happened => result`.
fn line(deed: &Deed) -> String {
    match deed {
        Deed::Action(action, result) => {
            let kind = action.name();
            let subject = action.target().map_or_else(|| kind.into(), ToString::to_string);
            match (&**action, result) {
                (Action::Navigate(url), _) => format!("[navigate:{url}] navigate -> {url}"),
                (_, Some(value)) => format!("[{kind}:{subject}] {kind} {subject} -> {value} => {value}"),
                _ if action.is_check() => format!("[{kind}:{subject}] {action} -> True => True"),
                _ => format!("[{kind}:{subject}] {action}"),
            }
        }
        Deed::Llm { save_as, answer } => format!("[llm:{save_as}] llm -> {answer} => {answer}"),
        Deed::Condition { expr, holds } => {
            format!("[condition:condition] condition {expr} -> {}", Value::Bool(*holds).repr())
        }
        Deed::Loop { rounds } => format!("[loop:loop] loop {rounds} times"),
        Deed::NotSimulated { step, .. } => format!("[not simulated] {step}"),
    }
}
