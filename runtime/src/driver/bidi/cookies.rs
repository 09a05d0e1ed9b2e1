//! Cookies, in the protocol's terms.

use serde_json::{Value, json};
use url::Url;

use super::text;
use crate::driver::{Cookie, SameSite};

pub fn read(cookie: &Value) -> Cookie {
    let same_site = match cookie["sameSite"].as_str() {
        Some("strict") => Some(SameSite::Strict),
        Some("lax") => Some(SameSite::Lax),
        Some("none") => Some(SameSite::None),
        _ => None,
    };
    Cookie {
        name: text(cookie, "/name"),
        value: text(cookie, "/value/value"),
        domain: Some(text(cookie, "/domain")),
        path: Some(text(cookie, "/path")),
        secure: cookie["secure"].as_bool(),
        http_only: cookie["httpOnly"].as_bool(),
        same_site,
        expires: cookie["expiry"].as_f64(),
        ..Cookie::default()
    }
}

/// The profile keeps no cookies apart by the site that frames them, so `partition_key` is not needed.
pub fn written(cookie: &Cookie) -> Value {
    let url = cookie.url.as_deref().and_then(|url| Url::parse(url).ok());
    let same_site = cookie.same_site.map(|same_site| match same_site {
        SameSite::Strict => "strict",
        SameSite::Lax => "lax",
        SameSite::None => "none",
    });
    json!({
        "name": cookie.name,
        "value": { "type": "string", "value": cookie.value },
        "domain": cookie.domain.as_deref().or(url.as_ref().and_then(Url::host_str)),
        "path": cookie.path,
        "secure": cookie.secure,
        "httpOnly": cookie.http_only,
        "sameSite": same_site,
        "expiry": cookie.expires.filter(|time| *time >= 0.0).map(|time| time as u64),
    })
}
