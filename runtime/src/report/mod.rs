//! Turns a run's events into console output, result files and notifications.

mod allure;
mod challenge;
mod console;
mod events;
mod github;
mod html;
mod junit;
mod notify;
mod tally;
mod text;
pub(crate) mod verification;

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub use allure::{last_failed, test_plan};
pub use challenge::{ChallengeOptions, ChallengeReport};
pub use html::write_html;
pub use notify::notifies;
pub use text::terminal_line;

use self::allure::Allure;
use self::console::Console;
use self::events::EventLines;
use self::github::GitHub;
use self::junit::JUnit;
use self::notify::Notifier;
use self::tally::Tally;
use self::text::Remarks;
use crate::event::{Attempt, Event, Failure, FullEvent, RunEnd};
use crate::system::env_vars::EnvVars;

pub struct ReportOptions {
    pub results_dir: PathBuf,
    pub junit: Option<PathBuf>,
    /// Show the running cases, if the output is a terminal.
    pub progress: bool,
    /// Show each step.
    pub verbose: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    #[error("cannot write {}", .0.display())]
    Write(PathBuf, #[source] io::Error),
    #[error("cannot read {}", .0.display())]
    Read(PathBuf, #[source] io::Error),
    #[error("{} holds no results of an earlier run", .0.display())]
    NoResults(PathBuf),
}

impl ReportError {
    fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| Self::Write(path.into(), error)
    }
}

pub struct Reports {
    console: Console,
    events: Option<EventLines>,
    /// The run's own events in the results folder, of which an HTML report can be made now or later.
    record: Record,
    html: Option<PathBuf>,
    allure: Allure,
    junit: Option<JUnit>,
    github: GitHub,
    notifier: Option<Notifier>,
    tally: Tally,
    /// The first result that could not be written.
    error: Option<ReportError>,
}

/// The file is made with the first event, so that a run which is refused leaves none.
struct Record {
    path: PathBuf,
    lines: Option<EventLines>,
}

impl Record {
    fn add(&mut self, full: &FullEvent) -> Result<(), ReportError> {
        match (&full.event, &mut self.lines) {
            (Event::CaseStarted { .. } | Event::StepStarted { .. }, _) => Ok(()),
            (_, Some(lines)) => lines.write(full),
            (_, empty) => empty.insert(EventLines::to_file(&self.path)?).write(full),
        }
    }
}

impl Reports {
    /// Fails if the results could not be written, before any work is spent on them.
    pub fn open(options: ReportOptions, vars: &EnvVars) -> Result<Self, ReportError> {
        let console = Console::new(options.progress, options.verbose);
        let notifier = Notifier::new(vars).unwrap_or_else(|problem| {
            console.warn(&format!("no notification will be sent: {problem}"));
            None
        });
        let record = options.results_dir.join(format!("{}{}", uuid::Uuid::new_v4(), html::RUN_SUFFIX));
        Ok(Self {
            allure: Allure::open(options.results_dir, vars)?,
            junit: options.junit.map(JUnit::open).transpose()?,
            github: GitHub::new(vars),
            console,
            events: None,
            record: Record { path: record, lines: None },
            html: None,
            notifier,
            tally: Tally::default(),
            error: None,
        })
    }

    /// Also writes each event as a line of JSON.
    pub fn write_events_to(&mut self, path: &Path) -> Result<(), ReportError> {
        self.events = Some(EventLines::to_file(path)?);
        Ok(())
    }

    /// Also writes the HTML report, when the run ends.
    pub fn write_html_to(&mut self, path: &Path) -> Result<(), ReportError> {
        html::clear(path)?;
        self.html = Some(path.into());
        Ok(())
    }

    /// Writes the events to standard output, and moves the console to standard error.
    pub fn print_events(&mut self) {
        self.console.leave_stdout();
        self.events = Some(EventLines::to_stdout());
    }

    /// Adds the console's lines and warnings to `buffer`, and prints none of them.
    pub fn print_to(&mut self, buffer: Rc<RefCell<String>>) {
        self.console.buffer = Some(buffer);
    }

    pub fn handle(&mut self, event: Event) {
        self.handle_full(event.into());
    }

    pub fn handle_full(&mut self, full: FullEvent) {
        let written = self.events.as_mut().map_or(Ok(()), |events| events.write(&full));
        self.keep_error(written);
        let recorded = self.record.add(&full);
        self.keep_error(recorded);
        let FullEvent { event, failure_kind, later_failures, attachments, clues, .. } = full;
        match event {
            Event::RunStarted(run) => {
                self.console.start(&run);
                let written = self.allure.start(&run);
                self.keep_error(written);
                self.tally.run = run;
            }
            Event::CaseStarted { case, name } => self.console.progress.case_started(case, &name),
            Event::StepStarted { case, step } => self.console.progress.step_started(case, &step),
            Event::AttemptFinished(attempt) => {
                let later: Vec<String> = later_failures.iter().map(Failure::as_later_one).collect();
                let remarks = Remarks { kind: failure_kind, pictures: &attachments, clues: &clues, later: &later };
                self.attempt_finished(&attempt, remarks);
            }
            Event::Warning(warning) => self.console.warn(&warning),
            Event::RunFinished(end) => self.run_finished(end),
        }
    }

    /// Sends the notification. An error means that results are missing.
    pub async fn finish(self) -> Result<(), ReportError> {
        if let Some(notifier) = &self.notifier
            && self.tally.total() > 0
            && let Err(problem) = notifier.send(&self.tally).await
        {
            self.console.warn(&format!("the notification was not sent: {problem}"));
        }
        self.error.map_or(Ok(()), Err)
    }

    fn attempt_finished(&mut self, attempt: &Attempt, remarks: Remarks) {
        self.tally.add(attempt);
        let written = self.allure.write(attempt, remarks);
        let screenshot = self.keep_error(written).flatten();
        self.console.attempt_finished(attempt, remarks, &self.tally, screenshot.as_deref());
        if let Some(annotation) = self.github.annotation(attempt, remarks.clues) {
            self.console.print(&annotation);
        }
        if let Some(junit) = &mut self.junit {
            junit.add(attempt, remarks, screenshot.as_deref());
        }
    }

    fn run_finished(&mut self, end: RunEnd) {
        self.tally.end = end;
        self.console.finish(&self.tally);
        if let Some(junit) = self.junit.take() {
            self.keep_error(junit.write(self.tally.end.elapsed));
        }
        if let Some(path) = self.html.take()
            && self.keep_error(write_html(std::slice::from_ref(&self.record.path), &path)).is_some()
        {
            self.console.print(&terminal_line(&format!("Report: {}", path.display())));
        }
        if let Err(error) = self.github.write_summary(&self.tally) {
            self.console.warn(&format!("cannot write to GITHUB_STEP_SUMMARY: {error}"));
        }
    }

    fn keep_error<T>(&mut self, outcome: Result<T, ReportError>) -> Option<T> {
        outcome.map_err(|error| self.error.get_or_insert(error)).ok()
    }
}
