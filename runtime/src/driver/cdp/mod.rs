//! Chromium, by the Chrome DevTools Protocol.
//!
//! From the bottom up: `launching` and `wire` reach a browser, a `session` pairs calls with replies, and a `context`
//! sets up one user's tabs. `commands` and `events` translate between the protocol and the driver's own terms.

mod chromium;
mod commands;
mod context;
mod emulation;
mod events;
mod holding;
mod keyboard;
mod launching;
mod mouse;
mod session;
mod wire;

pub use chromium::Chromium;
