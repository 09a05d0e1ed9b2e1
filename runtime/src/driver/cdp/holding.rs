//! Holding requests back and letting them go, in the protocol's terms.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use chromiumoxide::cdp::browser_protocol::{fetch, network};
use serde_json::{Value, json};

use super::session::Session;
use super::wire::RawEvent;
use crate::driver::{Challenge, Event, Fate, Headers, HeldRequest, Holding, Login, Pending, Stub, Token};

pub fn hold(session: &Session, which: Holding) -> [Pending<()>; 3] {
    let is_on = which != Holding::Nothing;
    [
        session.run(network::SetCacheDisabledParams::new(which == Holding::All)),
        // What a service worker answers, or asks for by itself, could not be held.
        session.run(network::SetBypassServiceWorkerParams::new(is_on)),
        match is_on {
            true => session.run(fetch::EnableParams { handle_auth_requests: Some(true), patterns: None }),
            false => session.run(fetch::DisableParams {}),
        },
    ]
}

/// Only the session that reported a request can release it, so the token names both.
pub fn event(raw: &RawEvent) -> Option<Event> {
    let token = Token(json!({ "session": raw.session_id, "request": raw.text("/requestId") }));
    let (method, url) = (raw.string("/request/method"), raw.string("/request/url"));
    match raw.method.as_str() {
        "Fetch.requestPaused" => {
            let headers = raw.params["request"]["headers"].as_object().into_iter().flatten();
            let headers = headers.filter_map(|(name, value)| Some((name.clone(), value.as_str()?.into()))).collect();
            Some(Event::RequestHeld(HeldRequest { token, id: raw.string("/networkId"), method, url, headers }))
        }
        "Fetch.authRequired" => {
            let is_from_proxy = raw.text("/authChallenge/source") == "Proxy";
            Some(Event::Challenged(Challenge { token, request: raw.string("/requestId"), url, is_from_proxy }))
        }
        _ => None,
    }
}

pub fn release(browser: &Session, request: &Token, fate: Fate) {
    let entries = |headers: Headers| -> Value {
        headers.into_iter().map(|(name, value)| json!({ "name": name, "value": value })).collect()
    };
    let (method, params) = match fate {
        Fate::Send(None) => ("Fetch.continueRequest", json!({})),
        Fate::Send(Some(headers)) => ("Fetch.continueRequest", json!({ "headers": entries(headers) })),
        Fate::Abort => ("Fetch.failRequest", json!({ "errorReason": "Failed" })),
        Fate::Answer(stub) => {
            let (phrase, Stub { status, headers, body }) = (stub.reason_phrase(), stub);
            let answer = json!({
                "responseCode": status,
                "responsePhrase": phrase,
                "responseHeaders": entries(headers),
                "body": BASE64_STANDARD.encode(body),
            });
            ("Fetch.fulfillRequest", answer)
        }
    };
    send(browser, request, method, params);
}

pub fn answer_challenge(browser: &Session, challenge: &Token, login: Option<&Login>) {
    let answer = match login {
        Some(Login { user, password }) => {
            json!({ "response": "ProvideCredentials", "username": user, "password": password })
        }
        None => json!({ "response": "CancelAuth" }),
    };
    send(browser, challenge, "Fetch.continueWithAuth", json!({ "authChallengeResponse": answer }));
}

/// It fails if the page has given the request up meanwhile, which changes nothing.
fn send(browser: &Session, Token(token): &Token, method: &'static str, mut params: Value) {
    params["requestId"] = token["request"].clone();
    drop(browser.child(token["session"].as_str().unwrap_or_default()).call_raw(method, params));
}
