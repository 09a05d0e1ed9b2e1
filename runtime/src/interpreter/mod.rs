//! Runs the steps of one attempt over a page, real or mock.

mod action;
mod artifact;
mod assertion;
mod consult;
mod evidence;
mod fill;
mod sentence;
mod stop;
mod transcript;

use std::time::SystemTime;

use burunner_compiler::expr::{Expr, Template, Value};
use burunner_compiler::limits::LOOP_TURNS;
use burunner_compiler::plan::{Case, Position, Repeat, Section, Step, StepKind, Term};

pub use stop::{Cause, Stop};
pub use transcript::{Deed, Transcript};

use crate::event::{Status, Way};
use crate::mock::Mock;
use crate::model::Models;
use crate::page::Page;
use crate::program::Program;
use crate::recordings::Recordings;
use crate::settings::Settings;
use crate::variables::{Binding, Tracked, Variables};

/// What an attempt works with and does not change.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub program: &'a Program,
    pub case: &'a Case,
    pub settings: &'a Settings,
    pub recordings: &'a Recordings<'a>,
    pub oracle: Oracle<'a>,
    /// Hears the name of each step as it begins.
    pub announce: &'a dyn Fn(String),
}

/// Who answers what neither the page nor a recording can.
#[derive(Clone, Copy)]
pub enum Oracle<'a> {
    Model(&'a Models),
    Mock(&'a Mock),
    Nobody,
}

pub struct Interpreter<'a, P> {
    pub page: &'a mut P,
    pub variables: &'a mut Variables,
    pub transcript: &'a mut Transcript,
    pub around: Surroundings<'a>,
    /// The page has left the blank one that it began on.
    has_started: bool,
    began: SystemTime,
    /// The step under way.
    at: Position,
    /// The values that earlier steps put into the page, latest last.
    mentioned: Vec<Binding>,
    model_calls: u32,
    rounds: usize,
    notes_seen: usize,
}

impl<'a, P: Page> Interpreter<'a, P> {
    pub fn new(
        page: &'a mut P,
        variables: &'a mut Variables,
        transcript: &'a mut Transcript,
        around: Surroundings<'a>,
    ) -> Self {
        Self {
            page,
            variables,
            transcript,
            around,
            has_started: false,
            began: SystemTime::now(),
            at: around.case.script.at,
            mentioned: Vec::new(),
            model_calls: 0,
            rounds: 0,
            notes_seen: 0,
        }
    }

    pub async fn sections(&mut self, sections: &[Section]) -> Result<(), Stop> {
        for section in sections {
            self.steps(&section.steps).await?;
        }
        Ok(())
    }

    /// Lists steps that need not run.
    pub fn pass_over(&mut self, sections: &[Section], why: &str) {
        for step in sections.iter().flat_map(|section| section.steps.iter()) {
            self.transcript.begin(transcript::step_name(step), Some(self.around.program.source(step.at)));
            self.transcript.pass_over(why);
        }
    }

    /// A step that stops the case is left open in the transcript, to be blamed.
    async fn steps(&mut self, steps: &[Step]) -> Result<(), Stop> {
        for step in steps {
            let (name, depth) = (transcript::step_name(step), self.transcript.depth());
            self.at = step.at;
            (self.around.announce)(self.variables.secrets().hide(&name));
            self.transcript.begin(name.clone(), Some(self.around.program.source(step.at)));
            self.go_by(Way::Typed);
            match Box::pin(self.step(&step.kind)).await {
                Ok(()) => {
                    self.take_notes();
                    self.transcript.end(Status::Passed);
                }
                Err(stop) if stop.cause == Cause::NotSimulated => {
                    while self.transcript.depth() > depth {
                        self.transcript.pass_over(&format!("not simulated: {}", stop.failure.message));
                    }
                    self.transcript.deeds.push(Deed::NotSimulated { step: name, why: stop.failure.message });
                }
                Err(stop) => return Err(stop),
            }
        }
        Ok(())
    }

    async fn step(&mut self, kind: &StepKind) -> Result<(), Stop> {
        match kind {
            StepKind::Action(action) => self.typed(action).await,
            StepKind::Sentence(sentence) => self.sentence(sentence).await,
            StepKind::Judge(claim) => self.judge(claim).await,
            StepKind::Llm { prompt, save_as } => self.llm(prompt, save_as).await,
            StepKind::Loop { repeat, variable, steps } => self.repeat(repeat, variable.as_deref(), steps).await,
            StepKind::Condition { expr, then, otherwise } => {
                let holds = self.condition(expr).await?;
                self.steps(if holds { then } else { otherwise }).await
            }
        }
    }

    async fn condition(&mut self, expr: &Expr) -> Result<bool, Stop> {
        self.read_settled_page([expr]).await?;
        let holds = self.variables.eval(expr)?.value.truth()?;
        self.transcript.note(if holds { "true" } else { "false" });
        self.transcript.deeds.push(Deed::Condition { expr: expr.to_string(), holds });
        Ok(holds)
    }

    async fn repeat(&mut self, repeat: &Repeat, variable: Option<&str>, steps: &[Step]) -> Result<(), Stop> {
        let (Repeat::Over(term) | Repeat::Times(term)) = repeat;
        let Tracked { value, origin } = self.term(term).await?;
        let (rounds, wanted) = match repeat {
            Repeat::Over(_) => (value.items().map(<[Value]>::len), "a list"),
            Repeat::Times(_) => (whole_number(&value), "a whole number from 0"),
        };
        let rounds = rounds.ok_or_else(|| Stop::untrue(format!("this loop needs {wanted}, not {}", value.repr())))?;
        self.rounds = self.rounds.saturating_add(rounds);
        if self.rounds > LOOP_TURNS as usize {
            return Err(Stop::untrue(format!("the loops of a case may take {LOOP_TURNS} rounds in all")));
        }
        self.transcript.deeds.push(Deed::Loop { rounds });
        let hidden = variable.and_then(|name| self.variables.context.remove_entry(name));
        for round in 0..rounds {
            if let Some(name) = variable {
                let value = value.items().map_or_else(|| Value::Number(round.into()), |items| items[round].clone());
                self.variables.context.insert(name.into(), Tracked { value, origin });
            }
            self.steps(steps).await?;
            // A round that never waits must still let a timeout or a signal through.
            tokio::task::coop::consume_budget().await;
        }
        self.variables.context.retain(|name, _| Some(name.as_str()) != variable);
        self.variables.context.extend(hidden);
        Ok(())
    }

    async fn term(&mut self, term: &Term) -> Result<Tracked, Stop> {
        match term {
            Term::Expr(expr) => self.read_settled_page([expr]).await?,
            Term::Template(template) => self.read_settled_page(template.holes()).await?,
            _ => {}
        }
        Ok(self.variables.term(term)?)
    }

    /// Evaluates each hole of `text` once, and gives the text that they make.
    async fn bind(&mut self, text: &Template) -> Result<(String, Vec<Binding>), Stop> {
        self.read_settled_page(text.holes()).await?;
        let mut values: Vec<Binding> = Vec::new();
        for hole in text.holes() {
            if values.iter().all(|known| known.hole != *hole) {
                values.push(self.variables.bind(hole)?);
            }
        }
        Ok((self.variables.render_with(text, &values, str::to_owned)?, values))
    }

    fn mention(&mut self, values: impl IntoIterator<Item = Binding>) {
        // Only these give the same text when a later step evaluates them again.
        for value in values.into_iter().filter(|value| !value.hole.has_effects() && !value.hole.reads_page()) {
            self.mentioned.retain(|earlier| earlier.hole != value.hole);
            self.mentioned.push(value);
        }
    }

    fn go_by(&mut self, way: Way) {
        self.transcript.amend(|step| step.way = Some(way));
    }

    /// Notes what the page did on the user's behalf.
    pub fn take_notes(&mut self) {
        for note in self.page.journal().notes.iter().skip(self.notes_seen) {
            self.transcript.note(note);
            self.notes_seen += 1;
        }
    }

    fn is_dry(&self) -> bool {
        matches!(self.around.oracle, Oracle::Mock(_))
    }
}

fn whole_number(value: &Value) -> Option<usize> {
    value.as_number().filter(|number| number.is_integer())?.try_into().ok()
}
