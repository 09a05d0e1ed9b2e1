//! Running a recording, and healing it where the target of an action is gone.

use std::collections::VecDeque;

use burunner_compiler::lock::{Recording, RecordingScope};
use burunner_compiler::plan::Action;

use super::action::Outcome;
use super::guards::Flow;
use super::{Cause, Session, Stop};
use crate::agent::{self, Agent, Repair, Task};
use crate::event::trace::Happening;
use crate::event::{FailureKind, Status, Way};
use crate::page::Page;
use crate::recordings::SentenceUse;

impl<P: Page> Session<'_, P> {
    /// Whether the recording is of a condition that had not applied, and may apply now. Only a model can go on then.
    pub(super) async fn is_outgrown(&mut self, task: &Task<'_>, recording: &Recording) -> Result<bool, Stop> {
        match recording.steps.as_slice() {
            [] if task.is_conditional() => Ok(self.can_ask_model()),
            [Action::If(guard)] if self.can_ask_model() => self.guard_holds(guard, task).await,
            _ => Ok(false),
        }
    }

    /// Gives the recording as it is after any repair.
    pub(super) async fn replay(
        &mut self,
        task: &Task<'_>,
        usage: &SentenceUse<'_>,
        recording: Recording,
    ) -> Result<Option<Recording>, Stop> {
        self.go_by(Way::Replayed);
        agent::vet_recording(&recording, task).map_err(|why| lacks(&why.to_string()))?;
        if recording.steps.is_empty() {
            self.warn("the condition had not applied when it was recorded, so nothing was looked at");
        }
        let mut rest = VecDeque::from(recording.steps.clone());
        let mut done = Vec::new();
        let mut healer: Option<Agent> = None;
        if let Some(end) = self.needless_rounds(&recording.steps, task).await? {
            done.extend(rest.drain(..=end));
        }
        while let Some(action) = rest.front() {
            match self.flow_step(action, &done, task).await {
                // The first action stands for the condition.
                Ok(Flow::On(Outcome::PassedOver)) if done.is_empty() && task.is_conditional() => break,
                Ok(Flow::On(_)) if rest.len() == 1 && matches!(action, Action::If(_)) => {
                    return Err(lacks("its condition holds now, and had not when it was recorded"));
                }
                Ok(Flow::On(_)) => done.extend(rest.pop_front()),
                Ok(Flow::End) => break,
                Err(stop) if stop.cause == Cause::Absent && task.may_find_anew(action) => {
                    let miss = self.leave_to_model(stop)?;
                    self.go_by(Way::Healed);
                    let repair = Repair::new(done.clone(), rest.make_contiguous());
                    let mut agent = Agent::new(task, self.mentioned.clone()).repairing(
                        repair,
                        recording.reading.clone(),
                        healer.take(),
                    );
                    self.consult(&mut agent).await.map_err(|stop| stop.after(Some(miss)))?;
                    let old = rest.iter().take(agent.replaced().max(1)).map(Action::to_string).collect();
                    let new = agent.actions().iter().map(Action::to_string).collect();
                    self.transcript.moments.push(Happening::Heal { old, new }.now());
                    rest.drain(..agent.replaced());
                    done.extend(agent.actions());
                    healer = Some(agent);
                }
                Err(stop) if stop.failure.help.is_none() && stop.status() == Status::Failed => {
                    return Err(
                        stop.with_help("this step is recorded; if the page changed on purpose, run with --update")
                    );
                }
                Err(stop) => return Err(stop),
            }
        }
        let Some(healer) = healer else { return Ok(Some(recording)) };
        let RecordingScope { when, after, .. } = recording.scope;
        let scope = RecordingScope { when, after, ..self.recordings.repair_scope(usage.case) };
        done.extend(rest);
        Ok(self.record(usage, &healer, done, scope))
    }

    /// The index of an `until` that holds before its first round, as on a list of a single page.
    async fn needless_rounds(&mut self, steps: &[Action], task: &Task<'_>) -> Result<Option<usize>, Stop> {
        // Where more than one action is repeated, the first may be what leads to the page.
        match steps {
            [_, Action::Until(goal), ..] if self.holds_now(goal, task.values).await? => Ok(Some(1)),
            _ => Ok(None),
        }
    }
}

fn lacks(why: &str) -> Stop {
    Stop::untrue(format!("the recording is not enough: {why}"))
        .with_kind(FailureKind::NeedsModel)
        .with_help("run with --update")
}
