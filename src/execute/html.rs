//! `report`, and the flags of `run` for the same page.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;

use burunner_runtime::event::TraceMode;
use burunner_runtime::report::{terminal_line, write_html};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use console::Term;

use crate::suite::{count, spare_suite};

#[derive(clap::Args)]
pub struct Args {
    /// Results folders of finished runs or shards, or files that --events wrote
    #[arg(required = true, value_name = "FOLDER")]
    sources: Vec<PathBuf>,
    /// Where the report goes
    #[arg(short, long, value_name = "FILE", default_value = "report.html")]
    output: PathBuf,
}

pub fn report(Args { sources, output }: Args) -> anyhow::Result<ExitCode> {
    spare_suite(&output, "--output")?;
    let is_output =
        |source: &PathBuf| source.canonicalize().is_ok_and(|it| output.canonicalize().is_ok_and(|own| own == it));
    ensure!(!sources.iter().any(is_output), "{} is to be read; choose another file for --output", output.display());
    let cases = write_html(&sources, &output)?;
    let line = format!("Report of {}: {}", count(cases, "case"), output.display());
    Term::stdout().write_line(&terminal_line(&line))?;
    Ok(ExitCode::SUCCESS)
}

pub fn trace_mode() -> impl TypedValueParser<Value = TraceMode> {
    PossibleValuesParser::new(["on", "failed", "off"]).map(|name| match name.as_str() {
        "on" => TraceMode::On,
        "failed" => TraceMode::Failed,
        _ => TraceMode::Off,
    })
}
