//! The protocol's events, in the driver's terms.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::{network, script, text};
use crate::driver::{Dialog, DialogKind, Download, Event, FrameId, LoadStage, RequestEnd, RequestId, Token};

pub const HEARD: &[&str] =
    &["browsingContext", "input.fileDialogOpened", "log.entryAdded", "network", "script.message"];

/// What the events have said about the tabs of one context.
#[derive(Default)]
pub struct Tabs {
    pub open: HashMap<FrameId, Tab>,
    /// The frame whose dialog is open.
    pub dialog: Option<FrameId>,
    /// The latest request for each frame's document.
    pub documents: HashMap<FrameId, RequestId>,
    /// When each request was given an answer of our making, in milliseconds since 1970.
    pub planted: HashMap<RequestId, f64>,
    has_had_tab: bool,
}

#[derive(Default)]
pub struct Tab {
    pub url: String,
    /// Its history has at most this many pages of the case. The protocol cannot list them, nor clear them.
    pub most_pages: usize,
}

impl Tabs {
    pub fn translate(&mut self, method: &str, params: &Value) -> Vec<Event> {
        let frame = text(params, "/context");
        let event = match method.split_once('.').unwrap_or_default() {
            ("network", name) => {
                let request = text(params, "/request/request");
                let planted_at = self.planted.remove(&request);
                if name == "beforeRequestSent" && network::is_for_document(params) {
                    self.documents.insert(frame, request);
                }
                return network::events(name, params, planted_at);
            }
            ("browsingContext", name) => self.of_frame(name, frame, params),
            ("script", _) => script::event(params),
            ("input", _) => Some(Event::FileChooserOpened(Token(
                json!({ "context": frame, "element": { "sharedId": params["element"]["sharedId"] } }),
            ))),
            ("log", _) => logged(params),
            _ => None,
        };
        event.into_iter().collect()
    }

    fn of_frame(&mut self, name: &str, frame: FrameId, params: &Value) -> Option<Event> {
        Some(match name {
            "contextCreated" if params["parent"].is_null() => {
                self.open.insert(frame.clone(), Tab { url: text(params, "/url"), most_pages: 0 });
                let opener = params["originalOpener"].as_str().map(str::to_owned);
                // Nothing says whether a page has opened it on an address.
                Event::TabOpened { tab: frame, opener, will_load: std::mem::replace(&mut self.has_had_tab, true) }
            }
            "contextDestroyed" if self.open.remove(&frame).is_some() => Event::TabClosed(frame),
            "contextDestroyed" => Event::FrameRemoved(frame),
            "navigationCommitted" if text(params, "/url").starts_with("about:tabcrashed") => Event::TabCrashed(frame),
            "userPromptOpened" => {
                self.dialog = Some(frame);
                Event::DialogOpened(dialog(params))
            }
            "userPromptClosed" => Event::DialogClosed,
            "downloadWillBegin" => {
                Event::RequestEnded(self.downloaded_document(&frame, params)?, RequestEnd::Cancelled)
            }
            "downloadEnd" => Event::Downloaded(set_aside(params["filepath"].as_str()?.into())?),
            _ => Event::Load(frame.clone(), self.stage(name, &frame, text(params, "/url"))?),
        })
    }

    /// A link with `download` is no navigation.
    fn downloaded_document(&mut self, frame: &str, params: &Value) -> Option<RequestId> {
        self.documents.remove(frame).filter(|_| params["navigation"].is_string())
    }

    fn stage(&mut self, name: &str, frame: &str, url: String) -> Option<LoadStage> {
        let is_blank = url.starts_with("about:blank");
        let stage = match name {
            "navigationStarted" if url.starts_with("http") || url.starts_with("blob:") => {
                return Some(LoadStage::Requested);
            }
            "domContentLoaded" => return self.open.contains_key(frame).then_some(LoadStage::Parsed),
            "load" => return Some(LoadStage::Loaded),
            "fragmentNavigated" | "historyUpdated" => LoadStage::SameDocument,
            "navigationCommitted" => {
                LoadStage::Committed { url: url.clone(), will_parse: self.open.contains_key(frame) && !is_blank }
            }
            _ => return None,
        };
        if let Some(tab) = self.open.get_mut(frame) {
            tab.most_pages += usize::from(!is_blank);
            tab.url = url;
        }
        Some(stage)
    }
}

/// Moves a downloaded file, or Firefox would call the next of its name `report(1).csv`.
fn set_aside(file: PathBuf) -> Option<Download> {
    let name = file.file_name()?.to_string_lossy().into_owned();
    let aside = file.with_file_name(uuid::Uuid::new_v4().to_string());
    Some(Download { name, path: if fs::rename(&file, &aside).is_ok() { aside } else { file } })
}

fn dialog(params: &Value) -> Dialog {
    let kind = match params["type"].as_str() {
        Some("alert") => DialogKind::Alert,
        Some("prompt") => DialogKind::Prompt,
        Some("beforeunload") => DialogKind::BeforeUnload,
        _ => DialogKind::Confirm,
    };
    Dialog { kind, message: text(params, "/message"), default_answer: text(params, "/defaultValue") }
}

fn logged(entry: &Value) -> Option<Event> {
    let text = text(entry, "/text");
    match (entry["type"].as_str()?, entry["method"].as_str()) {
        ("console", Some("error")) => Some(Event::ConsoleError(text)),
        ("console", Some("warn")) => Some(Event::ConsoleMessage { level: "warning".into(), text }),
        ("console", level) => Some(Event::ConsoleMessage { level: level?.into(), text }),
        // Firefox logs its own complaints, such as of a rejected font, the same way.
        _ if entry["stackTrace"]["callFrames"][0].is_object() || is_worded_as_thrown(&text) => {
            Some(Event::UncaughtException(text))
        }
        _ => Some(Event::ConsoleMessage { level: "warning".into(), text }),
    }
}

fn is_worded_as_thrown(text: &str) -> bool {
    text.split_once(':').is_some_and(|(kind, _)| kind.ends_with("Error") || kind == "uncaught exception")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_page_that_firefox_shows_after_a_crash_is_no_page_of_the_case() {
        let params = json!({ "context": "tab", "url": "about:tabcrashed?e=tabcrashed&u=http%3A//127.0.0.1/" });
        let events = Tabs::default().translate("browsingContext.navigationCommitted", &params);
        assert!(matches!(&events[..], [Event::TabCrashed(tab)] if tab == "tab"));
    }
}
