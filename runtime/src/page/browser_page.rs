//! The [`Page`] of one case. Each call sets the deadline, and hands the work to the module that knows it.

use std::cell::{Ref, RefMut};
use std::rc::Rc;
use std::time::Duration;

use burunner_compiler::expr::PageField;
use burunner_compiler::plan::{Answer, Edge, Offset, TabMatch, Target, Verb};
use tokio::time::{Instant, timeout, timeout_at};

use super::aiming::Search;
use super::describing::Origins;
use super::observation::{Facts, Observation, Query, Requests, Rows};
use super::script::calls::{self, Shortfall};
use super::scripting::timer_watch;
use super::state::{State, Tracker};
use super::{Described, Fault, Journal, Motif, Outline, Page, Picture, Routes, ScriptCall, TypedField, Wanted, script};
use crate::driver::{
    Browser, ContextExtras, ContextOptions, Cookie, Destination, DialogKind, Driver, DriverError, FrameId,
};

/// How long the end of a case waits for those requests of the last action that only read.
const LAST_READS: Duration = Duration::from_secs(1);

pub struct BrowserPage {
    pub(super) driver: Rc<dyn Driver>,
    pub(super) tracker: Rc<Tracker>,
    pub(super) deadline: Instant,
    pub(super) search: Search,
    /// Those of the last outline.
    pub(super) origins: Origins,
}

impl BrowserPage {
    pub(crate) fn open(
        browser: &dyn Browser,
        options: ContextOptions,
        extras: ContextExtras,
    ) -> impl Future<Output = Result<Self, DriverError>> + use<> {
        let tracker = Rc::<Tracker>::default();
        let opening = browser.open(options, extras, script::SOURCE, tracker.clone());
        async {
            let driver = opening.await?;
            driver.add_page_script(timer_watch()).await?;
            Ok(Self { driver, tracker, deadline: Instant::now(), search: Search::new(), origins: Origins::new() })
        }
    }

    pub(super) fn state(&self) -> Ref<'_, State> {
        self.tracker.state.borrow()
    }

    pub(super) fn state_mut(&self) -> RefMut<'_, State> {
        self.tracker.state.borrow_mut()
    }

    /// The current tab.
    pub(super) fn tab(&self) -> Result<FrameId, Fault> {
        Ok(self.state().tab()?.id.clone())
    }

    /// Lets the last action have its effect. It fails on a confirm or prompt that no step answered.
    pub async fn finish(&mut self, timeout: Duration) -> Result<(), Fault> {
        self.allow(timeout);
        if self.state().tabs.is_empty() {
            return Ok(());
        }
        self.get_ready().await?;
        self.deliver(async { self.top()?.world.call(calls::next_frame_and_task()).await }).await?;
        self.wait_while(|state| state.traffic.is_writing()).await?;
        self.await_requests(timeout.min(LAST_READS)).await?;
        if self.state().dialog.is_some() { self.get_ready().await } else { Ok(()) }
    }

    /// The browser closes the tabs in the background. Downloaded files are removed.
    pub fn close(self) {}
}

impl Page for BrowserPage {
    async fn navigate(&mut self, url: &str, timeout: Duration) -> Result<(), Fault> {
        self.allow(timeout);
        self.go_to(Destination::Url(url)).await
    }

    async fn back(&mut self, timeout: Duration) -> Result<(), Fault> {
        self.allow(timeout);
        self.go_back().await
    }

    async fn reload(&mut self, timeout: Duration) -> Result<(), Fault> {
        self.allow(timeout);
        self.go_to(Destination::Reload).await
    }

    async fn act(&mut self, verb: &Verb<String>, target: &Target<String>, timeout: Duration) -> Result<(), Fault> {
        self.allow(timeout);
        self.perform(verb, target).await
    }

    async fn act_if_there(
        &mut self,
        verb: &Verb<String>,
        target: &Target<String>,
        timeout: Duration,
    ) -> Result<(), Fault> {
        self.allow(timeout);
        self.search.may_miss = true;
        self.perform(verb, target).await
    }

    async fn press(&mut self, key: &str, timeout: Duration) -> Result<(), Fault> {
        self.allow(timeout);
        self.press_chord(key).await
    }

    async fn type_at_caret(&mut self, text: &str, timeout: Duration) -> Result<(), Fault> {
        self.allow(timeout);
        self.type_into_focus(text).await
    }

    async fn drag(
        &mut self,
        from: &Target<String>,
        to: &Target<String>,
        via: &[Offset],
        timeout: Duration,
    ) -> Result<(), Fault> {
        self.allow(timeout);
        self.drag_between(from, to, via).await
    }

    async fn scroll_to(&mut self, edge: Edge, timeout: Duration) -> Result<(), Fault> {
        self.allow(timeout);
        self.state_mut().traffic.continue_action();
        self.retry(async || self.ask(&self.top()?.world, calls::scroll_to_edge(edge)).await).await
    }

    async fn answer_dialog(&mut self, answer: &Answer<String>, timeout: Duration) -> Result<(), Fault> {
        self.allow(timeout);
        let opening = self.tracker.until(|state| state.dialog.clone().map(Ok).or(self.breakdown().map(Err)));
        let opening = timeout_at(self.deadline, self.unless_in_vain(opening));
        let dialog = opening.await.ok().flatten().unwrap_or(Err(Fault::NoDialog))?;
        let text = match answer {
            Answer::Text(_) if dialog.kind != DialogKind::Prompt => return Err(Fault::DialogTakesNoText(dialog)),
            Answer::Text(text) => text,
            Answer::Accept | Answer::Dismiss => &dialog.default_answer,
        };
        self.state_mut().traffic.continue_action();
        self.close_dialog(*answer != Answer::Dismiss, Some(text.clone())).await?;
        self.flush().await?;
        self.follow(None).await
    }

    async fn switch_tab(&mut self, tab: &TabMatch<String>, timeout: Duration) -> Result<(), Fault> {
        self.allow(timeout);
        self.go_to_tab(tab).await
    }

    async fn pause(&mut self, duration: Duration) -> Result<(), Fault> {
        timeout(duration, self.tracker.until(|_| self.breakdown())).await.map_or(Ok(()), Err)
    }

    async fn pause_for_requests(&mut self, longest: Duration) -> Result<(), Fault> {
        let answers = self.tracker.until(|state| (state.requests() != Requests::Pending).then_some(()));
        timeout(longest, answers).await.ok();
        self.breakdown().map_or(Ok(()), Err)
    }

    async fn observe(&mut self, query: &Query, rows: Rows, timeout: Duration) -> Result<Observation, Fault> {
        self.allow(timeout);
        self.look_once(query, rows).await
    }

    async fn facts(&mut self, wanted: &[PageField], timeout: Duration) -> Result<Facts, Fault> {
        self.allow(timeout);
        Ok(self.retry(async || self.look(&Query::of_page(wanted), Rows::Drawn).await).await?.view.facts)
    }

    async fn await_requests(&mut self, timeout: Duration) -> Result<(), Fault> {
        self.allow(timeout);
        self.wait_while(|state| state.requests() == Requests::Pending).await
    }

    async fn settle(&mut self, timeout: Duration) -> Result<(), Fault> {
        self.await_requests(timeout).await?;
        self.await_transitions().await
    }

    async fn outline(&mut self, timeout: Duration) -> Result<Outline, Fault> {
        self.allow(timeout);
        // What comes late, as suggestions do, may ask a server and then fade in.
        self.await_calm().await;
        self.wait_while(|state| state.requests() == Requests::Pending).await?;
        self.await_transitions().await?;
        self.allow(timeout);
        let (outline, origins) = self.read_outline().await?;
        self.origins = origins;
        Ok(outline)
    }

    async fn describe(&mut self, number: u32, wanted: &Wanted<'_>) -> Result<Described, Fault> {
        self.allow(Duration::from_secs(20));
        self.describe_node(number, wanted).await
    }

    async fn screenshot(&mut self, secrets: &[String]) -> Result<Vec<u8>, Fault> {
        self.allow(Duration::ZERO);
        Ok(self.capture(secrets).await?)
    }

    async fn picture(&mut self, motif: &Motif<'_>, timeout: Duration) -> Result<Picture, Fault> {
        self.allow(timeout);
        self.take_picture(motif).await.map(Picture::Taken)
    }

    async fn run_script(&mut self, script: &ScriptCall<'_>, timeout: Duration) -> Result<serde_json::Value, Fault> {
        self.allow(timeout);
        self.evaluate(script).await
    }

    async fn follow_routes(&mut self, routes: &Routes) -> Result<(), Fault> {
        self.use_routes(routes).await
    }

    fn take_shortfall(&mut self) -> Option<Shortfall> {
        self.state_mut().shortfall.take()
    }

    async fn typed_fields(&mut self) -> Option<Vec<TypedField>> {
        self.read_typed_fields().await
    }

    async fn finish(&mut self, timeout: Duration) -> Result<(), Fault> {
        BrowserPage::finish(self, timeout).await
    }

    async fn waits_in_vain(&mut self) -> bool {
        self.is_waiting_in_vain().await
    }

    async fn cookies(&mut self) -> Result<Vec<Cookie>, Fault> {
        Ok(self.driver.cookies().await?)
    }

    async fn set_cookie(&mut self, cookie: &Cookie) -> Result<(), Fault> {
        Ok(self.driver.set_cookie(cookie).await?)
    }

    fn record_on(&mut self, tape: &super::Tape) {
        self.state_mut().tape = tape.clone();
    }

    fn journal(&self) -> Journal {
        self.state().journal.clone()
    }
}
