//! Requests, and holding them back and letting them go, in the protocol's terms.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::session::Session;
use super::text;
use crate::driver::{
    Answer, Challenge, Event, Fate, Headers, HeldRequest, Login, Request, RequestEnd, RequestKind, Stub, Token, header,
};

const PROXY_AUTHENTICATION_REQUIRED: u16 = 407;

/// `name` is the event's, without `network.`. An answer of our own making has `planted_at`.
pub fn events(name: &str, params: &Value, planted_at: Option<f64>) -> Vec<Event> {
    let (id, url) = (text(params, "/request/request"), text(params, "/request/url"));
    let at = planted_at.or(params["timestamp"].as_f64()).unwrap_or_default();
    let status = params["response"]["status"].as_u64().and_then(|status| status.try_into().ok()).unwrap_or_default();
    let is_blocked = params["isBlocked"] == true;
    let event = match name {
        _ if url.starts_with("data:") && !is_blocked => return Vec::new(),
        "beforeRequestSent" => {
            let (method, headers) = (text(params, "/request/method"), headers_of(&params["request"]));
            let sends_json = header(&headers, "content-type").is_some_and(|kind| kind.contains("json"));
            let (frame, kind) = (text(params, "/context"), kind_of(params));
            let request = Request { id: id.clone(), frame, method: method.clone(), url: url.clone(), kind, sends_json };
            let token = Token(json!({ "request": id, "context": request.frame }));
            let held = is_blocked.then(|| Event::RequestHeld(HeldRequest { token, id, method, url, headers }));
            return [Event::RequestSent(request)].into_iter().chain(held).collect();
        }
        "authRequired" => {
            let is_from_proxy = status == PROXY_AUTHENTICATION_REQUIRED;
            Event::Challenged(Challenge { token: Token(json!(id)), request: id, url, is_from_proxy })
        }
        "responseStarted" => {
            let headers = headers_of(&params["response"]);
            let media_type = text(params, "/response/mimeType").split(';').next().unwrap_or_default().to_owned();
            let has_long_body = Answer::is_long(status, &media_type, header(&headers, "content-length"));
            Event::RequestAnswered(Answer { request: id, url, status, media_type, has_long_body, at })
        }
        // A redirect is about to be sent again.
        "responseCompleted" if status / 100 == 3 && header(&headers_of(&params["response"]), "location").is_some() => {
            return Vec::new();
        }
        "responseCompleted" => Event::RequestEnded(id, RequestEnd::Complete),
        "fetchError" => Event::RequestEnded(id, failure(text(params, "/errorText"), at)),
        _ => return Vec::new(),
    };
    vec![event]
}

fn failure(reason: String, at: f64) -> RequestEnd {
    match reason.as_str() {
        "NS_BINDING_ABORTED" | "NS_BINDING_CANCELLED_OLD_LOAD" => RequestEnd::Cancelled,
        // An error status with an empty body is still the application's answer.
        "NS_ERROR_NET_EMPTY_RESPONSE" | "NS_ERROR_NET_ERROR_RESPONSE" => RequestEnd::Complete,
        _ => RequestEnd::Failed { reason, at },
    }
}

pub fn is_for_document(params: &Value) -> bool {
    params["navigation"].is_string()
}

fn kind_of(params: &Value) -> RequestKind {
    match (params["request"]["destination"].as_str(), params["request"]["initiatorType"].as_str()) {
        _ if is_for_document(params) => RequestKind::Document,
        (Some("script"), _) => RequestKind::Script,
        (_, Some("fetch" | "xmlhttprequest")) => RequestKind::Data,
        _ => RequestKind::Other,
    }
}

fn headers_of(message: &Value) -> Headers {
    message["headers"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|it| (text(it, "/name"), text(it, "/value/value")))
        .collect()
}

/// It fails if the page has given the request up meanwhile, which changes nothing.
pub fn release(session: &Session, request: &str, fate: Fate) {
    let entries = |headers: Headers| -> Value {
        let entry = |(name, value)| json!({ "name": name, "value": { "type": "string", "value": value } });
        headers.into_iter().map(entry).collect()
    };
    let (method, mut params) = match fate {
        Fate::Send(None) => ("network.continueRequest", json!({})),
        Fate::Send(Some(headers)) => ("network.continueRequest", json!({ "headers": entries(headers) })),
        Fate::Abort => ("network.failRequest", json!({})),
        Fate::Answer(stub) => {
            let (phrase, Stub { status, headers, body }) = (stub.reason_phrase(), stub);
            let body = json!({ "type": "base64", "value": BASE64_STANDARD.encode(body) });
            let answer =
                json!({ "statusCode": status, "reasonPhrase": phrase, "headers": entries(headers), "body": body });
            ("network.provideResponse", answer)
        }
    };
    params["request"] = json!(request);
    session.send(method, params);
}

pub fn answer_challenge(session: &Session, Token(request): Token, login: Option<&Login>) {
    let answer = match login {
        Some(Login { user, password }) => {
            let credentials = json!({ "type": "password", "username": user, "password": password });
            json!({ "request": request, "action": "provideCredentials", "credentials": credentials })
        }
        None => json!({ "request": request, "action": "cancel" }),
    };
    session.send("network.continueWithAuth", answer);
}
