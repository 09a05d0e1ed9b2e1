//! Cookies and web storage, going into a context and coming out of one.

use std::time::Duration;

use burunner_compiler::plan;
use serde::Deserialize;

use super::BrowserPage;
use super::fault::Fault;
use super::script::calls::{self, Origin, SavedStorage};
use crate::driver::{Cookie, Destination, Fate, Holding, Stub};

const TIMEOUT: Duration = Duration::from_secs(30);

/// What Playwright's storage-state file holds, and session storage too. Not `Debug`: it holds logins.
#[derive(Clone, Deserialize)]
pub struct StorageState {
    #[serde(default)]
    cookies: Vec<Cookie>,
    #[serde(default)]
    origins: Vec<Origin>,
}

impl StorageState {
    pub(crate) fn cookies(&self) -> &[Cookie] {
        &self.cookies
    }
}

impl BrowserPage {
    pub async fn add_cookies(&mut self, cookies: &[plan::Cookie<String>]) -> Result<(), Fault> {
        self.set_cookies(cookies.iter().map(Cookie::from)).await
    }

    /// One at a time, because the browser does not say which of several it rejects.
    async fn set_cookies(&self, cookies: impl Iterator<Item = Cookie>) -> Result<(), Fault> {
        for cookie in cookies {
            self.driver
                .set_cookie(&cookie)
                .await
                .map_err(|cause| Fault::CookieRejected { name: cookie.name, cause })?;
        }
        Ok(())
    }

    pub async fn restore(&mut self, state: &StorageState) -> Result<(), Fault> {
        self.allow(TIMEOUT);
        self.set_cookies(state.cookies.iter().cloned()).await?;
        if state.origins.is_empty() {
            return Ok(());
        }
        // Storage can be written only from a page of its origin.
        for origin in &state.origins {
            self.stand_in_for(&origin.origin).await?;
            self.retry(async || self.ask(&self.top()?.world, calls::restore_storage(origin)).await).await?;
        }
        self.go_to(Destination::Url("about:blank")).await?;
        self.driver.clear_history(&self.tab()?);
        Ok(())
    }

    /// Shows an empty page under `url`, and asks no server. A reload, or a way back to it, gets the real one.
    pub(crate) async fn stand_in_for(&mut self, url: &str) -> Result<(), Fault> {
        self.allow(TIMEOUT);
        self.state_mut().is_restoring = true;
        self.driver.hold_requests(Holding::All).await?;
        let navigation = self.driver.navigate(&self.tab()?, Destination::Url(url));
        let request = self.take(|state| &mut state.held_request, Fault::NotAnOrigin { origin: url.into() }).await?;
        self.driver.release_request(request, Fate::Answer(empty_page()), Duration::ZERO);
        navigation.await?;
        self.get_ready().await?;
        self.state_mut().is_restoring = false;
        self.state_mut().journal.responses.clear();
        let holding = self.state().interception.holding();
        Ok(self.driver.hold_requests(holding).await?)
    }

    /// All cookies, and the storage of the origins that the current tab shows.
    pub async fn storage_state(&mut self) -> Result<StorageState, Fault> {
        self.allow(TIMEOUT);
        let saving = self.retry(async || {
            let mut all = Vec::new();
            for document in self.with_frames(self.top()?).await? {
                all.extend(self.ask(&document.world, calls::save_storage()).await?);
            }
            Ok(all)
        });
        let mut origins = Vec::<Origin>::new();
        for SavedStorage { origin, left_out } in saving.await? {
            if origins.iter().all(|known| known.origin != origin.origin) {
                origins.push(origin);
                self.state_mut().journal.left_out.extend(left_out);
            }
        }
        // Each costs a navigation to restore.
        origins.retain(|origin| !origin.is_empty());
        Ok(StorageState { cookies: self.driver.cookies().await?, origins })
    }
}

/// It names an icon, so that the browser asks for none.
fn empty_page() -> Stub {
    let headers = vec![("content-type".into(), "text/html".into()), ("cache-control".into(), "no-store".into())];
    Stub { status: 200, headers, body: b"<link rel=icon href=data:,>"[..].into() }
}
