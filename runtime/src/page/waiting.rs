//! One deadline for each step, and what may cut a wait short: a dialog, a crash or a frozen page.

use std::time::Duration;

use serde::de::DeserializeOwned;
use tokio::time::{Instant, sleep, sleep_until, timeout_at};

use super::BrowserPage;
use super::aiming::Search;
use super::fault::{Fault, Obstacle};
use super::script::{Call, World};
use super::state::{Load, State};
use crate::driver::{DialogKind, DriverError};

/// How long a busy page may take over one call, however little of the step's time is left.
const PATIENCE: Duration = Duration::from_secs(5);
const SHORTEST_PAUSE: Duration = Duration::from_millis(4);
const LONGEST_PAUSE: Duration = Duration::from_millis(50);

impl BrowserPage {
    pub(super) fn allow(&mut self, timeout: Duration) {
        self.search = Search::new();
        self.deadline = Instant::now() + timeout.min(Duration::from_secs(u32::MAX.into()));
    }

    pub(super) fn is_late(&self) -> bool {
        Instant::now() >= self.deadline
    }

    /// Whether even work that is under way has to stop.
    pub(super) fn is_overdue(&self) -> bool {
        Instant::now() >= self.deadline + PATIENCE
    }

    /// Repeats `attempt` until it succeeds. The last attempt starts after the deadline, and so knows to explain itself.
    pub(super) async fn retry<T>(&self, attempt: impl AsyncFn() -> Result<T, Obstacle>) -> Result<T, Fault> {
        let started = Instant::now();
        let (mut last, mut is_in_vain) = (Obstacle::Changed, false);
        loop {
            self.get_ready().await?;
            let is_last = self.is_late() || is_in_vain;
            match attempt().await {
                Ok(value) => return Ok(value),
                Err(Obstacle::Final(fault)) => return Err(fault),
                Err(Obstacle::Changed) if !self.is_overdue() => {}
                Err(Obstacle::Changed) => return Err(last.into()),
                Err(passing) if is_last => return Err(passing.into()),
                Err(passing) => last = passing,
            }
            sleep((started.elapsed() / 8).clamp(SHORTEST_PAUSE, LONGEST_PAUSE)).await;
            is_in_vain = self.is_waiting_in_vain().await;
        }
    }

    /// Waits until the current tab has a document and no dialog.
    pub(super) async fn get_ready(&self) -> Result<(), Fault> {
        loop {
            self.arrive(None).await?;
            let Some(dialog) = self.state().dialog.clone() else { return Ok(()) };
            // To leave a page was the step's own wish.
            if !matches!(dialog.kind, DialogKind::Alert | DialogKind::BeforeUnload) {
                return Err(Fault::DialogWaiting(dialog));
            }
            if self.is_overdue() {
                return Err(Fault::EndlessDialogs(dialog));
            }
            self.state_mut().journal.notes.push(format!("accepted {dialog}"));
            self.state_mut().accept_alert(dialog);
            self.close_dialog(true, None).await?;
        }
    }

    pub(super) async fn close_dialog(&self, accept: bool, text: Option<String>) -> Result<(), Fault> {
        self.state_mut().dialog = None;
        self.as_input(self.deliver(self.driver.close_dialog(accept, text))).await
    }

    /// Why nothing more can be done on this page.
    pub(crate) fn breakdown(&self) -> Option<Fault> {
        if !self.driver.is_connected() {
            return Some(DriverError::Disconnected.into());
        }
        self.state().tab().map_or_else(Some, |tab| tab.has_crashed.then_some(Fault::Crashed))
    }

    /// Waits for a tab that was asked for, and for the navigation of the current tab and of `frame`. A dialog ends the wait.
    pub(super) async fn arrive(&self, frame: Option<&str>) -> Result<(), Fault> {
        let loading = |state: &State| {
            let ids = state.tabs.last().map(|tab| tab.id.as_str()).into_iter().chain(frame);
            let mut loads = ids.filter_map(|id| state.frames.get(id)).map(|frame| &frame.load);
            loads.find(|load| load.is_under_way()).map(|load| match load {
                Load::Fetching { url, .. } => Some(Fault::NoAnswer { url: url.clone() }),
                Load::Parsing { url } => Some(Fault::StillLoading { url: url.clone() }),
                _ => None,
            })
        };
        let arrival = self.tracker.until(|state| {
            let has_arrived = loading(state).is_none() && !state.expects_tab();
            (has_arrived || state.dialog.is_some() || self.breakdown().is_some()).then_some(())
        });
        let is_late = timeout_at(self.limit(), arrival).await.is_err();
        if let Some(fault) = self.breakdown() {
            return Err(fault);
        }
        let mut state = self.state_mut();
        let tab = state.tab()?.id.clone();
        let failure = state.frame(&tab).failure.take().or_else(|| loading(&state).flatten().filter(|_| is_late));
        failure.map_or(Ok(()), Err)
    }

    /// How long one call may take.
    pub(super) fn limit(&self) -> Instant {
        self.deadline.max(Instant::now() + PATIENCE)
    }

    /// Waits for `work`, which a dialog, a crash or a frozen page would hold up for good.
    pub(super) async fn watch<T, E>(&self, work: impl Future<Output = Result<T, E>>) -> Result<T, Obstacle>
    where
        Obstacle: From<E>,
    {
        let interruption = self.tracker.until(|state| match self.breakdown() {
            Some(fault) => Some(Obstacle::Final(fault)),
            None => state.dialog.is_some().then_some(Obstacle::Changed),
        });
        tokio::select! {
            biased;
            outcome = work => Ok(outcome?),
            obstacle = interruption => Err(obstacle),
            () = sleep_until(self.limit()) => Err(Obstacle::Final(self.cause_of_silence())),
        }
    }

    /// Either the page is frozen, or it is waiting for a server.
    fn cause_of_silence(&self) -> Fault {
        let state = self.state();
        match state.tabs.last().and_then(|tab| state.frames.get(&tab.id)).map(|frame| &frame.load) {
            Some(Load::Fetching { url, .. }) => Fault::NoAnswer { url: url.clone() },
            _ => Fault::Frozen,
        }
    }

    /// Waits for something that must not be done twice. If the page changed meanwhile, that was its effect.
    pub(super) async fn deliver<T, E>(&self, work: impl Future<Output = Result<T, E>>) -> Result<(), Fault>
    where
        Obstacle: From<E>,
    {
        match self.watch(work).await {
            Err(Obstacle::Final(fault)) if !self.state().tabs.is_empty() => Err(fault),
            _ => Ok(()),
        }
    }

    /// Calls a function of the scripts in a frame.
    pub(super) async fn ask<T: DeserializeOwned>(&self, world: &World, call: Call<T>) -> Result<T, Obstacle> {
        self.watch(world.call(call)).await
    }

    /// Waits for an event to fill `slot`, and empties it again.
    pub(super) async fn take<T>(&self, slot: fn(&mut State) -> &mut Option<T>, otherwise: Fault) -> Result<T, Fault> {
        let taken = timeout_at(self.limit(), self.tracker.until_taken(slot)).await;
        taken.map_err(|_| self.breakdown().unwrap_or(otherwise))
    }
}
