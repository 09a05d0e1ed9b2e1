//! Plan → typed steps → page → events → reports.
//!
//! - The runtime takes only a checked plan.
//! - One session runs typed steps over a page, real or mock. Literal sentences, recordings and the model only
//!   supply typed steps to it.
//! - Reporters only consume events, and secrets are removed in one place before an event or a prompt leaves.

mod agent;
mod baselines;
pub mod browser;
mod challenge;
mod driver;
pub mod event;
mod input;
mod judge;
pub mod mock;
pub mod model;
mod page;
mod recordings;
pub mod report;
mod request;
pub mod run;
mod session;
mod system;
mod values;

pub mod confinement {
    //! Keeping the process to the files below one folder.
    pub use crate::system::confinement::{admit, confine_to};
}

pub mod files {
    //! Writing a file whole or not at all.
    pub use crate::system::files::{replace, write};
}

pub mod program {
    //! The cases that a run is given.
    pub use crate::input::fingerprint::Fingerprint;
    pub use crate::input::program::Program;
}

pub mod settings {
    //! What the command line asks of a run.
    pub use crate::input::settings::{ChallengeMode, Options, RecordingMode, seconds, workers};
}

pub mod vars {
    //! The process environment, over the `.env` file of the working directory.
    pub use crate::system::env_vars::{DotenvError, EnvVars as Vars};
}

pub mod verification {
    //! What `dryrun` and `verify` print.
    pub use crate::report::verification::Verdict;
}
