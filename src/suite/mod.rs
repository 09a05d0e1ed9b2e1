//! The commands that read suites and run nothing.

mod check;
mod compile;
mod disk;
mod draft;
mod find;
mod import;
mod list;
mod report;
mod select;

use std::io::{self, Write};
use std::process::ExitCode;

use burunner_compiler::diagnostic::{self, Code};
use burunner_compiler::keys;
pub use check::diagnose;
use clap::builder::{PossibleValuesParser, TypedValueParser};
pub use disk::{Disk, spare_suite};
pub use draft::{Choice, Draft, Mistakes, Revision};
pub use find::walk;
pub use list::listing;
pub use report::count;
pub use select::{Reader, Select};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Find mistakes in suites, with no browser, model or network
    Check(check::Check),
    /// Check suites and list their cases
    Validate(check::Check),
    /// List the cases of suites, with their data rows expanded
    List(list::List),
    /// Write suites, with their data and recordings, to one plan that `run` takes
    Compile(compile::Compile),
    /// Write a suite from feature files, sheets of manual cases or Markdown
    Import(Box<import::Import>),
    /// Explain a diagnostic, or all of them
    Explain {
        /// The code in front of the diagnostic, such as unknown-key
        #[arg(value_parser = code_parser(), hide_possible_values = true)]
        code: Option<Code>,
    },
    /// Print the JSON Schema of suites, for editors
    Schema,
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Check(check) => return check.run(false),
            Self::Validate(check) => return check.run(true),
            Self::List(list) => list.run()?,
            Self::Compile(compile) => compile.run()?,
            Self::Import(import) => import.run()?,
            Self::Explain { code } => {
                print(&code.map_or_else(diagnostic::reference, Code::explain).replace("yaml example", "yaml"))?;
            }
            Self::Schema => print(&format!("{:#}\n", keys::json_schema()))?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn code_parser() -> impl TypedValueParser<Value = Code> {
    let named = |name: String| Code::ALL.iter().copied().find(|code| code.name() == name).ok_or("no such code");
    PossibleValuesParser::new(Code::ALL.iter().map(|code| code.name())).try_map(named)
}

/// Writes to standard output. A reader that has seen enough, such as `head`, is no error.
fn print(text: &str) -> io::Result<()> {
    io::stdout().write_all(text.as_bytes()).or_else(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Ok(()),
        _ => Err(error),
    })
}
