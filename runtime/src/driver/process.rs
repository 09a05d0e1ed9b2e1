//! A browser's process and its temporary folder, and leaving nothing of either behind.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use burunner_compiler::plan::Channel;
use tempfile::TempDir;
use tokio::process::{Child, Command};
use tokio::time::{sleep, timeout};

use super::{DriverError, Launch, locate};

/// How long a browser may take to write a profile that is kept.
pub const SAVE_TIMEOUT: Duration = Duration::from_secs(5);

/// For the temporary profile, the log, downloads and whatever else the browser writes.
pub fn temporary_folder(launch: &Launch) -> Result<TempDir, DriverError> {
    let folder = TempDir::with_prefix_in("burunner", snap_folder(launch).unwrap_or_else(std::env::temp_dir));
    folder.map_err(|error| DriverError::NoTemporaryFolder { reason: error.to_string() })
}

/// Ubuntu's browsers are snaps, whose /tmp is not ours, so we could not read a download there.
fn snap_folder(launch: &Launch) -> Option<PathBuf> {
    let (snap, wrapper) = match launch.channel {
        Channel::Firefox => ("firefox", "/usr/bin/firefox"),
        _ => ("chromium", "chromium-browser"),
    };
    let program = locate(launch).ok()?;
    let is_snap =
        program.starts_with("/snap") || program.ends_with(wrapper) && Path::new("/snap/bin").join(snap).exists();
    let shared = std::env::home_dir()?.join("snap").join(snap).join("common");
    (is_snap && fs::create_dir_all(&shared).is_ok()).then_some(shared)
}

/// A helper of a browser that has just been killed may still be writing there.
pub async fn remove(folder: TempDir) {
    for _ in 0..20 {
        if fs::remove_dir_all(folder.path()).is_ok() {
            break;
        }
        sleep(Duration::from_millis(25)).await;
    }
}

/// Dropping it kills the browser and its helpers.
pub struct Process {
    child: Child,
    /// It outlives the child's id.
    #[cfg(unix)]
    group: Option<rustix::process::Pid>,
    #[cfg(unix)]
    _watchdog: Option<Child>,
    /// Windows ends all of its processes when it is closed, be it by our own death.
    #[cfg(windows)]
    job: Option<win32job::Job>,
    log: PathBuf,
}

impl Process {
    /// The log goes into `folder`.
    pub fn spawn(mut command: Command, folder: &Path) -> io::Result<Self> {
        let log = folder.join("log");
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(File::create(&log)?);
        // In any other encoding the browser cannot open a file with a Chinese name.
        if cfg!(target_os = "linux") {
            command.env("LC_ALL", "C.UTF-8");
        }
        Self::spawn_apart(command, log)
    }

    /// In a group of its own, the browser does not get the terminal's Ctrl-C before the results are written.
    #[cfg(unix)]
    fn spawn_apart(mut command: Command, log: PathBuf) -> io::Result<Self> {
        let child = command.process_group(0).spawn()?;
        let group = child.id().and_then(|id| rustix::process::Pid::from_raw(id.cast_signed()));
        Ok(Self { child, group, _watchdog: None, log })
    }

    #[cfg(windows)]
    fn spawn_apart(mut command: Command, log: PathBuf) -> io::Result<Self> {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        let job = win32job::Job::create_with_limit_info(win32job::ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).kill_on_drop(true).spawn()?;
        if let Some(handle) = child.raw_handle() {
            job.assign_process(handle as isize)?;
        }
        Ok(Self { child, job: Some(job), log })
    }

    /// For a browser that would not notice that we were killed. A shell in its group waits for a pipe to close.
    pub fn end_with_us(&mut self) -> io::Result<()> {
        #[cfg(unix)]
        if let Some(group) = self.group {
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", "read _; kill -KILL 0"]).process_group(group.as_raw_nonzero().get());
            self._watchdog = Some(shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?);
        }
        Ok(())
    }

    /// Waits for a line of the log that starts with `words`, and gives the rest of it.
    pub async fn announcement(&mut self, words: &str) -> Result<String, DriverError> {
        while matches!(self.child.try_wait(), Ok(None)) {
            let log = self.log();
            if let Some(rest) = log.split_inclusive('\n').find_map(|line| line.strip_prefix(words)?.strip_suffix('\n'))
            {
                return Ok(rest.trim().to_owned());
            }
            sleep(Duration::from_millis(10)).await;
        }
        Err(self.early_exit())
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.log).unwrap_or_default()).into_owned()
    }

    /// The end of its log says why the browser would not start.
    pub fn early_exit(&self) -> DriverError {
        let log = self.log();
        // A crash ends in a stack trace and registers.
        let lines: Vec<&str> = log.lines().filter(|line| !line.is_empty() && !line.starts_with(['#', ' '])).collect();
        DriverError::ExitedAtStart { log: lines[lines.len().saturating_sub(6)..].join("\n") }
    }

    /// Gives the browser `patience` to exit by itself.
    pub async fn stop(mut self, patience: Duration) {
        timeout(patience, self.child.wait()).await.ok();
        self.kill();
        self.child.wait().await.ok();
    }

    fn kill(&mut self) {
        #[cfg(unix)]
        if let Some(group) = self.group.take() {
            rustix::process::kill_process_group(group, rustix::process::Signal::KILL).ok();
        }
        #[cfg(windows)]
        self.job.take();
        self.child.start_kill().ok();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}
