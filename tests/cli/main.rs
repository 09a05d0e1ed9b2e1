//! The binary from outside, against real Chromium and servers on loopback.

#![allow(clippy::unwrap_used, reason = "a test that cannot be set up should panic")]

mod agent;
mod browser;
mod challenge;
mod claims;
mod compiler;
mod data;
mod debug;
mod examples;
mod flows;
mod lsp;
mod manual;
mod pipeline;
mod providers;
mod replay;
mod report;
mod run;
mod scenarios;
mod secrets;
mod support;
mod system;
mod watch;
