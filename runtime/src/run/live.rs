//! One case in the hands of a client, between the set-up and the teardowns that a run would give it.

use std::cell::Cell;

use anyhow::{Context, Result};

use super::fixtures::SETUP_FAILED;
use super::outcome::Outcome;
use super::{Run, signals};
use crate::browser::BrowserPage;
use crate::event::{Attempt, Event};
use crate::input::program::Program;
use crate::input::settings::Options;
use crate::session::{Cause, Live, Session, Stop, Tried};
use crate::system::env_vars::EnvVars;

/// How a live session ended.
#[non_exhaustive]
pub struct Left {
    /// The exit code for the signal that ended it.
    pub signal: Option<u8>,
    /// The teardowns. Where the client never got its turn, this has the failure of the file's `setup`.
    pub teardown: Tried,
}

impl Run<'_> {
    /// Hands the first case of `program` to `work`, until that ends or a signal comes. Then the teardowns run, and if
    /// `is_saved` says so, the recordings that they have made are written.
    pub async fn live(
        program: &Program,
        mut options: Options,
        vars: EnvVars,
        work: impl AsyncFnOnce(Live<'_, '_>),
        is_saved: impl Fn() -> bool,
    ) -> Result<Left> {
        options.is_live = true;
        (options.config.retry_count, options.config.keep_browser_open) = (Some(0), Some(false));
        let run = Run::prepare(program, options, vars)?;
        let keeps_ctrl_c = Cell::new(false);
        let first_signal = signals::listen().context("cannot listen for signals")?;
        let watch = async {
            let mut signal = first_signal.await;
            while signal.code == signals::INTERRUPT.code && keeps_ctrl_c.get() {
                signal = signals::listen()?.await;
            }
            run.signal.set(signal).ok();
            run.second_signal.set(signals::next_deliberate().await?).ok();
            Ok::<_, std::io::Error>(())
        };
        let case = async {
            tokio::select! {
                outcome = run.lend_to_client(work, &keeps_ctrl_c) => outcome,
                _ = async { tokio::join!(watch, run.serve_fixtures(&log)) } => unreachable!("fixtures are served for ever"),
            }
        };
        let Outcome { attempt: Attempt { mut steps, failure, .. }, later_failures, clues, .. } = case.await;
        let mut warnings: Vec<String> = later_failures.into_iter().map(|failure| failure.message).collect();
        if is_saved() {
            warnings.extend(run.recordings.save(false).into_iter().filter_map(|it| Some(format!("{:#}", it.err()?))));
        }
        warnings.extend(run.baseline_warnings());
        run.browsers.shutdown().await;
        if let Some(error) = run.browsers.set_up_error() {
            return Err(error.clone().into());
        }
        // The steps that have a line are those of the case, which the client has seen.
        steps.retain(|step| step.source.is_none());
        let teardown = Tried { steps, failure, clues, warnings, ..Tried::default() };
        Ok(Left { signal: run.signal.get().map(|signal| signal.code), teardown })
    }

    async fn lend_to_client(&self, work: impl AsyncFnOnce(Live<'_, '_>), keeps_ctrl_c: &Cell<bool>) -> Outcome {
        let case = &self.program.cases[0];
        let in_session = async |session: &mut Session<'_, BrowserPage>| {
            tokio::select! {
                biased;
                _ = self.signalled() => {}
                () = work(Live::new(session, keeps_ctrl_c)) => {}
            }
            keeps_ctrl_c.set(false);
            // The client has saved those that it wanted.
            session.transcript.lock_changes.clear();
            session.replace_broken_pages();
            let ending = self.tear_down(session, Ok(()), &log).await;
            self.conclude(session, ending, &log).await
        };
        let mut outcome = match self.set_up_first_file().await.and_then(|set_up| set_up.failure) {
            None => Box::pin(self.in_session(case, 0, None, &log, in_session)).await.unwrap_or_else(|outcome| *outcome),
            Some(mut failure) => {
                failure.message.insert_str(0, SETUP_FAILED);
                let mut stop = Stop::new(Cause::BrokenForGood, "");
                *stop.failure = failure;
                self.never_began(case, &self.settings(case).0, stop)
            }
        };
        self.tear_down_file(0, &mut outcome, &log).await;
        outcome
    }
}

fn log(event: Event) {
    if let Event::Warning(warning) = event {
        tracing::warn!("{warning}");
    }
}
