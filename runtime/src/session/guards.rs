//! The `if` and `until` among a sentence's steps.

use std::time::{Duration, Instant};

use burunner_compiler::plan::Action;

use super::action::Outcome;
use super::{Session, Stop};
use crate::agent::Task;
use crate::event::Status;
use crate::page::Page;

/// The time between two looks at a page that may yet change.
pub const GLANCE: Duration = Duration::from_millis(100);
/// How long a condition may take to come true on a page at rest, as a banner on a timer does.
const CONDITION_GRACE: Duration = Duration::from_secs(1);
const MOST_ROUNDS: usize = 100;

pub enum Flow {
    On(Outcome),
    /// A guard was false, so the rest of the sentence does not apply.
    End,
}

impl<P: Page> Session<'_, P> {
    /// Runs one of a sentence's steps, after those that are `done`.
    pub(super) async fn flow_step(&mut self, action: &Action, done: &[Action], task: &Task<'_>) -> Result<Flow, Stop> {
        match action {
            Action::If(guard) => {
                self.transcript.begin(action.to_string(), None);
                let holds = self.guard_holds(guard, task).await?;
                self.transcript.note(if holds { "true" } else { "false" });
                self.transcript.end(Status::Passed);
                Ok(if holds { Flow::On(Outcome::Done) } else { Flow::End })
            }
            Action::Until(goal) => {
                self.transcript.begin(action.to_string(), None);
                let body = done.rsplit(|step| matches!(step, Action::If(_) | Action::Until(_))).next();
                self.repeat_until(goal, body.unwrap_or_default(), task).await?;
                self.transcript.end(Status::Passed);
                Ok(Flow::On(Outcome::Done))
            }
            _ => self.substep(action, task.values).await.map(Flow::On),
        }
    }

    pub(super) async fn guard_holds(&mut self, guard: &Action, task: &Task<'_>) -> Result<bool, Stop> {
        let deadline = Instant::now() + CONDITION_GRACE.min(self.settings.step_timeout);
        while !self.holds_now(guard, task.values).await? {
            if self.is_dry() || Instant::now() >= deadline {
                return Ok(false);
            }
            self.page.open().await?.pause(GLANCE).await?;
        }
        Ok(true)
    }

    async fn repeat_until(&mut self, goal: &Action, body: &[Action], task: &Task<'_>) -> Result<(), Stop> {
        // A model may have done the first rounds one by one.
        let mut body = body.to_vec();
        body.dedup_by_key(|action| action.to_string());
        for _ in 0..MOST_ROUNDS {
            if self.holds_now(goal, task.values).await? {
                return Ok(());
            }
            for action in &body {
                self.substep(action, task.values).await?;
            }
        }
        Err(Stop::untrue(format!("after {MOST_ROUNDS} rounds it is still not true: {goal}")))
    }
}
