//! The command that editors start.

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Start the language server on stdin and stdout
    Lsp {
        /// Some editors pass this to every language server.
        #[arg(long, hide = true)]
        stdio: bool,
    },
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let was_shut_down = crate::block_on(burunner_lsp::serve(&crate::suite::Disk))??;
        Ok(if was_shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
