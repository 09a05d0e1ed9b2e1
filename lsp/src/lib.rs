//! The language server: the protocol alone, over the queries of [`burunner_compiler::ide`].
//!
//! - Only this crate knows URIs, lines and UTF-16. The compiler speaks in paths and byte offsets.
//! - It reads files and does nothing else: no network, no commands, no writes, no process environment.
//! - An edit is stored before the first `await`, so every later request sees it.

mod capabilities;
mod convert;
mod documents;
mod input;
mod lines;
mod moves;
mod requests;
mod server;
mod uris;
mod workspace;

use std::io;

use burunner_compiler::source::Files;
use tower_lsp_server::LspService;

use server::Server;

/// Enough for a burst of edits to be waiting at once, and so to be checked once.
const CONCURRENT_MESSAGES: usize = 64;
const PIPE_BYTES: usize = 1 << 20;

/// Serves one client on stdin and stdout. Says whether it asked to shut down before it left.
pub async fn serve(disk: &'static (dyn Files + Sync)) -> io::Result<bool> {
    let (service, socket) = LspService::build(|client| Server::new(client, disk))
        .custom_method("burunner/suites", Server::suites)
        .custom_method(input::UNREADABLE, Server::unreadable)
        .finish();
    let (sender, receiver) = tokio::io::duplex(PIPE_BYTES);
    let server = tower_lsp_server::Server::new(receiver, tokio::io::stdout(), socket);
    let (was_shut_down, ()) = tokio::join!(
        input::forward(tokio::io::BufReader::new(tokio::io::stdin()), sender),
        server.concurrency_level(CONCURRENT_MESSAGES).serve(service),
    );
    was_shut_down
}
