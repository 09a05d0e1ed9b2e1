//! Tells a chat group how the run went. The webhook's URL is a secret.

mod channel;
mod message;

use std::time::{Duration, SystemTime};

use url::Url;

use self::channel::Channel;
use super::tally::Tally;
use crate::http::{self, Proxies};
use crate::vars::Vars;

const TIMEOUT: Duration = Duration::from_secs(10);
/// Shorter parts of a webhook's URL are words such as `hook`, not tokens.
const SHORTEST_TOKEN: usize = 8;

/// Whether a run would send a notification, or what is wrong with the variables that ask for one.
pub fn notifies(vars: &Vars) -> Result<bool, String> {
    Notifier::new(vars).map(|notifier| notifier.is_some())
}

pub(super) struct Notifier {
    channel: Channel,
    webhook: Url,
    secret: Option<String>,
    proxies: Proxies,
}

impl Notifier {
    pub fn new(vars: &Vars) -> Result<Option<Self>, String> {
        let (channel, webhook) = match (vars.get("BURUNNER_NOTIFY_CHANNEL"), vars.get("BURUNNER_NOTIFY_WEBHOOK")) {
            (None, None) => return Ok(None),
            (Some(channel), Some(webhook)) => (channel, webhook),
            (Some(_), None) => return Err("BURUNNER_NOTIFY_WEBHOOK is not set".into()),
            (None, Some(_)) => return Err("BURUNNER_NOTIFY_CHANNEL is not set".into()),
        };
        let webhook = Url::parse(webhook).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        Ok(Some(Self {
            channel: Channel::from_name(channel)?,
            webhook: webhook.ok_or("BURUNNER_NOTIFY_WEBHOOK is not an http(s):// URL")?,
            secret: vars.get("BURUNNER_NOTIFY_SECRET").map(String::from),
            proxies: Proxies::new(vars),
        }))
    }

    /// It tries once: a second try could post the message twice.
    pub async fn send(&self, tally: &Tally) -> Result<(), String> {
        let (mut url, mut body) = (self.webhook.clone(), self.channel.body(tally));
        if let Some(secret) = &self.secret {
            let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
            self.channel.sign(secret, now, &mut url, &mut body);
        }
        let client = self.proxies.client().map_err(http::cause)?;
        let response = client.post(url).json(&body).timeout(TIMEOUT).send().await.map_err(http::cause)?;
        let status = response.status();
        let reply = response.text().await.map_err(http::cause)?;
        if status.is_success() && self.channel.is_receipt(&reply) {
            return Ok(());
        }
        Err(format!("the webhook answered HTTP {}: {}", status.as_u16(), http::quote(&reply, self.secrets())))
    }

    /// What a reply might echo.
    fn secrets(&self) -> impl Iterator<Item = &str> {
        let segments = self.webhook.path().split('/').filter(|segment| segment.len() >= SHORTEST_TOKEN);
        let query =
            self.webhook.query().unwrap_or_default().split('&').filter_map(|pair| Some(pair.split_once('=')?.1));
        let parts = segments.chain(query.filter(|value| value.len() > 2));
        [self.webhook.as_str()].into_iter().chain(parts).chain(self.secret.as_deref())
    }
}
