//! Checks, which are the only thing that proves a claim: the page is observed until the judge has a ruling.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use burunner_compiler::expr::{Expr, PageField, Value};
use burunner_compiler::plan::{Action, Position, Step, StepKind};

use super::fill::fill;
use super::refutation::{explain, in_words_of};
use super::{Session, Stop};
use crate::judge::{Doubt, Matching, Moment, Predicate, Proof, Ruling, Verdict, Watch};
use crate::page::{Observation, Page, Requests, Rows, Subject, View};
use crate::values::variables::Binding;

const SHORTEST_PAUSE: Duration = Duration::from_millis(4);
const LONGEST_PAUSE: Duration = Duration::from_millis(40);

/// What one check leaves for the next.
#[derive(Default)]
pub struct CheckMemory {
    /// The ids of the toasts that checks have seen.
    seen_toasts: HashSet<String>,
    /// When a step last acted on the page, or saw it change.
    last_change: Option<Instant>,
    /// The step after the one under way is a check too.
    is_check_next: bool,
    /// Checks of a passing state, such as "Saving…", that did not wait to see how the action turned out, so that the
    /// next check could see the same state. Each has the sentence that it came from.
    unconfirmed: Vec<(Predicate, Position, Option<String>, View)>,
}

impl CheckMemory {
    pub fn expect_next(&mut self, step: Option<&Step>) {
        self.is_check_next = match step.map(|step| &step.kind) {
            Some(StepKind::Action(action)) => action.is_check(),
            Some(StepKind::Sentence(sentence)) => {
                sentence.as_phrase(&|_| None).is_some_and(|it| it.iter().all(Action::is_check))
            }
            _ => false,
        };
    }

    pub fn note_action(&mut self) {
        self.last_change = Some(Instant::now());
    }
}

impl<P: Page> Session<'_, P> {
    pub(super) async fn check(&mut self, predicate: Predicate) -> Result<(), Stop> {
        let finding = self.watch(&predicate, None, self.checks.is_check_next).await;
        let view = match finding.map_err(|stop| in_words_of(self.transcript.sentence(), stop))? {
            Finding::Passing(view) => {
                self.keep_answers(&predicate, &view);
                self.checks.unconfirmed.push((predicate, self.at, self.transcript.sentence(), view));
                return Ok(());
            }
            Finding::Final(view) => view,
        };
        self.keep_answers(&predicate, &view);
        self.note_finding(&predicate.query, &view);
        self.confirm_checks().await?;
        self.transcript.has_proof = true;
        Ok(())
    }

    pub(super) async fn assert(&mut self, expr: &Expr, matching: Matching) -> Result<(), Stop> {
        self.check(Predicate::of_expression(expr, &self.variables, matching)?).await
    }

    /// Waits as a check does, and gives what was read.
    pub(super) async fn extract(&mut self, predicate: Predicate) -> Result<Value, Stop> {
        let (Finding::Final(view) | Finding::Passing(view)) = self.watch(&predicate, None, false).await?;
        self.keep_answers(&predicate, &view);
        let value = predicate.extract(&view);
        self.admit_extraction(&value, &view)?;
        Ok(value)
    }

    /// Holds the checks of passing states to how the action turned out.
    pub(super) async fn confirm_checks(&mut self) -> Result<(), Stop> {
        for (predicate, at, sentence, view) in std::mem::take(&mut self.checks.unconfirmed) {
            let mut outcome = self.watch(&predicate, Some(view), false).await;
            if let Err(stop) = &mut outcome {
                stop.failure.source = Some(self.program.source(at));
            }
            outcome.map_err(|stop| in_words_of(sentence, stop))?;
        }
        Ok(())
    }

    /// Whether a check holds once the last action has had its effect. It is judged once, and proves nothing.
    pub(super) async fn holds_now(&mut self, check: &Action, values: &[Binding]) -> Result<bool, Stop> {
        let check = fill(check, &self.variables, values)?;
        let predicate =
            Predicate::of_action(&check, &self.variables, Matching::Sentence)?.filter(|it| !it.is_extraction());
        let predicate = predicate.ok_or_else(|| Stop::mistake(format!("`{check}` is not a check")))?;
        self.start().await?;
        let (page, timeout) = (self.page.open().await?, self.settings.step_timeout);
        page.settle(timeout).await?;
        let observation = page.observe(&predicate.query, Rows::All, timeout).await?;
        self.keep_answers(&predicate, &observation.view);
        match predicate.judge(&observation.view, &self.variables) {
            Verdict::Unevaluable(error) => Err(error.into()),
            verdict => Ok(verdict == Verdict::Holds),
        }
    }

    /// With `stops_in_passing`, a check that has just come true does not wait for the action's requests.
    async fn watch(
        &mut self,
        predicate: &Predicate,
        passing_state: Option<View>,
        stops_in_passing: bool,
    ) -> Result<Finding, Stop> {
        let reads_page = !matches!(&predicate.query.subject, Subject::Page(fields) if fields.is_empty());
        if reads_page {
            self.start().await?;
        }
        let can_change = reads_page && !self.is_dry();
        let (began, timeout) = (Instant::now(), if can_change { self.settings.step_timeout } else { Duration::ZERO });
        let mut watch = Watch {
            predicate,
            variables: &self.variables,
            seen_toasts: &self.checks.seen_toasts,
            last_change: self.checks.last_change.filter(|_| can_change),
            passing_state,
        };
        let (mut rows, mut is_in_vain) = (Rows::Drawn, false);
        let proof = loop {
            let at = Instant::now();
            let left = if is_in_vain { Duration::ZERO } else { timeout.saturating_sub(began.elapsed()) };
            let allowed = if rows == Rows::All { timeout } else { left };
            let observation = match reads_page {
                true => self.page.open().await?.observe(&predicate.query, rows, allowed).await?,
                false => Observation::default(),
            };
            // Scrolling through a list may itself use up the step's time.
            let is_late = left.is_zero() || (rows == Rows::All && began.elapsed() >= timeout);
            rows = Rows::Drawn;
            match watch.weigh(&observation, Moment { at, is_late }) {
                Ruling::Pass(proof) => break proof,
                Ruling::Fail(why) => return Err(explain(predicate, why, observation, &self.variables)),
                Ruling::ScrollThrough => rows = Rows::All,
                Ruling::LookAgain if stops_in_passing && let Some(view) = watch.passing_state.take() => {
                    return Ok(Finding::Passing(view));
                }
                Ruling::LookAgain => {
                    let page = self.page.open().await?;
                    let pause = (began.elapsed() / 4).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
                    match observation.activity.requests {
                        Requests::Pending => page.pause_for_requests(pause).await?,
                        _ => page.pause(pause.min(watch.time_to_quiet(&observation, at))).await?,
                    }
                    is_in_vain = page.waits_in_vain().await;
                }
            }
        };
        let Proof { view, toasts, doubts } = *proof;
        self.checks.last_change = self.checks.last_change.max(watch.last_change);
        self.checks.seen_toasts.extend(toasts);
        doubts.into_iter().for_each(|doubt| self.tell(doubt));
        Ok(Finding::Final(view))
    }

    fn tell(&mut self, doubt: Doubt) {
        match doubt {
            Doubt::HeldInPassing => self.transcript.note("it held while the action was under way"),
            Doubt::ShownInToast => self.warn("this text did appear, in a toast that has since gone"),
            Doubt::Unanswered(request) => self.warn(&format!("the page was read before {request} was answered")),
        }
    }

    /// Lets `exprs` read the page once, after the last action's requests.
    pub(super) async fn read_settled_page<'e>(
        &mut self,
        exprs: impl IntoIterator<Item = &'e Expr>,
    ) -> Result<(), Stop> {
        let fields: Vec<PageField> = exprs.into_iter().flat_map(Expr::page_fields).collect();
        if fields.is_empty() {
            return Ok(());
        }
        self.start().await?;
        let (page, timeout) = (self.page.open().await?, self.settings.step_timeout);
        page.await_requests(timeout).await?;
        let facts = page.facts(&fields, timeout).await?;
        if let Some(answers) = &mut self.transcript.observed {
            answers.keep_facts(&fields, &facts);
        }
        self.variables.facts = Some(facts);
        Ok(())
    }

    fn keep_answers(&mut self, predicate: &Predicate, view: &View) {
        if let Some(answers) = &mut self.transcript.observed {
            answers.keep(&predicate.query, view);
        }
    }
}

/// The view that a check holds of.
enum Finding {
    Final(View),
    /// The action may yet fail and take it back.
    Passing(View),
}
