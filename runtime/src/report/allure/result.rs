//! One attempt as an Allure result.

use std::path::Path;
use std::time::{Duration, SystemTime};

use md5::{Digest, Md5};
use serde_json::{Value, json};
use uuid::Uuid;

use super::{Allure, PNG, TEXT, categories};
use crate::event::{Attachment, Attempt, Failure, FailureKind, Status, StepResult};
use crate::report::ReportError;
use crate::report::tally::{Mark, failing_line};
use crate::report::text::Remarks;

impl Allure {
    pub(super) fn result(&self, id: Uuid, attempt: &Attempt, remarks: Remarks) -> Result<Value, ReportError> {
        let identity = self.identity(attempt);
        let mut by_name: Vec<_> = identity.iter().collect();
        by_name.sort();
        let history: String =
            [&*attempt.full_name].into_iter().chain(by_name.iter().map(|(_, value)| *value)).collect();
        let mut attachments =
            attempt.failure.as_ref().map_or(Ok(Vec::new()), |failure| self.evidence(failure, remarks.pictures))?;
        if attempt.tokens.total() > 0 {
            attachments.push(self.attach("Model usage", TEXT, model_usage(attempt))?);
        }
        let (start, stop) = span(attempt.started, attempt.elapsed);
        Ok(json!({
            "uuid": id.to_string(),
            "name": attempt.name,
            "fullName": attempt.full_name,
            "testCaseId": md5(&attempt.full_name),
            "historyId": md5(&history),
            "titlePath": attempt.source.file.split(['/', '\\']).collect::<Vec<_>>(),
            "description": attempt.description.as_deref().unwrap_or_default(),
            "status": status(attempt.status),
            "statusDetails": details(attempt, remarks),
            "stage": "finished",
            "start": start,
            "stop": stop,
            "labels": self.labels(attempt, remarks.kind),
            "parameters": self.parameters(attempt),
            "steps": self.steps(&attempt.steps)?,
            "attachments": attachments,
        }))
    }

    /// The parameters that tell one test from another. Allure keeps a history for each combination.
    fn identity<'a>(&'a self, attempt: &'a Attempt) -> Vec<(&'a str, &'a str)> {
        let row = attempt.parameters.iter().map(|(column, cell)| (&**column, &**cell));
        row.chain(self.environment.as_deref().map(|name| ("environment", name))).collect()
    }

    /// The data row, then our own. Allure would add each that is not hidden to the title of the test.
    fn parameters(&self, attempt: &Attempt) -> Value {
        let is_column = |name: &str| attempt.parameters.iter().any(|(column, _)| column == name);
        let own = |name: &str| if is_column(name) { format!("burunner.{name}") } else { name.into() };
        let row = attempt.parameters.iter().map(|(column, cell)| json!({ "name": column, "value": cell }));
        let environment = self.environment.iter().map(|name| json!({ "name": own("environment"), "value": name }));
        let of_run = run_parameters(attempt)
            .map(|(name, value)| json!({ "name": own(name), "value": value, "excluded": true, "mode": "hidden" }));
        row.chain(environment).chain(of_run).collect()
    }

    fn labels(&self, attempt: &Attempt, kind: Option<FailureKind>) -> Value {
        let file = Path::new(&attempt.source.file);
        let suite = file.file_stem().unwrap_or_default().to_string_lossy();
        let folder = file.parent().and_then(Path::to_str).filter(|folder| !folder.is_empty());
        let thread = format!("{}-{}", std::process::id(), attempt.worker);
        let marks = Mark::all_of(attempt).into_iter().map(|mark| ("tag", mark.label()));
        // Editors read these to show a failure at its step.
        let (source, line) = (failing_line(attempt), failing_line(attempt).line.to_string());
        let place = attempt.failure.iter().flat_map(|_| [("failure_file", &*source.file), ("failure_line", &*line)]);
        [("framework", "burunner"), ("suite", &*suite), ("thread", &*thread)]
            .into_iter()
            .chain(folder.map(|folder| ("parentSuite", folder)))
            .chain(self.host.as_deref().map(|host| ("host", host)))
            .chain(attempt.tags.iter().map(|tag| ("tag", &**tag)))
            .chain(kind.map(|kind| ("failure_kind", kind.name())))
            .chain(place)
            .chain(marks.collect::<Vec<(_, &str)>>())
            .map(|(name, value)| json!({ "name": name, "value": value }))
            .collect()
    }

    fn steps(&self, steps: &[StepResult]) -> Result<Vec<Value>, ReportError> {
        steps.iter().map(|step| self.step(step)).collect()
    }

    fn step(&self, step: &StepResult) -> Result<Value, ReportError> {
        let way = step.way.map(|way| json!({ "name": "way", "value": way.label() }));
        let place = step.source.as_ref().map(|source| json!({ "name": "source", "value": source.place() }));
        let replies = step.replies.iter().map(|reply| self.attach("Model reply", TEXT, reply));
        let (start, stop) = span(step.started, step.elapsed);
        Ok(json!({
            "name": step.name,
            "status": status(step.status),
            "statusDetails": step.detail.as_ref().map_or(json!({}), |detail| json!({ "message": detail })),
            "stage": "finished",
            "start": start,
            "stop": stop,
            "parameters": way.into_iter().chain(place).collect::<Value>(),
            "steps": self.steps(&step.steps)?,
            "attachments": replies.collect::<Result<Value, _>>()?,
        }))
    }

    fn evidence(&self, failure: &Failure, pictures: &[Attachment]) -> Result<Vec<Value>, ReportError> {
        let screenshot = failure.screenshot.iter().map(|png| self.attach("Failure screenshot", PNG, png));
        let errors = Some(failure.console_errors.join("\n")).filter(|errors| !errors.is_empty());
        let pictures = pictures.iter().map(|picture| self.attach(&picture.name, PNG, &picture.png));
        pictures.chain(screenshot).chain(errors.map(|errors| self.attach("Console errors", TEXT, errors))).collect()
    }
}

/// The parameters that change from run to run, and so must stay out of the history's key.
fn run_parameters(attempt: &Attempt) -> [(&'static str, String); 7] {
    [
        ("provider", attempt.provider.clone()),
        ("model", attempt.model.clone()),
        ("input_tokens", attempt.tokens.input.to_string()),
        ("output_tokens", attempt.tokens.output.to_string()),
        ("total_tokens", attempt.tokens.total().to_string()),
        ("attempt", attempt.number.to_string()),
        ("source_file", attempt.source.file.clone()),
    ]
}

fn model_usage(Attempt { provider, model, tokens, .. }: &Attempt) -> String {
    format!("provider: {provider}\nmodel: {model}\ninput tokens: {}\noutput tokens: {}\n", tokens.input, tokens.output)
}

fn details(attempt: &Attempt, remarks: Remarks) -> Value {
    match (&attempt.failure, &attempt.skip_reason) {
        (Some(failure), _) => {
            let trace = failure.description(remarks) + &remarks.kind.map(categories::trace_ending).unwrap_or_default();
            let mut details = json!({ "message": failure.message, "trace": trace });
            if let Some((expected, found)) = &failure.mismatch {
                details["expected"] = json!(expected);
                details["actual"] = json!(found);
            }
            details
        }
        (None, Some(reason)) => json!({ "message": reason }),
        (None, None) if Mark::Flaky.applies_to(attempt) => json!({ "flaky": true }),
        (None, None) => json!({}),
    }
}

fn status(status: Status) -> &'static str {
    match status {
        Status::Passed => "passed",
        Status::Failed => "failed",
        Status::Error => "broken",
        Status::Skipped => "skipped",
    }
}

/// In milliseconds since 1970.
fn span(started: SystemTime, elapsed: Duration) -> (u128, u128) {
    let start = started.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    (start.as_millis(), (start + elapsed).as_millis())
}

fn md5(text: &str) -> String {
    format!("{:032x}", u128::from_be_bytes(Md5::digest(text).into()))
}
