//! IBM takes no key with a request, but a short-lived token that the key is exchanged for.

use std::time::{Duration, Instant};

use reqwest::{Client, RequestBuilder};
use secrecy::SecretString;
use serde_json::Value;
use url::Url;

use super::ModelSettings;

const CLOUD: &str = "https://iam.cloud.ibm.com";

#[derive(Clone)]
pub(super) struct Token {
    pub value: SecretString,
    pub renew_at: Instant,
}

/// A key for a host that is not IBM's stays with that host.
pub(super) fn request(client: &Client, base_url: &Url, settings: &ModelSettings) -> RequestBuilder {
    let host = if settings.is_at_provider() { CLOUD.into() } else { base_url.origin().ascii_serialization() };
    let form =
        [("grant_type", "urn:ibm:params:oauth:grant-type:apikey"), ("apikey", settings.key().unwrap_or_default())];
    client.post(format!("{host}/identity/token")).header("accept", "application/json").form(&form)
}

pub(super) fn read(reply: &Value) -> Option<Token> {
    let lifetime = Duration::from_secs(reply["expires_in"].as_u64().unwrap_or_default());
    Some(Token { value: reply["access_token"].as_str()?.into(), renew_at: Instant::now().checked_add(lifetime / 2)? })
}
