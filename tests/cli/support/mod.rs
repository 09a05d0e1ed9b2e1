//! A folder to run the binary in, with a site and a scripted model beside it.

mod model;
mod outcome;
mod site;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub use model::Rule;
pub use outcome::Outcome;
pub use site::{Reply, Request, Site};
use tempfile::TempDir;

pub const API_KEY: &str = "test-key-4f1c";

pub struct Project {
    folder: TempDir,
    pub site: Site,
}

impl Project {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), site: Site::start() }
    }

    /// A project whose `suite.yaml` has one case, `case`, that opens `html` and then takes `steps`.
    pub fn on_page(html: &str, steps: &str) -> Self {
        let project = Self::new();
        project.site.page("/", html);
        project.suite("", steps);
        project
    }

    /// Writes that `suite.yaml`, with `head` as further top-level keys.
    pub fn suite(&self, head: &str, steps: &str) -> &Self {
        let steps = steps.trim_start_matches('\n').trim_end();
        let margin = steps.len() - steps.trim_start().len();
        let steps: String = steps.lines().map(|line| format!("      {}\n", &line[margin..])).collect();
        let config = r#"config: { base_url: "{site}", step_timeout: 3 }"#;
        self.file(
            "suite.yaml",
            &format!("{config}\n{head}\ncases:\n  - name: case\n    steps:\n      - navigate: /\n{steps}"),
        )
    }

    /// Writes a file, with the site's addresses filled in.
    pub fn file(&self, name: &str, text: &str) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, self.site.fill(text)).unwrap();
        self
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The binary with `args` (split at spaces), cut off from the caller's settings and pointed at the scripted model.
    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_burunner"));
        command.args(self.site.fill(args).split_whitespace()).current_dir(self.folder.path()).stdin(Stdio::null());
        command.env_clear().env("NO_COLOR", "1").env("BURUNNER_RETRY_DELAY", "0");
        let needed = ["PATH", "HOME", "TMPDIR", "SYSTEMROOT", "BURUNNER_BROWSER_PATH", "BURUNNER_BROWSER_CHANNEL"];
        command.envs(std::env::vars_os().filter(|(name, _)| needed.iter().any(|kept| name == kept)));
        command.env("BURUNNER_LLM_BASE_URL", self.site.fill("{site}/v1")).env("BURUNNER_LLM_API_KEY", API_KEY);
        command
    }

    pub fn run(&self, args: &str) -> Outcome {
        self.finish(&mut self.command(args))
    }

    /// Runs a command, after forgetting the results and the requests of the one before.
    pub fn finish(&self, command: &mut Command) -> Outcome {
        self.site.forget();
        fs::remove_dir_all(self.path("allure-results")).ok();
        Outcome::new(command.output().unwrap(), &self.path("allure-results"))
    }
}
