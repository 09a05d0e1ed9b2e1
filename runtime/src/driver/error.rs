//! Why a browser did not do as it was told.

use std::path::PathBuf;

use burunner_compiler::plan::Channel;

use super::locate::NotInstalled;

/// A `reason` is in the words of the browser or of the system.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum DriverError {
    #[error(transparent)]
    NotInstalled(#[from] NotInstalled),
    #[error("cannot make a temporary folder: {reason}")]
    NoTemporaryFolder { reason: String },
    #[error("cannot start {}: {reason}", program.display())]
    CannotStart { program: PathBuf, reason: String },
    #[error("{}", format!("the browser exited as it started\n{log}").trim_end())]
    ExitedAtStart { log: String },
    #[error(
        "the browser's sandbox cannot start here, as on Ubuntu 24.04 and in most containers ({reason}). \
         Allow user namespaces or install Chrome's own package; or, for sites that you trust, \
         pass --no-sandbox or set BURUNNER_NO_SANDBOX=true"
    )]
    NoSandbox { reason: String },
    #[error("Chrome cannot be driven in its default profile; set `user_data_dir` to another folder, such as a copy")]
    DefaultProfile,
    #[error("{} is not `{channel}`; make --browser-path or BURUNNER_BROWSER_PATH agree with --browser", program.display())]
    OtherBrowser { program: PathBuf, channel: Channel },
    #[error("the browser did not open a page within {seconds} s")]
    SlowStart { seconds: u64 },
    #[error("cannot connect to the browser: {reason}")]
    CannotConnect { reason: String },
    #[error("the browser crashed or was closed")]
    Disconnected,
    /// The tab, document or element that a command was about is no longer there.
    #[error("the browser or its tab closed unexpectedly")]
    Gone,
    /// The browser cannot do this now, most often because the page is between two documents.
    #[error("the browser refused {command}: {reason}")]
    Refused { command: String, reason: String },
    /// The browser will never do this.
    #[error("the browser refused {command}: {reason}")]
    Invalid { command: String, reason: String },
    #[error("burunner's script failed in the page: {exception}")]
    ScriptFailed { exception: String },
    #[error("there is no page to go back to")]
    NoEarlierPage,
    #[error("`{name}` is not a key; write one such as Enter, ArrowDown or Control+A")]
    UnknownKey { name: String },
}

impl DriverError {
    /// Whether the machine or a setting must change before any browser can start.
    pub fn is_set_up(&self) -> bool {
        matches!(self, Self::NoSandbox { .. } | Self::DefaultProfile | Self::OtherBrowser { .. })
    }
}
