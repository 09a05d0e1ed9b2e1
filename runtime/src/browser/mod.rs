//! Chromium behind the [`Page`](crate::page::Page) trait.
//!
//! From the bottom up: `process` and `wire` reach a browser, `cdp` pairs calls with replies, a `context` turns events
//! into the `state` of one case's tabs, and `page` waits on that state and on the scripts in `script/`.

mod actions;
mod cdp;
mod checks;
mod context;
mod frames;
mod keyboard;
mod locate;
mod mouse;
mod navigation;
mod outline;
mod page;
mod pool;
mod process;
mod script;
mod state;
mod storage;
mod traffic;
mod waiting;
mod wire;

use std::path::PathBuf;

use burunner_compiler::plan::{Channel, Viewport};
pub use locate::{NotInstalled, locate};
pub use page::BrowserPage;
pub use pool::Browsers;
pub use storage::StorageState;

/// Which browser to use. Cases that agree on all of this share one process.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Launch {
    pub channel: Channel,
    pub headless: bool,
    /// The program, in place of the channel's.
    pub path: Option<PathBuf>,
    /// A running browser to connect to. It may hold a token, so it is never printed.
    pub cdp_url: Option<String>,
    /// A profile that cases share, in place of a fresh context for each.
    pub user_data_dir: Option<PathBuf>,
    pub keep_open: bool,
}

#[derive(Clone, PartialEq, Eq, Default)]
pub struct ContextOptions {
    pub viewport: Option<Viewport>,
    pub locale: Option<String>,
    pub timezone: Option<String>,
    pub ignore_https_errors: bool,
}

impl Launch {
    /// Whether the windows stay until the user closes them.
    fn lingers(&self) -> bool {
        self.keep_open && !self.headless
    }
}
