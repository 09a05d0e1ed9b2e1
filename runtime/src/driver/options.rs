//! Which browser to start, and how its pages are set up.

use std::path::PathBuf;

use burunner_compiler::plan::{Channel, ColorScheme, Device, Geolocation, Permission, Viewport};

use super::DriverError;

pub(super) const DEFAULT_VIEWPORT: Viewport = Viewport { width: 1280, height: 720 };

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

/// What a process is started with, beside its [`Launch`].
#[derive(Clone, PartialEq, Eq, Hash, Default)]
pub struct Switches {
    pub args: Vec<String>,
    pub no_sandbox: bool,
    /// For a kept profile, whose context is there from the start.
    pub proxy: Option<Proxy>,
}

/// How a context is set up, beside its [`ContextOptions`]: that struct is public, and so cannot gain a field.
#[derive(Clone, PartialEq, Default)]
pub struct ContextExtras {
    pub device: Option<Device>,
    pub user_agent: Option<String>,
    pub color_scheme: Option<ColorScheme>,
    pub geolocation: Option<Geolocation>,
    pub permissions: Vec<Permission>,
    pub proxy: Option<Proxy>,
    /// It takes nothing from a kept profile, and leaves nothing in it.
    pub is_guest: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Proxy {
    /// Its scheme, host and port.
    pub server: String,
    /// The hosts that are reached directly, with their subdomains. This machine is not, unless it is among them.
    pub bypass: Vec<String>,
}

impl Launch {
    /// Each browser would ignore the other's switches, and open the user's own profile.
    pub(super) fn require_program_of_channel(&self) -> Result<(), DriverError> {
        let Some(program) = &self.path else { return Ok(()) };
        let name = program.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let others: &[&str] = if self.channel == Channel::Firefox { &["chrom", "edge"] } else { &["firefox"] };
        match others.iter().any(|other| name.contains(other)) {
            true => Err(DriverError::OtherBrowser { program: program.clone(), channel: self.channel }),
            false => Ok(()),
        }
    }

    /// Whether the windows stay until the user closes them.
    pub(super) fn lingers(&self) -> bool {
        self.keep_open && !self.headless
    }
}
