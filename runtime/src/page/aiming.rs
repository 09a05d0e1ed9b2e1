//! When an action's element may be used, and when it is no longer worth waiting for.

use std::cell::Cell;
use std::time::Duration;

use burunner_compiler::plan::{Readiness, Target};
use tokio::time::Instant;

use super::BrowserPage;
use super::fault::{Fault, FaultKind, Obstacle};
use super::frames::Document;
use super::observation::Requests;
use super::script::calls::{self, Needs, Spot};

/// How long an element that may lack its handlers is left alone. A page that redraws it for ever must not hold it up.
const HANDLER_WAIT: Duration = Duration::from_secs(1);
/// How long a target is missed before lists are scrolled through for it. Most that are missed are only late.
const LIST_DELAY: Duration = Duration::from_millis(250);
/// How long after an action, or its last request, a page can be at rest.
const LONG_QUIET: Duration = Duration::from_secs(1);

/// What one step has tried so far.
pub struct Search {
    began: Instant,
    /// The step has another way to go on if its element is not there.
    pub may_miss: bool,
    first_found: Cell<Option<Instant>>,
    has_scrolled_lists: Cell<bool>,
}

impl Search {
    pub fn new() -> Self {
        Self {
            began: Instant::now(),
            may_miss: false,
            first_found: Cell::default(),
            has_scrolled_lists: Cell::default(),
        }
    }
}

impl BrowserPage {
    /// One attempt at the element of an action.
    pub(super) async fn find_spot(
        &self,
        document: &Document,
        target: &Target<String>,
        needs: Needs,
    ) -> Result<Spot, Obstacle> {
        if needs.uses_handlers() {
            self.await_scripts(&document.frame).await?;
        }
        match self.ask_about(document, target, calls::aim(target, needs)).await {
            Ok(spot) if needs.uses_handlers() && self.is_too_early(document, &spot).await? => Err(Obstacle::Changed),
            Err(Obstacle::Passing(fault)) => Err(self.after_miss(document, target, needs, fault).await?),
            outcome => outcome,
        }
    }

    async fn is_too_early(&self, document: &Document, spot: &Spot) -> Result<bool, Fault> {
        if self.await_scripts(&document.frame).await? {
            return Ok(true);
        }
        let first_found = self.search.first_found.get().unwrap_or_else(Instant::now);
        self.search.first_found.set(Some(first_found));
        Ok(spot.may_lack_handlers && first_found.elapsed() < HANDLER_WAIT && !self.is_late())
    }

    /// Lets the scripts that the last action set loading come and run, and says whether there were any. The last
    /// quarter of the step's time is kept for the action.
    pub(super) async fn await_scripts(&self, frame: &str) -> Result<bool, Fault> {
        let limit = self.deadline - (self.deadline - self.search.began) / 4;
        let mut has_waited = false;
        while Instant::now() < limit && self.state_mut().traffic.take_new_scripts(frame) {
            has_waited = true;
            let coming = self.tracker.until(|state| (!state.traffic.is_loading_scripts(frame)).then_some(()));
            self.deliver(async { Ok::<_, Fault>(tokio::time::timeout_at(limit, coming).await) }).await?;
            // A script that has come may import another.
            self.deliver(async { self.top()?.world.call(calls::next_frame_and_task()).await }).await?;
            if self.state().dialog.is_some() {
                break;
            }
        }
        Ok(has_waited)
    }

    /// What stands in the way, once a row that no list has drawn is ruled out. It is final if waiting cannot help.
    async fn after_miss(
        &self,
        document: &Document,
        target: &Target<String>,
        needs: Needs,
        fault: Fault,
    ) -> Result<Obstacle, Obstacle> {
        let is_absent = fault.kind() == FaultKind::Absent;
        if is_absent && needs.readiness != Readiness::Found && !self.search.has_scrolled_lists.get() {
            let is_early = self.search.began.elapsed() < LIST_DELAY || self.state().requests() == Requests::Pending;
            if is_early && !self.is_late() {
                return Ok(Obstacle::Passing(fault));
            }
            self.search.has_scrolled_lists.set(true);
            for document in self.documents_of(target).await? {
                if self.ask(&document.world, calls::scroll_to_row(target, needs.operand, self.scrolling_ms())).await? {
                    return Ok(Obstacle::Changed);
                }
            }
        }
        let is_miss = is_absent || matches!(fault, Fault::SeveralMatches { .. });
        if !(is_miss && self.search.may_miss && self.cannot_change().await?) {
            return Ok(Obstacle::Passing(fault));
        }
        Ok(Obstacle::Final(match fault {
            Fault::NoMatch { target: name, .. } => {
                Fault::NoMatch { target: name, hint: self.ask(&document.world, calls::hint_for(target)).await? }
            }
            fault => fault,
        }))
    }

    /// Whether nothing is left that could change the page before the step's time is up.
    async fn cannot_change(&self) -> Result<bool, Obstacle> {
        let is_quiet = || {
            let state = self.state();
            state.tabs.len() == 1 && state.requests() == Requests::None && state.traffic.is_idle_for(LONG_QUIET)
        };
        if !is_quiet() {
            return Ok(false);
        }
        let horizon = (self.deadline - Instant::now()).as_secs_f64() * 1000.0;
        for world in self.worlds() {
            if !self.ask(&world, calls::is_at_rest(horizon)).await? {
                return Ok(false);
            }
        }
        Ok(is_quiet())
    }
}
