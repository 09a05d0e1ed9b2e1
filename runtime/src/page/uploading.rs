//! Giving a file to the page: through an input, through the chooser that a click opens, or by dropping it.

use std::time::Duration;

use futures::TryFutureExt;
use tokio::time::timeout;

use super::BrowserPage;
use super::actions::Aim;
use super::fault::{Fault, Obstacle};
use super::script::calls::{self, DropZone};
use crate::driver::{Point, Token};

/// How long a drop zone has to open a file chooser when it is clicked.
const CHOOSER_WAIT: Duration = Duration::from_millis(300);

impl BrowserPage {
    /// `click` finds a file input, or clicks the target.
    pub(super) async fn upload(
        &self,
        file: &str,
        click: impl AsyncFn() -> Result<Aim, Obstacle>,
    ) -> Result<Aim, Fault> {
        self.get_ready().await?;
        self.deliver(self.driver.intercept_file_choosers()).await?;
        self.state_mut().file_chooser = None;
        let aim = self.retry(click).await?;
        match aim.point {
            Some(point) => self.choose_or_drop(&aim, point, file).await?,
            None => self.set_file(&aim, self.watch(aim.document.world.element(aim.element)).await?, file).await?,
        }
        self.flush().await?;
        Ok(aim)
    }

    async fn choose_or_drop(&self, aim: &Aim, point: Point, file: &str) -> Result<(), Fault> {
        let world = &aim.document.world;
        if let Ok(input) = timeout(CHOOSER_WAIT, self.tracker.until_taken(|state| &mut state.file_chooser)).await {
            return self.set_file(aim, input, file).await;
        }
        let zone = self.ask_midway(world, calls::drop_zone_of(aim.element)).await?;
        if zone == Some(DropZone::Own) {
            return self.drop_file(aim, point, file).await;
        }
        match self.take(|state| &mut state.file_chooser, Fault::NoFileChooser).await {
            Ok(input) => self.set_file(aim, input, file).await,
            // Many pages accept any drop only to keep the browser from opening the file, so this one must show an effect.
            Err(Fault::NoFileChooser) if zone == Some(DropZone::Page) => {
                self.drop_file(aim, point, file).await?;
                let is_shown = self.ask_midway(world, calls::shows_drop()).await? != Some(false);
                if is_shown || self.state().traffic.has_asked() { Ok(()) } else { Err(Fault::NoFileChooser) }
            }
            Err(fault) => Err(fault),
        }
    }

    async fn set_file(&self, aim: &Aim, input: Token, file: &str) -> Result<(), Fault> {
        self.begin_action();
        let setting = self.driver.set_file(&aim.document.world.realm, input, file);
        self.as_input(self.deliver(setting.map_err(Fault::from))).await
    }

    async fn drop_file(&self, aim: &Aim, at: Point, file: &str) -> Result<(), Fault> {
        self.drop_natively(&aim.document, &self.driver.file_to_drag(file), at, || self.begin_action()).await
    }
}
