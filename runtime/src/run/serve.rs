//! `serve`: folders on loopback ports, for the length of a run.

use std::cell::RefCell;
use std::collections::HashMap;
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use axum::serve::ListenerExt;
use tower_http::services::ServeDir;

#[derive(Default)]
pub struct Servers {
    addresses: RefCell<HashMap<PathBuf, String>>,
}

impl Servers {
    /// Where `folder` is served. The first call starts its server.
    pub fn address(&self, folder: &Path) -> Result<String> {
        if let Some(address) = self.addresses.borrow().get(folder) {
            return Ok(address.clone());
        }
        let address = start(folder).with_context(|| format!("cannot serve {}", folder.display()))?;
        self.addresses.borrow_mut().insert(folder.into(), address.clone());
        Ok(address)
    }
}

fn start(folder: &Path) -> Result<String> {
    ensure!(folder.is_dir(), "there is no such folder");
    let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    listener.set_nonblocking(true)?;
    let address = format!("http://{}", listener.local_addr()?);
    // Without this a small file waits 40 ms for the browser's acknowledgement.
    let listener = tokio::net::TcpListener::from_std(listener)?.tap_io(|stream| drop(stream.set_nodelay(true)));
    tokio::spawn(axum::serve(listener, axum::Router::new().fallback_service(ServeDir::new(folder))).into_future());
    Ok(address)
}
