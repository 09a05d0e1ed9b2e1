//! The Allure results folder. No two runs write different things under one name, so folders merge by copying.

mod result;
mod run;
mod selection;

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};
use uuid::Uuid;

pub use self::selection::{last_failed, test_plan};
use super::ReportError;
use super::text::clipped;
use crate::event::{Attempt, RunInfo};
use crate::vars::Vars;

const RESULT_SUFFIX: &str = "-result.json";

pub(super) struct Allure {
    folder: PathBuf,
    host: Option<String>,
    environment: Option<String>,
}

impl Allure {
    pub fn open(folder: PathBuf, vars: &Vars) -> Result<Self, ReportError> {
        fs::create_dir_all(&folder).map_err(ReportError::writing(&folder))?;
        let host = vars.get("HOSTNAME").or(vars.get("COMPUTERNAME")).map(String::from);
        let allure = Self { folder, host, environment: None };
        allure.put("executor.json", run::executor(vars).to_string())?;
        // The user may have put categories of their own there.
        if !allure.folder.join("categories.json").exists() {
            allure.put("categories.json", run::categories().to_string())?;
        }
        Ok(allure)
    }

    pub fn start(&mut self, run: &RunInfo) -> Result<(), ReportError> {
        self.environment.clone_from(&run.environment);
        self.put("environment.properties", run::environment(run))
    }

    /// Writes the attempt with its attachments, and gives the path of its screenshot.
    pub fn write(&self, attempt: &Attempt) -> Result<Option<PathBuf>, ReportError> {
        let id = Uuid::new_v4();
        self.put(&format!("{id}{RESULT_SUFFIX}"), self.result(id, attempt)?.to_string())?;
        let Some(png) = attempt.failure.as_ref().and_then(|failure| failure.screenshot.as_ref()) else {
            return Ok(None);
        };
        // A second copy, under a name that a person can find.
        let folder = self.folder.join("screenshots");
        let name = clipped(&attempt.name, 100);
        let words: Vec<_> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let path = folder.join(format!("{}-{:08x}.png", words.join("-"), id.as_fields().0));
        fs::create_dir_all(&folder).and_then(|()| fs::write(&path, png)).map_err(ReportError::writing(&path))?;
        Ok(Some(path))
    }

    fn attach(&self, name: &str, kind: Kind, content: impl AsRef<[u8]>) -> Result<Value, ReportError> {
        let source = format!("{}-attachment.{}", Uuid::new_v4(), kind.extension);
        self.put(&source, content)?;
        Ok(json!({ "name": name, "source": source, "type": kind.media_type }))
    }

    /// The file appears whole or not at all, even if the run is killed.
    fn put(&self, name: &str, content: impl AsRef<[u8]>) -> Result<(), ReportError> {
        let (path, draft) = (self.folder.join(name), self.folder.join(format!(".{}.tmp", Uuid::new_v4())));
        fs::write(&draft, content).and_then(|()| fs::rename(&draft, &path)).map_err(ReportError::writing(&path))
    }
}

/// Of an attachment.
struct Kind {
    extension: &'static str,
    media_type: &'static str,
}

const PNG: Kind = Kind { extension: "png", media_type: "image/png" };
const TEXT: Kind = Kind { extension: "txt", media_type: "text/plain" };
