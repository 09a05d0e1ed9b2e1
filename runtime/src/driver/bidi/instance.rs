//! One running Firefox, from its start to the removal of its files.

use std::io;
use std::path::Path;
use std::time::Duration;

use serde_json::json;
use tempfile::TempDir;
use tokio::process::Command;
use tokio::time::{sleep, timeout};

use super::profile::Profile;
use super::session::Session;
use super::{events, script};
use crate::driver::process::{self, Process, SAVE_TIMEOUT};
use crate::driver::{DriverError, Launch, Pending, locate};

/// The first release whose protocol has all that the driver uses.
const OLDEST_VERSION: u32 = 153;
/// A Firefox that needs longer to close a case's tabs hangs.
const TIDY_TIMEOUT: Duration = Duration::from_secs(10);

/// The fields are dropped in order: the folder is removed once nothing writes to it.
pub struct Instance {
    pub profile: Profile,
    pub session: Session,
    /// Ends once nothing is left of the last context.
    pub tidying: Option<Pending<()>>,
    process: Process,
    folder: TempDir,
}

impl Instance {
    /// `scripts` run in each document before the page's own.
    pub async fn start(launch: &Launch, profile: Profile, scripts: &str) -> Result<Self, DriverError> {
        let (program, folder) = (locate(launch)?, process::temporary_folder(launch)?);
        let cannot_start = |reason: String| DriverError::CannotStart { program: program.clone(), reason };
        let process = spawn(&program, launch, &profile, folder.path());
        let mut process = process.map_err(|error| cannot_start(error.to_string()))?;
        let session = Session::connect(&process.announcement("WebDriver BiDi listening on ws://").await?).await?;
        let greeting = session.call("session.new", profile.capabilities()).await;
        let greeting = greeting.map_err(|error| if session.is_closed() { process.early_exit() } else { error })?;
        let version = super::text(&greeting, "/capabilities/browserVersion");
        if version.split('.').next().and_then(|major| major.parse().ok()).is_none_or(|it: u32| it < OLDEST_VERSION) {
            return Err(cannot_start(format!("it is Firefox {version}, and burunner needs {OLDEST_VERSION} or later")));
        }
        tokio::try_join!(
            session.run("session.subscribe", json!({ "events": events::HEARD })),
            session.run("script.addPreloadScript", script::preload(scripts)),
            // Or Firefox would ask the user for the password.
            session.run("network.addIntercept", json!({ "phases": ["authRequired"] })),
        )?;
        Ok(Self { profile, session, tidying: None, process, folder })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Whether it can take another context.
    pub async fn is_tidy(&mut self) -> bool {
        let Some(tidying) = self.tidying.take() else { return false };
        matches!(timeout(TIDY_TIMEOUT, tidying).await, Ok(Ok(()))) && !self.session.is_closed()
    }

    pub async fn closed_by_user(&self) {
        // On macOS the program outlives its last window.
        let ask = || self.session.call("browsingContext.getTree", json!({ "maxDepth": 0 }));
        while ask().await.is_ok_and(|tree| tree["contexts"][0].is_object()) {
            sleep(Duration::from_millis(250)).await;
        }
    }

    pub async fn stop(mut self) {
        let is_saved = self.profile.kept_in.is_some() && self.is_tidy().await;
        if is_saved {
            self.session.send("browser.close", json!({}));
        }
        self.process.stop(if is_saved { SAVE_TIMEOUT } else { Duration::ZERO }).await;
        process::remove(self.folder).await;
    }
}

fn spawn(program: &Path, launch: &Launch, profile: &Profile, folder: &Path) -> io::Result<Process> {
    let mut command = Command::new(program);
    command.args(["--no-remote", "--remote-debugging-port=0", "--profile"]).arg(profile.write(folder)?);
    command.args(launch.headless.then_some("--headless"));
    // Without these, the program that we start only starts the browser, and exits.
    command.args(if cfg!(windows) { &["--wait-for-browser", "--no-deelevate"][..] } else { &[] });
    command.env("TMPDIR", folder).env("MOZ_CRASHREPORTER_DISABLE", "1");
    // Only with this does a released Firefox obey `services.settings.server`.
    command.env("MOZ_REMOTE_SETTINGS_DEVTOOLS", "1");
    let mut process = Process::spawn(command, folder)?;
    process.end_with_us()?;
    Ok(process)
}
