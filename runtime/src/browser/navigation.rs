//! Moving a tab to another page, and moving to another tab.

use std::time::Instant;

use burunner_compiler::plan::TabMatch;
use chromiumoxide::cdp::browser_protocol::page::{
    GetNavigationHistoryParams, NavigateParams, NavigateToHistoryEntryParams, ReloadParams,
};
use chromiumoxide::cdp::browser_protocol::target::{GetTargetInfoParams, TargetInfo};

use super::BrowserPage;
use super::cdp::{CallError, Session};
use super::state::Load;
use super::waiting::Obstacle;
use crate::page::Fault;

impl BrowserPage {
    pub(super) async fn go_to(&self, url: &str) -> Result<(), Fault> {
        self.travel(async |tab| match tab.call(NavigateParams::new(url)).await {
            Err(CallError::Refused { message, .. }) => {
                Err(Fault::Broken(format!("cannot open {url}: {message}")).into())
            }
            outcome => Ok(outcome.map(drop)?),
        })
        .await
    }

    pub(super) async fn go_back(&self) -> Result<(), Fault> {
        let previous = self.retry(async || {
            let reading = self.top()?.world.session.call(GetNavigationHistoryParams {});
            let history = self.watch(async { Ok(reading.await?) }).await?;
            let mut earlier = history.entries.iter().take(history.current_index.try_into().unwrap_or(0));
            let previous = earlier.next_back().filter(|entry| entry.url != "about:blank");
            Ok(previous.ok_or(Fault::Refused("there is no page to go back to".into()))?.id)
        });
        let entry = NavigateToHistoryEntryParams::new(previous.await?);
        self.travel(async |tab| Ok(tab.call(entry).await.map(drop)?)).await
    }

    pub(super) async fn load_again(&self) -> Result<(), Fault> {
        self.travel(async |tab| Ok(tab.call(ReloadParams::default()).await.map(drop)?)).await
    }

    async fn travel(&self, start: impl AsyncFnOnce(Session) -> Result<(), Obstacle>) -> Result<(), Fault> {
        self.get_ready().await?;
        self.begin_action();
        let session = {
            let mut state = self.context.state.borrow_mut();
            let (id, session) = state.tab().map(|tab| (tab.id.clone(), tab.session.clone()))?;
            state.frame(&id).load = Load::Promised(Instant::now());
            session
        };
        self.deliver(start(session)).await?;
        self.follow(None).await
    }

    /// The current tab is the last.
    pub(super) async fn tabs(&self) -> Result<Vec<TargetInfo>, Obstacle> {
        let ids: Vec<String> = self.context.state.borrow().tabs.iter().map(|tab| tab.id.clone()).collect();
        let mut tabs = Vec::new();
        for id in ids {
            tabs.push(self.context.browser.call(GetTargetInfoParams { target_id: Some(id.into()) }).await?.target_info);
        }
        Ok(tabs)
    }

    /// Of several tabs that match, the one that was last in use, other than the current one.
    pub(super) async fn go_to_tab(&self, wanted: &TabMatch<String>) -> Result<(), Fault> {
        let (field, part) = match wanted {
            TabMatch::Title(part) => ("title", part),
            TabMatch::Url(part) => ("URL", part),
        };
        let text_of = |tab: &TargetInfo| match wanted {
            TabMatch::Title(_) => tab.title.clone(),
            TabMatch::Url(_) => tab.url.clone(),
        };
        let matches = |text: String| {
            text.contains(part) || percent_encoding::percent_decode_str(&text).decode_utf8_lossy().contains(part)
        };
        self.retry(async || {
            let mut tabs = self.tabs().await?;
            tabs.rotate_right(1);
            let Some(tab) = tabs.iter().rfind(|tab| matches(text_of(tab))) else {
                let open: Vec<String> = tabs.iter().map(|tab| format!("\"{}\"", text_of(tab))).collect();
                let why = format!("no tab has \"{part}\" in its {field}; the tabs are {}", open.join(", "));
                return Err(Obstacle::Passing(Fault::Refused(why)));
            };
            self.context.state.borrow_mut().bring_to_front(tab.target_id.inner());
            Ok(())
        })
        .await
    }
}
