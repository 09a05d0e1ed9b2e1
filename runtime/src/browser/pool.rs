//! The browsers of a run, and the contexts that are warmed ahead of their cases.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use burunner_compiler::plan::Channel;
use tokio::sync::Mutex;
use tokio::task::{JoinHandle, spawn_local};
use tokio::time::timeout;

use crate::driver::{self, Browser, ContextExtras, ContextOptions, DriverError, Launch, Switches};
use crate::page::{BrowserPage, Fault};

const START_TIMEOUT: Duration = Duration::from_secs(60);
/// A browser that does not answer in this time hangs. One that is merely busy is much quicker.
const PING_TIMEOUT: Duration = Duration::from_secs(10);

type Opening = JoinHandle<Result<BrowserPage, DriverError>>;
/// It is locked while its browser starts.
type Slot = Rc<Mutex<Option<Box<dyn Browser>>>>;

/// All that decides which page is opened.
#[derive(Clone, PartialEq)]
pub(crate) struct PageSpec {
    pub launch: Launch,
    pub switches: Switches,
    pub options: ContextOptions,
    pub extras: ContextExtras,
}

impl PageSpec {
    pub fn new(launch: Launch, options: ContextOptions) -> Self {
        Self { launch, options, switches: Switches::default(), extras: ContextExtras::default() }
    }

    /// A setting that is meant for Firefox, and that it cannot honour. The case would run as if it had.
    pub fn beyond_firefox(&self, workers: u32) -> Option<&'static str> {
        let Self { launch, switches, extras, .. } = self;
        if launch.channel != Channel::Firefox {
            return None;
        }
        let has_secure_proxy = extras.proxy.as_ref().is_some_and(|proxy| proxy.server.starts_with("https:"));
        let limits = [
            (
                extras.device.is_some(),
                "`device`, since it has no touch screen; set `viewport` and `user_agent` instead",
            ),
            (!switches.args.is_empty(), "`browser_args`, which are Chromium's switches"),
            (launch.cdp_url.is_some(), "--cdp-url or BURUNNER_CDP_URL, since it does not speak that protocol"),
            (has_secure_proxy, "a `proxy` whose own address is https"),
            (launch.user_data_dir.is_some() && workers > 1, "`user_data_dir` in a parallel run; use -p 1"),
        ];
        limits.into_iter().find_map(|(is_used, setting)| is_used.then_some(setting))
    }

    /// Pages that agree on this share a process.
    fn process(&self) -> (Launch, Switches) {
        (self.launch.clone(), self.switches.clone())
    }
}

/// One process for each [`Launch`] and its switches, started on demand, and again after a crash or a hang.
#[derive(Default)]
pub struct Browsers {
    running: RefCell<HashMap<(Launch, Switches), Slot>>,
    warmed: RefCell<Vec<(PageSpec, Opening)>>,
    no_sandbox: bool,
    set_up_error: OnceCell<DriverError>,
}

impl Browsers {
    pub fn new(no_sandbox: bool) -> Self {
        Self { no_sandbox, ..Self::default() }
    }

    /// Why a browser did not start, if trying again cannot help.
    pub(crate) fn set_up_error(&self) -> Option<&DriverError> {
        self.set_up_error.get()
    }

    /// Kills the browser if it no longer answers, so that the next page opens in a new one.
    pub(crate) async fn discard_if_hung(&self, spec: &PageSpec) {
        let Some(slot) = self.running.borrow().get(&spec.process()).cloned() else { return };
        // A locked slot has a browser that is starting, or that another case is asking already.
        let Ok(mut slot) = slot.try_lock() else { return drop(timeout(PING_TIMEOUT, slot.lock()).await) };
        if let Some(browser) = slot.as_ref()
            && timeout(PING_TIMEOUT, browser.ping()).await.is_err()
        {
            tracing::warn!("the browser hangs, so another one is started");
            *slot = None;
            let mut warmed = self.warmed.borrow_mut();
            warmed.extract_if(.., |(it, _)| it.process() == spec.process()).for_each(|(_, opening)| opening.abort());
        }
    }

    /// Prepares a page in the background, for a later [`Self::open`] with the same arguments.
    pub fn warm(&self, launch: &Launch, options: &ContextOptions) {
        self.warm_for(&PageSpec::new(launch.clone(), options.clone()));
    }

    pub(crate) fn warm_for(&self, spec: &PageSpec) {
        // A window that opens ahead would cover the one that the user is watching. Firefox would need a second process.
        if spec.launch.headless && spec.launch.channel != Channel::Firefox {
            let opening = self.begin_opening(spec);
            self.warmed.borrow_mut().push((spec.clone(), opening));
        }
    }

    /// Closes the pages that were prepared and not used.
    pub(crate) fn drop_warmed(&self) {
        for (_, opening) in self.warmed.take() {
            opening.abort();
        }
    }

    pub async fn open(&self, launch: &Launch, options: &ContextOptions) -> Result<BrowserPage, Fault> {
        self.open_for(&PageSpec::new(launch.clone(), options.clone())).await
    }

    pub(crate) async fn open_for(&self, spec: &PageSpec) -> Result<BrowserPage, Fault> {
        let warmed = self.warmed.borrow_mut().extract_if(.., |(it, _)| it == spec).next();
        if let Some((_, opening)) = warmed
            && let Ok(Ok(page)) = opening.await
            && page.breakdown().is_none()
        {
            return Ok(page);
        }
        let opened = self.begin_opening(spec).await.map_err(|_| DriverError::Gone)?;
        if let Err(error) = &opened
            && error.is_set_up()
        {
            self.set_up_error.get_or_init(|| error.clone());
        }
        Ok(opened?)
    }

    /// A task of its own, so that a case that times out does not leave a browser half started for the next.
    fn begin_opening(&self, spec: &PageSpec) -> Opening {
        let slot = self.running.borrow_mut().entry(spec.process()).or_default().clone();
        let PageSpec { launch, mut switches, options, extras } = spec.clone();
        switches.no_sandbox |= self.no_sandbox;
        let opening = async move {
            let mut slot = slot.lock().await;
            let browser = match slot.take() {
                Some(browser) if browser.is_connected() => browser,
                _ => driver::start(&launch, &switches).await?,
            };
            let opening = BrowserPage::open(browser.as_ref(), options, extras);
            *slot = Some(browser);
            drop(slot);
            opening.await
        };
        spawn_local(async {
            let late = DriverError::SlowStart { seconds: START_TIMEOUT.as_secs() };
            timeout(START_TIMEOUT, opening).await.unwrap_or(Err(late))
        })
    }

    /// Leaves no process and no temporary profile. With `keep_open`, first waits for the user to close the windows.
    pub async fn shutdown(&self) {
        self.drop_warmed();
        for slot in self.running.take().into_values() {
            if let Ok(mut slot) = timeout(Duration::from_secs(1), slot.lock()).await
                && let Some(browser) = slot.take()
            {
                browser.stop().await;
            }
        }
    }
}
