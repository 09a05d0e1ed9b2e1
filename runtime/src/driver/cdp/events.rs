//! The protocol's events, in the driver's terms.

use std::collections::HashMap;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::holding;
use super::session::Session;
use super::wire::RawEvent;
use crate::driver::{
    Answer, Dialog, DialogKind, Download, Event, FrameId, LoadStage, Realm, Request, RequestEnd, RequestKind, Token,
};

/// The name of the isolated world that our scripts run in.
pub const WORLD: &str = "burunner";

/// The tabs and frames of one context, and the sessions that reach them.
#[derive(Default)]
pub struct Targets {
    /// Those of tabs, and of frames that have a process of their own, by their ids.
    pub sessions: HashMap<String, Session>,
    /// By the id of their session.
    pub tabs: HashMap<String, FrameId>,
    /// A closed tab stays here, since a download from it may yet be announced.
    pub frames: HashMap<FrameId, Session>,
    /// The session whose dialog is open.
    pub dialog: Option<Session>,
    /// Whether the tab that a page has asked for is to load an address.
    pub next_tab_will_load: bool,
    pub downloaded: Vec<PathBuf>,
    /// The names of unfinished downloads, by the names of their files in `download_folder`.
    downloading: HashMap<String, String>,
    download_folder: PathBuf,
    /// When the clock of the network's events stood at zero, in seconds since 1970.
    clock_start: f64,
}

impl Targets {
    pub fn new(download_folder: PathBuf) -> Self {
        Self { download_folder, ..Self::default() }
    }

    pub fn attach(&mut self, session: Session, raw: &RawEvent) -> Option<Event> {
        let id = raw.string("/sessionId");
        self.sessions.insert(id.clone(), session.clone());
        let tab = raw.session_id.is_none().then(|| raw.string("/targetInfo/targetId"))?;
        self.tabs.insert(id, tab.clone());
        self.frames.insert(tab.clone(), session);
        let opener = Some(raw.string("/targetInfo/openerId")).filter(|opener| !opener.is_empty());
        Some(Event::TabOpened { tab, opener, will_load: std::mem::take(&mut self.next_tab_will_load) })
    }

    /// None where the event is about another context.
    pub fn translate(&mut self, raw: &RawEvent) -> Option<Vec<Event>> {
        match (raw.method.as_str(), &raw.session_id) {
            ("Target.detachedFromTarget", _) => self.detach(raw.text("/sessionId")),
            (_, None) => self.download(raw),
            (method, Some(id)) => {
                let session = self.sessions.get(id)?.clone();
                Some(match method.split('.').next() {
                    Some("Network") => self.network(session, raw),
                    Some("Fetch") => holding::event(raw).into_iter().collect(),
                    _ => self.load(id, raw).or_else(|| self.page(session, id, raw)).into_iter().collect(),
                })
            }
        }
    }

    fn detach(&mut self, session: &str) -> Option<Vec<Event>> {
        self.sessions.remove(session)?;
        let dialog = self.dialog.take_if(|owner| owner.id.as_deref() == Some(session)).map(|_| Event::DialogClosed);
        Some(dialog.into_iter().chain(self.tabs.remove(session).map(Event::TabClosed)).collect())
    }

    fn download(&mut self, raw: &RawEvent) -> Option<Vec<Event>> {
        let file = raw.string("/guid");
        match raw.method.as_str() {
            "Browser.downloadWillBegin" if self.frames.contains_key(raw.text("/frameId")) => {
                self.downloading.insert(file, raw.string("/suggestedFilename"));
                Some(Vec::new())
            }
            "Browser.downloadProgress" if raw.text("/state") == "completed" => {
                let (name, path) = (self.downloading.remove(&file)?, self.download_folder.join(file));
                self.downloaded.push(path.clone());
                Some(vec![Event::Downloaded(Download { name, path })])
            }
            _ => None,
        }
    }

    fn network(&mut self, session: Session, raw: &RawEvent) -> Vec<Event> {
        let id = raw.string("/requestId");
        match raw.method.as_str() {
            "Network.requestWillBeSent" => {
                self.clock_start = raw.number("/wallTime") - raw.number("/timestamp");
                let request = request(raw);
                if request.kind == RequestKind::Document {
                    self.frames.entry(request.frame.clone()).or_insert(session);
                }
                // A worker's script belongs to no document, and is answered in the worker, where nothing listens.
                let sent = (!raw.text("/loaderId").is_empty()).then_some(Event::RequestSent(request));
                answer(raw, "redirectResponse", self.time_of(raw)).into_iter().chain(sent).collect()
            }
            "Network.responseReceived" => answer(raw, "response", self.time_of(raw)).into_iter().collect(),
            "Network.loadingFinished" => vec![Event::RequestEnded(id, RequestEnd::Complete)],
            "Network.loadingFailed" => {
                let end = match raw.text("/errorText") {
                    "net::ERR_ABORTED" => RequestEnd::Cancelled,
                    // An error status with an empty body is still the application's answer.
                    "net::ERR_HTTP_RESPONSE_CODE_FAILURE" => RequestEnd::Complete,
                    reason => RequestEnd::Failed { reason: reason.to_owned(), at: self.time_of(raw) },
                };
                vec![Event::RequestEnded(id, end)]
            }
            _ => Vec::new(),
        }
    }

    /// In milliseconds since 1970.
    fn time_of(&self, raw: &RawEvent) -> f64 {
        (self.clock_start + raw.number("/timestamp")) * 1000.0
    }

    fn load(&self, session: &str, raw: &RawEvent) -> Option<Event> {
        let (frame, tab) = (|| raw.string("/frameId"), self.tabs.get(session));
        let (frame, stage) = match raw.method.as_str() {
            "Page.frameRequestedNavigation" if is_for_web(raw) && raw.text("/disposition") == "currentTab" => {
                (frame(), LoadStage::Requested)
            }
            "Page.navigatedWithinDocument" => (frame(), LoadStage::SameDocument),
            "Page.frameNavigated" => {
                let [frame, url] = ["/frame/id", "/frame/url"].map(|it| raw.string(it));
                // Only a tab says when it has been parsed, and not when it comes back from the cache.
                let will_parse = tab == Some(&frame) && raw.text("/type") == "Navigation";
                (frame, LoadStage::Committed { url, will_parse })
            }
            "Page.domContentEventFired" => (tab?.clone(), LoadStage::Parsed),
            "Page.loadEventFired" => (tab?.clone(), LoadStage::Loaded),
            "Page.frameStoppedLoading" => (frame(), LoadStage::Loaded),
            _ => return None,
        };
        Some(Event::Load(frame, stage))
    }

    fn page(&mut self, session: Session, id: &str, raw: &RawEvent) -> Option<Event> {
        Some(match raw.method.as_str() {
            "Page.windowOpen" => {
                self.next_tab_will_load = is_for_web(raw);
                Event::TabRequested
            }
            "Page.frameDetached" if raw.text("/reason") == "remove" => {
                self.frames.remove(raw.text("/frameId"));
                Event::FrameRemoved(raw.string("/frameId"))
            }
            "Runtime.executionContextCreated" if raw.text("/context/name") == WORLD => {
                let frame = raw.string("/context/auxData/frameId");
                self.frames.insert(frame.clone(), session);
                Event::ScriptsStarted(frame.clone(), Realm { frame, id: raw.string("/context/uniqueId") })
            }
            "Page.javascriptDialogOpening" => {
                self.dialog = Some(session);
                Event::DialogOpened(dialog(raw))
            }
            "Page.javascriptDialogClosed" => Event::DialogClosed,
            "Inspector.targetCrashed" => Event::TabCrashed(self.tabs.get(id)?.clone()),
            "Runtime.exceptionThrown" => {
                let thrown = raw.params.pointer("/exceptionDetails/exception");
                Event::UncaughtException(thrown.map_or_else(|| raw.string("/exceptionDetails/text"), printed))
            }
            "Runtime.consoleAPICalled" => {
                let arguments = raw.params["args"].as_array().into_iter().flatten();
                let (level, text) = (raw.string("/type"), arguments.map(printed).collect::<Vec<_>>().join(" "));
                if level == "error" { Event::ConsoleError(text) } else { Event::ConsoleMessage { level, text } }
            }
            "Input.dragIntercepted" => Event::DragStarted(Token(raw.params["data"].clone())),
            "Page.fileChooserOpened" => {
                Event::FileChooserOpened(Token(json!({ "backendNodeId": raw.params["backendNodeId"] })))
            }
            _ => return None,
        })
    }
}

/// An address such as `mailto:` or `about:blank` loads nothing.
fn is_for_web(raw: &RawEvent) -> bool {
    raw.text("/url").starts_with("http") || raw.text("/url").starts_with("blob:")
}

fn request(raw: &RawEvent) -> Request {
    let [id, frame, method, url] =
        ["/requestId", "/frameId", "/request/method", "/request/url"].map(|it| raw.string(it));
    let kind = match raw.text("/type") {
        "Document" => RequestKind::Document,
        "Fetch" | "XHR" => RequestKind::Data,
        "Script" => RequestKind::Script,
        _ => RequestKind::Other,
    };
    let sends_json = header(&raw.params["request"], "content-type").is_some_and(|kind| kind.contains("json"));
    Request { id, frame, method, url, kind, sends_json }
}

fn answer(raw: &RawEvent, field: &str, at: f64) -> Option<Event> {
    let response = &raw.params[field];
    let (url, status) = (response["url"].as_str()?.to_owned(), response["status"].as_u64()?.try_into().ok()?);
    let media_type = response["mimeType"].as_str().unwrap_or_default().to_owned();
    let has_long_body = Answer::is_long(status, &media_type, header(response, "content-length"));
    Some(Event::RequestAnswered(Answer {
        request: raw.string("/requestId"),
        url,
        status,
        media_type,
        has_long_body,
        at,
    }))
}

fn header<'a>(message: &'a Value, name: &str) -> Option<&'a str> {
    message["headers"].as_object()?.iter().find(|(key, _)| key.eq_ignore_ascii_case(name))?.1.as_str()
}

fn dialog(raw: &RawEvent) -> Dialog {
    let kind = match raw.text("/type") {
        "alert" => DialogKind::Alert,
        "prompt" => DialogKind::Prompt,
        "beforeunload" => DialogKind::BeforeUnload,
        _ => DialogKind::Confirm,
    };
    Dialog { kind, message: raw.string("/message"), default_answer: raw.string("/defaultPrompt") }
}

/// A JavaScript value as the console shows it.
fn printed(remote: &Value) -> String {
    let text = remote["description"].as_str().or(remote["value"].as_str());
    text.map_or_else(|| remote["value"].to_string(), str::to_owned)
}
