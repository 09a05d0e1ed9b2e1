//! `serve`: folders on loopback ports, for the length of a run.

use std::cell::RefCell;
use std::collections::HashMap;
use std::net::Ipv4Addr;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{StatusCode, header};
use axum::middleware::map_request_with_state;
use axum::serve::ListenerExt;
use percent_encoding::percent_decode_str;
use tokio::task::JoinSet;
use tower_http::services::ServeDir;

#[derive(Default)]
pub struct Servers {
    addresses: RefCell<HashMap<PathBuf, String>>,
    /// They end when this is dropped.
    tasks: RefCell<JoinSet<std::io::Result<()>>>,
}

impl Servers {
    /// Where `folder` is served. The first call starts its server.
    pub fn address(&self, folder: &Path) -> Result<String> {
        if let Some(address) = self.addresses.borrow().get(folder) {
            return Ok(address.clone());
        }
        let address = start(folder, &mut self.tasks.borrow_mut())
            .with_context(|| format!("cannot serve {}", folder.display()))?;
        self.addresses.borrow_mut().insert(folder.into(), address.clone());
        Ok(address)
    }
}

fn start(folder: &Path, tasks: &mut JoinSet<std::io::Result<()>>) -> Result<String> {
    ensure!(folder.is_dir(), "there is no such folder");
    let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    listener.set_nonblocking(true)?;
    let address = format!("http://{}", listener.local_addr()?);
    // Without this a small file waits 40 ms for the browser's acknowledgement.
    let listener = tokio::net::TcpListener::from_std(listener)?.tap_io(|stream| drop(stream.set_nodelay(true)));
    let files = axum::Router::new().fallback_service(ServeDir::new(folder));
    let guarded = files.layer(map_request_with_state(folder.canonicalize()?, admit));
    tasks.spawn(axum::serve(listener, guarded).into_future());
    Ok(address)
}

async fn admit(State(folder): State<PathBuf>, request: Request) -> Result<Request, (StatusCode, &'static str)> {
    if !is_for_loopback(&request) {
        return Err((StatusCode::FORBIDDEN, "burunner serves only 127.0.0.1 and localhost"));
    }
    if is_private(&folder, &percent_decode_str(request.uri().path()).decode_utf8_lossy()) {
        return Err((StatusCode::NOT_FOUND, "burunner serves no hidden file, and nothing outside the folder"));
    }
    Ok(request)
}

/// Another site could point its own name at 127.0.0.1, and then read the folder as its own origin.
fn is_for_loopback(request: &Request) -> bool {
    let authority = request.headers().get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    authority.is_some_and(|it| matches!(it.host(), "127.0.0.1" | "localhost") || it.host().ends_with(".localhost"))
}

/// Whether `url_path` names a hidden file such as `.env`, or leads to one or out of `folder` through a link.
fn is_private(folder: &Path, url_path: &str) -> bool {
    let is_hidden = |path: &Path| {
        path.iter().any(|name| name.as_encoded_bytes().starts_with(b".") && name != "." && name != ".well-known")
    };
    let asked = Path::new(url_path.trim_start_matches('/'));
    // On Windows `C:\` or `\\host\share` would take the folder's place, and a look at a share logs in to its host.
    if asked.components().any(|part| matches!(part, Component::Prefix(_) | Component::RootDir)) {
        return true;
    }
    let file = if folder.join(asked).is_dir() { folder.join(asked).join("index.html") } else { folder.join(asked) };
    is_hidden(asked) || file.canonicalize().is_ok_and(|real| real.strip_prefix(folder).map_or(true, is_hidden))
}
