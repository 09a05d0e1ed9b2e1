//! On GitHub Actions: annotations at the failing lines, and the job's summary page.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};

use super::tally::{Mark, Tally, failing_line};
use super::text::{Remarks, clipped, one_line};
use crate::event::{Attempt, Clue};
use crate::system::env_vars::EnvVars;

/// With this many entries in each list, a summary stays far below GitHub's limit of 1 MiB.
const LONGEST_LIST: usize = 100;
const LONGEST_ENTRY: usize = 400;
const LONGEST_ANNOTATION: usize = 4000;

pub(super) struct GitHub {
    annotates: bool,
    workspace: Option<PathBuf>,
    summary: Option<PathBuf>,
}

impl GitHub {
    pub fn new(vars: &EnvVars) -> Self {
        Self {
            annotates: vars.get("GITHUB_ACTIONS") == Some("true"),
            workspace: vars.get("GITHUB_WORKSPACE").map(PathBuf::from),
            summary: vars.get("GITHUB_STEP_SUMMARY").map(PathBuf::from),
        }
    }

    /// The workflow command for a case that did not pass, or passed only on a retry.
    pub fn annotation(&self, attempt: &Attempt, clues: &[Clue]) -> Option<String> {
        let (level, message) = match &attempt.failure {
            _ if !self.annotates || !attempt.is_last => return None,
            Some(failure) => {
                ("error", clipped(&failure.description(Remarks { clues, ..Remarks::default() }), LONGEST_ANNOTATION))
            }
            None if Mark::Flaky.applies_to(attempt) => {
                ("warning", format!("flaky: it passed on attempt {}", attempt.number))
            }
            None => return None,
        };
        let source = failing_line(attempt);
        let (file, title) = (property(&self.in_repository(&source.file)), property(&attempt.name));
        Some(format!(
            "::{level} file={file},line={},col={},title={title}::{}",
            source.line,
            source.column,
            data(&message)
        ))
    }

    /// An annotation's path starts at the repository, whatever the step's working directory.
    fn in_repository(&self, file: &str) -> String {
        let inside = |workspace: &Path| Some(path::absolute(file).ok()?.strip_prefix(workspace).ok()?.to_owned());
        let path = self.workspace.as_deref().and_then(inside).unwrap_or_else(|| file.into());
        path.to_string_lossy().replace(path::MAIN_SEPARATOR, "/")
    }

    pub fn write_summary(&self, tally: &Tally) -> io::Result<()> {
        let Some(path) = &self.summary else { return Ok(()) };
        OpenOptions::new().create(true).append(true).open(path)?.write_all(summary(tally).as_bytes())
    }
}

fn summary(tally: &Tally) -> String {
    let Tally { passed, failed, errors, skipped, .. } = tally;
    let sign = if tally.is_success() { "✅" } else { "❌" };
    let (seconds, tokens) = (tally.end.elapsed.as_secs_f64(), tally.tokens.total());
    let mut page = format!(
        "### {sign} burunner: {}\n\n\
         | Total | Passed | Failed | Error | Skipped | Time | Tokens | Steps |\n\
         |--:|--:|--:|--:|--:|--:|--:|---|\n\
         | {} | {passed} | {failed} | {errors} | {skipped} | {seconds:.2}s | {tokens} | {} |\n\n",
        markdown(&tally.run.suites.join(", ")),
        tally.total(),
        tally.steps_by_way(),
    );
    page.extend(tally.end.stopped.iter().map(|why| format!("Stopped early: {}\n\n", markdown(why))));
    let failures = tally.failures.iter().map(|case| {
        let [name, place, message] = [&case.name, &case.place, &case.message].map(|text| markdown(text));
        format!("**{}** {name} ({place}): {message}", case.status.label())
    });
    page += &list("Cases that did not pass", failures);
    page.extend(tally.marked.iter().map(|(mark, names)| list(mark.heading(), names.iter().map(|name| markdown(name)))));
    page
}

fn list(heading: &str, entries: impl ExactSizeIterator<Item = String>) -> String {
    let count = entries.len();
    let shown: String = entries.take(LONGEST_LIST).map(|entry| format!("- {entry}\n")).collect();
    match count {
        0 => String::new(),
        1..=LONGEST_LIST => format!("#### {heading}\n\n{shown}\n"),
        _ => format!("#### {heading}\n\n{shown}- and {} more\n\n", count - LONGEST_LIST),
    }
}

fn markdown(text: &str) -> String {
    let escape = |character| match character {
        '<' => "&lt;".into(),
        '&' => "&amp;".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '>' | '|' | '~' | '#' | '$' => format!("\\{character}"),
        _ => String::from(character),
    };
    clipped(&one_line(text), LONGEST_ENTRY).chars().map(escape).collect()
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(&one_line(text)).replace(':', "%3A").replace(',', "%2C")
}
