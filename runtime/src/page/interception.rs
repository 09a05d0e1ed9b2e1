//! What becomes of the page's requests while a case has routes, headers or passwords for them.

use std::collections::HashSet;
use std::time::Duration;

use super::{Access, BrowserPage, Fault, Routes};
use crate::driver::{Challenge, Driver, Fate, Headers, HeldRequest, Holding, RequestId, Stub, header};

#[derive(Default)]
pub struct Interception {
    routes: Option<Routes>,
    access: Access,
    /// The requests whose answer or failure is a route's, until they end.
    planted: HashSet<RequestId>,
    /// The requests that have been given a password, and whether it was the proxy's.
    challenged: HashSet<(RequestId, bool)>,
}

impl BrowserPage {
    pub(crate) async fn use_access(&mut self, access: &Access) -> Result<(), Fault> {
        self.change_interception(|interception| interception.access = access.clone()).await
    }

    pub(super) async fn use_routes(&mut self, routes: &Routes) -> Result<(), Fault> {
        self.change_interception(|interception| interception.routes = Some(routes.clone())).await
    }

    /// The browser is told only if that changes which requests it has to hold.
    async fn change_interception(&self, change: impl FnOnce(&mut Interception)) -> Result<(), Fault> {
        let before = self.state().interception.holding();
        change(&mut self.state_mut().interception);
        let after = self.state().interception.holding();
        if after == before { Ok(()) } else { self.deliver(self.driver.hold_requests(after)).await }
    }
}

impl Interception {
    pub fn holding(&self) -> Holding {
        match (&self.routes, self.access.is_empty()) {
            (Some(_), _) => Holding::All,
            (None, false) => Holding::Uncached,
            (None, true) => Holding::Nothing,
        }
    }

    pub fn is_planted(&self, request: &str) -> bool {
        self.planted.contains(request)
    }

    pub fn forget(&mut self, request: &str) {
        self.planted.remove(request);
    }

    pub fn release(&mut self, request: HeldRequest, driver: &dyn Driver) {
        // After a redirect it is held again, and this time the server may answer.
        self.forget(&request.id);
        let (fate, delay) = self.route(&request).unwrap_or((Fate::Send(None), Duration::ZERO));
        if !matches!(fate, Fate::Send(_)) {
            self.planted.insert(request.id.clone());
        }
        let fate = match fate {
            Fate::Send(_) => Fate::Send(self.with_headers(&request)),
            Fate::Answer(stub) => Fate::Answer(readable_by_page(stub, &request)),
            Fate::Abort => Fate::Abort,
        };
        driver.release_request(request.token, fate, delay);
    }

    /// A password is tried once for each request, since the browser would go on asking for ever.
    pub fn answer(&mut self, challenge: Challenge, driver: &dyn Driver) {
        let login = match challenge.is_from_proxy {
            true => self.access.proxy_login.as_ref(),
            false => self.access.login.as_ref().filter(|_| self.access.is_for(&challenge.url)),
        };
        let is_first = self.challenged.insert((challenge.request, challenge.is_from_proxy));
        driver.answer_challenge(challenge.token, login.filter(|_| is_first));
    }

    fn route(&self, request: &HeldRequest) -> Option<(Fate, Duration)> {
        let routes = self.routes.as_ref()?;
        let Some(method) = method_asked_for(request) else { return routes.take(&request.method, &request.url) };
        // The server that a route stands in for may not be there to allow it.
        let allowed =
            [("methods", method), ("headers", request.header("access-control-request-headers").unwrap_or("*"))];
        let headers = allowed.map(|(what, value)| (format!("access-control-allow-{what}"), value.to_owned()));
        let consent = Stub { status: 204, headers: headers.into(), body: [].into() };
        routes.would_take(method, &request.url).then_some((Fate::Answer(consent), Duration::ZERO))
    }

    /// The case's headers take the place of the page's own of the same name.
    fn with_headers(&self, request: &HeldRequest) -> Option<Headers> {
        let added = &self.access.headers;
        let own = request.headers.iter().filter(|(name, _)| header(added, name).is_none());
        let applies = !added.is_empty() && self.access.is_for(&request.url) && method_asked_for(request).is_none();
        applies.then(|| own.chain(added).cloned().collect())
    }
}

/// For a preflight, by which the browser asks another origin whether a request may be sent: that request's method.
fn method_asked_for(request: &HeldRequest) -> Option<&str> {
    request.header("access-control-request-method").filter(|_| request.method == "OPTIONS")
}

/// Lets a page of another origin read the answer, unless the route has its own say on that.
pub(super) fn readable_by_page(mut stub: Stub, request: &HeldRequest) -> Stub {
    let Some(origin) = request.header("origin") else { return stub };
    let names: Vec<&str> = stub.headers.iter().map(|(name, _)| name.as_str()).collect();
    let consent =
        [("allow-origin", origin.into()), ("allow-credentials", "true".into()), ("expose-headers", names.join(", "))];
    for (what, value) in consent {
        let name = format!("access-control-{what}");
        if header(&stub.headers, &name).is_none() {
            stub.headers.push((name, value));
        }
    }
    stub
}
