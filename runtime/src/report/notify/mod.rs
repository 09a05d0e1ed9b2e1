//! Tells a chat group how the run went. The webhook's URL is a secret.

mod channel;
mod message;

use std::time::{Duration, SystemTime};

use url::Url;

use self::channel::Channel;
use super::tally::Tally;
use crate::system::address;
use crate::system::env_vars::EnvVars;
use crate::system::http::{self, Proxies};

const TIMEOUT: Duration = Duration::from_secs(10);
/// Shorter parts of a webhook's URL are words such as `hook`, not tokens.
const SHORTEST_TOKEN: usize = 8;

/// Why no notification is sent. It never holds the webhook's URL.
#[derive(Debug, thiserror::Error)]
pub(super) enum NotifyError {
    #[error("{0} is not set")]
    NotSet(&'static str),
    #[error("BURUNNER_NOTIFY_CHANNEL is {0:?}; expected wecom, feishu, dingtalk or slack")]
    UnknownChannel(String),
    #[error("BURUNNER_NOTIFY_WEBHOOK is not an http(s):// URL")]
    BadWebhook,
    #[error("{cause}")]
    Unreachable { cause: String },
    #[error("the webhook answered HTTP {status}: {reply}")]
    Refused { status: u16, reply: String },
}

impl From<reqwest::Error> for NotifyError {
    fn from(error: reqwest::Error) -> Self {
        Self::Unreachable { cause: http::cause(error) }
    }
}

/// Whether a run would send a notification, or what is wrong with the variables that ask for one.
pub fn notifies(vars: &EnvVars) -> Result<bool, String> {
    Notifier::new(vars).map(|notifier| notifier.is_some()).map_err(|error| error.to_string())
}

pub(super) struct Notifier {
    channel: Channel,
    webhook: Url,
    secret: Option<String>,
    proxies: Proxies,
}

impl Notifier {
    pub fn new(vars: &EnvVars) -> Result<Option<Self>, NotifyError> {
        let (channel, webhook) = match (vars.get("BURUNNER_NOTIFY_CHANNEL"), vars.get("BURUNNER_NOTIFY_WEBHOOK")) {
            (None, None) => return Ok(None),
            (Some(channel), Some(webhook)) => (channel, webhook),
            (Some(_), None) => return Err(NotifyError::NotSet("BURUNNER_NOTIFY_WEBHOOK")),
            (None, Some(_)) => return Err(NotifyError::NotSet("BURUNNER_NOTIFY_CHANNEL")),
        };
        let webhook = Url::parse(webhook).ok().filter(address::is_web);
        Ok(Some(Self {
            channel: Channel::from_name(channel).ok_or_else(|| NotifyError::UnknownChannel(channel.into()))?,
            webhook: webhook.ok_or(NotifyError::BadWebhook)?,
            secret: vars.get("BURUNNER_NOTIFY_SECRET").map(String::from),
            proxies: Proxies::new(vars),
        }))
    }

    /// It tries once: a second try could post the message twice.
    pub async fn send(&self, tally: &Tally) -> Result<(), NotifyError> {
        let (mut url, mut body) = (self.webhook.clone(), self.channel.body(tally));
        if let Some(secret) = &self.secret {
            let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
            self.channel.sign(secret, now, &mut url, &mut body);
        }
        let client = self.proxies.client()?;
        let response = client.post(url).json(&body).timeout(TIMEOUT).send().await?;
        let status = response.status();
        let reply = http::read_body(response).await?.unwrap_or_else(|| "a reply that is too long to read".into());
        if status.is_success() && self.channel.is_receipt(&reply) {
            return Ok(());
        }
        Err(NotifyError::Refused { status: status.as_u16(), reply: http::quote(&reply, self.secrets()) })
    }

    /// The secret parts of the request, which a refusal might quote.
    fn secrets(&self) -> impl Iterator<Item = &str> {
        let segments = self.webhook.path().split('/').filter(|segment| segment.len() >= SHORTEST_TOKEN);
        let query =
            self.webhook.query().unwrap_or_default().split('&').filter_map(|pair| Some(pair.split_once('=')?.1));
        let parts = segments.chain(query.filter(|value| value.len() > 2));
        [self.webhook.as_str()].into_iter().chain(parts).chain(self.secret.as_deref())
    }
}
