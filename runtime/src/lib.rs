//! Plan → typed steps → page → events → reports.
//!
//! - The runtime takes only a checked plan.
//! - One interpreter runs typed steps over a page, real or mock. Literal sentences, recordings and the model only
//!   supply typed steps to it.
//! - Reporters only consume events, and secrets are removed in one place before an event or a prompt leaves.

pub mod browser;
pub mod event;
mod http;
pub mod model;
pub mod page;
pub mod report;
pub mod vars;
