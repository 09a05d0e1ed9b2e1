//! A request with its values filled in. They stay data: none can add a parameter, a field or a header.

use base64::prelude::{BASE64_STANDARD, Engine};
use burunner_compiler::expr::{EvalError, Part, Template};
use burunner_compiler::plan::{Request, RequestBody};
use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use reqwest::Method;
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use url::{Url, form_urlencoded};

use super::answer::{protect, protect_in_json};
use crate::driver::{Headers, Login};
use crate::page::Access;
use crate::system::address;
use crate::values::variables::{Origin, Variables};

/// A value may be several segments of a path, such as `owner/name`, but cannot end the path.
const IN_PATH: &AsciiSet = &CONTROLS.add(b' ').add(b'?').add(b'#').add(b'%').add(b'\\');
const IN_QUERY: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Not `Debug`: it holds credentials.
#[derive(Clone)]
pub struct Outgoing {
    pub(super) method: Method,
    pub(super) url: Url,
    pub(super) headers: HeaderMap,
    pub(super) body: Option<String>,
    pub(super) has_secret_body: bool,
    /// The statuses that pass. Empty for any 2xx.
    pub(super) wanted: Vec<u16>,
    /// `POST /api/teams`, for reports.
    pub name: String,
}

impl Outgoing {
    /// Its credentials become secrets of `variables`.
    pub fn new(request: &Request, variables: &Variables, base_url: Option<&str>) -> Result<Self, EvalError> {
        let mut filler = Filler { variables, has_secret: false };
        let mut url = filler.url(&request.url, base_url)?;
        if !request.query.is_empty() {
            url.query_pairs_mut().extend_pairs(filler.pairs(&request.query)?);
        }
        url.query_pairs().for_each(|(name, value)| protect(&name, &value, variables));
        let login_in_url = take_login(&mut url);
        let name = format!("{} {}", request.method, address::relative(url.as_str(), base_url));
        let name = if filler.has_secret { variables.secrets().hide_strictly(&name) } else { name };

        let mut headers = filler.headers(&request.headers)?;
        let login = match &request.auth {
            Some(auth) => Some((filler.text(&auth.user)?, filler.text(&auth.password)?)),
            None => login_in_url,
        };
        if let Some((user, password)) = login {
            headers.entry(AUTHORIZATION).or_insert(header_value("Authorization", &basic(&user, &password, variables))?);
        }
        let body = request.body.as_ref().map(|body| filler.body(body)).transpose()?;
        if let Some((content_type, _)) = body {
            headers.entry(CONTENT_TYPE).or_insert(HeaderValue::from_static(content_type));
        }
        let body = body.map(|(_, text)| text);
        let has_secret_body = body.as_ref().is_some_and(|body| variables.secrets().hide_strictly(body) != *body);
        let method = request.method.parse().map_err(|_| EvalError::new("the request's method is not valid"))?;
        Ok(Self { method, url, headers, body, has_secret_body, wanted: request.status.clone(), name })
    }

    /// Adds what `config` has for this host, where the step does not say otherwise.
    pub fn use_access(&mut self, access: &Access, variables: &Variables) -> Result<(), EvalError> {
        let login = access.login.as_ref().map(|Login { user, password }| basic(user, password, variables));
        let login = login.map(|value| (AUTHORIZATION.to_string(), value));
        for (name, value) in access.headers.iter().chain(&login).filter(|_| access.is_for(self.url.as_str())) {
            self.headers.entry(header_name(name)?).or_insert(header_value(name, value)?);
        }
        Ok(())
    }

    pub fn accepts(&self, status: u16) -> bool {
        if self.wanted.is_empty() { (200..300).contains(&status) } else { self.wanted.contains(&status) }
    }
}

/// Headers for the browser, held to the same rules as those of a request.
pub fn fill_headers(written: &[(String, Template)], variables: &Variables) -> Result<Headers, EvalError> {
    let headers = Filler { variables, has_secret: false }.headers(written)?;
    Ok(headers
        .iter()
        .map(|(name, value)| (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into()))
        .collect())
}

struct Filler<'a> {
    variables: &'a Variables,
    /// A secret has been filled in.
    has_secret: bool,
}

impl Filler<'_> {
    fn part(&mut self, part: &Part) -> Result<String, EvalError> {
        match part {
            Part::Text(text) => Ok(text.clone()),
            Part::Hole(hole) => {
                let value = self.variables.bind(hole)?;
                self.has_secret |= value.origin == Origin::Secret;
                Ok(value.text)
            }
        }
    }

    fn text(&mut self, template: &Template) -> Result<String, EvalError> {
        template.parts().iter().map(|part| self.part(part)).collect()
    }

    fn pairs(&mut self, pairs: &[(String, Template)]) -> Result<Vec<(String, String)>, EvalError> {
        pairs.iter().map(|(name, value)| Ok((name.clone(), self.text(value)?))).collect()
    }

    /// The values in front of the first written text are the address itself, such as a link from an earlier answer.
    fn url(&mut self, template: &Template, base_url: Option<&str>) -> Result<Url, EvalError> {
        let (mut written, mut has_text) = (String::new(), false);
        for part in template.parts() {
            let text = self.part(part)?;
            has_text |= matches!(part, Part::Text(_));
            match part {
                Part::Hole(_) if has_text && written.contains('?') => {
                    written.extend(utf8_percent_encode(&text, IN_QUERY))
                }
                Part::Hole(hole) if has_text && (text == "." || text.split('/').any(|segment| segment == "..")) => {
                    return Err(EvalError::new(format!("`{hole}` is \"{text}\", which would lead to another path")));
                }
                Part::Hole(_) if has_text => written.extend(utf8_percent_encode(&text, IN_PATH)),
                _ => written += &text,
            }
        }
        let Some(absolute) = address::absolute(&written, base_url) else {
            return Err(EvalError::new(format!("`{written}` is a relative address, and there is no `base_url`")));
        };
        let url = Url::parse(&absolute).ok().filter(address::is_web);
        url.ok_or_else(|| EvalError::new(format!("`{absolute}` is not an HTTP address")))
    }

    fn headers(&mut self, written: &[(String, Template)]) -> Result<HeaderMap, EvalError> {
        let mut headers = HeaderMap::new();
        for (name, value) in self.pairs(written)? {
            let value = value.trim();
            // In `Bearer abc` only the second word is the credential, and in `a=1; b=2` each value is one.
            let is_cookie = name.eq_ignore_ascii_case("cookie");
            for part in value.split(';') {
                let credential = if is_cookie { part.split_once('=') } else { part.split_once(' ') };
                protect(&name, credential.map_or(part, |(_, credential)| credential).trim(), self.variables);
            }
            headers.append(header_name(&name)?, header_value(&name, value)?);
        }
        Ok(headers)
    }

    /// With its content type.
    fn body(&mut self, body: &RequestBody) -> Result<(&'static str, String), EvalError> {
        Ok(match body {
            RequestBody::Json(term) => {
                let json = self.variables.term(term)?.value.to_json();
                protect_in_json(&json, self.variables);
                ("application/json", json.to_string())
            }
            RequestBody::Form(fields) => {
                let fields = self.pairs(fields)?;
                fields.iter().for_each(|(name, value)| protect(name, value, self.variables));
                let form = form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
                ("application/x-www-form-urlencoded", form)
            }
            RequestBody::Text(text) => ("text/plain; charset=utf-8", self.text(text)?),
        })
    }
}

/// The user and the password of `https://user:password@host/`.
pub fn take_login(url: &mut Url) -> Option<(String, String)> {
    let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let login = (decoded(url.username()), decoded(url.password().unwrap_or_default()));
    url.set_username("").and(url.set_password(None)).ok()?;
    (login != Default::default()).then_some(login)
}

/// The value of an `Authorization` header. It and the password become secrets.
pub fn basic(user: &str, password: &str, variables: &Variables) -> String {
    if !variables.secrets().is_one(password) {
        variables.add_secret("password", password);
    }
    let encoded = BASE64_STANDARD.encode(format!("{user}:{password}"));
    variables.add_secret("auth", encoded.trim_end_matches('='));
    format!("Basic {encoded}")
}

fn header_name(name: &str) -> Result<HeaderName, EvalError> {
    HeaderName::try_from(name).map_err(|_| EvalError::new(format!("`{name}` is no header")))
}

fn header_value(name: &str, value: &str) -> Result<HeaderValue, EvalError> {
    HeaderValue::from_bytes(value.as_bytes())
        .map_err(|_| EvalError::new(format!("the header `{name}` cannot hold a line break or a control character")))
}
