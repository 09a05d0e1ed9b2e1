//! Server errors and uncaught exceptions, which are shown beside a case's result whether it passes or not.

use burunner_compiler::plan::FailOn;

use super::{Session, Stop};
use crate::page::{Page, Problem};

impl<P: Page> Session<'_, P> {
    /// Warns of the page's problems since this was last called, and stops for one that `fail_on` names.
    pub fn report_problems(&mut self) -> Result<(), Stop> {
        for problem in self.page.journal().problems.iter().skip(self.memory.problems_seen) {
            self.memory.problems_seen += 1;
            let kind = match problem {
                Problem::ServerError(_) => FailOn::ServerError,
                Problem::Exception(_) => FailOn::PageError,
            };
            if self.case.script.config.fail_on.iter().flatten().any(|fatal| *fatal == kind) {
                return Err(Stop::untrue(problem.to_string()).with_help(format!("`fail_on` has `{kind}`")));
            }
            self.transcript.note(&problem.to_string());
            self.warn(&problem.to_string());
        }
        Ok(())
    }

    /// Adds a warning about the step under way.
    pub fn warn(&mut self, text: &str) {
        let warning = format!("{}: {}", self.program.place(self.at), self.variables.secrets().hide(text));
        self.transcript.warnings.push(warning);
    }
}
