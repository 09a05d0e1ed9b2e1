//! The `request` step.

use burunner_compiler::expr::Value;
use burunner_compiler::language::text::{clip, collapse};
use burunner_compiler::plan::Request;

use super::action::LOADING;
use super::{Cause, LogEntry, Phase, Session, Stop};
use crate::event::FailureKind;
use crate::page::Page;
use crate::request::{Answer, Clients, Outgoing, SendError};
use crate::values::variables::{Origin, Tracked};

/// Of an answer's body, in characters.
const LONGEST_QUOTE: usize = 400;
/// A cookie that a server sets is taken for a login from this length on. Shorter ones are names and preferences.
const SHORTEST_SESSION_ID: usize = 16;
/// In a dry run `serve` starts no server, and an address still needs a base.
const NO_SERVER: &str = "http://localhost";

/// Who answers `request` steps.
#[derive(Clone, Copy)]
pub enum ServerAccess<'a> {
    Live(&'a Clients),
    /// In a dry run. The function is given the request's names: with its values filled in, and as it is written.
    Mocked(&'a dyn Fn([&str; 2]) -> Result<Answer, Stop>),
}

impl<P: Page> Session<'_, P> {
    pub(super) async fn request(&mut self, request: &Request) -> Result<(), Stop> {
        self.read_page_for(request.texts()).await?;
        let base_url = self.settings.base_url.as_deref().or(self.is_dry().then_some(NO_SERVER));
        let mut outgoing = Outgoing::new(request, &self.variables, base_url)?;
        outgoing.use_access(&self.settings.access, &self.variables)?;
        self.transcript.amend(|step| step.name = format!("request {}", outgoing.name));
        let as_written = format!("{} {}", request.method, request.url);
        let answer = match self.server {
            ServerAccess::Live(clients) => self.exchange(&outgoing, clients).await?,
            ServerAccess::Mocked(answer_for) => answer_for([&outgoing.name, &as_written]).map_err(|stop| {
                // Later steps cannot do without the value.
                if request.save_as.is_some() { Stop { cause: Cause::Untrue, ..stop } } else { stop }
            })?,
        };
        answer.protect_credentials(&self.variables);
        self.transcript.log.push(LogEntry::Request { name: outgoing.name.clone(), status: answer.status });
        if !outgoing.accepts(answer.status) {
            return Err(self.refusal(request, &outgoing, &answer));
        }
        self.transcript.note(&outcome(&answer));
        self.keep_answer(as_written, request.save_as.as_deref(), &answer);
        self.mention_holes(request.texts());
        Ok(())
    }

    async fn exchange(&mut self, outgoing: &Outgoing, clients: &Clients) -> Result<Answer, Stop> {
        let timeout = self.settings.step_timeout;
        let jar = match self.page.cookies(timeout).await {
            // A browser that broke the case must not keep it from cleaning up.
            Err(_) if self.phase == Phase::Teardown => self.page.last_known_cookies().clone(),
            jar => jar?,
        };
        let mut received = Vec::new();
        let answer = async {
            let client = clients.get(&self.settings.page, &self.settings.access)?;
            outgoing.send(&client, jar.clone(), &mut received, LOADING * timeout).await
        };
        let answer = answer.await;
        for cookie in jar.cookies().iter().chain(&received).filter(|cookie| cookie.value.len() >= SHORTEST_SESSION_ID) {
            if cookie.http_only == Some(true) || received.iter().any(|new| new.name == cookie.name) {
                self.variables.add_secret(&format!("cookie {}", cookie.name), &cookie.value);
            }
        }
        self.page.set_cookies(received, timeout).await;
        answer.map_err(|error| {
            let message = format!("{} failed: {error}", outgoing.name);
            match error {
                SendError::Network(_) => Stop::new(Cause::Broken, message).with_kind(FailureKind::Network),
                SendError::Late(_) => Stop::new(Cause::Broken, message)
                    .with_kind(FailureKind::Network)
                    .with_help(format!("a request may take {LOADING} times `step_timeout`")),
                _ => Stop::untrue(message).with_kind(FailureKind::Network),
            }
        })
    }

    fn refusal(&self, request: &Request, outgoing: &Outgoing, answer: &Answer) -> Stop {
        let statuses: Vec<String> = request.status.iter().map(u16::to_string).collect();
        let wanted = if statuses.is_empty() { "2xx".into() } else { statuses.join(" or ") };
        // JSON is written anew, so that `\u540d` reads as 名. Secrets go before the cut, which could leave half of one.
        let body = if answer.json.is_null() { answer.text.clone() } else { answer.json.to_string() };
        let body = self.variables.secrets().hide(&clip(&body, 100 * LONGEST_QUOTE));
        let found = format!("{} {}", outcome(answer), clip(&collapse(&body), LONGEST_QUOTE));
        Stop::untrue(format!("{} was answered with {}", outgoing.name, answer.status))
            .with_mismatch(format!("the status {wanted}"), found.trim_end().into())
    }

    fn keep_answer(&mut self, as_written: String, save_as: Option<&str>, answer: &Answer) {
        let value = match save_as {
            Some(name) => {
                // Were the whole answer a secret because a token is in it, every name and number in it would be hidden.
                let value = answer.to_value();
                self.variables.context.insert(name.into(), Tracked { value: value.clone(), origin: Origin::RunTime });
                value
            }
            None => Value::record([("status", Value::Number(answer.status.into()))]),
        };
        if let Some(observed) = &mut self.transcript.observed {
            observed.requests.entry(as_written).or_default().push(value);
        }
    }
}

fn outcome(answer: &Answer) -> String {
    let redirect = answer.final_url.as_ref().map(|url| format!(", after a redirect to {url}"));
    answer.status_line() + &redirect.unwrap_or_default()
}
