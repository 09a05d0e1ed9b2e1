//! Typed steps in a real browser, on pages that break naive automation.

mod actions;
mod agreement;
mod checks;
mod describing;
mod downloads;
mod emulation;
mod faults;
mod fields;
mod firefox;
mod frames;
mod gestures;
mod handlers;
mod outline;
mod pictures;
mod redesigns;
mod rest;
mod routes;
mod scripts;
mod sessions;
mod sets;
mod sight;
mod storage;
mod structure;
mod tabs;
mod targets;
mod time;
mod toasts;
mod typing;
mod users;
mod widgets;

use crate::support::{Outcome, Project};

impl Project {
    /// Adds `keys`, written as in `{ … }`, to the `config` of `suite.yaml`.
    fn configure(&self, keys: &str) -> &Self {
        self.file("suite.yaml", &self.read("suite.yaml").replacen("config: { ", &format!("config: {{ {keys}, "), 1))
    }

    /// The text of every result and attachment.
    fn reports(&self) -> String {
        let files = std::fs::read_dir(self.path("allure-results")).unwrap();
        files.filter_map(|file| std::fs::read_to_string(file.unwrap().path()).ok()).collect()
    }

    /// Runs the suite, which must pass, and compares what the pages reported.
    #[track_caller]
    fn passes_with(&self, hits: &[&str]) -> Outcome {
        let outcome = self.run("run suite.yaml").exits(0);
        assert_eq!(self.site.hits(), hits);
        outcome
    }

    /// Runs the suite, whose last step must fail with `words` and without any effect on the page.
    #[track_caller]
    fn fails_with(&self, words: &str) -> Outcome {
        self.file("suite.yaml", &self.read("suite.yaml").replace("step_timeout: 3", "step_timeout: 1"));
        let outcome = self.run("run suite.yaml").exits(1).says(words);
        assert_eq!(outcome.statuses(), ["failed"], "{}", outcome.said());
        let steps = outcome.results[0]["steps"].as_array().unwrap();
        assert_eq!(steps.last().unwrap()["status"], "failed", "{}", outcome.said());
        assert_eq!(self.site.hits(), [""; 0]);
        outcome
    }
}
