//! The process environment, over the `.env` file of the working directory.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use regex::Captures;

use crate::patterns;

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
    #[error("{DOTENV}:{0}: expected NAME=value, with any quotation mark closed")]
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
        let text = quote_values(&text.replace("\r\n", "\n").replace('\r', "\n"));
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

/// 0.1.0 read `.env` with python-dotenv, where blanks, backslashes and a `$` without `{` are plain text.
/// dotenvy would refuse the first two and silently drop `$word` from a password.
fn quote_values(text: &str) -> String {
    let assignment = r#"(?m)^([ \t]*(?:export[ \t]+)?[\w.]+[ \t]*=)[ \t]*(?:'[^']*'|"((?:\\.|[^"\\])*)"|([^\s'"\#].*?)(?:[ \t]+\#.*|[ \t]*)$)"#;
    let quoted = patterns::built_in(assignment).replace_all(text, |found: &Captures| {
        let value = match (found.get(2), found.get(3)) {
            (Some(quoted), _) => quoted.as_str().replace(r"\$", "$"),
            (_, Some(bare)) => bare.as_str().replace('\\', r"\\").replace('"', r#"\""#),
            _ => return found[0].to_owned(),
        };
        format!("{}\"{}\"", &found[1], value.replace('$', r"\$").replace(r"\${", "${"))
    });
    quoted.into_owned()
}

impl<N: Into<String>, V: Into<String>> FromIterator<(N, V)> for Vars {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dotenv_file_means_what_it_meant_to_python() {
        let text = "A=pa$$word#1\r\nexport B = My \"big\" shop  # a comment\rC=C:\\new\\chrome.exe\n\
            D=\"$5 ${A}\\n\" # too\nE='$x\nF=y z'\nG=\nH= # none\n";
        let values: Vec<String> = Vars::from_dotenv(text.as_bytes()).unwrap().0.into_values().collect();
        assert_eq!(
            values,
            ["pa$$word#1", "My \"big\" shop", r"C:\new\chrome.exe", "$5 pa$$word#1\n", "$x\nF=y z", "", ""]
        );
    }
}
