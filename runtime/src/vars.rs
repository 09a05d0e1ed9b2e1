//! The process environment, over the `.env` file of the working directory.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

const DOTENV: &str = ".env";

/// Environment variables. Not `Debug`: it holds keys.
#[derive(Clone, Default)]
pub struct Vars(BTreeMap<String, String>);

#[derive(Debug, thiserror::Error)]
pub enum DotenvError {
    #[error("cannot read {DOTENV}")]
    Unreadable(#[source] io::Error),
    #[error("{DOTENV} is not UTF-8 text; save it as UTF-8")]
    NotText,
    /// The line is not quoted, because it may hold a key.
    #[error("{DOTENV}:{0}: expected NAME=value; put a value with spaces, quotes or backslashes in single quotes")]
    Syntax(usize),
}

impl Vars {
    pub fn load() -> Result<Self, DotenvError> {
        let mut vars = match fs::read(DOTENV) {
            Ok(bytes) => Self::from_dotenv(&bytes)?,
            // A Python virtual environment often has this name.
            Err(error) if error.kind() == io::ErrorKind::NotFound || Path::new(DOTENV).is_dir() => Self::default(),
            Err(error) => return Err(DotenvError::Unreadable(error)),
        };
        let process = std::env::vars_os();
        vars.0.extend(process.filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?))));
        Ok(vars)
    }

    fn from_dotenv(bytes: &[u8]) -> Result<Self, DotenvError> {
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        if malformed {
            return Err(DotenvError::NotText);
        }
        let line_of = |bad: &str| text.lines().position(|line| line.contains(bad.lines().next().unwrap_or(bad)));
        let pairs = dotenvy::from_read_iter(text.as_bytes()).collect::<Result<_, _>>();
        pairs.map(Self).map_err(|error| match error {
            dotenvy::Error::LineParse(bad, _) => DotenvError::Syntax(line_of(&bad).unwrap_or_default() + 1),
            _ => DotenvError::NotText,
        })
    }

    /// A setting. An empty one counts as not set, as in a copied `.env.example`.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.raw(name).map(str::trim).filter(|value| !value.is_empty())
    }

    /// A variable exactly as it is, for `env()`.
    pub fn raw(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }
}

impl<N: Into<String>, V: Into<String>> FromIterator<(N, V)> for Vars {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
    }
}
