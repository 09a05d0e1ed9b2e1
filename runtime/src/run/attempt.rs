//! One attempt at one case, in a browser context of its own.

use std::time::Duration;

use anyhow::Result;
use burunner_compiler::plan::{Case, Cookie, Owner, Step};
use futures::future::{FutureExt, LocalBoxFuture};

use super::Run;
use super::login::{cookies, stored_login};
use super::outcome::Outcome;
use super::signals::Signal;
use crate::browser::{BrowserPage, StorageState};
use crate::event::{Event, FailureKind, TraceMode};
use crate::input::needs::Needs;
use crate::input::settings::{RecordingMode, Settings};
use crate::mock::Mock;
use crate::session::{
    Cause, Hook, ModelAccess, PageAnswers, Parts, ServerAccess, Session, Stop, Tracer, Transcript, Visitor, step_name,
};
use crate::values::variables::Variables;

impl Run<'_> {
    /// Fresh variables for `case`, and the settings that they give.
    pub(super) fn settings(&self, case: &Case) -> (Variables, Result<Settings>) {
        let mut variables = Variables::new(case, self.layers.vars.clone());
        if let Some(handover) = self.files.handover(case) {
            handover.give(case, &mut variables);
        }
        variables.learn_secrets();
        let settings =
            self.layers.settings(&case.script.config, &variables, &self.program.folder).and_then(|mut settings| {
                if let Some(folder) = &settings.serve {
                    settings.base_url.get_or_insert(self.servers.address(folder)?);
                }
                settings.read_browser_settings(&case.script.config, &variables)?;
                settings.model.secrets().iter().for_each(|key| variables.add_secret("api_key", key));
                Ok(settings)
            });
        let settings = settings.map_err(|error| anyhow::Error::msg(variables.secrets().hide(&format!("{error:#}"))));
        (variables, settings)
    }

    /// `number` counts from 1.
    pub(super) async fn attempt(&self, index: usize, number: u32, emit: &dyn Fn(Event)) -> Outcome {
        match self.layers.options.challenge {
            Some(_) => self.challenge(index, number, emit).boxed_local().await,
            None => self.attempt_with(index, number, None, emit).await,
        }
    }

    pub(super) async fn attempt_with(
        &self,
        index: usize,
        number: u32,
        hook: Option<&dyn Hook<BrowserPage>>,
        emit: &dyn Fn(Event),
    ) -> Outcome {
        let work = async |session: &mut Session<'_, BrowserPage>| {
            let ending = self.run_steps(session).await;
            let retry_after = retry_after(&ending, number, session.settings);
            let ending = self.tear_down(session, ending, emit).await;
            if ending.is_ok() {
                self.keep_mock(session);
            }
            Outcome { retry_after, ..self.conclude(session, ending, emit).await }
        };
        Box::pin(self.in_session(&self.program.cases[index], index, hook, emit, work))
            .await
            .unwrap_or_else(|outcome| *outcome)
    }

    /// Does `work` in a new session for `case`, whose steps are announced as those of the run's case `index`. The error
    /// is the outcome of a case whose settings are wrong.
    pub(super) async fn in_session(
        &self,
        case: &Case,
        index: usize,
        hook: Option<&dyn Hook<BrowserPage>>,
        emit: &dyn Fn(Event),
        work: impl AsyncFnOnce(&mut Session<'_, BrowserPage>) -> Outcome,
    ) -> Result<Outcome, Box<Outcome>> {
        let (variables, settings) = self.settings(case);
        let prepared = settings
            .map_err(|error| Stop::of_error(Cause::BrokenForGood, error.as_ref()))
            .and_then(|settings| Ok((cookies(case, &variables, &settings)?, stored_login(&settings)?, settings)));
        let (cookies, login, settings) = prepared.map_err(|stop| self.never_began(case, &variables, stop))?;
        let is_frozen = self.layers.options.recording == RecordingMode::Frozen;
        let announcer = Announcer { case: index, emit };
        let mut hooks: Vec<&dyn Hook<BrowserPage>> = vec![&announcer, &Tracer];
        hooks.extend(hook);
        let parts = Parts {
            program: self.program,
            case,
            settings: &settings,
            recordings: &self.recordings,
            baselines: &self.baselines,
            model: if is_frozen { ModelAccess::Frozen } else { ModelAccess::Live(&self.models) },
            server: ServerAccess::Live(&self.clients),
            open_page: &|visitor| self.open_page(&settings, login.as_ref(), &cookies, &hooks, visitor).boxed_local(),
            hooks: &hooks,
        };
        let mut session = Session::new(parts, variables);
        let of_login = login.iter().flat_map(StorageState::cookies).cloned();
        session.page.start_with_cookies(of_login.chain(cookies.iter().map(Into::into)).collect());
        session.transcript.observed = self.layers.options.save_mock.is_some().then(PageAnswers::default);
        Ok(work(&mut session).await)
    }

    pub(super) fn never_began(&self, case: &Case, variables: &Variables, mut stop: Stop) -> Outcome {
        let (failure_kind, clues) = (Some(stop.kind), std::mem::take(&mut stop.clues));
        let mut attempt = Transcript::default().conclude(Err(stop), case, self.program);
        variables.secrets().hide_in_attempt(&mut attempt);
        let (later_failures, attachments, trace) = Default::default();
        Outcome { attempt, failure_kind, challenge: None, later_failures, attachments, clues, trace, retry_after: None }
    }

    /// All of a case but its teardown, until its time is up or a signal comes.
    pub(super) async fn run_steps(&self, session: &mut Session<'_, BrowserPage>) -> Result<(), Stop> {
        let mut ending = tokio::select! {
            biased;
            stop = self.cut_off(session.settings) => Err(stop),
            ending = self.run_case(session) => ending,
        };
        if let Err(stop) = &mut ending {
            session.mention_unmatched_route(stop);
            session.illustrate(stop).await;
        }
        // The last action may have had its effect only now, and a step that is cut off calls no hook.
        if ending.is_err() || session.settings.trace == Some(TraceMode::On) {
            session.film().await;
        }
        ending
    }

    /// A first signal lets a teardown run, and a second one ends it.
    pub(super) async fn tear_down(
        &self,
        session: &mut Session<'_, BrowserPage>,
        ending: Result<(), Stop>,
        emit: &dyn Fn(Event),
    ) -> Result<(), Stop> {
        let cut_off = async {
            self.signalled().await;
            if !self.has_announced_teardown.replace(true) {
                emit(Event::Warning("the teardowns still run; press Ctrl-C again to give them up".into()));
            }
            interrupted(*self.second_signal.wait().await)
        };
        let had_passed = ending.is_ok();
        let mut ending = session.tear_down(ending, cut_off).await;
        if had_passed && let Err(stop) = &mut ending {
            session.illustrate(stop).await;
        }
        ending
    }

    pub(super) fn keep_mock(&self, Session { case, transcript, variables, .. }: &mut Session<'_, BrowserPage>) {
        let mock = transcript.observed.take().map(|answers| Mock::of_run(answers, &transcript.log, variables));
        self.mocks.borrow_mut().extend(mock.map(|mock| (case.name.clone(), mock)));
    }

    /// Takes what the session has done so far, as reporters may see it.
    pub(super) async fn conclude(
        &self,
        session: &mut Session<'_, BrowserPage>,
        ending: Result<(), Stop>,
        emit: &dyn Fn(Event),
    ) -> Outcome {
        let (mut trace, snapshots) = session.take_trace(ending.is_err());
        let Session { case, settings, variables, transcript, .. } = session;
        let clues = ending.as_ref().err().into_iter().flat_map(|stop| &stop.clues);
        let clues = clues.map(|clue| clue.kind.with(variables.secrets().hide(&clue.text))).collect();
        self.recordings.confirm(std::mem::take(&mut transcript.lock_changes), ending.is_ok());
        let warnings = std::mem::take(&mut transcript.warnings);
        if ending.is_ok() {
            warnings.into_iter().map(Event::Warning).for_each(emit);
        }
        let failure_kind = ending.as_ref().err().map(|stop| stop.kind);
        let mut attempt = transcript.conclude(ending, case, self.program);
        (attempt.provider, attempt.model) = settings.model.names();
        variables.secrets().hide_in_attempt(&mut attempt);
        let mut later_failures = std::mem::take(&mut transcript.later_failures);
        later_failures.iter_mut().for_each(|failure| variables.secrets().hide_in_failure(failure));
        if failure_kind.is_some() {
            tokio::select! {
                biased;
                _ = self.signalled() => {}
                () = self.browsers.discard_if_hung(&settings.page) => {}
            }
        }
        let attachments = std::mem::take(&mut transcript.attachments);
        tokio::select! {
            biased;
            _ = self.signalled() => {}
            drawn = session.draw(snapshots, &mut trace) => if let Err(Stop { failure, .. }) = drawn {
                let why = session.variables.secrets().hide(&failure.message);
                emit(Event::Warning(format!("the report lacks pictures of {}: {why}", attempt.name)));
            }
        }
        Outcome { attempt, failure_kind, challenge: None, later_failures, attachments, clues, trace, retry_after: None }
    }

    async fn cut_off(&self, settings: &Settings) -> Stop {
        let limit = settings.case_timeout;
        tokio::select! {
            signal = self.signalled() => interrupted(signal),
            () = settings.model.wait_out(limit.unwrap_or_default()), if limit.is_some() => {
                Stop::new(Cause::Broken, format!("the case timed out after {}s", limit.unwrap_or_default().as_secs_f64()))
                    .with_kind(FailureKind::Timeout)
                    .with_help("`case_timeout` or --case-timeout sets the limit")
            }
        }
    }

    async fn open_page(
        &self,
        settings: &Settings,
        login: Option<&StorageState>,
        cookies: &[Cookie<String>],
        hooks: &[&dyn Hook<BrowserPage>],
        visitor: Visitor,
    ) -> Result<BrowserPage, Stop> {
        let mut spec = settings.page.clone();
        spec.extras.is_guest = visitor == Visitor::Guest;
        let mut page = self.browsers.open_for(&spec).await?;
        page.use_access(&settings.access).await?;
        if let Some(clock) = &settings.clock {
            page.shift_clock(clock.offset_ms()).await?;
        }
        for hook in hooks {
            hook.page_opened(&mut page).await?;
        }
        if visitor == Visitor::Guest {
            return Ok(page);
        }
        match self.layers.options.challenge {
            // The same case is about to run again.
            Some(_) => self.browsers.warm_for(&spec),
            None => self.warm_next(),
        }
        if let Some(login) = login {
            page.restore(login).await?;
        }
        if !cookies.is_empty() {
            page.add_cookies(cookies).await?;
        }
        Ok(page)
    }

    async fn run_case(&self, session: &mut Session<'_, BrowserPage>) -> Result<(), Stop> {
        // Only the browser can read the cookies of a kept profile, which a request before the first page must have too.
        if session.settings.page.launch.user_data_dir.is_some()
            && let Needs { page: true, request: true, .. } = Needs::of_case(session.case)
        {
            session.page.open().await?;
        }
        self.shared_presets.run(&session.case.script.sections, session).await?;
        session.finish().await?;
        session.evidence().await?;
        session.report_problems()?;
        let is_case = session.case.script.sections.iter().any(|section| matches!(section.owner, Owner::Case(_)));
        if self.layers.options.require_evidence && is_case && !session.transcript.has_proof {
            return Err(Stop::untrue("the case is unverified: it checks nothing, and --require-evidence is set")
                .with_kind(FailureKind::Unverified)
                .with_help("add a claim such as `Verify that…`, an `assert` step or `expect`"));
        }
        Ok(())
    }
}

/// The time to wait before another attempt, if attempt `number` calls for one.
pub(super) fn retry_after(ending: &Result<(), Stop>, number: u32, settings: &Settings) -> Option<Duration> {
    let is_broken = ending.as_ref().is_err_and(|stop| stop.cause == Cause::Broken);
    (is_broken && number <= settings.retries).then_some(settings.retry_delay)
}

fn interrupted(signal: Signal) -> Stop {
    Stop::new(Cause::BrokenForGood, format!("interrupted by {}", signal.name)).with_kind(FailureKind::Interrupted)
}

/// Tells the reporters of each step as it begins.
struct Announcer<'a> {
    case: usize,
    emit: &'a dyn Fn(Event),
}

impl<P> Hook<P> for Announcer<'_> {
    fn before<'s>(&'s self, session: &'s mut Session<'_, P>, step: &'s Step) -> LocalBoxFuture<'s, ()> {
        let step = session.variables.secrets().hide(&step_name(step));
        tracing::debug!("{:?}: {step}", session.phase);
        (self.emit)(Event::StepStarted { case: self.case, step });
        async {}.boxed_local()
    }
}
