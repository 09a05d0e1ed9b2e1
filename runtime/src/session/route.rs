//! The `route` step, and the rule that a route has to match a request.

use std::fs;
use std::time::{Duration, Instant};

use burunner_compiler::expr::{Part, Template};
use burunner_compiler::plan::{self, RouteBody, RouteEffect};

use super::{Session, Stop};
use crate::driver::{Fate, Stub};
use crate::page::{Page, Route};
use crate::request::{fill_headers, protect_in_json};
use crate::system::confinement;

const POLL: Duration = Duration::from_millis(25);
/// The browser takes an answer in one message, whose size it limits.
const LARGEST_FILE_MIB: u64 = 32;
/// How many of the latest requests are listed for a route that matched none.
const MOST_LISTED: usize = 5;

impl<P: Page> Session<'_, P> {
    pub(super) async fn route(&mut self, route: &plan::Route) -> Result<(), Stop> {
        self.confirm_checks().await?;
        self.read_page_for(route.texts()).await?;
        let url_parts = self.url_parts(&route.url)?;
        let name = route.describe(&url_parts.join("*"));
        self.transcript.announce("route", format!("route {name}"));
        let fate = match &route.effect {
            RouteEffect::Answer { status, headers, body } => {
                Fate::Answer(self.stub(*status, headers, body.as_ref())?)
            }
            RouteEffect::Abort => Fate::Abort,
            RouteEffect::Delay => Fate::Send(None),
        };
        // What the last action still has to ask for is not this route's.
        if let Some(page) = self.page.if_open() {
            page.await_requests(self.settings.step_timeout).await?;
        }
        self.add_route(Route {
            name,
            at: self.at,
            url_parts,
            method: route.method.clone(),
            times_left: route.times,
            awaits_request: !route.optional,
            fate,
            delay: Duration::from_millis(route.delay_ms.into()),
        })
        .await
    }

    pub async fn add_route(&mut self, route: Route) -> Result<(), Stop> {
        self.page.routes.add(route);
        for page in self.users.other_pages_mut().chain([&mut self.page]) {
            page.follow_routes().await?;
        }
        Ok(())
    }

    /// The texts between the wildcards. A `*` in a value is no wildcard.
    fn url_parts(&self, url: &Template) -> Result<Vec<String>, Stop> {
        let (mut parts, mut last) = (Vec::new(), String::new());
        for part in url.parts() {
            match part {
                Part::Hole(hole) => last += &self.variables.bind(hole)?.text,
                Part::Text(text) => text.chars().for_each(|c| match c {
                    '*' => parts.push(std::mem::take(&mut last)),
                    _ => last.push(c),
                }),
            }
        }
        if parts.is_empty() && last.trim().is_empty() {
            return Err(Stop::mistake("the route's `url` is empty").with_help("to match every request, write `\"*\"`"));
        }
        parts.push(last);
        Ok(parts)
    }

    fn stub(&self, status: u16, headers: &[(String, Template)], body: Option<&RouteBody>) -> Result<Stub, Stop> {
        let (content_type, body) = match body {
            None => ("text/plain".into(), Vec::new()),
            Some(RouteBody::Json(term)) => {
                let json = self.variables.term(term)?.value.to_json();
                protect_in_json(&json, &self.variables);
                ("application/json".into(), json.to_string().into())
            }
            Some(RouteBody::Text(text)) => {
                let text = self.variables.render(text)?;
                let kind = if text.trim_start().starts_with('<') { "text/html" } else { "text/plain" };
                (kind.into(), text.into())
            }
            Some(RouteBody::File(file)) => {
                let file = self.variables.render(file)?;
                let kind = mime_guess::from_path(&file).first_or_octet_stream().to_string();
                (kind, if self.is_dry() { Vec::new() } else { self.read_answer(&file)? })
            }
        };
        let mut headers = fill_headers(headers, &self.variables)?;
        if !headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("content-type")) {
            let is_utf8_text = content_type.starts_with("text/") && str::from_utf8(&body).is_ok();
            headers.push(("content-type".into(), content_type + if is_utf8_text { "; charset=utf-8" } else { "" }));
        }
        Ok(Stub { status, headers, body: body.into() })
    }

    fn read_answer(&self, file: &str) -> Result<Vec<u8>, Stop> {
        let path = self.program.beside(self.at, file);
        let cannot = |why: String| Stop::mistake(format!("cannot answer with {}: {why}", self.program.shown(&path)));
        confinement::admit(&path).map_err(|why| cannot(why.to_string()))?;
        match fs::metadata(&path).ok().filter(fs::Metadata::is_file) {
            None => Err(cannot("there is no such file".into())),
            Some(it) if it.len() > LARGEST_FILE_MIB << 20 => Err(cannot(format!("it is over {LARGEST_FILE_MIB} MiB"))),
            Some(_) => fs::read(&path).map_err(|error| cannot(error.to_string())),
        }
    }

    /// A route that took no request planted nothing, so the checks after it tested something else.
    pub(super) async fn require_routes_matched(&mut self) -> Result<(), Stop> {
        let deadline = Instant::now() + self.settings.step_timeout;
        while let Some(route) = self.page.routes.first_unmatched().filter(|_| !self.is_dry()) {
            let is_in_vain = if let Some(page) = self.page.if_open() { page.waits_in_vain().await } else { false };
            if Instant::now() < deadline && !is_in_vain {
                tokio::time::sleep(POLL).await;
                continue;
            }
            let mut stop = Stop::untrue(format!("the route {} never matched a request", route.name))
                .with_help("correct its `url` or `method`, put it before the step that asks, or add `optional: true`");
            stop.failure.causes.extend(self.latest_requests());
            stop.failure.source = Some(self.program.source(route.at));
            return Err(stop);
        }
        Ok(())
    }

    /// Adds a likely reason to the failure of a step.
    pub fn mention_unmatched_route(&self, stop: &mut Stop) {
        let is_other_step = |route: &Route| stop.failure.source != Some(self.program.source(route.at));
        if let Some(route) = self.page.routes.first_unmatched().filter(is_other_step) {
            stop.failure.causes.push(format!("the route {} has matched no request so far", route.name));
        }
    }

    /// Without their queries, which may hold a token.
    fn latest_requests(&self) -> Option<String> {
        let responses = self.journal_of_all().responses;
        let latest = responses[responses.len().saturating_sub(MOST_LISTED)..].iter();
        let lines = latest.map(|it| format!("{} {}", it.method, it.url.split(['?', '#']).next().unwrap_or_default()));
        (!responses.is_empty()).then(|| format!("the latest requests were {}", lines.collect::<Vec<_>>().join(", ")))
    }
}
