//! Cleaning up after a case, however it ended.

use std::time::Duration;

use burunner_compiler::plan::{Answer, Owner, Section, Step, StepKind};

use super::users::MAIN;
use super::{Cause, CheckMemory, Phase, Session, Stop};
use crate::event::{FailureKind, Status, StepResult};
use crate::input::needs::Needs;
use crate::page::Page;
use crate::values::variables::Values;

/// Opens the message of a case that had passed.
pub const TEARDOWN_FAILED: &str = "the teardown failed: ";

#[derive(Default)]
pub struct Teardown {
    /// The sections that have begun and have a teardown, outermost first.
    pub due: Vec<Section>,
    failures: Vec<Stop>,
}

impl<P: Page> Session<'_, P> {
    /// Runs the teardowns that are due, innermost first, unless `cut_off` comes first. Gives how the case ends with
    /// them. Those of their failures that are not the case's first go to the transcript.
    pub async fn tear_down(
        &mut self,
        ending: Result<(), Stop>,
        cut_off: impl Future<Output = Stop>,
    ) -> Result<(), Stop> {
        let ending = self.transcript.close(ending, self.case, self.program);
        if self.teardown.due.is_empty() {
            return ending;
        }
        // A check in a teardown is about the cleaning, and proves nothing about the case.
        let has_proof = self.transcript.has_proof;
        self.start_afresh();
        tokio::select! {
            biased;
            stop = cut_off => self.note_failure(0, stop),
            () = self.run_teardowns() => {}
        }
        self.transcript.has_proof = has_proof;
        let mut failures = std::mem::take(&mut self.teardown.failures).into_iter();
        let ending = ending.and_then(|()| failures.next().map_or(Ok(()), |stop| Err(stop.of_teardown())));
        self.transcript.later_failures.extend(failures.map(|stop| *stop.failure));
        ending
    }

    /// Forgets what the case's last step left half done, and gives the teardown allowances of its own.
    fn start_afresh(&mut self) {
        self.phase = Phase::Teardown;
        self.leave_phrases();
        self.last_look = None;
        (self.model_calls, self.rounds) = (0, 0);
        // An answer that was planted for the case would get in the way of the cleaning.
        self.page.routes.clear();
        for name in self.users.names() {
            self.become_user(&name);
            (self.checks, self.memory.problems_seen) = (CheckMemory::default(), self.page.journal().problems.len());
        }
    }

    pub(super) fn leave_phrases(&mut self) {
        self.phrase_calls.clear();
        self.variables.swap_arguments(Values::new());
    }

    async fn run_teardowns(&mut self) {
        while let Some(section) = self.teardown.due.pop() {
            let failures = self.teardown.failures.len();
            self.transcript.begin(title(&section.owner), None);
            let uses_page = Needs::of_steps(self.case, &*section.teardown).page;
            // Who the case was when it stopped depends on where it failed.
            self.become_user(MAIN);
            let pages = self.users.other_pages_mut().chain([&mut self.page]);
            for page in pages.filter_map(|page| page.if_open().filter(|_| uses_page)) {
                // The case may have stopped at a dialog. If none is open, this fails at once.
                page.answer_dialog(&Answer::Dismiss, Duration::ZERO).await.ok();
            }
            self.clean_up(&section.teardown).await;
            if uses_page
                && self.teardown.failures.len() == failures
                && let Err(mut stop) = self.finish_page().await.and(self.require_routes_matched().await)
            {
                stop.failure.source.get_or_insert(self.program.source(self.at));
                self.teardown.failures.push(stop);
            }
            self.page.routes.clear();
            self.transcript.amend(|group| group.steps.iter_mut().for_each(fail_with_inner_steps));
            self.transcript.end(if self.teardown.failures.len() > failures { Status::Error } else { Status::Passed });
        }
    }

    /// Runs each of `steps` although another failed, also in a loop or a condition. A phrase counts as one step.
    pub(super) async fn clean_up(&mut self, steps: &[Step]) {
        for step in steps {
            let (depth, settings) = (self.transcript.depth(), self.settings);
            let running = Box::pin(self.step(step));
            let outcome = match step.kind {
                StepKind::Loop { .. } | StepKind::Condition { .. } => running.await,
                _ => tokio::select! {
                    biased;
                    outcome = running => outcome,
                    () = settings.model.wait_out(settings.teardown_timeout) => Err(too_slow(settings.teardown_timeout)),
                },
            };
            self.leave_phrases();
            match outcome {
                Ok(()) => {}
                Err(stop) if stop.cause == Cause::Unset => {
                    self.transcript.pass_over_below(depth, &format!("passed over: {}", stop.failure.message));
                }
                Err(stop) => self.note_failure(depth, stop),
            }
        }
    }

    fn note_failure(&mut self, depth: usize, stop: Stop) {
        let stop = self.transcript.blame(depth, stop);
        self.teardown.failures.push(stop);
    }
}

impl Stop {
    /// As the failure of a case that had passed. A retry would hide that something was left behind.
    fn of_teardown(mut self) -> Self {
        self.failure.message.insert_str(0, TEARDOWN_FAILED);
        Self { cause: Cause::BrokenForGood, kind: FailureKind::Teardown, ..self }
    }
}

fn too_slow(limit: Duration) -> Stop {
    Stop::new(Cause::Broken, format!("the step timed out after {}s", limit.as_secs_f64()))
        .with_help("`teardown_timeout` sets the limit")
}

fn title(owner: &Owner) -> String {
    match owner {
        Owner::Preset(name) => format!("teardown of the preset {name}"),
        Owner::Setup => "teardown of the file".into(),
        _ => "teardown".into(),
    }
}

/// A loop that went on after one of its steps failed has not passed.
fn fail_with_inner_steps(step: &mut StepResult) {
    step.steps.iter_mut().for_each(fail_with_inner_steps);
    let failed = step.steps.iter().map(|inner| inner.status).find(|it| matches!(it, Status::Failed | Status::Error));
    step.status = failed.filter(|_| step.status == Status::Passed).unwrap_or(step.status);
}
