//! Starting Chromium: its switches, the way to it, and why it may refuse.

use std::path::{self, Path};
use std::{fs, io};

use tempfile::TempDir;
use tokio::process::Command;

use super::emulation::bypass_list;
use super::wire::Wire;
use crate::driver::process::Process;
use crate::driver::{DriverError, Launch, Switches, locate};

const FLAGS: &[&str] = &[
    // Nothing but the pages under test uses the network, or asks the user anything.
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-client-side-phishing-detection",
    "--disable-component-extensions-with-background-pages",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-domain-reliability",
    "--disable-field-trial-config",
    "--disable-search-engine-choice-screen",
    "--disable-sync",
    "--metrics-recording-only",
    "--no-default-browser-check",
    "--no-first-run",
    "--password-store=basic",
    "--use-mock-keychain",
    // Two of these are only slow. With RenderDocument each page of a site gets a new frame and compositor, and with
    // DeferRendererTasksAfterInput nothing runs between a key and the next frame.
    "--disable-features=AutofillServerCommunication,DeferRendererTasksAfterInput,HttpsUpgrades,MediaRouter,\
     NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PasswordLeakDetection,RenderDocument,Translate",
    // Every tab runs at full speed and takes input, whichever is in front.
    "--allow-pre-commit-input",
    "--disable-back-forward-cache",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-hang-monitor",
    "--disable-ipc-flooding-protection",
    "--disable-popup-blocking",
    "--disable-prompt-on-repost",
    "--disable-renderer-backgrounding",
    // Containers have little shared memory.
    "--disable-dev-shm-usage",
    "--no-startup-window",
];

/// Without these, an administrator's Chrome, or Edge in compatibility mode, starts itself anew and we lose it.
const WINDOWS_FLAGS: &[&str] = &["--do-not-de-elevate", "--edge-skip-compat-layer-relaunch"];

const HEADLESS_FLAGS: &[&str] = &[
    "--headless",
    "--hide-scrollbars",
    "--mute-audio",
    // Without a screen the browser would tell style sheets that there is no mouse.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
];

/// The headless shell has no viewer for PDFs, and downloads them. With this, so does the full browser.
const PREFERENCES: &str = r#"{ "plugins": { "always_open_pdf_externally": true } }"#;

/// What Chromium logs when it has no sandbox: without user namespaces, or with a helper that is not set up.
const SANDBOX_COMPLAINTS: &[&str] = &["No usable sandbox", "SUID sandbox helper", "Failed to move to new namespace"];
/// The browser makes a socket 45 bytes below its TMPDIR, and crashes if that path is longer than the system allows.
const LONGEST_TMPDIR: usize = 55;

/// A Chromium that we have started.
pub struct Launched {
    pub process: Process,
    /// Its TMPDIR, where the path of its folder is too long to be that.
    _short_folder: Option<TempDir>,
}

impl Launched {
    pub async fn start(launch: &Launch, switches: &Switches, folder: &Path) -> Result<(Self, Wire), DriverError> {
        let program = locate(launch)?;
        let failed =
            |error: io::Error| DriverError::CannotStart { program: program.clone(), reason: error.to_string() };
        let profile = path::absolute(launch.user_data_dir.clone().unwrap_or(folder.join("profile"))).map_err(failed)?;
        if launch.user_data_dir.is_none() {
            fs::create_dir_all(profile.join("Default")).map_err(failed)?;
            fs::write(profile.join("Default/Preferences"), PREFERENCES).map_err(failed)?;
        }
        let mut command = Command::new(&program);
        command.args(FLAGS).args(if launch.headless { HEADLESS_FLAGS } else { &[] });
        command.args(if cfg!(windows) { WINDOWS_FLAGS } else { &[] });
        // Without a kept profile, compiled scripts would be written out for nobody.
        command.args(launch.user_data_dir.is_none().then_some("--v8-cache-options=none"));
        command.arg(format!("--user-data-dir={}", profile.display()));
        // Chromium refuses to run as root with its sandbox.
        command.args((switches.no_sandbox || is_root()).then_some("--no-sandbox"));
        if let Some(proxy) = &switches.proxy {
            command.arg(format!("--proxy-server={}", proxy.server));
            command.arg(format!("--proxy-bypass-list={}", bypass_list(proxy)));
        }
        command.args(switches.args.iter().map(|arg| joined_with_ours(arg)));
        let is_too_long = cfg!(target_os = "linux") && folder.as_os_str().len() > LONGEST_TMPDIR;
        let short_folder = is_too_long.then(|| TempDir::with_prefix_in("burunner", "/tmp").ok()).flatten();
        command.env("TMPDIR", short_folder.as_ref().map_or(folder, TempDir::path));
        let (process, wire) = spawn(command, folder).await.map_err(failed)?;
        Ok((Self { process, _short_folder: short_folder }, wire))
    }

    /// A reason in the log that the user has to act on.
    pub fn refusal(&self) -> Option<DriverError> {
        let log = self.process.log();
        if log.contains("remote debugging requires a non-default data directory") {
            return Some(DriverError::DefaultProfile);
        }
        let complaint = SANDBOX_COMPLAINTS.iter().find(|complaint| log.contains(**complaint))?;
        Some(DriverError::NoSandbox { reason: format!("its log says \"{complaint}\"") })
    }
}

#[cfg(unix)]
async fn spawn(mut command: Command, folder: &Path) -> io::Result<(Process, Wire)> {
    use command_fds::{CommandFdExt, FdMapping};
    use tokio::net::unix::pipe;

    let ((its_input, commands), (messages, its_output)) = (io::pipe()?, io::pipe()?);
    let ends = [(its_input.into(), 3), (its_output.into(), 4)];
    let ends = ends.map(|(parent_fd, child_fd)| FdMapping { parent_fd, child_fd });
    command.arg("--remote-debugging-pipe").as_std_mut().fd_mappings(ends.into()).map_err(io::Error::other)?;
    let wire = Wire::Pipes {
        commands: Box::new(pipe::Sender::from_owned_fd(commands.into())?),
        messages: Box::new(tokio::io::BufReader::new(pipe::Receiver::from_owned_fd(messages.into())?)),
        partial: Vec::new(),
        sent: 0,
    };
    Ok((Process::spawn(command, folder)?, wire))
}

#[cfg(not(unix))]
async fn spawn(mut command: Command, folder: &Path) -> io::Result<(Process, Wire)> {
    command.arg("--remote-debugging-port=0");
    let mut process = Process::spawn(command, folder)?;
    let url = process.announcement("DevTools listening on ").await.map_err(io::Error::other)?;
    Ok((process, Wire::connect(&url).await.map_err(io::Error::other)?))
}

/// Of a switch that is given twice only the last counts, so the user's list of features has to include ours.
fn joined_with_ours(arg: &str) -> String {
    const SWITCH: &str = "--disable-features=";
    match (arg.strip_prefix(SWITCH), FLAGS.iter().find(|flag| flag.starts_with(SWITCH))) {
        (Some(features), Some(ours)) => format!("{ours},{features}"),
        _ => arg.into(),
    }
}

fn is_root() -> bool {
    #[cfg(unix)]
    return rustix::process::geteuid().is_root();
    #[cfg(not(unix))]
    false
}
