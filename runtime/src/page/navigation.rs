//! Moving a tab to another page, and moving to another tab.

use std::time::Instant;

use burunner_compiler::plan::TabMatch;
use futures::TryFutureExt;
use futures::future::try_join_all;

use super::BrowserPage;
use super::fault::{Fault, Obstacle};
use super::state::Load;
use crate::driver::{Destination, DriverError, TabInfo};

impl BrowserPage {
    pub(super) async fn go_back(&self) -> Result<(), Fault> {
        let previous = self.retry(async || self.watch(self.driver.previous_page(&self.top()?.frame)).await).await?;
        self.go_to(Destination::History(previous.ok_or(Fault::NoEarlierPage)?)).await
    }

    pub(super) async fn go_to(&self, destination: Destination<'_>) -> Result<(), Fault> {
        self.get_ready().await?;
        self.begin_action();
        let tab = self.tab()?;
        self.state_mut().frame(&tab).load = Load::Expected(Instant::now());
        let url = if let Destination::Url(url) = destination { Some(url) } else { None };
        let starting = self.driver.navigate(&tab, destination).map_err(|error| match (error, url) {
            (DriverError::Refused { reason, .. }, Some(url)) => Fault::Unreachable { url: url.into(), reason }.into(),
            (DriverError::NoEarlierPage, _) => Fault::NoEarlierPage.into(),
            (error, _) => Obstacle::from(error),
        });
        self.deliver(starting).await?;
        self.follow(None).await
    }

    /// The current tab is the last.
    pub(super) async fn tabs(&self) -> Result<Vec<TabInfo>, Obstacle> {
        let asking: Vec<_> = self.state().tabs.iter().map(|tab| self.driver.tab_info(&tab.id)).collect();
        Ok(try_join_all(asking).await?)
    }

    /// Of several tabs that match, the one that was last in use, other than the current one.
    pub(super) async fn go_to_tab(&self, wanted: &TabMatch<String>) -> Result<(), Fault> {
        let (field, part) = match wanted {
            TabMatch::Title(part) => ("title", part),
            TabMatch::Url(part) => ("URL", part),
        };
        let text_of = |tab: &TabInfo| match wanted {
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
                let open = tabs.iter().map(text_of).collect();
                return Err(Obstacle::Passing(Fault::NoSuchTab { field, part: part.clone(), open }));
            };
            self.state_mut().bring_to_front(Some(&tab.id), self.driver.as_ref());
            Ok(())
        })
        .await
    }
}
