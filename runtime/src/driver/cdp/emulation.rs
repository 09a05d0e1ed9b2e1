//! What a context pretends to be, in the protocol's terms.

use burunner_compiler::plan::{Device, Geolocation, Permission, Viewport};
use chromiumoxide::cdp::browser_protocol::emulation;
use serde_json::{Value, json};

use super::session::Session;
use crate::driver::options::DEFAULT_VIEWPORT;
use crate::driver::{ContextExtras, ContextOptions, Pending, Proxy};

/// About what the borders and the toolbars of a window add to its page.
const WINDOW_FRAME: Viewport = Viewport { width: 16, height: 100 };
const FINGERS: i64 = 5;

/// Sends only what differs from the browser's own ways.
pub fn apply(session: &Session, is_tab: bool, options: &ContextOptions, extras: &ContextExtras) -> Vec<Pending<()>> {
    let mut replies = Vec::new();
    if is_tab {
        replies.push(session.run(metrics(options.viewport, extras.device)));
        replies.push(session.run(emulation::SetFocusEmulationEnabledParams::new(true)));
    }
    if let Some(Geolocation { latitude, longitude, accuracy }) = extras.geolocation.filter(|_| is_tab) {
        let (latitude, longitude, accuracy) = (Some(latitude), Some(longitude), Some(accuracy));
        let place = emulation::SetGeolocationOverrideParams { latitude, longitude, accuracy, ..Default::default() };
        replies.push(session.run(place));
    }
    if extras.device.is_some() {
        let touch = emulation::SetTouchEmulationEnabledParams { enabled: true, max_touch_points: Some(FINGERS) };
        replies.push(session.run(touch));
    }
    let user_agent = extras.user_agent.clone().or(extras.device.map(Device::user_agent));
    if user_agent.is_some() || options.locale.is_some() {
        let mut agent = emulation::SetUserAgentOverrideParams::new(user_agent.unwrap_or_default());
        agent.accept_language.clone_from(&options.locale);
        replies.push(session.run(agent));
    }
    if options.locale.is_some() {
        replies.push(session.run(emulation::SetLocaleOverrideParams { locale: options.locale.clone() }));
    }
    if let Some(timezone) = &options.timezone {
        replies.push(session.run(emulation::SetTimezoneOverrideParams::new(timezone)));
    }
    if let Some(scheme) = extras.color_scheme {
        let features = Some(vec![emulation::MediaFeature::new("prefers-color-scheme", scheme.to_string())]);
        replies.push(session.run(emulation::SetEmulatedMediaParams { media: None, features }));
    }
    replies
}

/// The width and height of a window that shows the whole viewport.
pub fn window_size(options: &ContextOptions, extras: &ContextExtras) -> (i64, i64) {
    let page = metrics(options.viewport, extras.device);
    (page.width + i64::from(WINDOW_FRAME.width), page.height + i64::from(WINDOW_FRAME.height))
}

fn metrics(viewport: Option<Viewport>, device: Option<Device>) -> emulation::SetDeviceMetricsOverrideParams {
    let (screen, scale) = device.map_or((DEFAULT_VIEWPORT, 1.0), Device::screen);
    let Viewport { width, height } = viewport.unwrap_or(screen);
    emulation::SetDeviceMetricsOverrideParams::new(width, height, scale, device.is_some())
}

/// The parameters of `Browser.grantPermissions`.
pub fn grant(permissions: &[Permission]) -> Value {
    let name = |permission: &Permission| match permission {
        Permission::Geolocation => "geolocation",
        Permission::Notifications => "notifications",
        Permission::ClipboardRead => "clipboardReadWrite",
        Permission::ClipboardWrite => "clipboardSanitizedWrite",
        Permission::Camera => "videoCapture",
        Permission::Microphone => "audioCapture",
    };
    // A page may write to the clipboard without asking, but what this command leaves out is denied.
    json!({ "permissions": permissions.iter().chain([&Permission::ClipboardWrite]).map(name).collect::<Value>() })
}

/// The parameters of `Browser.setPermission`. The full browser allows this by itself, and the headless shell does not.
pub fn allow_copying() -> Value {
    json!({ "permission": { "name": "clipboard-write" }, "setting": "granted" })
}

/// The first rule lifts the browser's own exception for this machine, and later rules override it.
pub fn bypass_list(proxy: &Proxy) -> String {
    proxy.bypass.iter().fold("<-loopback>".into(), |rules, host| format!("{rules};{host};*.{host}"))
}
