//! The cases that are running, drawn below the finished ones. Only a terminal gets it.

use std::collections::BTreeMap;
use std::time::Duration;

use console::{Term, style, truncate_str};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::report::text::one_line;

const TEMPLATE: &str = "{spinner:.cyan} {bar:24.cyan/dim} {pos}/{len} {elapsed:.dim}{msg}";
const TICK: Duration = Duration::from_millis(120);

pub(in crate::report) struct Progress {
    bar: ProgressBar,
    /// Each running case's name and step.
    running: BTreeMap<usize, (String, String)>,
}

impl Progress {
    pub fn new(wanted: bool) -> Self {
        let target = if wanted { ProgressDrawTarget::stdout() } else { ProgressDrawTarget::hidden() };
        let style = ProgressStyle::with_template(TEMPLATE).unwrap_or_else(|_| ProgressStyle::default_bar());
        Self { bar: ProgressBar::with_draw_target(None, target).with_style(style), running: BTreeMap::new() }
    }

    pub fn start(&self, cases: usize) {
        self.bar.set_length(cases as u64);
        if !self.bar.is_hidden() {
            self.bar.enable_steady_tick(TICK);
        }
    }

    pub fn case_started(&mut self, case: usize, name: &str) {
        self.running.insert(case, (one_line(name), String::new()));
        self.draw();
    }

    pub fn step_started(&mut self, case: usize, step: &str) {
        self.running.entry(case).or_default().1 = one_line(step);
        self.draw();
    }

    pub fn case_finished(&mut self, case: usize, finished: usize) {
        self.running.remove(&case);
        self.bar.set_position(finished as u64);
        self.draw();
    }

    pub fn finish(&self) {
        self.bar.finish_and_clear();
    }

    /// Takes the display away while `print` writes.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) {
        self.bar.suspend(print);
    }

    fn draw(&self) {
        if self.bar.is_hidden() {
            return;
        }
        let width = usize::from(Term::stdout().size().1).saturating_sub(1);
        let lines = self.running.values().map(|(name, step)| format!("  {name}  {}", style(step).dim()));
        self.bar.set_message(lines.map(|line| format!("\n{}", truncate_str(&line, width, "…"))).collect::<String>());
    }
}
