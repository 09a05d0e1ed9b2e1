//! What a session needs from a page, and how a real one gives it: waiting, aiming and observing, over any driver.

mod access;
mod actions;
mod aiming;
mod browser_page;
mod describing;
mod dragging;
mod fault;
mod focus;
mod frames;
mod interception;
mod journal;
pub mod meddling;
mod navigation;
mod observation;
mod observing;
mod outline;
mod picking;
mod pictures;
mod redrawing;
mod routes;
mod screenshot;
mod script;
mod scripting;
mod snapshots;
mod state;
mod storage;
mod tape;
mod traffic;
mod typing;
mod uploading;
mod waiting;

use std::time::Duration;

use burunner_compiler::expr::PageField;
use burunner_compiler::plan::{Answer, Edge, Offset, TabMatch, Target, Verb};

pub use access::Access;
pub use browser_page::BrowserPage;
pub use fault::{Fault, FaultKind};
pub use journal::{Journal, Problem, Response};
pub use observation::*;
pub use outline::{By, Described, Node, Outline, Purpose, Wanted};
pub use pictures::{Motif, Picture, Shot};
pub use redrawing::Easel;
pub use routes::{Route, Routes};
pub use script::calls::{Shortfall, TypedField};
pub use scripting::ScriptCall;
pub use snapshots::Snapshot;
pub use storage::StorageState;
pub use tape::Tape;

use crate::driver::Cookie;
pub use crate::driver::{Area, DialogKind, Download};

/// The tabs of one case. A `timeout` is how long to wait for the page to allow or show something.
///
/// An open dialog waits for [`Page::answer_dialog`] or [`Page::outline`]. Any other call accepts an alert, with a note,
/// and fails on a confirm or prompt.
pub trait Page {
    /// `url` is absolute.
    async fn navigate(&mut self, url: &str, timeout: Duration) -> Result<(), Fault>;
    async fn back(&mut self, timeout: Duration) -> Result<(), Fault>;
    async fn reload(&mut self, timeout: Duration) -> Result<(), Fault>;
    /// Does something to exactly one element. An upload's path is absolute.
    async fn act(&mut self, verb: &Verb<String>, target: &Target<String>, timeout: Duration) -> Result<(), Fault>;
    /// Like [`Self::act`], for a step that can do without its element. It stops waiting for one that cannot come any more.
    async fn act_if_there(
        &mut self,
        verb: &Verb<String>,
        target: &Target<String>,
        timeout: Duration,
    ) -> Result<(), Fault> {
        self.act(verb, target, timeout).await
    }
    async fn press(&mut self, key: &str, timeout: Duration) -> Result<(), Fault>;
    /// Types into whatever has the focus.
    async fn type_at_caret(&mut self, text: &str, timeout: Duration) -> Result<(), Fault>;
    async fn drag(
        &mut self,
        from: &Target<String>,
        to: &Target<String>,
        via: &[Offset],
        timeout: Duration,
    ) -> Result<(), Fault>;
    async fn scroll_to(&mut self, edge: Edge, timeout: Duration) -> Result<(), Fault>;
    async fn answer_dialog(&mut self, answer: &Answer<String>, timeout: Duration) -> Result<(), Fault>;
    async fn switch_tab(&mut self, tab: &TabMatch<String>, timeout: Duration) -> Result<(), Fault>;
    /// Lets time pass, and notices a page that breaks meanwhile.
    async fn pause(&mut self, duration: Duration) -> Result<(), Fault>;
    /// A [`Self::pause`] that may end as soon as the last action's requests have.
    async fn pause_for_requests(&mut self, longest: Duration) -> Result<(), Fault> {
        self.pause(longest).await
    }

    /// Looks once. What keeps a target from being looked for is part of the observation, and no fault.
    /// A `timeout` of zero marks a step's last look: it explains a missing element, and gives up on slow requests.
    async fn observe(&mut self, query: &Query, rows: Rows, timeout: Duration) -> Result<Observation, Fault>;
    /// What `page.url`, `page.title` and `page.text` are now. Only the `wanted` ones need be filled in.
    async fn facts(&mut self, wanted: &[PageField], timeout: Duration) -> Result<Facts, Fault>;
    /// Waits for the requests that the last action started, and for a navigation that they lead to. It is no fault
    /// when they outlast the timeout.
    async fn await_requests(&mut self, timeout: Duration) -> Result<(), Fault>;
    /// [`Self::await_requests`], and then waits for the action's transitions.
    async fn settle(&mut self, timeout: Duration) -> Result<(), Fault>;

    /// What the model sees. Its numbers are good until the next outline.
    async fn outline(&mut self, timeout: Duration) -> Result<Outline, Fault>;
    /// A target for the outline's element `number`. It is refused if that is not the first or last that is wanted.
    async fn describe(&mut self, number: u32, wanted: &Wanted<'_>) -> Result<Described, Fault>;
    /// A PNG of the viewport, with each of `secrets` covered wherever the page shows it.
    async fn screenshot(&mut self, secrets: &[String]) -> Result<Vec<u8>, Fault>;

    /// Waits for the target, but not for the picture to hold still.
    async fn picture(&mut self, motif: &Motif<'_>, timeout: Duration) -> Result<Picture, Fault>;
    /// Gives the script's result, if that is to be saved.
    async fn run_script(&mut self, script: &ScriptCall<'_>, timeout: Duration) -> Result<serde_json::Value, Fault>;
    /// From now on, `routes` have the say on its requests, also those that are added later.
    async fn follow_routes(&mut self, _routes: &Routes) -> Result<(), Fault> {
        Ok(())
    }

    /// Lets the last action have its effect. It fails on a confirm or prompt that no step answered.
    async fn finish(&mut self, _timeout: Duration) -> Result<(), Fault> {
        Ok(())
    }

    /// Whether a step that is waiting for the page may take its last look now, before its time is up.
    async fn waits_in_vain(&mut self) -> bool {
        false
    }

    /// Those of every site.
    async fn cookies(&mut self) -> Result<Vec<Cookie>, Fault> {
        Ok(Vec::new())
    }

    async fn set_cookie(&mut self, _cookie: &Cookie) -> Result<(), Fault> {
        Ok(())
    }

    /// From now on, its requests, messages and snapshots go on `tape`.
    fn record_on(&mut self, _tape: &Tape) {}

    /// What has happened since the page was opened.
    fn journal(&self) -> Journal;

    /// What came of the last `input`, if its field has not taken the text. It is given once.
    fn take_shortfall(&mut self) -> Option<Shortfall> {
        None
    }

    /// The fields on the page that text was typed into. Nothing if the page cannot be asked just now.
    async fn typed_fields(&mut self) -> Option<Vec<TypedField>> {
        Some(Vec::new())
    }
}
