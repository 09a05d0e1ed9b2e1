//! What runs once for all the cases of a file: its `setup` before the first of them, and its `teardown` after the last.
//!
//! They are reported with those two cases. Both run in one session, which waits in between with its cookies and page.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use burunner_compiler::plan::Case;
use futures::future::join_all;
use tokio::sync::SetOnce;

use super::Run;
use super::outcome::Outcome;
use crate::browser::BrowserPage;
use crate::event::{Attempt, Clue, Event, Failure, FailureKind, Tokens};
use crate::input::handover::Handover;
use crate::input::needs::Needs;
use crate::session::{Cause, Session, Stop};

/// Opens the message of a case that never ran.
pub(super) const SETUP_FAILED: &str = "the file's setup failed: ";

type SetUpFailure = (FailureKind, Failure, Vec<Clue>);

/// By the index of the file in the plan.
pub(super) struct Files(HashMap<usize, File>);

#[derive(Default)]
struct File {
    /// How many of its cases have yet to end, and how many of those have begun.
    unfinished: Cell<usize>,
    running: Cell<usize>,
    fixture: Option<Fixture>,
}

/// The stages of a file's set-up and teardown, in the order that they are reached.
struct Fixture {
    case: Case,
    /// The index of the first case to need it.
    wanted: SetOnce<usize>,
    set_up: SetOnce<Result<Handover, SetUpFailure>>,
    /// The steps of the set-up, until a case has reported them.
    unreported: RefCell<Option<Outcome>>,
    released: SetOnce<()>,
    torn_down: SetOnce<RefCell<Option<Outcome>>>,
}

impl Files {
    pub fn new(cases: &[Case]) -> Self {
        let mut files = HashMap::new();
        for case in cases.iter().filter(|case| case.script.skip.is_none()) {
            let new = || File { fixture: case.fixture().map(Fixture::new), ..File::default() };
            files.entry(case.script.at.file).or_insert_with(new).unfinished.update(|count| count + 1);
        }
        Self(files)
    }

    /// The set-up and teardown of each file that has them, as a case.
    pub fn fixture_cases(&self) -> impl Iterator<Item = &Case> {
        self.0.values().filter_map(|file| Some(&file.fixture.as_ref()?.case))
    }

    /// What the set-up of its file has left for `case`, once it has run.
    pub fn handover(&self, case: &Case) -> Option<&Handover> {
        self.fixture(case)?.set_up.get()?.as_ref().ok()
    }

    fn fixture(&self, case: &Case) -> Option<&Fixture> {
        case.script.fixture.as_ref().and(self.0.get(&case.script.at.file)?.fixture.as_ref())
    }

    pub fn enter(&self, case: &Case) {
        self.0[&case.script.at.file].running.update(|count| count + 1);
    }

    /// Says whether it was the last of its file. Once the run `is_stopped`, no further case begins.
    pub fn leave(&self, case: &Case, is_stopped: bool) -> bool {
        let File { unfinished, running, .. } = &self.0[&case.script.at.file];
        unfinished.update(|count| count - 1);
        running.update(|count| count - 1);
        running.get() == 0 && (unfinished.get() == 0 || is_stopped)
    }
}

impl Fixture {
    fn new(case: Case) -> Self {
        let (wanted, set_up, unreported, released, torn_down) = Default::default();
        Self { case, wanted, set_up, unreported, released, torn_down }
    }

    /// Tells the cases how the set-up went. It gives a `handover` only if it passed.
    fn publish(&self, outcome: Outcome, handover: impl FnOnce() -> Option<Handover>) {
        let kind = outcome.failure_kind.filter(|kind| matches!(kind, FailureKind::Browser | FailureKind::Interrupted));
        let failure = (
            kind.unwrap_or(FailureKind::Setup),
            outcome.attempt.failure.clone().unwrap_or_default(),
            outcome.clues.clone(),
        );
        self.set_up.set(handover().ok_or(failure)).ok();
        self.unreported.replace(Some(outcome));
    }
}

impl Run<'_> {
    /// Runs each file's set-up and teardown when its cases ask for them. It never ends.
    pub(super) async fn serve_fixtures(&self, emit: &dyn Fn(Event)) {
        let fixtures = self.files.0.values().filter_map(|file| file.fixture.as_ref());
        join_all(fixtures.map(|fixture| self.serve_fixture(fixture, emit))).await;
        std::future::pending().await
    }

    async fn serve_fixture(&self, fixture: &Fixture, emit: &dyn Fn(Event)) {
        let index = *fixture.wanted.wait().await;
        for number in 1.. {
            let work =
                async |session: &mut Session<'_, BrowserPage>| self.run_fixture(fixture, session, number, emit).await;
            let teardown = match Box::pin(self.in_session(&fixture.case, index, None, emit, work)).await {
                Ok(Outcome { retry_after: Some(delay), .. }) => {
                    tokio::time::timeout(delay, self.signalled()).await.ok();
                    continue;
                }
                Ok(teardown) => Some(teardown),
                Err(no_session) => {
                    fixture.publish(*no_session, || None);
                    None
                }
            };
            fixture.torn_down.set(teardown.into()).ok();
            return;
        }
    }

    /// Gives what came of the teardown. A set-up that broke and is to be tried again is torn down at once.
    async fn run_fixture(
        &self,
        fixture: &Fixture,
        session: &mut Session<'_, BrowserPage>,
        number: u32,
        emit: &dyn Fn(Event),
    ) -> Outcome {
        let ending = self.run_steps(session).await;
        let (retry_after, has_passed) =
            (super::attempt::retry_after(&ending, number, session.settings), ending.is_ok());
        let set_up = self.conclude(session, ending, emit).await;
        session.transcript.tokens = Tokens::default();
        match (&set_up.attempt.failure, retry_after) {
            (Some(Failure { message, .. }), Some(_)) => {
                emit(Event::Warning(format!("the {} broke, and is tried again: {message}", fixture.case.name)));
            }
            _ => {
                let handover = || Handover::new(&fixture.case, &Needs::of_case(&fixture.case), &session.variables);
                fixture.publish(set_up, || has_passed.then(handover));
                fixture.released.wait().await;
            }
        }
        let ending = self.tear_down(session, Ok(()), emit).await;
        if has_passed && ending.is_ok() {
            self.keep_mock(session);
        }
        let teardown = self.conclude(session, ending, emit).await;
        if let Some(Failure { message, .. }) = teardown.attempt.failure.as_ref().filter(|_| retry_after.is_some()) {
            emit(Event::Warning(format!("after the {} broke, {message}", fixture.case.name)));
        }
        Outcome { retry_after, ..teardown }
    }

    /// Sets up the file of the first case, and gives what came of that.
    pub(super) async fn set_up_first_file(&self) -> Option<Attempt> {
        let fixture = self.files.fixture(self.program.cases.first()?)?;
        fixture.wanted.set(0).ok();
        fixture.set_up.wait().await;
        fixture.unreported.take().map(|outcome| outcome.attempt)
    }

    /// An attempt at a case, once its file is set up.
    pub(super) async fn attempt_after_set_up(&self, index: usize, number: u32, emit: &dyn Fn(Event)) -> Outcome {
        let case = &self.program.cases[index];
        let Some(fixture) = self.files.fixture(case) else { return self.attempt(index, number, emit).await };
        let is_first = fixture.wanted.set(index).is_ok();
        let mut outcome = match fixture.set_up.wait().await {
            Ok(_) => self.attempt(index, number, emit).await,
            Err((kind, failure, clues)) => {
                let mut failure =
                    Failure { screenshot: failure.screenshot.clone().filter(|_| is_first), ..failure.clone() };
                failure.message.insert_str(0, SETUP_FAILED);
                let stop =
                    Stop { cause: Cause::BrokenForGood, kind: *kind, failure: Box::new(failure), clues: clues.clone() };
                self.never_began(case, &self.settings(case).0, stop)
            }
        };
        if is_first && let Some(set_up) = fixture.unreported.take() {
            outcome.begin_with(set_up);
        }
        outcome
    }

    /// After the last case of a file, whose `outcome` then reports them: the teardowns of the presets that the file's
    /// cases have shared, and the file's own.
    pub(super) async fn tear_down_file(&self, index: usize, outcome: &mut Outcome, emit: &dyn Fn(Event)) {
        let case = &self.program.cases[index];
        for preset in self.shared_presets.to_tear_down(case.script.at.file) {
            let work = async |session: &mut Session<'_, BrowserPage>| {
                preset.resume_for_teardown(session).await;
                let ending = self.tear_down(session, Ok(()), emit).await;
                self.conclude(session, ending, emit).await
            };
            outcome.end_with(
                Box::pin(self.in_session(&preset.case, index, None, emit, work)).await.unwrap_or_else(|it| *it),
            );
        }
        if let Some(fixture) = self.files.fixture(case) {
            fixture.released.set(()).ok();
            fixture.torn_down.wait().await.take().into_iter().for_each(|teardown| outcome.end_with(teardown));
        }
    }
}
