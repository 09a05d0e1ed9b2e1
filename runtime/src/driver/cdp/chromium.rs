//! One running browser, from its start to the removal of its files.

use std::rc::Rc;
use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::browser::{CloseParams, GetVersionParams};
use chromiumoxide::cdp::browser_protocol::target::GetTargetsParams;
use futures::FutureExt;
use futures::future::LocalBoxFuture;
use tempfile::TempDir;
use tokio::time::{sleep, timeout};

use super::context::{Context, Setup};
use super::launching::Launched;
use super::session::{Session, auto_attach};
use super::wire::Wire;
use crate::driver::process::{self, SAVE_TIMEOUT};
use crate::driver::{Browser, ContextExtras, ContextOptions, Driver, DriverError, Launch, Listener, Pending, Switches};

/// The fields are dropped in order: the folder is removed once nothing writes to it.
pub struct Chromium {
    launch: Launch,
    session: Session,
    /// None where the browser is someone else's.
    launched: Option<Launched>,
    folder: TempDir,
}

impl Chromium {
    pub async fn start(launch: &Launch, switches: &Switches) -> Result<Self, DriverError> {
        let folder = process::temporary_folder(launch)?;
        let (launched, wire) = match &launch.cdp_url {
            Some(url) => (None, Wire::connect(url).await?),
            None => Launched::start(launch, switches, folder.path()).await.map(|(it, wire)| (Some(it), wire))?,
        };
        let browser = Self { launch: launch.clone(), session: Session::over(wire), launched, folder };
        let greeting = tokio::select! {
            greeting = browser.session.call(auto_attach(&["page"])) => greeting,
            refusal = browser.refusal() => return Err(refusal),
        };
        match (greeting, &browser.launched) {
            (Ok(_), _) => Ok(browser),
            (Err(error), None) => Err(DriverError::ExitedAtStart { log: error.to_string() }),
            (Err(_), Some(it)) => Err(it.refusal().unwrap_or_else(|| it.process.early_exit())),
        }
    }

    /// A browser that refuses to be driven may keep running, and say so only in its log.
    async fn refusal(&self) -> DriverError {
        loop {
            sleep(Duration::from_secs(1)).await;
            if let Some(refusal) = self.launched.as_ref().and_then(Launched::refusal) {
                return refusal;
            }
        }
    }

    async fn has_tabs(&self) -> bool {
        let targets = self.session.call(GetTargetsParams::default()).await;
        targets.is_ok_and(|targets| targets.target_infos.iter().any(|target| target.r#type == "page"))
    }
}

impl Browser for Chromium {
    fn is_connected(&self) -> bool {
        !self.session.is_closed()
    }

    fn ping(&self) -> Pending<()> {
        self.session.run(GetVersionParams {})
    }

    fn open(
        &self,
        options: ContextOptions,
        extras: ContextExtras,
        scripts: &'static str,
        listener: Rc<dyn Listener>,
    ) -> Pending<Rc<dyn Driver>> {
        let setup = Setup {
            options,
            scripts,
            downloads: self.folder.path().join("downloads"),
            is_isolated: self.launch.user_data_dir.is_none() || extras.is_guest,
            extras,
            stays_open: self.launch.lingers(),
            has_window: !self.launch.headless,
        };
        let opening = Context::open(self.session.clone(), setup, listener);
        async { Ok(opening.await? as Rc<dyn Driver>) }.boxed_local()
    }

    fn stop(mut self: Box<Self>) -> LocalBoxFuture<'static, ()> {
        Box::pin(async move {
            let Some(launched) = self.launched.take() else { return };
            while self.launch.lingers() && self.has_tabs().await {
                sleep(Duration::from_millis(250)).await;
            }
            let keeps_profile = self.launch.user_data_dir.is_some();
            if keeps_profile {
                self.session.send(CloseParams {});
            }
            launched.process.stop(if keeps_profile { SAVE_TIMEOUT } else { Duration::ZERO }).await;
            // The pipes close when the browser has really gone, and not only the script that started it.
            timeout(SAVE_TIMEOUT, self.session.closed()).await.ok();
            process::remove(self.folder).await;
        })
    }
}
