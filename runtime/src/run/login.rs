//! What a case is logged in with before its first step: its cookies, and a stored state.

use std::path::Path;

use anyhow::{Context, Result};
use burunner_compiler::expr::Template;
use burunner_compiler::plan::{Case, Cookie};

use crate::browser::StorageState;
use crate::input::settings::Settings;
use crate::session::{Cause, Stop};
use crate::system::{address, files};
use crate::values::secrets;
use crate::values::variables::Variables;

/// A shorter cookie, or one that is a word, is a preference such as `en` or `customer`. Hiding it would garble the page.
const SHORTEST_SECRET_COOKIE: usize = 6;

pub fn stored_login(settings: &Settings) -> Result<Option<StorageState>, Stop> {
    let login = settings.storage_state.as_deref().map(read_storage_state).transpose();
    login.map_err(|error| Stop::of_error(Cause::BrokenForGood, error.as_ref()))
}

pub fn read_storage_state(path: &Path) -> Result<StorageState> {
    let read = || -> Result<StorageState> {
        // serde's own message may quote a cookie.
        serde_json::from_str(&files::read_text(path)?).map_err(|error| {
            anyhow::anyhow!("line {}, column {}: not a Playwright storage state", error.line(), error.column())
        })
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// In the order in which the browser is to set them: the case's own come last, and so replace the suite's.
pub fn cookies(case: &Case, variables: &Variables, settings: &Settings) -> Result<Vec<Cookie<String>>, Stop> {
    let fill = |cookie: &Cookie| {
        let optional = |text: &Option<Template>| text.as_ref().map(|text| variables.render(text)).transpose();
        let (name, value) = (variables.render(&cookie.name)?, variables.render(&cookie.value)?);
        if value.len() >= SHORTEST_SECRET_COOKIE && !secrets::is_word(&value) && !variables.secrets().occur_in(&value) {
            variables.add_secret(&format!("cookie {name}"), &value);
        }
        let domain = optional(&cookie.domain)?.or_else(|| address::host(settings.base_url.as_ref()?));
        let lacks_domain =
            || Stop::new(Cause::BrokenForGood, format!("the cookie `{name}` needs a `domain` or a `base_url`"));
        Ok(Cookie {
            domain: Some(domain.ok_or_else(lacks_domain)?),
            path: optional(&cookie.path)?.or_else(|| Some("/".into())),
            name,
            value,
            secure: cookie.secure,
            http_only: cookie.http_only,
            same_site: cookie.same_site,
        })
    };
    case.script.cookies.iter().map(fill).collect()
}
