//! Cookies and web storage, going into a context and coming out of one.

use std::time::Duration;

use burunner_compiler::plan::Cookie;
use chromiumoxide::cdp::browser_protocol::fetch;
use chromiumoxide::cdp::browser_protocol::network::{CookieParam, CookieSameSite, TimeSinceEpoch};
use chromiumoxide::cdp::browser_protocol::page::{NavigateParams, ResetNavigationHistoryParams};
use chromiumoxide::cdp::browser_protocol::storage::{GetCookiesParams, SetCookiesParams};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::BrowserPage;
use crate::page::Fault;

const TIMEOUT: Duration = Duration::from_secs(30);

/// What Playwright's storage-state file holds, and session storage too. Not `Debug`: it holds logins.
#[derive(Clone, Deserialize)]
pub struct StorageState {
    #[serde(default)]
    cookies: Vec<CookieParam>,
    #[serde(default)]
    origins: Vec<Origin>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Origin {
    origin: String,
    #[serde(default)]
    local_storage: Vec<Item>,
    #[serde(default)]
    session_storage: Vec<Item>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Item {
    name: String,
    value: String,
}

impl BrowserPage {
    pub async fn add_cookies(&mut self, cookies: &[Cookie<String>]) -> Result<(), Fault> {
        use burunner_compiler::plan::SameSite;

        let cookies = cookies.iter().map(|cookie| CookieParam {
            domain: cookie.domain.clone(),
            path: cookie.path.clone(),
            secure: Some(cookie.secure),
            http_only: Some(cookie.http_only),
            same_site: cookie.same_site.map(|same_site| match same_site {
                SameSite::Strict => CookieSameSite::Strict,
                SameSite::Lax => CookieSameSite::Lax,
                SameSite::None => CookieSameSite::None,
            }),
            ..CookieParam::new(&cookie.name, &cookie.value)
        });
        self.set_cookies(cookies).await
    }

    /// One at a time, because the browser does not say which of several it rejects.
    async fn set_cookies(&self, cookies: impl Iterator<Item = CookieParam>) -> Result<(), Fault> {
        for mut cookie in cookies {
            // A session cookie is saved with the time -1.
            cookie.expires.take_if(|time| *time.inner() < 0.0);
            let name = cookie.name.clone();
            let command = SetCookiesParams { cookies: vec![cookie], browser_context_id: self.context.id.clone() };
            let outcome = self.context.browser.call(command).await;
            outcome.map_err(|error| Fault::Broken(format!("cannot set the cookie `{name}`: {error}")))?;
        }
        Ok(())
    }

    pub async fn restore(&mut self, state: &StorageState) -> Result<(), Fault> {
        self.allow(TIMEOUT);
        self.set_cookies(state.cookies.iter().cloned()).await?;
        if state.origins.is_empty() {
            return Ok(());
        }
        // Storage can be written only from a page of its origin. That page is made up here, so no server is asked.
        let tab = self.context.state.borrow().tab()?.session.clone();
        tab.call(fetch::EnableParams::default()).await?;
        for origin in &state.origins {
            let navigation = tab.call(NavigateParams::new(&origin.origin));
            let paused = self.event("Fetch.requestPaused", &format!("`{}` is not an origin", origin.origin)).await?;
            tab.call(fetch::FulfillRequestParams {
                response_headers: Some(vec![fetch::HeaderEntry::new("content-type", "text/html")]),
                // "<link rel=icon href=data:,>", so that no icon is fetched.
                body: Some("PGxpbmsgcmVsPWljb24gaHJlZj1kYXRhOiw+".to_owned().into()),
                ..fetch::FulfillRequestParams::new(paused["requestId"].as_str().unwrap_or_default().to_owned(), 200)
            })
            .await?;
            navigation.await?;
            self.retry(async || self.ask::<()>(&self.top()?.world, "restoreStorage", json!([origin])).await).await?;
        }
        tab.call(fetch::DisableParams {}).await?;
        self.go_to("about:blank").await?;
        tab.send(ResetNavigationHistoryParams {});
        self.context.state.borrow_mut().journal.responses.clear();
        Ok(())
    }

    /// All cookies, and the storage of the origins that the current tab shows.
    pub async fn storage_state(&mut self) -> Result<StorageState, Fault> {
        self.allow(TIMEOUT);
        let origins = self.retry(async || {
            let mut origins = Vec::new();
            for place in self.with_frames(self.top()?).await? {
                origins.extend(self.ask::<Option<Origin>>(&place.world, "saveStorage", json!([])).await?);
            }
            Ok(origins)
        });
        let origins = origins.await?;
        let saved = self.context.browser.call(GetCookiesParams { browser_context_id: self.context.id.clone() }).await?;
        let cookies = saved.cookies.into_iter().map(|cookie| CookieParam {
            domain: Some(cookie.domain),
            path: Some(cookie.path),
            secure: Some(cookie.secure),
            http_only: Some(cookie.http_only),
            same_site: cookie.same_site,
            expires: Some(TimeSinceEpoch::new(cookie.expires)),
            partition_key: cookie.partition_key,
            ..CookieParam::new(cookie.name, cookie.value)
        });
        Ok(StorageState { cookies: cookies.collect(), origins })
    }
}
