//! `compile`: suites, with their data and recordings, as one plan.

use std::env;
use std::path::PathBuf;

use anyhow::Context;
use burunner_compiler::source::resolve;
use burunner_compiler::{Environments, Options};
use burunner_runtime::files;

use super::{Reader, print, report, select, spare_suite};

#[derive(clap::Args)]
pub struct Compile {
    /// Suites, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Where the plan goes; files to serve or upload are found relative to it
    #[arg(short, long, value_name = "FILE", default_value = "plan.json")]
    output: PathBuf,
    /// Keep only this environment
    #[arg(short, long, value_name = "NAME")]
    env: Option<String>,
}

impl Compile {
    pub fn run(self) -> anyhow::Result<()> {
        let output = resolve(&env::current_dir()?, &self.output);
        let folder = output.parent().context("the plan needs a file name")?;
        let environments = self.env.clone().map_or(Environments::Every, Environments::Only);
        let options = Options { folder: folder.into(), environments, exported: true, ..Options::default() };
        let plan = select::compile_plan(&self.paths, options, &Reader::PLAIN)?;
        select::require_environment(&plan, self.env.as_deref())?;
        let name = self.output.display();
        spare_suite(&self.output, "--output")?;
        let cases = plan.listed_cases(plan.environment())?.len();
        let json = plan.to_json()?;
        files::write(&output, json.as_bytes()).context(format!("cannot write {name}"))?;
        Ok(print(&format!("Wrote {name}: {}\n", report::count(cases, "case")))?)
    }
}
