//! The signals that end a run early.

use std::io;

/// A signal, with the exit code that a shell would give.
#[derive(Clone, Copy)]
pub struct Signal {
    pub name: &'static str,
    pub code: u8,
}

const INTERRUPT: Signal = Signal { name: "Ctrl-C", code: 130 };

/// Listens from now on, and ends at the first signal.
#[cfg(unix)]
pub fn listen() -> io::Result<impl Future<Output = Signal>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => INTERRUPT,
            _ = terminate.recv() => Signal { name: "SIGTERM", code: 143 },
        }
    })
}

/// Listens from now on, and ends at the first signal.
#[cfg(windows)]
pub fn listen() -> io::Result<impl Future<Output = Signal>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
        INTERRUPT
    })
}
