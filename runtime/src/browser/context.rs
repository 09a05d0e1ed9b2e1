//! The tabs of one case: opening the first, setting up each that follows, and closing them all.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use burunner_compiler::plan::Viewport;
use chromiumoxide::cdp::browser_protocol::browser::{
    BrowserContextId, SetDownloadBehaviorBehavior, SetDownloadBehaviorParams,
};
use chromiumoxide::cdp::browser_protocol::{emulation, network, page, security, target};
use chromiumoxide::cdp::js_protocol::runtime;
use futures::FutureExt;
use futures::future::{LocalBoxFuture, try_join_all};
use tokio::sync::Notify;

use super::cdp::{CallError, Listener, Session, auto_attach};
use super::state::State;
use super::wire::Event;
use super::{ContextOptions, Launch, script};
use crate::page::Fault;

const DEFAULT_VIEWPORT: Viewport = Viewport { width: 1280, height: 720 };
/// Some conditions come true with time alone, and no event tells.
const TICK: Duration = Duration::from_millis(25);

type Reply = LocalBoxFuture<'static, Result<(), CallError>>;

pub struct Context {
    pub browser: Session,
    /// None in a kept profile, where cases share the browser's own context.
    pub id: Option<BrowserContextId>,
    pub state: RefCell<State>,
    options: ContextOptions,
    lingers: bool,
    /// The tab that this context has asked for, and the replies to its set-up.
    first_tab: RefCell<(String, Vec<Reply>)>,
    changed: Notify,
}

impl Context {
    pub async fn open(
        browser: Session,
        launch: &Launch,
        mut options: ContextOptions,
        downloads: PathBuf,
    ) -> Result<Rc<Self>, Fault> {
        let isolation = target::CreateBrowserContextParams { dispose_on_detach: Some(true), ..Default::default() };
        let id = match launch.user_data_dir {
            Some(_) => None,
            None => Some(browser.call(isolation).await?.browser_context_id),
        };
        browser.send(SetDownloadBehaviorParams {
            behavior: SetDownloadBehaviorBehavior::AllowAndName,
            browser_context_id: id.clone(),
            download_path: Some(downloads.to_string_lossy().into_owned()),
            events_enabled: Some(true),
        });
        options.viewport.get_or_insert(DEFAULT_VIEWPORT);
        let context = Rc::new(Self {
            browser: browser.clone(),
            id: id.clone(),
            state: RefCell::new(State::new(downloads)),
            options,
            lingers: launch.lingers(),
            first_tab: RefCell::default(),
            changed: Notify::new(),
        });
        browser.listen(Rc::<Self>::downgrade(&context));

        let blank =
            target::CreateTargetParams { browser_context_id: id, ..target::CreateTargetParams::new("about:blank") };
        let tab = browser.call(blank).await?.target_id;
        if context.state.borrow().tabs.is_empty() {
            context.first_tab.borrow_mut().0 = tab.inner().clone();
            browser.call(target::AttachToTargetParams { target_id: tab, flatten: Some(true) }).await?;
        }
        let (_, replies) = context.first_tab.take();
        try_join_all(replies).await?;
        Ok(context)
    }

    /// Why nothing more can be done in this context.
    pub fn trouble(&self) -> Option<Fault> {
        if self.browser.is_closed() {
            return Some(Fault::Broken("the browser crashed or was closed".into()));
        }
        match self.state.borrow().tab() {
            Ok(tab) => tab.has_crashed.then(|| Fault::Broken("the page crashed".into())),
            Err(fault) => Some(fault),
        }
    }

    /// Waits until `condition` gives something.
    pub async fn until<T>(&self, condition: impl Fn(&State) -> Option<T>) -> T {
        loop {
            if let Some(value) = condition(&self.state.borrow()) {
                return value;
            }
            tokio::time::timeout(TICK, self.changed.notified()).await.ok();
        }
    }

    fn owns_new_target(&self, event: &Event) -> bool {
        let state = self.state.borrow();
        match (&event.session_id, &self.id) {
            (Some(parent), _) => state.sessions.contains_key(parent),
            (None, Some(id)) => id.inner() == event.text("/targetInfo/browserContextId"),
            (None, None) => {
                self.first_tab.borrow().0 == event.text("/targetInfo/targetId")
                    || state.tabs.iter().any(|tab| tab.id == event.text("/targetInfo/openerId"))
            }
        }
    }

    /// Sends all that a new tab or frame needs before its first script runs, and then lets it run.
    fn set_up(&self, session: &Session, is_tab: bool) -> Vec<Reply> {
        let mut replies = Vec::new();
        macro_rules! send {
            ($command:expr) => {
                replies.push(session.call($command).map(|reply| reply.map(drop)).boxed_local())
            };
        }
        send!(page::EnableParams::default());
        send!(runtime::EnableParams {});
        // No body is ever read, so none is kept.
        send!(network::EnableParams {
            max_total_buffer_size: Some(0),
            max_post_data_size: Some(1),
            ..Default::default()
        });
        send!(script::installation(!(is_tab && self.state.borrow().expects_loading_tab())));
        send!(auto_attach("iframe"));
        let ContextOptions { viewport, locale, timezone, ignore_https_errors } = self.options.clone();
        if let (true, Some(Viewport { width, height })) = (is_tab, viewport) {
            send!(emulation::SetDeviceMetricsOverrideParams::new(width, height, 1, false));
            send!(emulation::SetFocusEmulationEnabledParams::new(true));
        }
        if let Some(locale) = locale {
            let own_agent = emulation::SetUserAgentOverrideParams::new("");
            send!(emulation::SetUserAgentOverrideParams { accept_language: Some(locale.clone()), ..own_agent });
            send!(emulation::SetLocaleOverrideParams { locale: Some(locale) });
        }
        if let Some(timezone) = timezone {
            send!(emulation::SetTimezoneOverrideParams::new(timezone));
        }
        if ignore_https_errors {
            send!(security::SetIgnoreCertificateErrorsParams::new(true));
        }
        send!(runtime::RunIfWaitingForDebuggerParams {});
        replies
    }
}

impl Listener for Context {
    fn hear(&self, event: &Event) -> bool {
        let is_ours = if event.method != "Target.attachedToTarget" {
            self.state.borrow_mut().apply(event)
        } else if self.owns_new_target(event) {
            let session = self.browser.child(event.text("/sessionId"));
            let replies = self.set_up(&session, event.session_id.is_none());
            let mut state = self.state.borrow_mut();
            if state.sessions.is_empty() {
                self.first_tab.borrow_mut().1 = replies;
            }
            state.attach(session, event);
            true
        } else {
            false
        };
        if is_ours {
            self.changed.notify_waiters();
        }
        is_ours
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        let state = self.state.get_mut();
        for download in &state.journal.downloads {
            std::fs::remove_file(&download.path).ok();
        }
        match self.id.take() {
            _ if self.lingers => {}
            Some(id) => self.browser.send(target::DisposeBrowserContextParams::new(id)),
            None => state.tabs.iter().for_each(|tab| self.browser.send(target::CloseTargetParams::new(tab.id.clone()))),
        }
    }
}
