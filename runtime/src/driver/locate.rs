//! Where each system keeps each channel's browser.

use std::cmp::Reverse;
use std::env;
use std::path::{Path, PathBuf};

use burunner_compiler::plan::Channel;

use super::Launch;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum NotInstalled {
    #[error("there is no browser at {}; correct --browser-path or BURUNNER_BROWSER_PATH", .0.display())]
    AtPath(PathBuf),
    #[error("the browser `{0}` is not installed; {advice}, or name its program with --browser-path", advice = advice(*.0))]
    Channel(Channel),
}

/// The program that `launch` would start.
pub fn locate(launch: &Launch) -> Result<PathBuf, NotInstalled> {
    if let Some(path) = &launch.path {
        return which::which(path).map_err(|_| NotInstalled::AtPath(path.clone()));
    }
    // The headless shell is much the faster, but cannot share a profile with the full browser.
    let prefers_shell = launch.channel == Channel::Chromium && launch.headless && launch.user_data_dir.is_none();
    let shells = if prefers_shell { headless_shells() } else { Vec::new() };
    let cached =
        if launch.channel == Channel::Chromium { playwright("chromium-", CACHED_BROWSERS) } else { Vec::new() };
    let places = shells.into_iter().chain(installed(launch.channel, env::consts::OS)).chain(cached);
    places.filter_map(|place| which::which(place).ok()).next().ok_or(NotInstalled::Channel(launch.channel))
}

fn advice(channel: Channel) -> String {
    match (channel, env::consts::OS) {
        (Channel::Chromium, "linux") => {
            "install the package `chromium` (on Debian, `chromium-headless-shell` too), or run `npx playwright install chromium`"
                .into()
        }
        (Channel::Chromium, _) => "run `npx playwright install chromium`, or use --browser chrome".into(),
        (Channel::Firefox, "linux") => "install the package `firefox` (on Debian, `firefox-esr`)".into(),
        _ => format!("install {}", names(channel).application),
    }
}

struct Names {
    /// Commands and paths on Linux.
    linux: &'static [&'static str],
    /// The bundle on macOS.
    application: &'static str,
    /// The folder on Windows.
    windows: &'static str,
}

fn names(channel: Channel) -> Names {
    let (linux, application, windows): (&[&str], _, _) = match channel {
        Channel::Chromium => (&["chromium", "chromium-browser", "/snap/bin/chromium"], "Chromium", "Chromium"),
        Channel::Chrome => {
            (&["/opt/google/chrome/chrome", "google-chrome-stable", "google-chrome"], "Google Chrome", "Google/Chrome")
        }
        Channel::ChromeBeta => {
            (&["/opt/google/chrome-beta/chrome", "google-chrome-beta"], "Google Chrome Beta", "Google/Chrome Beta")
        }
        Channel::ChromeDev => (
            &["/opt/google/chrome-unstable/chrome", "google-chrome-unstable"],
            "Google Chrome Dev",
            "Google/Chrome Dev",
        ),
        Channel::ChromeCanary => {
            (&["/opt/google/chrome-canary/chrome", "google-chrome-canary"], "Google Chrome Canary", "Google/Chrome SxS")
        }
        Channel::Edge => (&["/opt/microsoft/msedge/msedge", "microsoft-edge"], "Microsoft Edge", "Microsoft/Edge"),
        Channel::EdgeBeta => (
            &["/opt/microsoft/msedge-beta/msedge", "microsoft-edge-beta"],
            "Microsoft Edge Beta",
            "Microsoft/Edge Beta",
        ),
        Channel::EdgeDev => {
            (&["/opt/microsoft/msedge-dev/msedge", "microsoft-edge-dev"], "Microsoft Edge Dev", "Microsoft/Edge Dev")
        }
        Channel::EdgeCanary => (&["microsoft-edge-canary"], "Microsoft Edge Canary", "Microsoft/Edge SxS"),
        Channel::Firefox => (&["firefox", "firefox-esr", "/snap/bin/firefox"], "Firefox", "Mozilla Firefox"),
    };
    Names { linux, application, windows }
}

fn installed(channel: Channel, os: &str) -> Vec<PathBuf> {
    let Names { linux, application, windows } = names(channel);
    match os {
        "macos" => {
            let program = if channel == Channel::Firefox { "firefox" } else { application };
            let program = format!("Applications/{application}.app/Contents/MacOS/{program}");
            [Some("/".into()), env::home_dir()].into_iter().flatten().map(|root| root.join(&program)).collect()
        }
        "windows" => {
            let program = match channel {
                Channel::Firefox => "firefox.exe",
                _ if windows.starts_with("Microsoft") => "Application/msedge.exe",
                _ => "Application/chrome.exe",
            };
            let roots = ["LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)"].into_iter().filter_map(env::var_os);
            roots.map(|root| Path::new(&root).join(windows).join(program)).collect()
        }
        _ => linux.iter().map(PathBuf::from).collect(),
    }
}

const CACHED_SHELLS: &[&str] = &["chrome-headless-shell", "headless_shell"];
const CACHED_BROWSERS: &[&str] = &[
    "chrome",
    "Chromium.app/Contents/MacOS/Chromium",
    "Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing",
];

fn headless_shells() -> Vec<PathBuf> {
    let packaged = ["chromium-headless-shell", "chrome-headless-shell", "/usr/lib64/chromium-browser/headless_shell"];
    packaged.into_iter().map(PathBuf::from).chain(playwright("chromium_headless_shell-", CACHED_SHELLS)).collect()
}

fn playwright(prefix: &str, programs: &[&str]) -> Vec<PathBuf> {
    let from = |name| env::var_os(name).map(PathBuf::from);
    let caches = match env::consts::OS {
        "macos" => env::home_dir().map(|home| home.join("Library/Caches")),
        "windows" => from("LOCALAPPDATA"),
        _ => from("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache"))),
    };
    let cache = from("PLAYWRIGHT_BROWSERS_PATH").or_else(|| Some(caches?.join("ms-playwright")));
    cache.map(|cache| newest_first(&cache, prefix, programs)).unwrap_or_default()
}

/// Playwright keeps a browser in `<prefix><revision>/<platform>/<program>`.
fn newest_first(cache: &Path, prefix: &str, programs: &[&str]) -> Vec<PathBuf> {
    let entries = |folder: &Path| folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let revision = |folder: &Path| folder.file_name()?.to_str()?.strip_prefix(prefix)?.parse::<u32>().ok();
    let mut builds: Vec<PathBuf> = entries(cache).filter(|folder| revision(folder).is_some()).collect();
    builds.sort_by_key(|folder| Reverse(revision(folder)));
    let platforms = builds.iter().flat_map(|build| entries(build));
    platforms.flat_map(|platform| programs.iter().map(move |program| platform.join(program))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_cached_build_comes_first() {
        let cache = tempfile::tempdir().unwrap();
        for build in ["chromium-999", "chromium-1200", "chromium_headless_shell-1300", "firefox-1400"] {
            std::fs::create_dir_all(cache.path().join(build).join("chrome-linux")).unwrap();
        }
        let expected =
            ["chromium-1200", "chromium-999"].map(|build| cache.path().join(build).join("chrome-linux/chrome"));
        assert_eq!(newest_first(cache.path(), "chromium-", &["chrome"]), expected);
    }

    #[test]
    fn macos_keeps_a_channel_in_its_own_bundle() {
        let program = "/Applications/Microsoft Edge Beta.app/Contents/MacOS/Microsoft Edge Beta";
        assert_eq!(installed(Channel::EdgeBeta, "macos")[0], Path::new(program));
        assert_eq!(
            installed(Channel::Firefox, "macos")[0],
            Path::new("/Applications/Firefox.app/Contents/MacOS/firefox")
        );
    }
}
