//! JUnit XML, in the dialect that GitLab and Jenkins read.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestRerun, TestSuite};

use super::ReportError;
use super::tally::Mark;
use super::text::{Remarks, one_line};
use crate::event::{Attempt, Status};
use crate::system::files;

pub(super) struct JUnit {
    path: PathBuf,
    /// By file, and then in the suite's order, whichever finished first.
    cases: BTreeMap<String, BTreeMap<usize, TestCase>>,
    /// The earlier attempts of the cases that are being retried.
    reruns: HashMap<usize, Vec<TestRerun>>,
}

impl JUnit {
    /// Empties the file, so that a run that is killed does not leave the report of the one before.
    pub fn open(path: PathBuf) -> Result<Self, ReportError> {
        files::write(&path, b"").map_err(ReportError::writing(&path))?;
        Ok(Self { path, cases: BTreeMap::new(), reruns: HashMap::new() })
    }

    pub fn add(&mut self, attempt: &Attempt, remarks: Remarks, screenshot: Option<&Path>) {
        let message = attempt.failure.as_ref().map(|failure| &failure.message).or(attempt.skip_reason.as_ref());
        let message = one_line(message.map_or("", |message| message));
        // GitLab shows only the element's text, so that repeats the message.
        let description = attempt.failure.as_ref().map_or(message.clone(), |failure| failure.description(remarks));
        if !attempt.is_last {
            let mut rerun = TestRerun::new(NonSuccessKind::Error);
            rerun.set_time(attempt.elapsed).set_message(message).set_stack_trace(description);
            return self.reruns.entry(attempt.case).or_default().push(rerun);
        }
        let mut status = match attempt.status {
            Status::Passed => TestCaseStatus::success(),
            Status::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
            Status::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
            Status::Skipped => TestCaseStatus::skipped(),
        };
        let reruns = self.reruns.remove(&attempt.case).unwrap_or_default();
        status.set_message(message).set_description(description).add_reruns(reruns);

        let file = one_line(&attempt.source.file);
        let mut case = TestCase::new(one_line(&attempt.name), status);
        // Jenkins would take an extension for the name of a class.
        case.set_classname(&*Path::new(&file).with_extension("").to_string_lossy()).set_time(attempt.elapsed);
        case.extra.insert("file".into(), file.as_str().into());
        case.extra.insert("line".into(), attempt.source.line.to_string().into());
        case.add_properties(Mark::all_of(attempt).into_iter().map(|mark| (mark.label(), "true")));
        if let Some(path) = screenshot {
            case.set_system_out(format!("[[ATTACHMENT|{}]]", path.strip_prefix(".").unwrap_or(path).display()));
        }
        self.cases.entry(file).or_default().insert(attempt.case, case);
    }

    pub fn write(self, elapsed: Duration) -> Result<(), ReportError> {
        let mut report = Report::new("burunner");
        report.set_time(elapsed);
        for (file, cases) in self.cases {
            let mut suite = TestSuite::new(file);
            suite.set_time(cases.values().filter_map(|case| case.time).sum()).add_test_cases(cases.into_values());
            report.add_test_suite(suite);
        }
        let xml = report.to_string().map_err(io::Error::other);
        xml.and_then(|xml| files::replace(&self.path, xml.as_bytes())).map_err(ReportError::writing(&self.path))
    }
}
