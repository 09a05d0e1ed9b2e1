//! What Firefox is told before it starts.

use std::path::{self, Path, PathBuf};
use std::{fs, io};

use burunner_compiler::plan::{ColorScheme, Permission};
use serde_json::{Value, json};
use url::Url;

use crate::driver::{ContextExtras, ContextOptions, Launch, Proxy};

const PREFERENCES: &str = include_str!("preferences.cfg");

/// All that cannot change while a Firefox runs.
#[derive(Clone, PartialEq)]
pub struct Profile {
    /// None for a temporary one.
    pub kept_in: Option<PathBuf>,
    color_scheme: Option<ColorScheme>,
    permissions: Vec<Permission>,
    proxy: Option<Proxy>,
    ignores_https_errors: bool,
}

impl Profile {
    pub fn new(launch: &Launch, options: &ContextOptions, extras: &ContextExtras) -> Self {
        // In a folder of its own, it overwrites nothing of Chromium's profile, or of one that a person uses.
        let kept_in = launch.user_data_dir.as_ref().filter(|_| !extras.is_guest).map(|folder| folder.join("firefox"));
        Self {
            kept_in,
            color_scheme: extras.color_scheme,
            permissions: extras.permissions.clone(),
            proxy: extras.proxy.clone(),
            ignores_https_errors: options.ignore_https_errors,
        }
    }

    /// Gives the profile's folder.
    pub fn write(&self, temporary: &Path) -> io::Result<PathBuf> {
        let folder = path::absolute(self.kept_in.clone().unwrap_or_else(|| temporary.join("profile")))?;
        fs::create_dir_all(&folder)?;
        let own = self.preferences().map(|(name, value)| format!("user_pref(\"{name}\", {value});\n"));
        fs::write(folder.join("user.js"), PREFERENCES.to_owned() + &own.concat())?;
        Ok(folder)
    }

    /// Each is written whatever its value, since a kept profile remembers those of the last run.
    fn preferences(&self) -> [(&'static str, Value); 8] {
        const ALLOW: u8 = 1;
        const DENY: u8 = 2;
        let has = |permission| self.permissions.contains(&permission);
        let verdict = |permission| json!(if has(permission) { ALLOW } else { DENY });
        let is_light = self.color_scheme != Some(ColorScheme::Dark);
        [
            ("layout.css.prefers-color-scheme.content-override", json!(u8::from(is_light))),
            ("permissions.default.geo", verdict(Permission::Geolocation)),
            ("permissions.default.desktop-notification", verdict(Permission::Notifications)),
            ("permissions.default.camera", verdict(Permission::Camera)),
            ("permissions.default.microphone", verdict(Permission::Microphone)),
            ("media.navigator.permission.disabled", json!(has(Permission::Camera) || has(Permission::Microphone))),
            ("dom.events.testing.asyncClipboard", json!(has(Permission::ClipboardRead))),
            ("network.proxy.allow_hijacking_localhost", json!(self.proxy.is_some())),
        ]
    }

    /// The parameters of `session.new`.
    pub fn capabilities(&self) -> Value {
        let wishes = json!({
            "acceptInsecureCerts": self.ignores_https_errors,
            "unhandledPromptBehavior": { "default": "ignore", "beforeUnload": "ignore" },
            "proxy": self.proxy.as_ref().map_or(json!({ "proxyType": "system" }), manual),
        });
        json!({ "capabilities": { "alwaysMatch": wishes } })
    }
}

fn manual(Proxy { server, bypass }: &Proxy) -> Value {
    let with_port = |url: Url| Some(format!("{}:{}", url.host()?, url.port_or_known_default()?));
    let address = Url::parse(server).ok().and_then(with_port);
    let direct: Vec<String> = bypass.iter().flat_map(|host| [host.clone(), format!(".{host}")]).collect();
    json!({ "proxyType": "manual", "httpProxy": address, "sslProxy": address, "noProxy": direct })
}
