//! Requests that the browser holds back until it is told what to do with them.

use std::rc::Rc;

use super::{RequestId, Token};

pub type Headers = Vec<(String, String)>;

pub fn header<'a>(headers: &'a Headers, name: &str) -> Option<&'a str> {
    headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
}

/// Which requests are held.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub enum Holding {
    #[default]
    Nothing,
    /// Those that no cache answers.
    Uncached,
    All,
}

/// Not `Debug`: its headers may hold a login.
pub struct HeldRequest {
    pub token: Token,
    /// Its id in the other events about requests.
    pub id: RequestId,
    pub method: String,
    pub url: String,
    pub headers: Headers,
}

impl HeldRequest {
    pub fn header(&self, name: &str) -> Option<&str> {
        header(&self.headers, name)
    }
}

/// What becomes of a held request.
#[derive(Clone)]
pub enum Fate {
    /// It goes on to the server, with these headers in place of its own if there are any.
    Send(Option<Headers>),
    Answer(Stub),
    /// It fails as if the network had.
    Abort,
}

/// An answer that stands in for a server's.
#[derive(Clone)]
pub struct Stub {
    pub status: u16,
    pub headers: Headers,
    pub body: Rc<[u8]>,
}

impl Stub {
    /// A browser may refuse a status that comes without words.
    pub(super) fn reason_phrase(&self) -> &'static str {
        reqwest::StatusCode::from_u16(self.status).ok().and_then(|it| it.canonical_reason()).unwrap_or("Unknown")
    }
}

/// A server or a proxy asks for a user and a password.
pub struct Challenge {
    pub token: Token,
    /// The same when a request is challenged again.
    pub request: RequestId,
    pub url: String,
    pub is_from_proxy: bool,
}

/// Not `Debug`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Login {
    pub user: String,
    pub password: String,
}
