//! What the browser's events say about the tabs of one case.

use std::collections::HashMap;
use std::fmt;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use chromiumoxide::cdp::browser_protocol::page::BringToFrontParams;
use chromiumoxide::cdp::browser_protocol::target::CloseTargetParams;
use serde_json::Value;

use super::cdp::Session;
use super::script::{self, World};
use super::traffic::Traffic;
use super::wire::Event;
use crate::page::{Download, Fault, Journal};

/// A navigation or a tab that a page asks for may never come. This is how long it is expected.
const PROMISE: Duration = Duration::from_secs(1);
/// How long images and the like may hold up a step once the document itself is there.
const STRAGGLERS: Duration = Duration::from_secs(2);
const MOST_CONSOLE_ERRORS: usize = 100;

#[derive(Default)]
pub struct State {
    /// The last one is current.
    pub tabs: Vec<Tab>,
    /// By id. A tab's main frame has the tab's id.
    pub frames: HashMap<String, Frame>,
    pub sessions: HashMap<String, Session>,
    pub dialog: Option<Dialog>,
    /// The alerts that were accepted since the last action. They count as toasts.
    pub accepted_alerts: Vec<String>,
    pub traffic: Traffic,
    pub journal: Journal,
    /// The parameters of the last event of each kind that a step waits for.
    pub awaited: HashMap<String, Value>,
    /// When a page asked for a new tab, and whether that will load anything.
    promised_tab: Option<(Instant, bool)>,
    /// The names of unfinished downloads, by the names of their files in `download_folder`.
    downloading: HashMap<String, String>,
    download_folder: PathBuf,
}

pub struct Tab {
    pub id: String,
    pub session: Session,
    opener: String,
    pub has_crashed: bool,
}

#[derive(Default)]
pub struct Frame {
    pub world: Option<World>,
    pub load: Load,
    /// Why the frame shows the browser's error page.
    pub failure: Option<String>,
}

#[derive(Default, PartialEq)]
pub enum Load {
    Promised(Instant),
    Fetching {
        request: String,
        url: String,
    },
    Parsing {
        url: String,
    },
    Parsed(Instant),
    #[default]
    Done,
}

#[derive(Clone)]
pub struct Dialog {
    pub session: Session,
    /// `alert`, `confirm`, `prompt` or `beforeunload`.
    pub kind: String,
    pub message: String,
    pub default_answer: String,
}

impl fmt::Display for Dialog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} \"{}\"", self.kind, self.message)
    }
}

impl Load {
    pub fn is_under_way(&self) -> bool {
        match self {
            Self::Promised(at) => at.elapsed() < PROMISE,
            Self::Fetching { .. } | Self::Parsing { .. } => true,
            Self::Parsed(at) => at.elapsed() < STRAGGLERS,
            Self::Done => false,
        }
    }
}

impl State {
    pub fn new(download_folder: PathBuf) -> Self {
        Self { download_folder, ..Self::default() }
    }

    pub fn tab(&self) -> Result<&Tab, Fault> {
        self.tabs.last().ok_or_else(|| Fault::Refused("the page has closed its last tab".into()))
    }

    pub fn frame(&mut self, id: &str) -> &mut Frame {
        self.frames.entry(id.to_owned()).or_default()
    }

    pub fn expects_tab(&self) -> bool {
        self.promised_tab.is_some_and(|(at, _)| at.elapsed() < PROMISE)
    }

    pub fn expects_loading_tab(&self) -> bool {
        self.promised_tab.is_some_and(|(_, will_load)| will_load)
    }

    /// A tab in the background draws no frames, and takes seconds over a click.
    pub fn bring_to_front(&mut self, id: &str) {
        self.tabs.sort_by_key(|tab| tab.id == id);
        if let Some(tab) = self.tabs.last() {
            tab.session.send(BringToFrontParams {});
        }
    }

    pub fn attach(&mut self, session: Session, event: &Event) {
        self.sessions.insert(event.text("/sessionId").to_owned(), session.clone());
        if event.session_id.is_none() {
            let (id, opener) = (event.text("/targetInfo/targetId"), event.text("/targetInfo/openerId"));
            let will_load = self.promised_tab.take().is_some_and(|(_, will_load)| will_load);
            self.frame(id).load = if will_load { Load::Promised(Instant::now()) } else { Load::Done };
            self.tabs.push(Tab { id: id.to_owned(), session, opener: opener.to_owned(), has_crashed: false });
        }
    }

    /// Whether the event is about these tabs.
    pub fn apply(&mut self, event: &Event) -> bool {
        match (event.method.as_str(), &event.session_id) {
            ("Target.detachedFromTarget", _) => self.detach(event.text("/sessionId")),
            (_, None) => self.track_download(event),
            (_, Some(id)) => {
                let Some(session) = self.sessions.get(id).cloned() else { return false };
                self.journal.responses.extend(self.traffic.apply(event));
                self.track_load(event);
                self.track_page(session, event);
                true
            }
        }
    }

    fn detach(&mut self, session: &str) -> bool {
        let is_it = |other: &Session| other.id.as_deref() == Some(session);
        self.dialog.take_if(|dialog| is_it(&dialog.session));
        if let Some(index) = self.tabs.iter().position(|tab| is_it(&tab.session)) {
            let closed = self.tabs.remove(index);
            // Its frame stays known, since a download from it may yet be announced.
            *self.frame(&closed.id) = Frame::default();
            self.traffic.forget_frame(&closed.id, "");
            if index == self.tabs.len() {
                self.bring_to_front(&closed.opener);
            }
        }
        self.sessions.remove(session).is_some()
    }

    fn track_download(&mut self, event: &Event) -> bool {
        let file = event.text("/guid");
        match event.method.as_str() {
            "Browser.downloadWillBegin" if self.frames.contains_key(event.text("/frameId")) => {
                self.downloading.insert(file.to_owned(), event.text("/suggestedFilename").to_owned());
                true
            }
            "Browser.downloadProgress" if event.text("/state") == "completed" => {
                let Some(name) = self.downloading.remove(file) else { return false };
                self.journal.downloads.push(Download { name, path: self.download_folder.join(file) });
                true
            }
            _ => false,
        }
    }

    fn track_load(&mut self, event: &Event) {
        let tab = self.tabs.iter().find(|tab| tab.session.id == event.session_id).map(|tab| tab.id.clone());
        let (frame, tab) = (event.text("/frameId"), tab.unwrap_or_default());
        let will_load = event.text("/url").starts_with("http");
        let mut advance = |frame: &str, from: fn(&Load) -> bool, to: Load| {
            if let Some(frame) = self.frames.get_mut(frame).filter(|frame| from(&frame.load)) {
                frame.load = to;
            }
        };
        match event.method.as_str() {
            "Page.frameRequestedNavigation" if will_load && event.text("/disposition") == "currentTab" => {
                advance(frame, |load| !matches!(load, Load::Fetching { .. }), Load::Promised(Instant::now()));
            }
            "Page.navigatedWithinDocument" => advance(frame, |load| matches!(load, Load::Promised(_)), Load::Done),
            "Page.domContentEventFired" => {
                advance(&tab, |load| matches!(load, Load::Parsing { .. }), Load::Parsed(Instant::now()));
            }
            "Page.frameStoppedLoading" | "Page.loadEventFired" => {
                let frame = if frame.is_empty() { &tab } else { frame };
                advance(frame, |load| matches!(load, Load::Parsing { .. } | Load::Parsed(_)), Load::Done);
            }
            "Page.windowOpen" => self.promised_tab = Some((Instant::now(), will_load)),
            "Network.requestWillBeSent" if event.text("/type") == "Document" => {
                let (request, url) = (event.text("/requestId").to_owned(), event.text("/request/url").to_owned());
                let frame = self.frame(frame);
                (frame.load, frame.failure) = (Load::Fetching { request, url }, None);
            }
            "Network.loadingFailed" => self.fail_load(event),
            "Page.frameNavigated" => {
                let (id, url) = (event.text("/frame/id"), event.text("/frame/url").to_owned());
                self.traffic.forget_frame(id, event.text("/frame/loaderId"));
                // Only a tab says when it has been parsed; the script itself waits for a frame.
                let is_parsing = id == tab && event.text("/type") == "Navigation";
                self.frame(id).load = if is_parsing { Load::Parsing { url } } else { Load::Done };
            }
            "Page.frameDetached" if event.text("/reason") == "remove" => {
                self.frames.remove(frame);
                self.traffic.forget_frame(frame, "");
            }
            _ => {}
        }
    }

    fn fail_load(&mut self, event: &Event) {
        for (id, frame) in &mut self.frames {
            // A tab that was opened for a download never gets a document.
            let empty_tab = self.tabs.iter().find(|tab| tab.id == *id && frame.world.is_none());
            match (&frame.load, event.text("/errorText")) {
                (Load::Fetching { request, .. }, _) if request != event.text("/requestId") => {}
                // A download, or an answer without content: the frame stays where it is.
                (Load::Fetching { .. }, "net::ERR_ABORTED") => {
                    frame.load = if empty_tab.is_some() { Load::Promised(Instant::now()) } else { Load::Done };
                    empty_tab.inspect(|tab| tab.session.send(CloseTargetParams::new(id.clone())));
                }
                // An error status with an empty body is still the application's answer.
                (_, "net::ERR_HTTP_RESPONSE_CODE_FAILURE") => {}
                (Load::Fetching { url, .. }, why) => frame.failure = Some(format!("cannot open {url}: {why}")),
                _ => {}
            }
        }
    }

    fn track_page(&mut self, session: Session, event: &Event) {
        match event.method.as_str() {
            "Runtime.executionContextCreated" if event.text("/context/name") == script::WORLD => {
                let world = World { session, context: event.text("/context/uniqueId").to_owned() };
                self.frame(event.text("/context/auxData/frameId")).world = Some(world);
            }
            "Page.javascriptDialogOpening" => {
                let [kind, message, default_answer] =
                    ["/type", "/message", "/defaultPrompt"].map(|field| event.text(field).to_owned());
                self.dialog = Some(Dialog { session, kind, message, default_answer });
            }
            "Page.javascriptDialogClosed" => self.dialog = None,
            "Inspector.targetCrashed" => {
                self.tabs.iter_mut().filter(|tab| tab.session.id == session.id).for_each(|tab| tab.has_crashed = true);
            }
            "Runtime.exceptionThrown" => {
                let thrown = event.params.pointer("/exceptionDetails/exception");
                self.log_error(thrown.map_or(event.text("/exceptionDetails/text").to_owned(), printed));
            }
            "Runtime.consoleAPICalled" if event.text("/type") == "error" => {
                let arguments = event.params["args"].as_array().into_iter().flatten();
                self.log_error(arguments.map(printed).collect::<Vec<_>>().join(" "));
            }
            "Input.dragIntercepted" | "Page.fileChooserOpened" | "Fetch.requestPaused" => {
                self.awaited.insert(event.method.clone(), event.params.clone());
            }
            _ => {}
        }
    }

    fn log_error(&mut self, error: String) {
        let errors = &mut self.journal.console_errors;
        if errors.len() == MOST_CONSOLE_ERRORS {
            errors.remove(0);
        }
        errors.push(error);
    }
}

/// A JavaScript value as the console shows it.
fn printed(remote: &Value) -> String {
    let text = remote["description"].as_str().or(remote["value"].as_str());
    text.map_or_else(|| remote["value"].to_string(), str::to_owned)
}
