//! One deadline for each step, and what may cut a wait short: a dialog, a crash or a frozen page.

use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::page::HandleJavaScriptDialogParams;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::time::{Instant, sleep, sleep_until, timeout_at};

use super::BrowserPage;
use super::cdp::CallError;
use super::script::World;
use super::state::{Dialog, Load, State};
use crate::page::Fault;

/// How long a busy page may take over one call, however little of the step's time is left.
const PATIENCE: Duration = Duration::from_secs(5);
const SHORTEST_PAUSE: Duration = Duration::from_millis(4);
const LONGEST_PAUSE: Duration = Duration::from_millis(50);

/// Why one attempt at a step did not succeed.
pub enum Obstacle {
    /// It is the step's fault only if it lasts until the deadline.
    Passing(Fault),
    /// The document went away or a dialog opened, so the attempt says nothing.
    Changed,
    Final(Fault),
}

impl From<Fault> for Obstacle {
    fn from(fault: Fault) -> Self {
        Self::Final(fault)
    }
}

impl From<CallError> for Obstacle {
    fn from(error: CallError) -> Self {
        match &error {
            // Any other refusal is about a document, element or tab that has gone.
            CallError::Refused { message, .. } if message == "Invalid parameters" => Self::Final(error.into()),
            _ => Self::Changed,
        }
    }
}

impl From<Obstacle> for Fault {
    fn from(obstacle: Obstacle) -> Self {
        match obstacle {
            Obstacle::Passing(fault) | Obstacle::Final(fault) => fault,
            Obstacle::Changed => Self::Broken("the page kept changing, and could not be read".into()),
        }
    }
}

impl BrowserPage {
    pub(super) fn allow(&mut self, timeout: Duration) {
        self.deadline = Instant::now() + timeout.min(Duration::from_secs(u32::MAX.into()));
    }

    pub(super) fn is_late(&self) -> bool {
        Instant::now() >= self.deadline
    }

    /// Repeats `attempt` until it succeeds. The last attempt starts after the deadline, and so knows to explain itself.
    pub(super) async fn retry<T>(&self, attempt: impl AsyncFn() -> Result<T, Obstacle>) -> Result<T, Fault> {
        let started = Instant::now();
        let mut last = Obstacle::Changed;
        loop {
            self.get_ready().await?;
            let is_last = self.is_late();
            match attempt().await {
                Ok(value) => return Ok(value),
                Err(Obstacle::Final(fault)) => return Err(fault),
                Err(Obstacle::Changed) if Instant::now() < self.deadline + PATIENCE => {}
                Err(Obstacle::Changed) => return Err(last.into()),
                Err(passing) if is_last => return Err(passing.into()),
                Err(passing) => last = passing,
            }
            sleep((started.elapsed() / 4).clamp(SHORTEST_PAUSE, LONGEST_PAUSE)).await;
        }
    }

    /// Waits until the current tab has a document and no dialog.
    pub(super) async fn get_ready(&self) -> Result<(), Fault> {
        loop {
            self.arrive(None).await?;
            let Some(dialog) = self.context.state.borrow().dialog.clone() else { return Ok(()) };
            // To leave a page was the step's own wish.
            if !["alert", "beforeunload"].contains(&dialog.kind.as_str()) {
                let advice = "answer it with `dialog: accept` or `dialog: dismiss`";
                return Err(Fault::Dialog(format!("the page is waiting for an answer to {dialog}; {advice}")));
            }
            if Instant::now() > self.deadline + PATIENCE {
                return Err(Fault::Refused(format!("the page keeps opening dialogs, such as {dialog}")));
            }
            self.context.state.borrow_mut().journal.notes.push(format!("accepted {dialog}"));
            self.context.state.borrow_mut().accepted_alerts.push(dialog.message.clone());
            self.close_dialog(&dialog, true, None).await?;
        }
    }

    pub(super) async fn close_dialog(&self, dialog: &Dialog, accept: bool, text: Option<String>) -> Result<(), Fault> {
        self.context.state.borrow_mut().dialog = None;
        let answering = dialog.session.call(HandleJavaScriptDialogParams { accept, prompt_text: text });
        self.deliver(answering).await
    }

    /// Waits for a promised tab, and for the navigation of the current tab and of `frame`. A dialog ends the wait.
    pub(super) async fn arrive(&self, frame: Option<&str>) -> Result<(), Fault> {
        let loading = |state: &State| {
            let ids = state.tabs.last().map(|tab| tab.id.as_str()).into_iter().chain(frame);
            let mut loads = ids.filter_map(|id| state.frames.get(id)).map(|frame| &frame.load);
            loads.find(|load| load.is_under_way()).map(|load| match load {
                Load::Fetching { url, .. } => Some(format!("{url} did not answer in time")),
                Load::Parsing { url } => Some(format!("{url} did not finish loading in time")),
                _ => None,
            })
        };
        let arrival = self.context.until(|state| {
            let has_arrived = loading(state).is_none() && !state.expects_tab();
            (has_arrived || state.dialog.is_some() || self.context.trouble().is_some()).then_some(())
        });
        let is_late = timeout_at(self.limit(), arrival).await.is_err();
        if let Some(fault) = self.context.trouble() {
            return Err(fault);
        }
        let mut state = self.context.state.borrow_mut();
        let tab = state.tab()?.id.clone();
        let failure = state.frame(&tab).failure.take().or_else(|| loading(&state).flatten().filter(|_| is_late));
        failure.map_or(Ok(()), |why| Err(Fault::Broken(why)))
    }

    fn limit(&self) -> Instant {
        self.deadline.max(Instant::now() + PATIENCE)
    }

    /// Waits for `work`, which a dialog, a crash or a frozen page would hold up for good.
    pub(super) async fn watch<T>(&self, work: impl Future<Output = Result<T, Obstacle>>) -> Result<T, Obstacle> {
        let interruption = self.context.until(|state| match self.context.trouble() {
            Some(fault) => Some(Obstacle::Final(fault)),
            None => state.dialog.is_some().then_some(Obstacle::Changed),
        });
        tokio::select! {
            biased;
            outcome = work => outcome,
            obstacle = interruption => Err(obstacle),
            () = sleep_until(self.limit()) => Err(Obstacle::Final(self.silence())),
        }
    }

    /// A tab answers nothing while it waits for a server, either.
    fn silence(&self) -> Fault {
        let state = self.context.state.borrow();
        Fault::Broken(match state.tabs.last().and_then(|tab| state.frames.get(&tab.id)).map(|frame| &frame.load) {
            Some(Load::Fetching { url, .. }) => format!("{url} did not answer in time"),
            _ => "the page is frozen: it did not answer in time".into(),
        })
    }

    /// Waits for something that must not be done twice. If the page changed meanwhile, that was its effect.
    pub(super) async fn deliver<T, E>(&self, work: impl Future<Output = Result<T, E>>) -> Result<(), Fault>
    where
        Obstacle: From<E>,
    {
        match self.watch(async { Ok(work.await?) }).await {
            Err(Obstacle::Final(fault)) if !self.context.state.borrow().tabs.is_empty() => Err(fault),
            _ => Ok(()),
        }
    }

    /// Calls a function of the scripts in a frame.
    pub(super) async fn ask<T: DeserializeOwned>(
        &self,
        world: &World,
        function: &'static str,
        arguments: Value,
    ) -> Result<T, Obstacle> {
        self.watch(world.call(function, arguments)).await
    }

    /// The parameters of the next event named `method`.
    pub(super) async fn event(&self, method: &str, otherwise: &str) -> Result<Value, Fault> {
        let coming = self.context.until(|state| state.awaited.contains_key(method).then_some(()));
        timeout_at(self.limit(), coming).await.ok();
        let params = self.context.state.borrow_mut().awaited.remove(method);
        params.ok_or_else(|| self.context.trouble().unwrap_or(Fault::Refused(otherwise.into())))
    }
}
