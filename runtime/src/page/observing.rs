//! Answering a query with one look at the page, and waiting for what the last action set going.

use std::time::Duration;

use tokio::time::{Instant, sleep, timeout_at};

use super::BrowserPage;
use super::fault::{Fault, Obstacle};
use super::frames::Document;
use super::observation::{NotLive, Observation, Query, Requests, Rows, Subject, Transition};
use super::script::calls::{self, Observed, Operand, Question};
use super::state::State;

/// A script that scrolls through a list must give up before the call to it is taken for a frozen page.
const TIME_TO_ANSWER: Duration = Duration::from_millis(1500);
const TRANSITION_POLL: Duration = Duration::from_millis(20);

impl BrowserPage {
    /// Waits only for a document to look at.
    pub(super) async fn look_once(&self, query: &Query, rows: Rows) -> Result<Observation, Fault> {
        let is_last = self.is_late();
        let attempt = async || {
            if self.requests() != Requests::Pending {
                self.let_page_draw().await?;
            }
            let (requests, quiet_since) = (self.requests(), self.state().traffic.activity().quiet_since);
            let mut observation = match self.look(query, rows).await {
                Err(Obstacle::Passing(fault)) => Observation { obstacle: Some(fault), ..Observation::default() },
                outcome => outcome?,
            };
            let mut activity = self.state().traffic.activity();
            // An answer that came during the look may not be in what was seen.
            let meanwhile = if activity.quiet_since == quiet_since { self.requests() } else { Requests::Pending };
            activity.requests = requests.max(meanwhile);
            observation.activity = activity;
            Ok(observation)
        };
        let observation = self.retry(attempt).await?;
        if is_last {
            self.state_mut().traffic.give_up();
        }
        Ok(observation)
    }

    pub(super) async fn look(&self, query: &Query, rows: Rows) -> Result<Observation, Obstacle> {
        let (target, aspect) = match &query.subject {
            Subject::Elements(target, aspect) => (Some(&**target), Some(aspect)),
            Subject::Page(_) => (None, None),
        };
        let documents = match target {
            Some(target) => self.documents_of(target).await?,
            None if query.reads_page_text() => self.with_frames(self.top()?).await?,
            None => vec![self.top()?],
        };
        let question = Question {
            target,
            aspect,
            with_page_text: query.reads_page_text(),
            with_text_before: !query.is_about_absence && self.requests() == Requests::Pending,
            is_about_set: query.is_about_set,
            is_about_absence: query.is_about_absence,
            scrolling_ms: (rows == Rows::All).then(|| self.scrolling_ms()),
            quiet_ms: self.quiet_ms(),
        };
        let mut observation = Observation::default();
        for (index, document) in documents.iter().enumerate() {
            let observed = match target {
                Some(target) => self.ask_about(document, target, calls::observe(&question)).await?,
                None => self.ask(&document.world, calls::observe(&question)).await?,
            };
            if index == 0 {
                observation.not_live = self.server_error(document).or(observed.not_live.clone());
            }
            add(&mut observation, observed, index == 0);
        }
        observation.toasts.extend(self.state().accepted_alerts.iter().cloned());
        if let Some(target) = target.filter(|_| observation.view.matches.is_empty() && self.is_late()) {
            let document = self.document_of(target, Operand::Anything).await?;
            observation.hint = self.ask(&document.world, calls::hint_for(target)).await.unwrap_or_default();
        }
        Ok(observation)
    }

    /// How long a script may scroll through lists.
    pub(super) fn scrolling_ms(&self) -> f64 {
        self.limit().saturating_duration_since(Instant::now() + TIME_TO_ANSWER).as_secs_f64() * 1000.0
    }

    fn server_error(&self, document: &Document) -> Option<NotLive> {
        self.state().frames.get(&document.frame)?.status.filter(|status| *status >= 500).map(NotLive::ServerError)
    }

    fn requests(&self) -> Requests {
        self.state().requests()
    }

    /// How long ago the last action began, or its latest request ended.
    fn quiet_ms(&self) -> f64 {
        self.state().traffic.activity().quiet_since.map_or(0.0, |since| since.elapsed().as_secs_f64() * 1000.0)
    }

    /// Gives the page a frame in which to draw the data or input that has just come, and says whether any had.
    async fn let_page_draw(&self) -> Result<bool, Fault> {
        let has_news = self.state_mut().traffic.take_news();
        if has_news {
            self.deliver(async { self.top()?.world.call(calls::next_frame_and_task()).await }).await?;
        }
        Ok(has_news)
    }

    /// Waits while `is_pending`, until the deadline. A dialog ends the wait, and stays open.
    pub(super) async fn wait_while(&self, is_pending: impl Fn(&State) -> bool) -> Result<(), Fault> {
        let is_stuck = || self.state().dialog.is_some() || self.breakdown().is_some();
        loop {
            let calm = self.tracker.until(|state| (!is_pending(state) || is_stuck()).then_some(()));
            if timeout_at(self.deadline, calm).await.is_err() {
                self.state_mut().traffic.give_up();
                break;
            }
            // What the page does with an answer may be another request.
            if is_stuck() || !self.let_page_draw().await? {
                break;
            }
        }
        self.breakdown().filter(|fault| *fault != Fault::NoTabLeft).map_or(Ok(()), Err)
    }

    pub(super) async fn await_transitions(&self) -> Result<(), Fault> {
        while !self.is_late() && self.state().dialog.is_none() && self.breakdown().is_none() {
            match async { self.ask(&self.top()?.world, calls::transition(self.quiet_ms())).await }.await {
                Ok(Transition::Entering | Transition::Leaving) => sleep(TRANSITION_POLL).await,
                Err(Obstacle::Final(fault)) => return Err(fault),
                Ok(Transition::None) | Err(_) => break,
            }
        }
        Ok(())
    }
}

/// Adds what one document answered.
fn add(all: &mut Observation, observed: Observed, is_first: bool) {
    let join = |all: Option<String>, own: Option<String>, all_instead: &str, own_instead: &str| {
        (all.is_some() || own.is_some())
            .then(|| format!("{}\n{}", all.as_deref().unwrap_or(all_instead), own.as_deref().unwrap_or(own_instead)))
    };
    let (text, own_text) = (&all.view.facts.text, &observed.facts.text);
    all.text_before = join(all.text_before.take(), observed.text_before, text, own_text);
    all.text_without_leftovers =
        join(all.text_without_leftovers.take(), observed.text_without_leftovers, text, own_text);
    if is_first {
        all.view.facts = observed.facts;
    } else {
        all.view.facts.append(own_text, observed.facts.drawn.as_deref());
    }
    all.view.matches.extend(observed.matches);
    all.toasts.extend(observed.toasts);
    all.listed += &observed.listed;
    all.has_unread_rows |= observed.has_unread_rows;
    all.transition = all.transition.max(observed.transition);
}
