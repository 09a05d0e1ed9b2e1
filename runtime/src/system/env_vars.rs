//! The process environment, over the `.env` file of the working directory.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use burunner_compiler::source;

use super::dotenv;

const DOTENV: &str = ".env";

/// Environment variables. Not `Debug`: it holds keys.
#[derive(Clone, Default)]
pub struct EnvVars(BTreeMap<String, String>);

#[derive(Debug, thiserror::Error)]
pub enum DotenvError {
    #[error("cannot read {DOTENV}")]
    Unreadable(#[source] io::Error),
    #[error("{DOTENV} is not UTF-8 text; save it as UTF-8")]
    NotText,
    /// The line is not quoted, because it may hold a key.
    #[error("{DOTENV}:{0}: expected NAME=value, with any quotation mark closed")]
    Syntax(usize),
}

impl EnvVars {
    pub fn load() -> Result<Self, DotenvError> {
        let bytes = match fs::read(DOTENV) {
            Ok(bytes) => bytes,
            // A Python virtual environment is often a folder of this name.
            Err(error) if error.kind() == io::ErrorKind::NotFound || Path::new(DOTENV).is_dir() => Vec::new(),
            Err(error) => return Err(DotenvError::Unreadable(error)),
        };
        let text = source::decode(&bytes).map_err(|_| DotenvError::NotText)?;
        let process = std::env::vars_os();
        let process = process.filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
        let process = process.collect();
        Ok(dotenv::parse(&text, &process)?.into_iter().chain(process).collect())
    }

    /// A setting. An empty one counts as not set, as in a copied `.env.example`.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.raw(name).map(str::trim).filter(|value| !value.is_empty())
    }

    /// A variable exactly as it is, for `env()`.
    pub fn raw(&self, name: &str) -> Option<&str> {
        self.0.get(&key(name.into())).map(String::as_str)
    }
}

impl<N: Into<String>, V: Into<String>> FromIterator<(N, V)> for EnvVars {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|(name, value)| (key(name.into()), value.into())).collect())
    }
}

/// On Windows, `Path` and `PATH` are one variable.
fn key(name: String) -> String {
    if cfg!(windows) { name.to_uppercase() } else { name }
}
