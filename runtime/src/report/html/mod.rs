//! The report in one HTML file. It is made from the events that runs have left in their results folders.
//!
//! `page/` is the page's program, and `make report-page` bundles it. `page/data.ts` declares what it is given.

mod data;
mod runs;

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Value, json};

use super::ReportError;
use crate::system::files;

/// Ends the name of the file in which a run keeps its events.
pub(super) const RUN_SUFFIX: &str = "-run.jsonl";

const SCRIPT: &str = include_str!("page/bundle.js");
const STYLE: &str = include_str!("page/style.css");
/// The page can load nothing, whatever a text in it says.
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// Writes the report on the runs in `sources`, which are results folders or files of events. A case that ran more
/// than once is shown as it last ran. Gives the number of cases.
pub fn write_html(sources: &[PathBuf], path: &Path) -> Result<usize, ReportError> {
    let runs = runs::read(sources)?;
    let cases = runs.iter().map(|run| run.cases.len()).sum();
    write_page(&data::report(runs), path).map(|()| cases)
}

/// Empties the file, so that a run that is killed does not leave the report of the one before.
pub(super) fn clear(path: &Path) -> Result<(), ReportError> {
    write(path, "")
}

pub(super) fn write_challenge(results: &impl Serialize, path: &Path) -> Result<(), ReportError> {
    let mut report = data::report(Vec::new());
    report["challenge"] = json!(results);
    write_page(&report, path)
}

fn write_page(report: &Value, path: &Path) -> Result<(), ReportError> {
    // With no `<` in it, no text can end the element that holds it.
    let report = report.to_string().replace('<', "\\u003c");
    let page = format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>burunner</title>\n<link rel=\"icon\" href=\"data:,\">\n<style>\n{STYLE}</style>\n</head>\n<body>\n\
         <script type=\"application/json\" id=\"report\">{report}</script>\n<script>\n{SCRIPT}</script>\n</body>\n</html>\n"
    );
    write(path, &page)
}

fn write(path: &Path, content: &str) -> Result<(), ReportError> {
    files::write(path, content.as_bytes()).map_err(ReportError::writing(path))
}
