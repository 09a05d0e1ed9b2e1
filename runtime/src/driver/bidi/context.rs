//! The tabs of one user: opening the first, and leaving the browser as it was found.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::rc::Rc;

use burunner_compiler::plan::Geolocation;
use futures::FutureExt;
use futures::future::{Shared, try_join_all};
use serde_json::{Value, json};

use super::events::Tabs;
use super::firefox::Lease;
use super::session::{Session, Subscriber};
use super::{script, text};
use crate::driver::options::DEFAULT_VIEWPORT;
use crate::driver::{ContextExtras, ContextOptions, DriverError, Listener, Pending};

/// The user context that a profile keeps.
const DEFAULT_USER: &str = "default";

/// Something that was added to the browser, and has to be removed again.
pub struct Addition {
    /// Its id, which is also all that the command that removes it needs.
    pub reply: Shared<Pending<Value>>,
    remover: &'static str,
}

pub struct Context {
    pub session: Session,
    pub user: String,
    pub tabs: Rc<RefCell<Tabs>>,
    pub page_scripts: RefCell<Vec<Addition>>,
    /// What holds requests back, while any are.
    pub holding: RefCell<Vec<Addition>>,
    /// Whether the pointer's last move was nudged.
    pub was_nudged: Cell<bool>,
    downloads: PathBuf,
    /// Whether the tabs are left for the user to close.
    stays_open: bool,
    listener: Rc<dyn Listener>,
    instance: Lease,
}

impl Context {
    pub async fn open(
        instance: Lease,
        options: &ContextOptions,
        extras: &ContextExtras,
        stays_open: bool,
        listener: Rc<dyn Listener>,
    ) -> Result<Rc<Self>, DriverError> {
        let (session, downloads) = (instance.session.clone(), instance.folder().join("downloads"));
        let user = match instance.profile.kept_in {
            Some(_) => DEFAULT_USER.to_owned(),
            None => text(&session.call("browser.createUserContext", json!({})).await?, "/userContext"),
        };
        let context = Rc::new(Self {
            session: session.clone(),
            user,
            tabs: Rc::default(),
            page_scripts: RefCell::default(),
            holding: RefCell::default(),
            was_nudged: Cell::default(),
            downloads,
            stays_open,
            listener,
            instance,
        });
        try_join_all(context.set_up(options, extras)).await?;
        session.subscribe(Rc::<Self>::downgrade(&context));
        session.run("browsingContext.create", json!({ "type": "tab", "userContext": context.user })).await?;
        Ok(context)
    }

    /// What is not set is sent as null, which undoes what the last case of a kept profile set.
    fn set_up(&self, options: &ContextOptions, extras: &ContextExtras) -> [Pending<()>; 6] {
        let place =
            |at: Geolocation| json!({ "latitude": at.latitude, "longitude": at.longitude, "accuracy": at.accuracy });
        let viewport = options.viewport.unwrap_or(DEFAULT_VIEWPORT);
        let viewport = json!({ "width": viewport.width, "height": viewport.height });
        let downloads = json!({ "type": "allowed", "destinationFolder": self.downloads.to_string_lossy() });
        let settings = [
            ("browser.setDownloadBehavior", "downloadBehavior", downloads),
            ("browsingContext.setViewport", "viewport", viewport),
            ("emulation.setGeolocationOverride", "coordinates", json!(extras.geolocation.map(place))),
            ("emulation.setLocaleOverride", "locale", json!(options.locale)),
            ("emulation.setTimezoneOverride", "timezone", json!(options.timezone)),
            ("emulation.setUserAgentOverride", "userAgent", json!(extras.user_agent)),
        ];
        settings
            .map(|(method, name, value)| self.session.run(method, json!({ name: value, "userContexts": [self.user] })))
    }

    pub fn add(&self, method: &'static str, params: Value, remover: &'static str) -> Addition {
        Addition { reply: self.session.call(method, params).shared(), remover }
    }

    /// Has `source` run among the page's own scripts, and before them.
    pub fn add_script(&self, source: &str) -> Addition {
        let script = json!({ "functionDeclaration": format!("() => {{ {source}\n}}"), "userContexts": [self.user] });
        self.add("script.addPreloadScript", script, "script.removePreloadScript")
    }

    pub fn remove(&self, Addition { reply, remover }: Addition) -> Pending<()> {
        let session = self.session.clone();
        Box::pin(async move { session.run(remover, reply.await?).await })
    }
}

impl Subscriber for Context {
    fn take(&self, method: &str, params: &Value) {
        if matches!(method, "browsingContext.contextCreated" | "browsingContext.navigationCommitted") {
            script::ask_for_realm(&self.session, &text(params, "/context"));
        }
        let events = self.tabs.borrow_mut().translate(method, params);
        events.into_iter().for_each(|event| self.listener.hear(event, self));
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        std::fs::remove_dir_all(&self.downloads).ok();
        let additions = self.page_scripts.take().into_iter().chain(self.holding.take());
        let mut tidying: Vec<_> = additions.map(|addition| self.remove(addition)).collect();
        tidying.push(self.session.run("network.setCacheBehavior", json!({ "cacheBehavior": "default" })));
        match self.user.as_str() {
            _ if self.stays_open => {}
            DEFAULT_USER => {
                let close = |tab| self.session.run("browsingContext.close", json!({ "context": tab }));
                tidying.extend(self.tabs.borrow().open.keys().map(close));
            }
            user => tidying.push(self.session.run("browser.removeUserContext", json!({ "userContext": user }))),
        }
        let session = self.session.clone();
        self.instance.tidying = Some(Box::pin(async move {
            try_join_all(tidying).await?;
            // A page that has frozen has taken with it the process that the next case would get. That gives no answer.
            session.run("script.getRealms", json!({})).await
        }));
    }
}
