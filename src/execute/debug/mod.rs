//! `debug`.

mod commands;
mod debugger;
mod prompt;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use burunner_compiler::detect::has_suite_extension;
use burunner_runtime::report::terminal_line;
use burunner_runtime::settings::Options;
use burunner_runtime::vars::Vars;

use self::debugger::{Debugger, Verdict};
use super::flags::Flags;
use crate::suite::{Choice, Draft, Mistakes};
use crate::workbench::{self, Workbench};

#[derive(clap::Args)]
#[command(
    mut_arg("parallel", |flag| flag.hide(true)),
    mut_arg("retry", |flag| flag.hide(true)),
    mut_arg("fail_fast", |flag| flag.hide(true)),
    mut_arg("case_timeout", |flag| flag.hide(true)),
    mut_arg("keep_browser_open", |flag| flag.hide(true)),
    mut_arg("headless", |flag| flag.help("Show no window")),
    mut_arg("headed", |flag| flag.help("Show the browser's window (the default)")),
)]
pub struct Args {
    /// The suite that has the case, or an address to start a new suite at
    #[arg(value_name = "SUITE|ADDRESS")]
    start: PathBuf,
    /// The case or data row with exactly this name, or SUITE#NAME
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    case: Option<String>,
    /// The case whose name matches this regular expression
    #[arg(short = 'k', long, value_name = "REGEX")]
    filter: Option<String>,
    /// Stop before the step at this line, which also chooses the case; may be repeated
    #[arg(long, value_name = "LINE")]
    at: Vec<u32>,
    /// Write a new case of this name; the suite need not exist
    #[arg(long, value_name = "NAME", conflicts_with_all = ["case", "filter", "at"])]
    new: Option<String>,
    /// Where the new case starts [default: the suite's base_url]
    #[arg(long, value_name = "ADDRESS", conflicts_with_all = ["case", "filter", "at"])]
    url: Option<String>,
    /// The environment of the suite to use [env: BURUNNER_ENV]
    #[arg(short, long, value_name = "NAME")]
    env: Option<String>,
    #[command(flatten)]
    flags: Flags,
}

pub async fn debug(args: Args) -> Result<ExitCode> {
    super::start_logging(0);
    let vars = Vars::load()?;
    let (suite, choice) = args.choice()?;
    let mut draft = Draft::open(&suite, args.env.as_deref(), choice, &vars).or_else(|error| {
        eprintln!("{}\n", error.downcast::<Mistakes>()?);
        bail!("the suite has errors")
    })?;
    let mut options = Options::from(args.flags);
    let is_headless = *options.config.headless.get_or_insert(false);
    let is_remote = options.cdp_url.is_some() || vars.get("BURUNNER_CDP_URL").is_some();
    ensure!(is_headless || is_remote || has_display(), "there is no display to show a window on; add --headless");

    let mut verdict = Verdict::default();
    let work = async |bench: &mut Workbench<'_, '_>| {
        Debugger::new(bench, &mut verdict, !is_headless || is_remote).converse().await;
    };
    let left = workbench::open(&mut draft, options, vars, work).await;
    if let Ok(left) = &left {
        print(&left.teardown.to_string());
    }
    if !draft.unsaved().is_empty() {
        say(&format!("These steps worked, and were not saved:\n{}", draft.unsaved().join("\n")));
    }
    let left = left?;
    let has_failed = verdict.has_failed() || left.teardown.failure.is_some();
    Ok(left.signal.or(verdict.signal).unwrap_or(has_failed.into()).into())
}

impl Args {
    fn choice(&self) -> Result<(PathBuf, Choice)> {
        let new = |address| Choice::New { name: self.new.clone(), address };
        if let Some(address) = self.start.to_str().filter(|text| is_address(text)) {
            let is_alone = self.url.is_none() && self.case.is_none() && self.filter.is_none() && self.at.is_empty();
            ensure!(is_alone, "`{address}` is an address, and --url, --case, -k and --at go with a suite");
            let names =
                (1..).map(|number| if number == 1 { "case.yaml".into() } else { format!("case-{number}.yaml") });
            let free = names.map(PathBuf::from).find(|name| !name.exists()).unwrap_or_default();
            return Ok((free, new(Some(address.into()))));
        }
        let choice = match self.new.as_ref().or(self.url.as_ref()) {
            Some(_) => new(self.url.clone()),
            None => Choice::Written { filter: self.filter.clone(), id: self.case.clone(), lines: self.at.clone() },
        };
        Ok((self.start.clone(), choice))
    }
}

/// It has a scheme or a port. A bare `shop.test` could as well be a mistyped file, which must not be looked up.
fn is_address(text: &str) -> bool {
    let host = text.split('/').next().unwrap_or(text);
    let has_port = host.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
    let is_file_and_line = host.rsplit_once(':').is_some_and(|(file, _)| has_suite_extension(Path::new(file)));
    text.contains("://") || host == "localhost" && !Path::new(text).exists() || has_port && !is_file_and_line
}

fn has_display() -> bool {
    let is_set = |name: &&str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(is_set)
}

/// Prints lines that may quote a page, which must not be able to command the terminal.
fn say(text: &str) {
    print(&text.lines().map(|line| terminal_line(line) + "\n").collect::<String>());
}

/// A terminal that has closed does not keep the teardown from running.
fn print(text: &str) {
    io::stdout().write_all(text.as_bytes()).ok();
}
