//! Chromium behind the [`Page`] trait.
#![allow(unused_variables)]

mod locate;

use std::path::PathBuf;
use std::time::Duration;

use burunner_compiler::expr::Value;
use burunner_compiler::plan::{Answer, Channel, Check, Cookie, Edge, TabMatch, Target, Verb, Viewport};
pub use locate::{NotInstalled, locate};

use crate::page::{Described, Facts, Fault, Journal, Outline, Page, Purpose};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Launch {
    pub channel: Channel,
    pub headless: bool,
    pub path: Option<PathBuf>,
    pub cdp_url: Option<String>,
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
#[derive(Clone, serde::Deserialize)]
pub struct StorageState {}
#[derive(Default)]
pub struct Browsers {}
pub struct BrowserPage {}
fn unbuilt() -> Fault {
    Fault::Broken("this build cannot drive a browser".into())
}
impl Browsers {
    pub fn warm(&self, launch: &Launch, options: &ContextOptions) {}
    pub async fn open(&self, launch: &Launch, options: &ContextOptions) -> Result<BrowserPage, Fault> {
        Err(unbuilt())
    }
    pub async fn shutdown(&self) {}
}
impl BrowserPage {
    pub async fn add_cookies(&mut self, cookies: &[Cookie<String>]) -> Result<(), Fault> {
        Err(unbuilt())
    }
    pub async fn restore(&mut self, state: &StorageState) -> Result<(), Fault> {
        Err(unbuilt())
    }
    pub async fn storage_state(&mut self) -> Result<StorageState, Fault> {
        Err(unbuilt())
    }
    pub async fn finish(&mut self, timeout: Duration) -> Result<(), Fault> {
        Err(unbuilt())
    }
    pub fn close(self) {}
}
impl Page for BrowserPage {
    async fn navigate(&mut self, url: &str, timeout: Duration) -> Result<(), Fault> {
        Err(unbuilt())
    }
    async fn back(&mut self, timeout: Duration) -> Result<(), Fault> {
        Err(unbuilt())
    }
    async fn reload(&mut self, timeout: Duration) -> Result<(), Fault> {
        Err(unbuilt())
    }
    async fn act(&mut self, verb: &Verb<String>, target: &Target<String>, timeout: Duration) -> Result<(), Fault> {
        Err(unbuilt())
    }
    async fn press(&mut self, key: &str, timeout: Duration) -> Result<(), Fault> {
        Err(unbuilt())
    }
    async fn drag(&mut self, from: &Target<String>, to: &Target<String>, timeout: Duration) -> Result<(), Fault> {
        Err(unbuilt())
    }
    async fn scroll_to(&mut self, edge: Edge, timeout: Duration) -> Result<(), Fault> {
        Err(unbuilt())
    }
    async fn answer_dialog(&mut self, answer: &Answer<String>, timeout: Duration) -> Result<(), Fault> {
        Err(unbuilt())
    }
    async fn switch_tab(&mut self, tab: &TabMatch<String>, timeout: Duration) -> Result<(), Fault> {
        Err(unbuilt())
    }
    async fn pause(&mut self, duration: Duration) -> Result<(), Fault> {
        Err(unbuilt())
    }
    async fn extract(&mut self, target: &Target<String>, timeout: Duration) -> Result<Value, Fault> {
        Err(unbuilt())
    }
    async fn check(&mut self, target: &Target<String>, check: &Check<String>, timeout: Duration) -> Result<(), Fault> {
        Err(unbuilt())
    }
    async fn facts(&mut self, timeout: Duration) -> Result<Facts, Fault> {
        Err(unbuilt())
    }
    async fn settle(&mut self, timeout: Duration) -> Result<(), Fault> {
        Err(unbuilt())
    }
    async fn outline(&mut self, timeout: Duration) -> Result<Outline, Fault> {
        Err(unbuilt())
    }
    async fn describe(&mut self, number: u32, purpose: Purpose, anchors: &[String]) -> Result<Described, Fault> {
        Err(unbuilt())
    }
    async fn screenshot(&mut self, secrets: &[String]) -> Result<Vec<u8>, Fault> {
        Err(unbuilt())
    }
    fn journal(&self) -> Journal {
        Journal::default()
    }
}
