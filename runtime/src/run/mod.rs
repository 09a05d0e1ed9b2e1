//! A run in the browser: a pool of workers takes the cases in order, and tells what happens as events.

mod attempt;
mod challenging;
mod fixtures;
mod live;
mod login;
mod outcome;
mod overview;
mod preflight;
mod serve;
mod shared_presets;
mod signals;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use futures::future::{FutureExt, join_all};
use tokio::sync::SetOnce;

use self::fixtures::Files;
pub use self::live::Left;
pub use self::overview::results_dir;
use self::serve::Servers;
use self::shared_presets::SharedPresets;
use self::signals::Signal;
use crate::baselines::Baselines;
use crate::browser::Browsers;
use crate::event::{Attempt, Event, FailureKind, FullEvent, RunEnd, RunInfo, Status};
use crate::input::needs::Needs;
use crate::input::program::Program;
use crate::input::settings::{Layers, Options};
use crate::mock::{self, Mock};
use crate::model::Models;
use crate::recordings::Recordings;
use crate::request::Clients;
use crate::session::Transcript;
pub use crate::session::{Element, Live, Tried};
use crate::system::env_vars::EnvVars;

const SHUTDOWN_GRACE: Duration = Duration::from_secs(3);

pub struct Run<'a> {
    program: &'a Program,
    layers: Layers,
    info: RunInfo,
    browsers: Rc<Browsers>,
    /// The browsers are the caller's, and outlive the run.
    keeps_browsers: bool,
    models: Models,
    clients: Clients,
    recordings: Recordings<'a>,
    baselines: Baselines,
    servers: Servers,
    shared_presets: SharedPresets,
    files: Files,
    mocks: RefCell<BTreeMap<String, Mock>>,
    /// The first case that no worker has taken, and the first that no context has been warmed for.
    next: Cell<usize>,
    next_cold: Cell<usize>,
    has_failure: Cell<bool>,
    signal: SetOnce<Signal>,
    second_signal: SetOnce<Signal>,
    /// The user has been told why the run goes on after a signal.
    has_announced_teardown: Cell<bool>,
}

/// How a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    Passed,
    /// A case failed or broke, or a file could not be written.
    Failed,
    /// With the exit code that a shell gives for the signal.
    Signalled(u8),
}

impl Ending {
    pub fn code(self) -> u8 {
        match self {
            Self::Passed => 0,
            Self::Failed => 1,
            Self::Signalled(code) => code,
        }
    }
}

/// Listens from now on for the signals that end a run, and gives the exit code for the first of them.
pub fn signalled() -> Result<impl Future<Output = u8>> {
    Ok(signals::listen().context("cannot listen for signals")?.map(|signal| signal.code))
}

impl<'a> Run<'a> {
    /// Fails if the set-up is wrong, and nothing should run.
    pub fn prepare(program: &'a Program, options: Options, vars: EnvVars) -> Result<Self> {
        let mut layers = Layers::new(options, vars)?;
        let info = overview::describe(program, &mut layers)?;
        let run = Self {
            program,
            info,
            browsers: Rc::new(Browsers::new(layers.options.skips_sandbox(&layers.vars)?)),
            keeps_browsers: false,
            models: Models::new(layers.options.max_tokens),
            clients: Clients::new(&layers.vars),
            recordings: Recordings::new(program, layers.options.recording),
            baselines: Baselines::new(layers.options.recording),
            layers,
            servers: Servers::default(),
            shared_presets: SharedPresets::default(),
            files: Files::new(&program.cases),
            mocks: RefCell::default(),
            next: Cell::new(0),
            next_cold: Cell::new(0),
            has_failure: Cell::new(false),
            signal: SetOnce::new(),
            second_signal: SetOnce::new(),
            has_announced_teardown: Cell::new(false),
        };
        run.preflight()?;
        Ok(run)
    }

    /// Uses browsers that may be running already, and leaves them running with a page prepared for the next run.
    pub fn with_browsers(self, browsers: Rc<Browsers>) -> Self {
        Self { browsers, keeps_browsers: true, ..self }
    }

    /// Ends the run as Ctrl-C does: no further step begins, and the teardowns still run.
    pub fn interrupt(&self, by: &'static str) {
        self.has_announced_teardown.set(true);
        self.signal.set(Signal { name: by, ..signals::INTERRUPT }).ok();
    }

    pub async fn execute(&self, emit: &dyn Fn(Event)) -> Result<Ending> {
        self.execute_full(&|full| emit(full.event)).await
    }

    /// Like [`Self::execute`], and tells all that is known about each event.
    pub async fn execute_full(&self, emit: &dyn Fn(FullEvent)) -> Result<Ending> {
        let signal = signals::listen().context("cannot listen for signals")?;
        let watch = async {
            let first = tokio::select! {
                signal = signal => signal,
                signal = signals::end_of_input(), if self.layers.options.stop_on_eof => signal,
            };
            self.signal.set(first).ok();
            if let Ok(second) = signals::next_deliberate().await {
                self.second_signal.set(second).ok();
            }
            std::future::pending().await
        };
        tokio::select! {
            () = watch => {}
            () = self.run_cases(emit) => {}
        }
        if let Some(error) = self.browsers.set_up_error() {
            return Err(error.clone().into());
        }
        Ok(match self.signal.get() {
            Some(signal) => Ending::Signalled(signal.code),
            None if self.has_failure.get() => Ending::Failed,
            None => Ending::Passed,
        })
    }

    async fn run_cases(&self, emit_full: &dyn Fn(FullEvent)) {
        let emit = &|event: Event| emit_full(event.into());
        let began = Instant::now();
        emit(Event::RunStarted(self.info.clone()));
        let workers = (self.info.parallel as usize).min(self.program.cases.len());
        tokio::select! {
            _ = join_all((0..workers).map(|worker| self.work(worker, emit_full))) => {}
            () = self.serve_fixtures(emit) => {}
        }
        let was_cut_off = self.signal.initialized() || self.browsers.set_up_error().is_some();
        let stopped = self.why_stopped().filter(|_| was_cut_off || self.next.get() < self.program.cases.len());
        for index in self.next.get()..self.program.cases.len() {
            emit(Event::AttemptFinished(Box::new(self.skip(index, stopped.clone()))));
        }
        let locks_written = self.save_files(emit);
        emit(Event::RunFinished(RunEnd { elapsed: began.elapsed(), stopped, locks_written }));
        if self.keeps_browsers {
            self.browsers.drop_warmed();
            self.warm_from(0);
            return;
        }
        // A browser that is kept open waits for its user, who may press Ctrl-C instead of closing it.
        tokio::select! {
            () = self.browsers.shutdown() => {}
            () = self.signalled().then(|_| tokio::time::sleep(SHUTDOWN_GRACE)) => {}
        }
    }

    async fn work(&self, worker: usize, emit_full: &dyn Fn(FullEvent)) {
        let emit = &|event: Event| emit_full(event.into());
        while self.why_stopped().is_none()
            && let Some(case) = self.program.cases.get(self.next.get())
        {
            let index = self.next.replace(self.next.get() + 1);
            if case.script.skip.is_some() {
                emit(Event::AttemptFinished(Box::new(self.skip(index, case.script.skip.clone()))));
                continue;
            }
            self.files.enter(case);
            for number in 1.. {
                emit(Event::CaseStarted { case: index, name: case.name.clone() });
                let mut outcome = self.attempt_after_set_up(index, number, emit).await;
                if outcome.failure_kind == Some(FailureKind::Browser) && self.browsers.set_up_error().is_some() {
                    (outcome.attempt, outcome.failure_kind, outcome.retry_after) =
                        (self.skip(index, self.why_stopped()), None, None);
                }
                let retry_after = outcome.retry_after;
                if retry_after.is_none() {
                    // Noted first, since with --fail-fast it makes this case the last of its file.
                    self.note_status(outcome.attempt.status);
                    if self.files.leave(case, self.why_stopped().is_some()) {
                        self.tear_down_file(index, &mut outcome, emit).await;
                        self.note_status(outcome.attempt.status);
                    }
                }
                outcome.attempt =
                    Attempt { case: index, number, is_last: retry_after.is_none(), worker, ..outcome.attempt };
                emit_full(outcome.into_event());
                let Some(delay) = retry_after else { break };
                tokio::time::timeout(delay, self.signalled()).await.ok();
            }
        }
    }

    fn note_status(&self, status: Status) {
        self.has_failure.update(|before| before || matches!(status, Status::Failed | Status::Error));
    }

    fn skip(&self, index: usize, skip_reason: Option<String>) -> Attempt {
        let case = &self.program.cases[index];
        let mut attempt = Transcript::default().conclude(Ok(()), case, self.program);
        self.settings(case).0.secrets().hide_in_attempt(&mut attempt);
        let (provider, model) = (self.info.provider.clone(), self.info.model.clone());
        Attempt { case: index, status: Status::Skipped, unverified: false, skip_reason, provider, model, ..attempt }
    }

    /// Has the browser prepare a context for one of the cases that are still to come.
    fn warm_next(&self) {
        self.warm_from(self.next.get().max(self.next_cold.get()));
    }

    fn warm_from(&self, from: usize) {
        let mut coming = self.program.cases.iter().enumerate().skip(from);
        let next = coming.find(|(_, case)| case.script.skip.is_none() && Needs::of_case(case).page);
        self.next_cold.set(next.map_or(self.program.cases.len(), |(index, _)| index + 1));
        if let Some((_, case)) = next
            && let (_, Ok(settings)) = self.settings(case)
        {
            self.browsers.warm_for(&settings.page);
        }
    }

    async fn signalled(&self) -> Signal {
        *self.signal.wait().await
    }

    fn why_stopped(&self) -> Option<String> {
        match self.signal.get() {
            Some(signal) => Some(format!("interrupted by {}", signal.name)),
            None if self.browsers.set_up_error().is_some() => Some("the browser cannot start".into()),
            None => (self.layers.options.fail_fast && self.has_failure.get()).then(|| "--fail-fast".into()),
        }
    }

    fn baseline_warnings(&self) -> impl Iterator<Item = String> {
        let written = self.baselines.take_written().into_iter();
        written.map(|path| format!("wrote the baseline {}; look at it, and commit it", self.program.shown(&path)))
    }

    /// Writes the lock files and the mock, and gives the paths of the former.
    fn save_files(&self, emit: &dyn Fn(Event)) -> Vec<PathBuf> {
        let is_complete = self.program.is_whole && !self.has_failure.get() && self.why_stopped().is_none();
        let complain = |error: anyhow::Error| {
            self.has_failure.set(true);
            emit(Event::Warning(format!("{error:#}")));
        };
        let locks = self.recordings.save(is_complete).into_iter().filter_map(|saved| saved.map_err(complain).ok());
        let locks = locks.map(|path| self.program.shown(&path).into()).collect();
        self.baseline_warnings().map(Event::Warning).for_each(emit);
        match (&self.layers.options.save_mock, self.mocks.take()) {
            (None, _) => {}
            (Some(path), mocks) if mocks.is_empty() => {
                emit(Event::Warning(format!("{} was not written, because no case passed", path.display())));
            }
            (Some(path), mocks) => mock::save(mocks, path).unwrap_or_else(complain),
        }
        locks
    }
}
