//! Which requests the last action set going, and how long each is worth waiting for.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use url::{Host, Url};

use super::journal::Response;
use super::observation::{Activity, Requests, Unanswered};
use crate::driver::{Answer, Request, RequestEnd, RequestId, RequestKind};

/// A request belongs to an action when it starts this soon after it, or after the end of another that belongs.
const FOLLOWS_WITHIN: Duration = Duration::from_millis(500);
/// Requests that start this close together, or this soon after their cause, are not driven by a timer.
const AT_ONCE: Duration = Duration::from_millis(100);
/// How often an action may ask for one address. Beyond that it is polling.
const MOST_REPEATS: u8 = 4;
/// How long a request is waited for that may be a long poll or a beacon.
const BENEFIT_OF_DOUBT: Duration = Duration::from_secs(2);
/// How long one of the site's own scripts may hold up an action.
const SCRIPT_WAIT: Duration = Duration::from_secs(5);
/// No event ends a body that the page never reads, so it counts as complete after this long.
const SHORT_BODY: Duration = Duration::from_millis(100);
const LONG_BODY: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Traffic {
    open: HashMap<RequestId, Open>,
    /// The sites that tabs have shown.
    own_sites: HashSet<String>,
    /// Requests that were once waited for in vain, and are not again.
    hanging: HashSet<(String, Cause)>,
    action: Action,
    /// Data has come that the page may not have drawn yet.
    has_new_data: bool,
    /// A script has come since the page was parsed, and may not have run yet.
    has_new_script: bool,
    /// When any request last ended.
    last_end: Option<Instant>,
}

/// What is known of the last action.
#[derive(Default)]
struct Action {
    /// When it began, or its latest request ended.
    last_event: Option<Instant>,
    /// The page has yet to take up its input, which a busy one may need long for.
    is_arriving: bool,
    /// The page has its input, and may answer it only in its next frame.
    has_new_input: bool,
    /// How often it has asked for each method and address.
    asked: HashMap<String, u8>,
    has_loaded_page: bool,
    answers: Option<RangeInclusive<f64>>,
    last_failure: Option<f64>,
    /// The methods and addresses that a route has made fail.
    planted_failures: HashSet<String>,
    has_thrown: bool,
}

struct Open {
    request: Request,
    /// The method and the address without its query.
    line: String,
    sent: Instant,
    cause: Cause,
    /// It follows from the last action.
    is_current: bool,
    /// A step's whole time has been spent on it.
    is_given_up: bool,
    /// Once it is answered, when its body counts as complete.
    body_due: Option<Instant>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Cause {
    Action,
    /// A page made it as it loaded, which is also when long polls begin.
    PageLoad,
    /// It goes to another site, and does not look like a call to the application's own API.
    ThirdParty,
    /// Polling, and resources such as images.
    Background,
}

/// How soon after its action a request is sent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Prompting {
    AtOnce,
    /// Like an autosave, but also like a heartbeat.
    Later,
}

impl Traffic {
    pub fn begin_action(&mut self) {
        for open in self.open.values_mut().filter(|open| open.is_current) {
            open.is_current = false;
            self.hanging.extend(open.hangs());
        }
        self.action = Action { last_event: Some(Instant::now()), ..Action::default() };
    }

    /// For a hover or a scroll, which may start requests but does not end the wait for earlier ones.
    pub fn continue_action(&mut self) {
        self.action.asked.clear();
        self.action.last_event = Some(Instant::now());
    }

    /// Until the input has arrived, every request may follow from it.
    pub fn input_sent(&mut self) {
        self.action.is_arriving = true;
    }

    pub fn input_arrived(&mut self) {
        (self.action.is_arriving, self.action.has_new_input) = (false, true);
        self.action.last_event = Some(Instant::now());
    }

    pub fn requests(&self) -> Requests {
        let worth = |open: &Open| {
            let is_doubted = open.sent.elapsed() >= BENEFIT_OF_DOUBT;
            let hung_before = self.hanging.contains(&(open.line.clone(), open.cause));
            match (open.body_due, open.cause) {
                (Some(due), _) if Instant::now() >= due => Requests::None,
                (Some(_), _) => Requests::Pending,
                _ if open.is_given_up => Requests::None,
                (_, Cause::ThirdParty) if is_doubted || hung_before => Requests::None,
                (_, Cause::PageLoad) if is_doubted => Requests::MaybePolling,
                _ if hung_before && !open.writes() => Requests::MaybePolling,
                _ => Requests::Pending,
            }
        };
        self.current().map(worth).max().unwrap_or_default()
    }

    /// Whether the action has sent something that changes the application, and that is still worth waiting for.
    pub fn is_writing(&self) -> bool {
        self.current().any(|open| open.writes() && open.body_due.is_none() && !open.is_given_up)
    }

    pub fn activity(&self) -> Activity {
        let unanswered = self.current().filter(|open| open.cause == Cause::Action && open.body_due.is_none());
        let latest_answer = self.current().filter_map(|open| open.body_due).filter(|due| *due <= Instant::now()).max();
        Activity {
            requests: self.requests(),
            unanswered: unanswered.map(|open| Unanswered { line: open.line.clone(), writes: open.writes() }).collect(),
            quiet_since: self.action.last_event.max(latest_answer),
            answers: self.action.answers.clone(),
            last_failure: self.action.last_failure,
            has_thrown: self.action.has_thrown,
        }
    }

    /// Stops waiting for the requests that have outlasted a step.
    pub fn give_up(&mut self) {
        for open in self.open.values_mut().filter(|open| open.sent.elapsed() > FOLLOWS_WITHIN) {
            open.is_given_up = true;
        }
    }

    /// Whether the page has had data or input since this was last asked. Input to a page that was left does not count.
    pub fn take_news(&mut self) -> bool {
        let has_new_input = std::mem::take(&mut self.action.has_new_input) && !self.action.has_loaded_page;
        std::mem::take(&mut self.has_new_data) || has_new_input
    }

    /// Whether a script that the last action set loading in `frame` is still worth waiting for.
    pub fn is_loading_scripts(&self, frame: &str) -> bool {
        self.current().filter(|open| open.request.kind == RequestKind::Script && open.request.frame == frame).any(
            |open| {
                let patience = if open.cause == Cause::ThirdParty { BENEFIT_OF_DOUBT } else { SCRIPT_WAIT };
                open.sent.elapsed() < patience
                    && !open.is_given_up
                    && !self.hanging.contains(&(open.line.clone(), open.cause))
            },
        )
    }

    /// Whether a script is on its way to `frame`, or one has come since this was last asked.
    pub fn take_new_scripts(&mut self, frame: &str) -> bool {
        std::mem::take(&mut self.has_new_script) || self.is_loading_scripts(frame)
    }

    /// Whether the last action has made a request.
    pub fn has_asked(&self) -> bool {
        !self.action.asked.is_empty()
    }

    /// Whether no request of any kind is open, and for `time` none has ended and no action has begun.
    pub fn is_idle_for(&self, time: Duration) -> bool {
        self.open.is_empty() && self.action.last_event.max(self.last_end).is_none_or(|at| at.elapsed() >= time)
    }

    fn current(&self) -> impl Iterator<Item = &Open> {
        self.open.values().filter(|open| open.is_current)
    }

    /// `is_for_tab` says that the request belongs to a tab's main frame.
    pub fn sent(&mut self, request: Request, is_for_tab: bool) {
        let redirected = self.open.remove(&request.id);
        let Some(site) = site_of(&request.url) else { return };
        let is_page = is_for_tab && request.kind == RequestKind::Document;
        if is_page {
            self.own_sites.insert(site.clone());
        }
        let line = line_of(&request);
        let (cause, is_current) = match redirected {
            Some(first) => (first.cause, first.is_current),
            None => {
                let cause = self.cause_of(&request, &line, &site);
                (cause, cause != Cause::Background)
            }
        };
        if is_current {
            let asked = self.action.asked.entry(line.clone()).or_default();
            *asked = asked.saturating_add(1);
        }
        self.action.has_loaded_page |= is_page;
        let sent = Instant::now();
        let open = Open { request, line, sent, cause, is_current, is_given_up: false, body_due: None };
        self.open.insert(open.request.id.clone(), open);
    }

    /// For a request that is about to be [`Self::sent`]. None unless the last action may write to the application by it.
    pub fn prompting_of_write(&self, request: &Request) -> Option<Prompting> {
        let site = site_of(&request.url).filter(|_| is_writing_method(&request.method))?;
        match self.cause_of(request, &line_of(request), &site) {
            Cause::Action => Some(Prompting::AtOnce),
            Cause::Background if self.own_sites.contains(&site) && !self.action.has_loaded_page => {
                Some(Prompting::Later)
            }
            _ => None,
        }
    }

    fn cause_of(&self, request: &Request, line: &str, site: &str) -> Cause {
        let since_cause = self.action.last_event.map_or(Duration::MAX, |at| at.elapsed());
        let is_late = since_cause >= FOLLOWS_WITHIN && !self.action.is_arriving;
        let is_polling = match self.action.asked.get(line) {
            None => false,
            Some(MOST_REPEATS..) => true,
            // All calls to a GraphQL server go to one address.
            Some(_) if request.method == "POST" => since_cause > AT_ONCE,
            Some(_) => !self.current().any(|open| open.line == line && open.sent.elapsed() < AT_ONCE),
        };
        let may_be_api = request.kind == RequestKind::Data && (request.method != "POST" || request.sends_json);
        if request.kind == RequestKind::Other || is_late || is_polling {
            Cause::Background
        } else if !self.own_sites.contains(site) && !may_be_api {
            Cause::ThirdParty
        } else if self.action.has_loaded_page {
            Cause::PageLoad
        } else {
            Cause::Action
        }
    }

    /// `is_planted` says that a route gave the answer.
    pub fn answered(&mut self, answer: Answer, is_planted: bool) -> Option<Response> {
        let open = self.open.get_mut(&answer.request)?;
        open.body_due = Some(Instant::now() + if answer.has_long_body { LONG_BODY } else { SHORT_BODY });
        if open.sent.elapsed() < BENEFIT_OF_DOUBT {
            self.hanging.remove(&(open.line.clone(), open.cause));
        }
        if open.is_current {
            self.action.last_event = Some(Instant::now());
            self.has_new_data |= open.request.kind == RequestKind::Data;
        }
        if open.is_the_applications() {
            self.action.answers = Some(self.action.answers.as_ref().map_or(answer.at, |it| *it.start())..=answer.at);
            if answer.status >= 400 {
                self.action.note_failure(&open.line, answer.at, is_planted);
            }
        }
        Some(Response { url: answer.url, method: open.request.method.clone(), status: answer.status })
    }

    pub fn ended(&mut self, id: &str, end: &RequestEnd, is_planted: bool) {
        let Some(open) = self.open.remove(id) else { return };
        self.last_end = Some(Instant::now());
        if open.is_current {
            self.has_new_script |= open.request.kind == RequestKind::Script;
            self.action.last_event = Some(Instant::now());
            self.has_new_data |= open.request.kind == RequestKind::Data;
        }
        match end {
            RequestEnd::Failed { at, .. } if open.is_the_applications() => {
                self.action.note_failure(&open.line, *at, is_planted)
            }
            // A long poll that was open before the action has been answered, and is about to ask again.
            RequestEnd::Complete if !open.is_current && (open.cause != Cause::Action || open.is_given_up) => {
                self.action.asked.insert(open.line, MOST_REPEATS);
            }
            _ => {}
        }
    }

    /// What a page asks for once it is parsed follows from the action that loaded it.
    pub fn page_parsed(&mut self) {
        self.has_new_script = false;
        if self.action.has_loaded_page {
            self.action.last_event = Some(Instant::now());
        }
    }

    pub fn exception_thrown(&mut self) {
        self.action.has_thrown = true;
    }

    /// Forgets the requests of a frame whose document has gone, or has just come: no event would end them.
    pub fn forget_frame(&mut self, frame: &str) {
        for (_, open) in self.open.extract_if(|_, open| open.request.frame == frame) {
            self.hanging.extend(open.hangs());
        }
    }
}

impl Action {
    /// A failure takes back what the page said before it. A planted one does so only once: the page may repeat the
    /// request, and its report of the first failure stays true.
    fn note_failure(&mut self, line: &str, at: f64, is_planted: bool) {
        if !is_planted || self.planted_failures.insert(line.into()) {
            self.last_failure = Some(at);
        }
    }
}

impl Open {
    fn writes(&self) -> bool {
        self.cause == Cause::Action && is_writing_method(&self.request.method)
    }

    /// Whether the application made it for the last action, so that its failure is that action's.
    fn is_the_applications(&self) -> bool {
        self.is_current && self.cause != Cause::ThirdParty && self.request.kind != RequestKind::Script
    }

    /// Its entry for [`Traffic::hanging`], if it has gone unanswered for long.
    fn hangs(&self) -> Option<(String, Cause)> {
        (self.body_due.is_none() && self.sent.elapsed() >= BENEFIT_OF_DOUBT).then(|| (self.line.clone(), self.cause))
    }
}

fn line_of(request: &Request) -> String {
    format!("{} {}", request.method, request.url.split('?').next().unwrap_or_default())
}

fn is_writing_method(method: &str) -> bool {
    !matches!(method, "GET" | "HEAD" | "OPTIONS")
}

/// The last two labels of the host, so that `api.shop.test` is of the same site as `www.shop.test`.
/// None for an address that asks no server.
fn site_of(url: &str) -> Option<String> {
    let url = Url::parse(url).ok().filter(|url| url.scheme().starts_with("http"))?;
    Some(match url.host()? {
        Host::Domain(name) => name.rmatch_indices('.').nth(1).map_or(name, |(dot, _)| &name[dot + 1..]).to_owned(),
        address => address.to_string(),
    })
}

#[cfg(test)]
mod tests;
