//! The Allure results folder. No two runs write different things under one name, so folders merge by copying.

mod categories;
mod result;
mod run;
mod selection;

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};
use uuid::Uuid;

pub use self::selection::{last_failed, test_plan};
use super::ReportError;
use super::text::{Remarks, clipped};
use crate::event::{Attachment, Attempt, RunInfo};
use crate::system::env_vars::EnvVars;
use crate::system::files;

const RESULT_SUFFIX: &str = "-result.json";

pub(super) struct Allure {
    folder: PathBuf,
    host: Option<String>,
    environment: Option<String>,
}

impl Allure {
    pub fn open(folder: PathBuf, vars: &EnvVars) -> Result<Self, ReportError> {
        fs::create_dir_all(&folder).map_err(ReportError::writing(&folder))?;
        let host = vars.get("HOSTNAME").or(vars.get("COMPUTERNAME")).map(String::from);
        let allure = Self { folder, host, environment: None };
        allure.put("executor.json", run::executor(vars).to_string())?;
        // The user may have put categories of their own there.
        if !allure.folder.join("categories.json").exists() {
            allure.put("categories.json", categories::all().to_string())?;
        }
        Ok(allure)
    }

    pub fn start(&mut self, run: &RunInfo) -> Result<(), ReportError> {
        self.environment.clone_from(&run.environment);
        self.put("environment.properties", run::environment(run))
    }

    /// Writes the attempt with its attachments, and gives the path of its screenshot.
    pub fn write(&self, attempt: &Attempt, remarks: Remarks) -> Result<Option<PathBuf>, ReportError> {
        let id = Uuid::new_v4();
        self.put(&format!("{id}{RESULT_SUFFIX}"), self.result(id, attempt, remarks)?.to_string())?;
        let stem = format!("{}-{:08x}", file_stem(&attempt.name), id.as_fields().0);
        for Attachment { name, png } in remarks.pictures {
            self.keep_copy(&format!("{stem}-{}", file_stem(name)), png)?;
        }
        let screenshot = attempt.failure.as_ref().and_then(|failure| failure.screenshot.as_ref());
        screenshot.map(|png| self.keep_copy(&stem, png)).transpose()
    }

    /// A second copy of a picture, under a name that a person can find.
    fn keep_copy(&self, stem: &str, png: &[u8]) -> Result<PathBuf, ReportError> {
        let path = self.folder.join("screenshots").join(format!("{stem}.png"));
        files::write(&path, png).map_err(ReportError::writing(&path))?;
        Ok(path)
    }

    fn attach(&self, name: &str, file_type: FileType, content: impl AsRef<[u8]>) -> Result<Value, ReportError> {
        let source = format!("{}-attachment.{}", Uuid::new_v4(), file_type.extension);
        self.put(&source, content)?;
        Ok(json!({ "name": name, "source": source, "type": file_type.media_type }))
    }

    /// The file appears whole or not at all, even if the run is killed.
    fn put(&self, name: &str, content: impl AsRef<[u8]>) -> Result<(), ReportError> {
        let path = self.folder.join(name);
        files::replace(&path, content.as_ref()).map_err(ReportError::writing(&path))
    }
}

fn file_stem(name: &str) -> String {
    let name = clipped(name, 100);
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

struct FileType {
    extension: &'static str,
    media_type: &'static str,
}

const PNG: FileType = FileType { extension: "png", media_type: "image/png" };
const TEXT: FileType = FileType { extension: "txt", media_type: "text/plain" };
