//! The browsers of a run, and the contexts that are warmed ahead of their cases.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::browser::CloseParams;
use chromiumoxide::cdp::browser_protocol::target::GetTargetsParams;
use tempfile::TempDir;
use tokio::sync::Mutex;
use tokio::task::{JoinHandle, spawn_local};
use tokio::time::{sleep, timeout};

use super::cdp::{Session, auto_attach};
use super::context::Context;
use super::process::Process;
use super::wire::Wire;
use super::{BrowserPage, ContextOptions, Launch};
use crate::page::Fault;

const START_TIMEOUT: Duration = Duration::from_secs(60);
/// How long a browser may take to write a profile that is kept.
const SAVE_TIMEOUT: Duration = Duration::from_secs(5);

type Opening = JoinHandle<Result<Rc<Context>, Fault>>;

/// One process for each [`Launch`], started on demand, and again after a crash.
#[derive(Default)]
pub struct Browsers {
    running: RefCell<HashMap<Launch, Rc<Mutex<Option<Browser>>>>>,
    warmed: RefCell<Vec<(Launch, ContextOptions, Opening)>>,
}

impl Browsers {
    /// Prepares a page in the background, for a later [`Self::open`] with the same arguments.
    pub fn warm(&self, launch: &Launch, options: &ContextOptions) {
        // A window that opens ahead would cover the one that the user is watching.
        if launch.headless {
            let opening = self.begin_opening(launch, options);
            self.warmed.borrow_mut().push((launch.clone(), options.clone(), opening));
        }
    }

    pub async fn open(&self, launch: &Launch, options: &ContextOptions) -> Result<BrowserPage, Fault> {
        let warmed = self.warmed.borrow_mut().extract_if(.., |(it, its, _)| it == launch && its == options).next();
        if let Some((_, _, opening)) = warmed
            && let Ok(Ok(context)) = opening.await
            && context.trouble().is_none()
        {
            return Ok(BrowserPage::new(context));
        }
        let opened = self.begin_opening(launch, options).await;
        opened.map_err(|error| Fault::Broken(error.to_string()))?.map(BrowserPage::new)
    }

    /// A task of its own, so that a case that times out does not leave a browser half started for the next.
    fn begin_opening(&self, launch: &Launch, options: &ContextOptions) -> Opening {
        let slot = self.running.borrow_mut().entry(launch.clone()).or_default().clone();
        let (launch, options) = (launch.clone(), options.clone());
        let opening = async move {
            let mut slot = slot.lock().await;
            let browser = match slot.take() {
                Some(browser) if !browser.session.is_closed() => browser,
                _ => Browser::start(&launch).await?,
            };
            let (session, downloads) = (browser.session.clone(), browser.downloads());
            *slot = Some(browser);
            drop(slot);
            Context::open(session, &launch, options, downloads).await
        };
        spawn_local(async {
            let late = Fault::Broken(format!("the browser did not open a page within {} s", START_TIMEOUT.as_secs()));
            timeout(START_TIMEOUT, opening).await.unwrap_or(Err(late))
        })
    }

    /// Leaves no process and no temporary profile. With `keep_open`, first waits for the user to close the windows.
    pub async fn shutdown(&self) {
        for (_, _, opening) in self.warmed.take() {
            opening.abort();
        }
        for (launch, slot) in self.running.take() {
            if let Ok(mut slot) = timeout(Duration::from_secs(1), slot.lock()).await
                && let Some(browser) = slot.take()
            {
                browser.stop(&launch).await;
            }
        }
    }
}

/// The fields are dropped in order: the folder is removed once nothing writes to it.
struct Browser {
    session: Session,
    /// None where the browser is someone else's.
    process: Option<Process>,
    folder: TempDir,
}

impl Browser {
    async fn start(launch: &Launch) -> Result<Self, Fault> {
        let folder = tempfile::Builder::new().prefix("burunner").tempdir();
        let folder = folder.map_err(|error| Fault::Broken(format!("cannot make a temporary folder: {error}")))?;
        let (process, wire) = match &launch.cdp_url {
            Some(url) => (None, Wire::connect(url).await?),
            None => Process::start(launch, folder.path()).await.map(|(process, wire)| (Some(process), wire))?,
        };
        let browser = Self { session: Session::over(wire), process, folder };
        if let Err(error) = browser.session.call(auto_attach("page")).await {
            let said = browser.process.as_ref().map_or(error.to_string(), Process::last_words);
            return Err(Fault::Broken(format!("the browser exited as it started\n{said}").trim_end().to_owned()));
        }
        Ok(browser)
    }

    fn downloads(&self) -> PathBuf {
        self.folder.path().join("downloads")
    }

    async fn stop(mut self, launch: &Launch) {
        let Some(process) = self.process.take() else { return };
        while launch.lingers() && self.has_tabs().await {
            sleep(Duration::from_millis(250)).await;
        }
        let keeps_profile = launch.user_data_dir.is_some();
        if keeps_profile {
            self.session.send(CloseParams {});
        }
        process.stop(if keeps_profile { SAVE_TIMEOUT } else { Duration::ZERO }).await;
        // The pipes close when the browser has really gone, and not only the script that started it.
        timeout(SAVE_TIMEOUT, self.session.closed()).await.ok();
        for _ in 0..20 {
            if std::fs::remove_dir_all(self.folder.path()).is_ok() {
                break;
            }
            sleep(Duration::from_millis(25)).await;
        }
    }

    async fn has_tabs(&self) -> bool {
        let targets = self.session.call(GetTargetsParams::default()).await;
        targets.is_ok_and(|targets| targets.target_infos.iter().any(|target| target.r#type == "page"))
    }
}
