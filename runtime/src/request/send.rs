//! Sending a request, and following its redirects.

use std::cell::RefCell;
use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use encoding_rs::{Encoding, UTF_8};
use reqwest::header::{ACCEPT, CONTENT_LENGTH, CONTENT_TYPE, COOKIE, HeaderName, HeaderValue, LOCATION, SET_COOKIE};
use reqwest::{Client, Method, NoProxy, Response};
use url::Url;

use super::{Answer, Jar, Outgoing, cookies};
use crate::browser::PageSpec;
use crate::driver::{Cookie, Login, Proxy};
use crate::page::Access;
use crate::system::address;
use crate::system::env_vars::EnvVars;
use crate::system::http::{self, LONGEST_BODY_MIB, Proxies};

/// As many as browsers follow.
const MOST_REDIRECTS: usize = 20;

#[derive(Debug, thiserror::Error)]
pub enum SendError {
    #[error("{0}")]
    Network(String),
    #[error("there was no whole answer within {}s", .0.as_secs_f64())]
    Late(Duration),
    #[error("the answer is larger than {LONGEST_BODY_MIB} MiB")]
    TooLarge,
    #[error("it was redirected more than {MOST_REDIRECTS} times")]
    Endless,
    #[error("it was redirected to something that is not an HTTP address")]
    BadRedirect,
    #[error("it was redirected to {0}, which is not to be sent the secret in its body")]
    SecretToOtherHost(String),
}

impl From<reqwest::Error> for SendError {
    fn from(error: reqwest::Error) -> Self {
        Self::Network(http::cause(error))
    }
}

/// The HTTP clients of a run. Each is made when it is first needed, since that reads the system's certificates.
pub struct Clients {
    proxies: Proxies,
    made: RefCell<HashMap<ClientKey, Client>>,
}

/// Whether it accepts bad certificates, and the proxy of `config` with its login.
type ClientKey = (bool, Option<Proxy>, Option<Login>);

impl Clients {
    pub fn new(vars: &EnvVars) -> Self {
        Self { proxies: Proxies::new(vars), made: RefCell::default() }
    }

    /// One that reaches servers in the same way as `page`.
    pub(crate) fn get(&self, page: &PageSpec, access: &Access) -> Result<Client, SendError> {
        let key = (page.options.ignore_https_errors, page.extras.proxy.clone(), access.proxy_login.clone());
        match self.made.borrow_mut().entry(key) {
            Entry::Occupied(client) => Ok(client.get().clone()),
            Entry::Vacant(slot) => {
                let client = self.make(slot.key())?;
                Ok(slot.insert(client).clone())
            }
        }
    }

    fn make(&self, (ignores_https_errors, proxy, login): &ClientKey) -> reqwest::Result<Client> {
        // A server may close an idle connection just as it is used again, and a POST cannot safely be sent twice.
        let mut builder = self.proxies.builder()?.pool_max_idle_per_host(0);
        if let Some(Proxy { server, bypass }) = proxy {
            let mut proxy = reqwest::Proxy::all(server)?.no_proxy(NoProxy::from_string(&bypass.join(",")));
            if let Some(Login { user, password }) = login {
                proxy = proxy.basic_auth(user, password);
            }
            builder = builder.no_proxy().proxy(proxy);
        }
        builder.tls_danger_accept_invalid_certs(*ignores_https_errors).build()
    }
}

impl Outgoing {
    /// `received` gets the cookies that the server sets, even if the request then fails.
    pub async fn send(
        &self,
        client: &Client,
        jar: Jar,
        received: &mut Vec<Cookie>,
        timeout: Duration,
    ) -> Result<Answer, SendError> {
        tokio::time::timeout(timeout, self.follow(client, jar, received)).await.unwrap_or(Err(SendError::Late(timeout)))
    }

    async fn follow(&self, client: &Client, mut jar: Jar, received: &mut Vec<Cookie>) -> Result<Answer, SendError> {
        let mut next = self.clone();
        for redirects in 0..=MOST_REDIRECTS {
            let response = next.send_once(client, &jar).await?;
            for header in response.headers().get_all(SET_COOKIE) {
                let cookie = cookies::from_header(&text_of(header), &next.url);
                cookie.iter().for_each(|cookie| jar.store(cookie.clone()));
                received.extend(cookie);
            }
            let status = response.status().as_u16();
            let is_redirect = matches!(status, 301..=303 | 307 | 308) && !self.accepts(status);
            match response.headers().get(LOCATION).filter(|_| is_redirect) {
                Some(location) => next.redirect(status, &text_of(location))?,
                None => {
                    return Ok(Answer { final_url: (redirects > 0).then(|| next.url.into()), ..read(response).await? });
                }
            }
        }
        Err(SendError::Endless)
    }

    async fn send_once(&self, client: &Client, jar: &Jar) -> reqwest::Result<Response> {
        let mut request = client.request(self.method.clone(), self.url.clone()).headers(self.headers.clone());
        let cookies = jar.header_for(&self.url);
        if !cookies.is_empty() && !self.headers.contains_key(COOKIE) {
            request = request.header(COOKIE, cookies.as_bytes());
        }
        match &self.body {
            Some(body) => request.body(body.clone()),
            // Some servers answer 411 to a request of these methods that does not state its length.
            None if [Method::POST, Method::PUT, Method::PATCH].contains(&self.method) => {
                request.header(CONTENT_LENGTH, 0)
            }
            None => request,
        }
        .send()
        .await
    }

    fn redirect(&mut self, status: u16, location: &str) -> Result<(), SendError> {
        let to = self.url.join(location).ok().filter(address::is_web);
        let to = to.ok_or(SendError::BadRedirect)?;
        if status == 303 && self.method != Method::HEAD || status < 303 && self.method == Method::POST {
            (self.method, self.body, self.has_secret_body) = (Method::GET, None, false);
            self.headers.remove(CONTENT_TYPE);
            self.headers.remove(CONTENT_LENGTH);
        }
        if !is_same_server(&self.url, &to) {
            if self.has_secret_body {
                return Err(SendError::SecretToOtherHost(to.origin().ascii_serialization()));
            }
            // Any header of the author's may be a key, whatever its name.
            let harmless = |name: HeaderName| self.headers.get(&name).cloned().map(|value| (name, value));
            self.headers = [ACCEPT, CONTENT_TYPE].into_iter().filter_map(harmless).collect();
        }
        self.url = to;
        Ok(())
    }
}

/// A move from HTTP to HTTPS on the usual ports stays on the server.
fn is_same_server(from: &Url, to: &Url) -> bool {
    let is_upgrade = to.scheme() == "https" && from.host() == to.host() && from.port().or(to.port()).is_none();
    from.origin() == to.origin() || is_upgrade
}

async fn read(response: Response) -> Result<Answer, SendError> {
    let status = response.status().as_u16();
    let mut headers: BTreeMap<String, String> = BTreeMap::new();
    for (name, value) in response.headers() {
        let value = text_of(value);
        headers.entry(name.to_string()).and_modify(|earlier| *earlier += &format!("\n{value}")).or_insert(value);
    }
    let content_type = headers.get(CONTENT_TYPE.as_str()).map(|it| it.to_ascii_lowercase()).unwrap_or_default();
    let charset = content_type.split(';').find_map(|part| part.trim().strip_prefix("charset="));
    let encoding = charset.and_then(|name| Encoding::for_label(name.trim_matches('"').as_bytes())).unwrap_or(UTF_8);
    let body = http::read_bytes(response).await?.ok_or(SendError::TooLarge)?;
    Ok(Answer { status, headers, text: encoding.decode(&body).0.into(), ..Answer::default() }.completed())
}

fn text_of(header: &HeaderValue) -> String {
    String::from_utf8_lossy(header.as_bytes()).into_owned()
}
