//! A session whose client says when each step runs, and may edit the case in between.
//!
//! The client compiles each edit, and gives the session the new program. So a step that is tried runs exactly as it
//! will once it is saved, and its recording has the key that a run looks for.

mod editing;
mod looking;

use std::cell::Cell;
use std::mem::take;
use std::time::Duration;

use anyhow::Result;
use burunner_compiler::plan::{Owner, Section, Step};

pub use self::looking::Element;
use super::{Cause, Phase, Session, Stop, step_name};
use crate::event::{Clue, Failure, SourceLine, StepResult};
use crate::input::program::Program;
use crate::page::{BrowserPage, Page};
use crate::recordings::LockChange;

/// How long the browser may take to tell its cookies or its address after a step.
const GLIMPSE: Duration = Duration::from_secs(2);

/// What came of a step. Secrets are already removed.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Tried {
    pub steps: Vec<StepResult>,
    pub failure: Option<Failure>,
    pub clues: Vec<Clue>,
    pub warnings: Vec<String>,
    /// That the page has another address now, or an open dialog.
    pub news: Vec<String>,
}

/// The first case of a program, stopped between two steps. The client may drop any of its futures, and go on.
pub struct Live<'s, 'a> {
    session: &'s mut Session<'a, BrowserPage>,
    /// How many steps lie behind, those of presets included.
    done: usize,
    /// All steps lie behind, and `expect` has held since.
    is_finished: bool,
    has_skipped: bool,
    /// Of written steps. A repair among them counts only once the case has passed.
    lock_changes: Vec<LockChange>,
    address: String,
    keeps_ctrl_c: &'s Cell<bool>,
}

/// Puts the session in order after a step, also when the step is cut off.
struct UnderWay<'l, 's, 'a> {
    live: &'l mut Live<'s, 'a>,
    /// The transcript keeps this many steps and lock changes.
    steps: usize,
    lock_changes: usize,
    /// The program to go back to, where the step is on trial.
    way_back: Option<&'a Program>,
}

impl Drop for UnderWay<'_, '_, '_> {
    fn drop(&mut self) {
        let session = &mut *self.live.session;
        session.transcript.blame(0, Stop::new(Cause::Broken, "interrupted"));
        session.transcript.steps.truncate(self.steps);
        session.transcript.lock_changes.truncate(self.lock_changes);
        session.leave_phrases();
        if let Some(program) = self.way_back {
            self.live.switch_to(program);
        }
    }
}

impl<'s, 'a> Live<'s, 'a> {
    pub(crate) fn new(session: &'s mut Session<'a, BrowserPage>, keeps_ctrl_c: &'s Cell<bool>) -> Self {
        session.transcript.notes_findings = true;
        let (lock_changes, address) = (Vec::new(), "about:blank".into());
        let mut live =
            Self { session, done: 0, is_finished: false, has_skipped: false, lock_changes, address, keeps_ctrl_c };
        live.move_to(0);
        live
    }

    /// From now on Ctrl-C does not end the session, because the client listens for it.
    pub fn keep_ctrl_c(&self) {
        self.keeps_ctrl_c.set(true);
    }

    /// The steps of the presets and of the case, each with its name.
    pub fn steps(&self) -> Vec<(SourceLine, String)> {
        let shown = |step: &Step| {
            let source = self.session.program.source(step.at);
            (SourceLine { text: self.hide(&source.text), ..source }, self.hide(&step_name(step)))
        };
        self.written_steps().map(shown).collect()
    }

    /// How many of [`Self::steps`] lie behind.
    pub fn done(&self) -> usize {
        self.done
    }

    pub fn left(&self) -> usize {
        self.written_steps().count() - self.done
    }

    /// How many of the case's own steps lie behind. Nothing while a preset has steps left.
    pub fn own_done(&self) -> Option<usize> {
        self.session.case.script.sections.last()?.steps.len().checked_sub(self.left())
    }

    /// Whether all steps lie behind, and `expect` has held since.
    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    pub fn has_skipped(&self) -> bool {
        self.has_skipped
    }

    /// Whether a check was evaluated and found true.
    pub fn has_proof(&self) -> bool {
        self.session.transcript.has_proof
    }

    pub fn hide(&self, text: &str) -> String {
        self.session.variables.secrets().hide(text)
    }

    /// Runs the next step, and moves on if it passes. After the last step it holds the case to `expect`.
    /// With `goes_on`, the client runs the step after this one at once.
    pub async fn run_next(&mut self, goes_on: bool) -> Tried {
        let mut ahead = self.written_steps().skip(self.done);
        let Some(step) = ahead.next() else { return self.finish().await };
        self.session.checks.expect_next(ahead.next().filter(|_| goes_on));
        let mut under_way = self.begin(None);
        let outcome = under_way.live.session.step(step).await;
        let tried = under_way.live.report(outcome, under_way.steps).await;
        if tried.failure.is_none() {
            under_way.count();
        }
        tried
    }

    /// Moves past the next step, if there is one.
    pub fn skip(&mut self) {
        self.has_skipped |= self.left() > 0;
        self.move_to(self.done + self.left().min(1));
    }

    /// Writes the lock files that have changed, and gives their names.
    pub fn save_recordings(&mut self) -> Result<Vec<String>> {
        let Session { recordings, transcript, program, .. } = &*self.session;
        recordings.confirm([&self.lock_changes[..], &transcript.lock_changes].concat(), false);
        recordings.save(false).into_iter().map(|path| Ok(program.shown(&path?))).collect()
    }

    /// Ends when the window is closed or the browser breaks, and says which.
    pub async fn closed(&mut self) -> String {
        while let Some(page) = self.session.page.if_open() {
            if let Err(fault) = page.pause(Duration::from_secs(60)).await {
                return fault.to_string();
            }
        }
        std::future::pending().await
    }

    async fn finish(&mut self) -> Tried {
        let under_way = self.begin(None);
        let session = &mut *under_way.live.session;
        let own_steps = session.case.script.sections.last().map_or(&[][..], |own| &own.steps[..]);
        session.transcript.has_proof |= Step::end_in_status_check(own_steps);
        let outcome = async {
            session.confirm_checks().await?;
            session.finish().await?;
            session.evidence().await?;
            session.report_problems()
        };
        let outcome = outcome.await;
        let tried = under_way.live.report(outcome, under_way.steps).await;
        drop(under_way);
        self.is_finished = tried.failure.is_none();
        if self.is_finished && !self.has_skipped {
            self.lock_changes.append(&mut self.session.transcript.lock_changes);
            self.session.recordings.confirm(take(&mut self.lock_changes), true);
        }
        tried
    }

    /// A case's allowances hold for each step here, since a person may try any number of them.
    fn begin(&mut self, way_back: Option<&'a Program>) -> UnderWay<'_, 's, 'a> {
        self.move_to(self.done);
        let session = &mut *self.session;
        (session.model_calls, session.rounds) = (0, 0);
        let (steps, lock_changes) = (session.transcript.steps.len(), session.transcript.lock_changes.len());
        UnderWay { live: self, steps, lock_changes, way_back }
    }

    /// Tells of the transcript's steps from the index `first` on.
    async fn report(&mut self, mut outcome: Result<(), Stop>, first: usize) -> Tried {
        let news = self.news().await;
        let session = &mut *self.session;
        let mut clues = Vec::new();
        if let Err(stop) = &mut outcome {
            session.mention_unmatched_route(stop);
            stop.failure.console_errors = session.page.journal().errors();
            clues = session.clues_to(stop);
        }
        let mut failure = outcome.err().map(|stop| *session.transcript.blame(0, stop).failure);
        let mut steps = session.transcript.steps[first..].to_vec();
        let secrets = session.variables.secrets();
        secrets.hide_in_steps(&mut steps);
        failure.iter_mut().for_each(|failure| secrets.hide_in_failure(failure));
        Tried { steps, failure, clues, warnings: take(&mut session.transcript.warnings), news }
    }

    async fn news(&mut self) -> Vec<String> {
        self.session.page.remember_cookies(GLIMPSE).await;
        let Some(page) = self.session.page.if_open() else { return Vec::new() };
        let Ok(Some((address, dialog))) = tokio::time::timeout(GLIMPSE, page.whereabouts()).await else {
            return Vec::new();
        };
        let moved = (!address.is_empty() && address != self.address).then(|| format!("now at {address}"));
        self.address = address;
        moved.into_iter().chain(dialog.map(|it| format!("{it} is open"))).map(|line| self.hide(&line)).collect()
    }

    /// The teardown of a preset or of the case is due as soon as its first step is next.
    fn move_to(&mut self, done: usize) {
        let sections = &self.session.case.script.sections;
        let steps_before = |index: usize| sections[..index].iter().map(|it| it.steps.len()).sum::<usize>();
        let begun = &sections[..(0..sections.len()).take_while(|&index| steps_before(index) <= done).count()];
        let is_in_case = matches!(begun.last(), Some(Section { owner: Owner::Case(_), .. }));
        self.session.phase = if is_in_case { Phase::Steps } else { Phase::SetUp };
        self.session.teardown.due = begun.iter().filter(|it| !it.teardown.is_empty()).cloned().collect();
        self.done = done;
    }

    fn written_steps(&self) -> impl Iterator<Item = &'a Step> + use<'a> {
        self.session.case.script.sections.iter().flat_map(|section| section.steps.iter())
    }
}

impl UnderWay<'_, '_, '_> {
    /// Lets the step stand, and moves past it.
    fn count(&mut self) {
        (self.steps, self.lock_changes, self.way_back) = (usize::MAX, usize::MAX, None);
        self.live.move_to(self.live.done + 1);
    }
}

impl Session<'_, BrowserPage> {
    /// Lets the teardown open a new page for each user whose window was closed.
    pub fn replace_broken_pages(&mut self) {
        for name in self.users.names() {
            self.become_user(&name);
            if self.page.if_open().is_some_and(|page| page.breakdown().is_some()) {
                self.page.discard();
                (self.memory.has_started, self.memory.notes_seen) = (false, 0);
            }
        }
    }
}
