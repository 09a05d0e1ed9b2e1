//! `run`.

use std::cell::RefCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::ensure;
use burunner_compiler::expr::Template;
use burunner_runtime::event::TraceMode;
use burunner_runtime::report::{self, ReportOptions, Reports};
use burunner_runtime::run::{self, Run};
use burunner_runtime::settings::Options;
use burunner_runtime::vars::Vars;
use console::Term;

use super::flags::Flags;
use super::html::trace_mode;
use crate::suite::{Select, spare_suite};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub(super) select: Select,
    /// Keep the browser, and rerun the cases that a saved file affects
    #[arg(short, long, conflicts_with_all = ["last_failed", "save_mock", "stop_on_eof"])]
    watch: bool,
    /// Only the cases that failed or broke in the results folder's last run
    #[arg(long)]
    last_failed: bool,
    /// Fail a case that checks nothing
    #[arg(long)]
    require_evidence: bool,
    /// Where the Allure results go [default: ./allure-results]
    #[arg(long, value_name = "FOLDER")]
    results_dir: Option<String>,
    /// Also write JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also write the report as one HTML file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Which cases keep the pictures of their steps [default: failed, with --html]
    #[arg(long, value_name = "WHICH", value_parser = trace_mode())]
    trace: Option<TraceMode>,
    /// Also write each event as a line of JSON, as it happens; `-` is standard output
    #[arg(long, value_name = "FILE")]
    events: Option<PathBuf>,
    /// Stop as for Ctrl-C when standard input is closed
    #[arg(long)]
    stop_on_eof: bool,
    /// Write what the pages answered as a mock for `dryrun` and `verify`
    #[arg(long, value_name = "FILE")]
    save_mock: Option<PathBuf>,
    /// Show no live progress
    #[arg(long)]
    no_progress: bool,
    /// Show each step; twice, also what the model is asked
    #[arg(short, long, action = clap::ArgAction::Count)]
    verbose: u8,
    #[command(flatten)]
    flags: Flags,
}

pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    super::start_logging(args.verbose);
    for (flag, path) in
        [("--junit", &args.junit), ("--html", &args.html), ("--events", &args.events), ("--save-mock", &args.save_mock)]
    {
        path.iter().try_for_each(|path| spare_suite(path, flag))?;
    }
    if args.watch {
        return super::watch::watch(&args).await;
    }
    let vars = Vars::load()?;
    let mut program = args.select.load(&vars, &[])?;
    let options = args.options();

    let results_dir = run::results_dir(&program, &options, &vars)?;
    let last_failed = args.last_failed.then(|| report::last_failed(&results_dir)).transpose()?;
    if last_failed.as_ref().is_some_and(HashSet::is_empty) {
        let console = if args.prints_events() { Term::stderr() } else { Term::stdout() };
        console.write_line("No case failed in the last run.")?;
        return Ok(ExitCode::SUCCESS);
    }
    for (names, chooser) in [(report::test_plan(&vars)?, "the Allure test plan"), (last_failed, "--last-failed")] {
        if let Some(names) = names {
            program.keep(&names);
            ensure!(!program.cases.is_empty() || args.select.shard.is_some(), "{chooser} selects none of these cases");
        }
    }
    let run = Run::prepare(&program, options, vars.clone())?;
    let reports = RefCell::new(args.reports(results_dir, &vars)?);
    let ending = run.execute_full(&|event| reports.borrow_mut().handle_full(event)).await?;
    match reports.into_inner().finish().await {
        Ok(()) => Ok(ending.code().into()),
        Err(error) => {
            crate::print_error(&error.into());
            Ok(ending.code().max(1).into())
        }
    }
}

impl Args {
    pub(super) fn options(&self) -> Options {
        let mut options = Options::from(self.flags.clone());
        options.config.results_dir = self.results_dir.as_deref().map(Template::text);
        options.require_evidence = self.require_evidence;
        options.save_mock.clone_from(&self.save_mock);
        options.trace = self.trace.or(self.html.as_ref().map(|_| TraceMode::Failed));
        options.stop_on_eof = self.stop_on_eof;
        options
    }

    pub(super) fn reports(&self, results_dir: PathBuf, vars: &Vars) -> anyhow::Result<Reports> {
        let (junit, progress, verbose) = (self.junit.clone(), !self.no_progress, self.verbose > 0);
        let mut reports = Reports::open(ReportOptions { results_dir, junit, progress, verbose }, vars)?;
        if self.prints_events() {
            reports.print_events();
        } else if let Some(path) = &self.events {
            reports.write_events_to(path)?;
        }
        if let Some(path) = &self.html {
            reports.write_html_to(path)?;
        }
        Ok(reports)
    }

    fn prints_events(&self) -> bool {
        self.events.as_deref() == Some(Path::new("-"))
    }
}
