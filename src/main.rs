//! The command line: arguments in, one call, exit code out.

mod editor;
mod execute;
mod mcp;
mod setup;
mod suite;
mod workbench;

use std::io::{self, Write};
use std::process::ExitCode;
use std::{panic, thread};

use burunner_runtime::report::terminal_line;
use clap::Parser;

/// Reading a suite is mostly small allocations, and the system's allocator takes a fifth of its time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The input or the set-up is wrong, and nothing ran.
const REFUSED: u8 = 2;

/// What Linux gives a main thread. Windows gives 1 MB, which a debug build overflows in its first step.
const STACK_BYTES: usize = 8 << 20;

/// Browser tests written as sentences in YAML.
#[derive(Parser)]
#[command(name = "burunner", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    #[command(flatten)]
    Execute(Box<execute::Command>),
    #[command(flatten)]
    Suite(suite::Command),
    #[command(flatten)]
    Setup(setup::Command),
    #[command(flatten)]
    Editor(editor::Command),
    /// Serve a coding agent over the Model Context Protocol, on standard input and output
    Mcp(mcp::Args),
}

fn main() -> ExitCode {
    let work = thread::Builder::new().name("burunner".into()).stack_size(STACK_BYTES).spawn(obey);
    work.expect("a thread starts").join().unwrap_or_else(|panic| panic::resume_unwind(panic))
}

fn obey() -> ExitCode {
    // Windows' shells leave `tests/*.yaml` to the program.
    let outcome = match Cli::parse_from(wild::args_os()).command {
        Command::Execute(command) => command.run(),
        Command::Suite(command) => command.run(),
        Command::Setup(command) => command.run(),
        Command::Editor(command) => command.run(),
        Command::Mcp(args) => args.run(),
    };
    outcome.unwrap_or_else(|error| {
        print_error(&error);
        ExitCode::from(REFUSED)
    })
}

fn print_error(error: &anyhow::Error) {
    let lines: Vec<String> = format!("{error:#}").lines().map(terminal_line).collect();
    // After SIGHUP there is no terminal to write to.
    writeln!(io::stderr(), "{} {}", console::style("error:").for_stderr().red().bold(), lines.join("\n")).ok();
}

/// Runs `work` on this thread. The browser and the model do the heavy work, so one is enough.
fn block_on<T>(work: impl Future<Output = T>) -> io::Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    Ok(tokio::task::LocalSet::new().block_on(&runtime, work))
}
