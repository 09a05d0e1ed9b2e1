//! The requests of a case: what was answered, and which of the last action's are still under way.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use super::wire::Event;
use crate::page::Response;

/// A request belongs to an action when it starts this soon after it, or after the answer to another that belongs.
const CONSEQUENCE: Duration = Duration::from_millis(500);
/// A body that takes longer than this is a stream, or is never read.
const BODY: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Traffic {
    open: HashMap<String, Request>,
    last_cause: Option<Instant>,
    /// What the action has asked for so far. To ask for the same again is to poll.
    asked: HashSet<String>,
    has_loaded_page: bool,
}

struct Request {
    method: String,
    /// The method and the address without its query.
    line: String,
    frame: String,
    loader: String,
    is_consequence: bool,
    answered: Option<Instant>,
}

impl Traffic {
    pub fn begin_action(&mut self) {
        self.open.values_mut().for_each(|request| request.is_consequence = false);
        self.continue_action();
        self.has_loaded_page = false;
        // A long poll is always open, and asks again whenever it likes.
        self.asked.extend(
            self.open.values().filter(|it| it.method == "GET" && it.answered.is_none()).map(|it| it.line.clone()),
        );
    }

    /// For a hover or a scroll, which may start requests but does not end the wait for earlier ones.
    pub fn continue_action(&mut self) {
        self.asked.clear();
        self.last_cause = Some(Instant::now());
    }

    pub fn is_busy(&self) -> bool {
        self.open.values().any(|it| it.is_consequence && it.answered.is_none_or(|at| at.elapsed() < BODY))
    }

    /// A request of the last action that has had no answer. One that a page makes as it loads may be a long poll.
    pub fn owed_answer(&self) -> Option<String> {
        let unanswered = self.open.values().find(|it| it.is_consequence && it.answered.is_none());
        unanswered.filter(|_| !self.has_loaded_page).map(|request| request.line.clone())
    }

    /// No event ends the requests of a document that has gone.
    pub fn forget_frame(&mut self, frame: &str, except_loader: &str) {
        self.open.retain(|_, request| request.frame != frame || request.loader == except_loader);
    }

    /// Gives the answer that the event reports, if any.
    pub fn apply(&mut self, event: &Event) -> Option<Response> {
        let id = event.text("/requestId");
        match event.method.as_str() {
            "Network.requestWillBeSent" => {
                let redirect = self.open.remove(id).and_then(|it| response(&it, event, "redirectResponse"));
                self.begin_request(event, redirect.is_some());
                redirect
            }
            "Network.responseReceived" => {
                let request = self.open.get_mut(id)?;
                request.answered = Some(Instant::now());
                response(request, event, "response")
            }
            "Network.loadingFinished" | "Network.loadingFailed" => {
                if self.open.remove(id)?.is_consequence {
                    self.last_cause = Some(Instant::now());
                }
                None
            }
            _ => None,
        }
    }

    fn begin_request(&mut self, event: &Event, is_redirect: bool) {
        let [method, url, frame, loader] =
            ["/request/method", "/request/url", "/frameId", "/loaderId"].map(|field| event.text(field).to_owned());
        // A worker's script is answered in the worker, where nothing listens.
        if !url.starts_with("http") || loader.is_empty() {
            return;
        }
        let line = format!("{method} {}", url.split('?').next().unwrap_or_default());
        self.has_loaded_page |= event.text("/type") == "Document";
        let is_consequence = ["Document", "Fetch", "XHR", "Script"].contains(&event.text("/type"))
            && (is_redirect || self.last_cause.is_some_and(|at| at.elapsed() < CONSEQUENCE))
            && self.asked.insert(line.clone());
        let request = Request { method, line, frame, loader, is_consequence, answered: None };
        self.open.insert(event.text("/requestId").to_owned(), request);
    }
}

fn response(request: &Request, event: &Event, field: &str) -> Option<Response> {
    let response = &event.params[field];
    let status = response["status"].as_u64()?.try_into().ok()?;
    Some(Response { url: response["url"].as_str()?.to_owned(), method: request.method.clone(), status })
}
