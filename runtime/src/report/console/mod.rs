//! The header, a line for each case, and the summary.

mod challenge;
mod failure;
mod progress;
mod tried;

use std::cell::RefCell;
use std::io::{self, Write};
use std::path::Path;
use std::rc::Rc;

use console::{StyledObject, Term, style};

use self::progress::Progress;
use super::tally::{Mark, Tally, failing_line};
use super::text::{Remarks, clipped, one_line, without_workflow_commands};
use crate::event::{Attempt, RunInfo, Status, StepResult};

const RULE_WIDTH: usize = 65;
/// How many entries a list in the summary has at most.
const LONGEST_LIST: usize = 20;
/// Of a step's name or note, in bytes. Either may quote a whole page.
const LONGEST_TEXT: usize = 400;

pub(super) struct Console {
    pub progress: Progress,
    verbose: bool,
    output: Term,
    /// Takes all that is printed, in place of the terminal.
    pub buffer: Option<Rc<RefCell<String>>>,
}

impl Console {
    pub fn new(progress: bool, verbose: bool) -> Self {
        Self { progress: Progress::new(progress), verbose, output: Term::stdout(), buffer: None }
    }

    /// Prints to standard error from now on, with no live progress.
    pub fn leave_stdout(&mut self) {
        (self.progress, self.output) = (Progress::new(false), Term::stderr());
    }

    pub fn start(&mut self, run: &RunInfo) {
        self.say(vec![header(run)]);
        self.progress.start(run.cases);
    }

    pub fn attempt_finished(
        &mut self,
        attempt: &Attempt,
        Remarks { clues, later, .. }: Remarks,
        tally: &Tally,
        screenshot: Option<&Path>,
    ) {
        self.progress.case_finished(attempt.case, tally.total());
        let mut lines = vec![case_line(attempt, tally)];
        if self.verbose && attempt.status != Status::Skipped {
            step_lines(&attempt.steps, 1, false, &mut lines);
        }
        if let Some(failure) = attempt.failure.as_ref().filter(|_| attempt.is_last) {
            lines.extend(failure::lines(failure, clues, failing_line(attempt), screenshot));
        }
        lines.extend(later.iter().map(|line| format!("  {} {line}", style("error:").red().bold())));
        lines.extend(later.first().map(|_| String::new()));
        self.say(lines);
    }

    pub fn finish(&mut self, tally: &Tally) {
        self.progress.finish();
        self.say(summary(tally));
    }

    pub fn warn(&self, warning: &str) {
        let label = style("warning:").for_stderr().yellow().bold();
        let line = format!("{label} {}", one_line(warning));
        match self.buffer {
            Some(_) => self.print(&line),
            None => self.progress.suspend(|| writeln!(io::stderr(), "{line}")),
        }
    }

    /// A reader that has gone, as after `| head`, does not stop the run.
    pub fn print(&self, text: &str) {
        match &self.buffer {
            Some(buffer) => buffer.borrow_mut().extend([text, "\n"]),
            None => self.progress.suspend(|| self.output.write_line(text)),
        }
    }

    /// Prints lines that quote users and pages. GitHub's runner would take some of those for commands.
    fn say(&self, lines: Vec<String>) {
        self.print(&lines.iter().map(|line| without_workflow_commands(line)).collect::<Vec<_>>().join("\n"));
    }
}

fn header(run: &RunInfo) -> String {
    let RunInfo { provider, model, browser, parallel, retries, cases, .. } = run;
    let headless = if run.headless { "True" } else { "False" };
    let timeout = run.case_timeout.map_or("∞".into(), |timeout| timeout.as_secs_f64().to_string());
    let environment = run.environment.as_deref().unwrap_or("default");
    one_line(&format!(
        "Provider={provider}  Model={model}  Browser={browser}  Parallel={parallel}  Headless={headless}  \
         Timeout={timeout}s  Retry={retries}  Env={environment}  Cases={cases}"
    ))
}

fn case_line(attempt: &Attempt, tally: &Tally) -> String {
    let name = one_line(&attempt.name);
    let status = coloured(attempt.status.label(), attempt.status).bold();
    let cost = format!("({:.2}s, tokens: {})", attempt.elapsed.as_secs_f64(), attempt.tokens.total());
    if !attempt.is_last {
        let why = attempt.failure.as_ref().map_or("", |failure| &failure.message);
        return format!("[retry] {name} ... attempt {} broke {cost}: {}", attempt.number, excerpt(why));
    }
    let start = format!("[{}/{}] {name} ... {status}", tally.total(), tally.run.cases);
    if let Some(reason) = &attempt.skip_reason {
        return format!("{start} ({})", one_line(reason));
    }
    let marks: String = Mark::all_of(attempt).iter().map(|mark| format!(" {}", style(mark.label()).yellow())).collect();
    format!("{start} {cost}{marks}")
}

fn step_lines(steps: &[StepResult], depth: usize, is_in_teardown: bool, lines: &mut Vec<String>) {
    for step in steps {
        let sign = match step.status {
            Status::Passed => "✓",
            Status::Failed | Status::Error => "✗",
            Status::Skipped => "-",
        };
        let way = step.way.map(|way| format!(" ({}, {:.2}s)", way.label(), step.elapsed.as_secs_f64()));
        // A failure is shown in full below the steps.
        let is_passed_over_in_teardown = is_in_teardown && step.status == Status::Skipped;
        let note = step
            .detail
            .as_ref()
            .filter(|_| step.status == Status::Passed || is_passed_over_in_teardown)
            .map(|note| format!(" {note}"));
        let remarks = style(excerpt(&(way.unwrap_or_default() + &note.unwrap_or_default()))).dim();
        let margin = "  ".repeat(depth + 2);
        lines.push(format!("{margin}{} {}{remarks}", coloured(sign, step.status), excerpt(&step.name)));
        step_lines(&step.steps, depth + 1, is_in_teardown || depth == 1 && step.source.is_none(), lines);
    }
}

fn summary(tally: &Tally) -> Vec<String> {
    let rule = "=".repeat(RULE_WIDTH);
    let count = |count: usize, status| if count == 0 { style(count) } else { coloured(count, status) };
    let mut counts = format!(
        "Total: {}  Passed: {}  Failed: {}  Error:  {}",
        tally.total(),
        count(tally.passed, Status::Passed),
        count(tally.failed, Status::Failed),
        count(tally.errors, Status::Error),
    );
    if tally.skipped > 0 {
        counts += &format!("  Skipped: {}", tally.skipped);
    }
    let (tokens, results) = (tally.tokens, tally.run.results_dir.display());
    let mut lines = vec![
        String::new(),
        rule.clone(),
        counts,
        format!("Total elapsed: {:.2}s", tally.end.elapsed.as_secs_f64()),
        format!("Total tokens: in={}  out={}  total={}", tokens.input, tokens.output, tokens.total()),
    ];
    if !tally.ways.is_empty() {
        lines.push(format!("Steps: {}", tally.steps_by_way()));
    }
    let failures: Vec<_> = tally.failures.iter().map(|case| format!("{} ({})", case.name, case.place)).collect();
    lines.extend(list("Cases that did not pass", &failures));
    lines.extend(tally.marked.iter().flat_map(|(mark, names)| list(mark.heading(), names)));
    lines.extend(tally.end.stopped.iter().map(|why| format!("Stopped early: {}", one_line(why))));
    lines.extend(tally.end.locks_written.iter().map(|lock| format!("Recordings written: {}", lock.display())));
    lines.extend([format!("Allure results: {results}  (run: allure serve {results})"), rule]);
    lines
}

fn list(heading: &str, entries: &[String]) -> Vec<String> {
    let heading = entries.first().map(|_| format!("{heading}:"));
    let shown = entries.iter().take(LONGEST_LIST).map(|entry| format!("  - {}", one_line(entry)));
    let rest = entries.get(LONGEST_LIST).map(|_| format!("  and {} more", entries.len() - LONGEST_LIST));
    heading.into_iter().chain(shown).chain(rest).collect()
}

fn excerpt(text: &str) -> String {
    one_line(&clipped(text, LONGEST_TEXT))
}

fn coloured<T>(text: T, status: Status) -> StyledObject<T> {
    match status {
        Status::Passed => style(text).green(),
        Status::Failed => style(text).red(),
        Status::Error => style(text).yellow(),
        Status::Skipped => style(text).dim(),
    }
}
