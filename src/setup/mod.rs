//! The commands that help to set burunner up.

mod doctor;
mod init;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::CommandFactory;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write a starter suite that runs with no key and no network, and .env.example
    Init {
        /// Where to write them
        #[arg(default_value = ".")]
        folder: PathBuf,
    },
    /// Say what is missing on this machine, and how to get it
    Doctor(doctor::Doctor),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Print the version
    Version,
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Init { folder } => init::write_starter(&folder)?,
            Self::Doctor(doctor) => return doctor.run(),
            Self::Completions { shell } => {
                // The generator panics if it cannot write, so it does not get the pipe.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut crate::Cli::command(), "burunner", &mut script);
                io::stdout().write_all(&script)?;
            }
            Self::Version => println!("{}", env!("CARGO_PKG_VERSION")),
        }
        Ok(ExitCode::SUCCESS)
    }
}
