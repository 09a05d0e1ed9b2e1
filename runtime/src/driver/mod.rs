//! A browser's remote protocol, behind two traits: [`Browser`] for a process, and [`Driver`] for one user's tabs in it.
//!
//! A driver passes on commands and reports [`Event`]s. It never waits for the page and never tries again: that is
//! written once, in `page`.

mod bidi;
mod cdp;
mod cookie;
mod error;
mod event;
mod held;
mod input;
mod json;
mod keys;
mod locate;
mod options;
mod process;

use std::rc::Rc;
use std::time::Duration;

use burunner_compiler::plan::Channel;
pub use cookie::{Cookie, SameSite};
pub use error::DriverError;
pub use event::{Answer, Dialog, DialogKind, Download, Event, LoadStage, Request, RequestEnd, RequestKind};
use futures::future::LocalBoxFuture;
pub use held::{Challenge, Fate, Headers, HeldRequest, Holding, Login, Stub, header};
pub use input::{Area, Button, DragPhase, Mouse, Point};
pub use json::well_formed;
pub use locate::{NotInstalled, locate};
pub use options::{ContextExtras, ContextOptions, Launch, Proxy, Switches};

/// The answer to a command. The command is sent when its method is called and not when this is awaited, so several can
/// be under way in order, and dropping this does not cancel it.
pub type Pending<T> = LocalBoxFuture<'static, Result<T, DriverError>>;

/// For a command that takes several exchanges with the browser: they go on whether it is awaited or not.
fn begun<T: 'static>(exchanges: impl Future<Output = Result<T, DriverError>> + 'static) -> Pending<T> {
    let task = tokio::task::spawn_local(exchanges);
    Box::pin(async { task.await.unwrap_or(Err(DriverError::Gone)) })
}

/// Names a frame. A tab has the id of its main frame.
pub type FrameId = String;
pub type RequestId = String;

/// Where our scripts run in one document, apart from the page's own. It ends with that document.
#[derive(Clone)]
pub struct Realm {
    frame: FrameId,
    id: String,
}

/// The protocol's own name for an element, a history entry, a held request or what is being dragged. Only the driver can read it.
#[derive(Clone)]
pub struct Token(serde_json::Value);

pub struct TabInfo {
    pub id: FrameId,
    pub url: String,
    pub title: String,
}

pub enum Destination<'a> {
    Url(&'a str),
    /// From [`Driver::previous_page`].
    History(Token),
    Reload,
}

pub trait Listener {
    /// Is called before the answer to any later message of the browser is given out.
    fn hear(&self, event: Event, driver: &dyn Driver);
}

/// Starts the browser of `launch`'s channel, or connects to it.
pub async fn start(launch: &Launch, switches: &Switches) -> Result<Box<dyn Browser>, DriverError> {
    launch.require_program_of_channel()?;
    Ok(match launch.channel {
        Channel::Firefox => Box::new(bidi::Firefox::new(launch)),
        _ => Box::new(cdp::Chromium::start(launch, switches).await?),
    })
}

/// A running browser.
pub trait Browser {
    fn is_connected(&self) -> bool;
    /// Ends once the browser has answered, which one that hangs never does.
    fn ping(&self) -> Pending<()>;
    /// A context with its own cookies and one blank tab. `scripts` run in each document before the page's own.
    fn open(
        &self,
        options: ContextOptions,
        extras: ContextExtras,
        scripts: &'static str,
        listener: Rc<dyn Listener>,
    ) -> Pending<Rc<dyn Driver>>;
    /// Leaves no process and no temporary file. Where the windows are to stay, waits for the user to close them.
    fn stop(self: Box<Self>) -> LocalBoxFuture<'static, ()>;
}

/// One context of a browser. Dropping it closes its tabs and removes its downloads.
pub trait Driver {
    fn is_connected(&self) -> bool;

    fn tab_info(&self, tab: &str) -> Pending<TabInfo>;
    fn bring_to_front(&self, tab: &str);
    fn close_tab(&self, tab: &str);
    /// Starts a navigation. [`Event::Load`] tells how it goes on.
    fn navigate(&self, tab: &str, to: Destination) -> Pending<()>;
    fn previous_page(&self, tab: &str) -> Pending<Option<Token>>;
    fn clear_history(&self, tab: &str);
    /// A PNG of the viewport.
    fn screenshot(&self, tab: &str) -> Pending<Vec<u8>>;
    /// The documents that the tab loads from now on are not held to their Content-Security-Policy.
    fn ignore_content_policy(&self, tab: &str) -> Pending<()>;
    /// A WebP of the viewport, which loses some detail.
    fn small_screenshot(&self, tab: &str) -> Pending<Vec<u8>>;
    /// A PNG of an area of the document. Unless it `is_in_view`, the page is drawn beyond the viewport for it.
    fn picture(&self, tab: &str, area: Area, is_in_view: bool) -> Pending<Vec<u8>>;
    fn close_dialog(&self, accept: bool, text: Option<String>) -> Pending<()>;

    /// The string that `expression` gives, or promises.
    fn evaluate(&self, realm: &Realm, expression: String) -> Pending<String>;
    /// Like [`Driver::evaluate`], among the page's own scripts.
    fn evaluate_in_page(&self, tab: &str, expression: String) -> Pending<String>;
    /// Has `source` run among the page's own scripts, and before them, in every document from now on.
    fn add_page_script(&self, source: String) -> Pending<()>;
    /// The element that `expression` gives.
    fn element(&self, realm: &Realm, expression: String) -> Pending<Token>;
    /// False only if the page is known to listen for no key on the element itself.
    fn may_listen_for_keys(&self, realm: &Realm, element: Token) -> Pending<bool>;
    /// The frame that an `<iframe>` shows.
    fn frame_in(&self, realm: &Realm, element: Token) -> Pending<Option<FrameId>>;

    fn mouse(&self, tab: &str, events: &[Mouse]) -> Pending<()>;
    /// Holds down the keys of a chord such as `Control+A`, and lets them go.
    fn press(&self, tab: &str, chord: &str) -> Pending<()>;
    /// Holds down modifiers such as `Control+Shift`, which the mouse's events then carry.
    fn hold_keys(&self, tab: &str, chord: &str) -> Pending<()>;
    fn release_keys(&self, tab: &str, chord: &str);
    /// Puts `text` in place of the selection, as an on-screen keyboard does.
    fn insert_text(&self, tab: &str, text: &str) -> Pending<()>;
    /// From now on a file chooser does not open, and is reported by [`Event::FileChooserOpened`].
    fn intercept_file_choosers(&self) -> Pending<()>;
    fn set_file(&self, realm: &Realm, input: Token, path: &str) -> Pending<()>;
    /// While on, HTML drag and drop is reported by [`Event::DragStarted`], and goes on only by [`Driver::drag`].
    fn intercept_drags(&self, tab: &str, on: bool);
    /// A file as [`Driver::drag`] takes it.
    fn file_to_drag(&self, path: &str) -> Token;
    fn drag(&self, tab: &str, phase: DragPhase, at: Point, dragged: &Token) -> Pending<()>;

    /// In every tab, such a request is reported by [`Event::RequestHeld`] and waits for [`Driver::release_request`].
    /// While any are held, a demand for a password is reported by [`Event::Challenged`].
    fn hold_requests(&self, which: Holding) -> Pending<()>;
    fn release_request(&self, request: Token, fate: Fate, delay: Duration);
    /// Without a login, the page gets the answer that made the demand.
    fn answer_challenge(&self, challenge: Token, login: Option<&Login>);
    fn cookies(&self) -> Pending<Vec<Cookie>>;
    fn set_cookie(&self, cookie: &Cookie) -> Pending<()>;
}
