//! Firefox, by WebDriver BiDi.
//!
//! From the bottom up: an `instance` is a process with a `profile` and a `session`, and `firefox` lends one to each
//! `context`. `commands`, `events` and `network` translate between the protocol and the driver's own terms. What the
//! protocol has no command for is done in the page, by `stand-ins.js`.

mod commands;
mod context;
mod cookies;
mod events;
mod firefox;
mod input;
mod instance;
mod network;
mod profile;
mod script;
mod session;

pub use firefox::Firefox;

/// The string at a JSON pointer, or an empty one.
fn text(message: &serde_json::Value, pointer: &str) -> String {
    message.pointer(pointer).and_then(serde_json::Value::as_str).unwrap_or_default().to_owned()
}
