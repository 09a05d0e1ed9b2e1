//! `challenge`.

use std::cell::RefCell;
use std::collections::HashSet;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use burunner_runtime::report::{ChallengeOptions, ChallengeReport};
use burunner_runtime::run::Run;
use burunner_runtime::settings::{ChallengeMode, Options, RecordingMode};
use burunner_runtime::vars::Vars;

use super::flags::Flags;

use crate::suite::{Select, spare_suite};

#[derive(clap::Args)]
#[command(mut_args = hide_if_for_recording)]
pub struct Args {
    #[command(flatten)]
    select: Select,
    /// Challenge every data row, and not only the first of each case
    #[arg(long)]
    all_rows: bool,
    /// Fail under this score, such as 80%, and not on each survivor
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    min_score: Option<f64>,
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
    /// Also write the results as one HTML file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// After a fault, wait out each step's timeout although the page is at rest
    #[arg(long)]
    patient: bool,
    /// Show no live progress
    #[arg(long)]
    no_progress: bool,
    /// List the faults of every case
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Human,
    Json,
}

pub async fn challenge(mut args: Args) -> anyhow::Result<ExitCode> {
    super::start_logging(0);
    let mut options = Options::from(args.flags);
    ensure!(
        options.recording != RecordingMode::Update,
        "a challenge records nothing; use `burunner run --update` first"
    );
    options.recording = RecordingMode::Frozen;
    options.challenge = Some(if args.patient { ChallengeMode::Patient } else { ChallengeMode::Brisk });

    // The rows go first, or each shard would challenge another row of the same case.
    let (vars, shard) = (Vars::load()?, args.select.shard.take());
    let mut program = args.select.load(&vars, &[])?;
    let mut written_cases = HashSet::new();
    program.cases.retain(|case| written_cases.insert(case.script.at) || args.all_rows);
    if let Some(shard) = shard {
        program.cases = shard.take(program.cases);
    }
    program.is_whole = false;

    let run = Run::prepare(&program, options, vars)?;
    let mut options = ChallengeOptions::default();
    (options.json, options.min_score) = (args.format == Format::Json, args.min_score);
    (options.progress, options.verbose) = (!args.no_progress, args.verbose);
    let report = RefCell::new(ChallengeReport::new(options));
    if let Some(path) = &args.html {
        spare_suite(path, "--html")?;
        report.borrow_mut().write_html_to(path)?;
    }
    let ending = run.execute_full(&|event| report.borrow_mut().handle(event)).await?;
    let has_passed = report.into_inner().finish().map_err(|error| crate::print_error(&error.into())) == Ok(true);
    Ok(ending.code().max(u8::from(!has_passed)).into())
}

/// They are taken, so that a pipeline can give `challenge` the flags that it gives `run`.
fn hide_if_for_recording(flag: clap::Arg) -> clap::Arg {
    let is_for_recording =
        flag.get_help_heading() == Some("Model") || ["frozen", "update"].contains(&flag.get_id().as_str());
    if is_for_recording { flag.hide(true) } else { flag }
}

/// Without its sign, a number up to 1 is a share: nobody asks for a score of 0.8%.
fn percent(text: &str) -> Result<f64, &'static str> {
    let digits = text.strip_suffix('%');
    let number: Option<f64> = digits.unwrap_or(text).parse().ok();
    let percent = number.map(|it| if digits.is_none() && it <= 1.0 { (it * 1e6).round() / 1e4 } else { it });
    percent.filter(|it| (0.0..=100.0).contains(it)).ok_or("expected a percentage, such as 80%")
}
