//! The signals that end a run early.

use std::io;

/// A signal, with the exit code that a shell would give.
#[derive(Clone, Copy)]
pub struct Signal {
    pub name: &'static str,
    pub code: u8,
}

const HANGUP: Signal = Signal { name: "SIGHUP", code: 129 };
pub const INTERRUPT: Signal = Signal { name: "Ctrl-C", code: 130 };
const TERMINATE: Signal = Signal { name: "SIGTERM", code: 143 };
const REQUEST: Signal = Signal { name: "request", code: INTERRUPT.code };

/// Ends when standard input does. On Windows a program can send no signal but one that kills.
pub async fn end_of_input() -> Signal {
    let (ended, end) = tokio::sync::oneshot::channel();
    // A blocking task of tokio's would keep the process alive until the read returns.
    std::thread::spawn(|| ended.send(io::copy(&mut io::stdin(), &mut io::sink())));
    end.await.ok();
    REQUEST
}

/// Ends at the next signal that a person sent on purpose. A terminal that closes may send its SIGHUP twice.
pub async fn next_deliberate() -> io::Result<Signal> {
    loop {
        let signal = listen()?.await;
        if signal.name != HANGUP.name {
            return Ok(signal);
        }
    }
}

/// Listens from now on, and ends at the first signal.
#[cfg(unix)]
pub fn listen() -> io::Result<impl Future<Output = Signal>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let mut hangup = if ignores_hangup() { None } else { Some(signal(SignalKind::hangup())?) };
    Ok(async move {
        tokio::select! {
            Some(()) = async { hangup.as_mut()?.recv().await } => HANGUP,
            _ = interrupt.recv() => INTERRUPT,
            _ = terminate.recv() => TERMINATE,
        }
    })
}

/// Under `nohup` a run is to outlive its terminal, and listening for SIGHUP would undo that.
#[cfg(unix)]
fn ignores_hangup() -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only reads the current one.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut current) == 0 && current.sa_sigaction == libc::SIG_IGN
    }
}

/// Listens from now on, and ends at the first signal.
#[cfg(windows)]
pub fn listen() -> io::Result<impl Future<Output = Signal>> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};
    let (mut interrupt, mut terminate, mut close) = (ctrl_c()?, ctrl_break()?, ctrl_close()?);
    Ok(async move {
        tokio::select! {
            // The console's window was closed. Windows ends the process five seconds later.
            _ = close.recv() => HANGUP,
            _ = interrupt.recv() => INTERRUPT,
            _ = terminate.recv() => Signal { name: "Ctrl-Break", ..TERMINATE },
        }
    })
}
