//! The one rule for waiting: which observation of a changing page settles a check.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use burunner_compiler::expr::Scope;

use super::predicate::{Predicate, Verdict};
use crate::page::{Activity, Facts, NotLive, Observation, Requests, Toast, ToastState, Transition, View};

/// How long a page must have been quiet for something to count as absent from it.
const QUIET: Duration = Duration::from_millis(300);
/// How long a sign of progress may take to fade once the answer has come, in milliseconds.
const FADING: f64 = 600.0;

/// Follows one check from observation to observation.
pub struct Watch<'a> {
    pub predicate: &'a Predicate,
    pub variables: &'a dyn Scope,
    /// The ids of the toasts that earlier checks have seen.
    pub seen_toasts: &'a HashSet<String>,
    /// When the page was last seen to be changing. A mock never is.
    pub last_change: Option<Instant>,
    /// A view in which the check had come true, while the action had yet to have its full effect.
    pub passing_state: Option<View>,
}

/// When an observation began.
#[derive(Clone, Copy)]
pub struct Moment {
    pub at: Instant,
    /// The step's time was up.
    pub is_late: bool,
}

#[derive(Debug)]
pub enum Ruling {
    Pass(Box<Proof>),
    Fail(Refutation),
    LookAgain,
    /// The next observation has to read the rows that are not drawn.
    ScrollThrough,
}

#[derive(Debug, Default)]
pub struct Proof {
    /// What the check holds of.
    pub view: View,
    /// The ids of the toasts that it holds of.
    pub toasts: Vec<String>,
    pub doubts: Vec<Doubt>,
}

/// What the user should know about a check that passed.
#[derive(Debug, PartialEq, Eq)]
pub enum Doubt {
    /// With the request's method and address.
    Unanswered(String),
    /// What is absent now did show in a toast, though not in one that tells how the action turned out.
    ShownInToast,
    /// It no longer holds.
    HeldInPassing,
}

#[derive(Debug, PartialEq)]
pub enum Refutation {
    /// [`Observation::obstacle`] says why.
    Obstacle,
    False(Verdict),
    /// It holds only of this toast, which an earlier action brought up.
    LeftoverToast(String),
    /// What is to be absent showed in this toast.
    ShownInToast(String),
    NotLive(NotLive),
    /// This request, which changes something, has had no answer.
    UnansweredWrite(String),
}

impl Watch<'_> {
    pub fn weigh(&mut self, observation: &Observation, moment: Moment) -> Ruling {
        match self.predicate.query.is_about_absence {
            true => self.weigh_absence(observation, moment),
            false => self.weigh_presence(observation, moment),
        }
    }

    /// It must hold once the action has had its effect, or have come true and gone again while nothing failed.
    fn weigh_presence(&mut self, observation: &Observation, moment: Moment) -> Ruling {
        let Observation { view, activity, .. } = observation;
        let refutation = self.refute(observation).or_else(|| self.leftover_toast(observation, moment));
        if (activity.requests == Requests::Pending || observation.transition == Transition::Leaving) && !moment.is_late
        {
            if refutation.is_none() && self.came_true(observation) {
                self.passing_state = Some(view.clone());
            }
            return self.look_again(moment);
        }
        if observation.has_unread_rows {
            return Ruling::ScrollThrough;
        }
        let toasts = self.toasts_that_prove(observation);
        let proof = |view: &View, mut doubts: Vec<Doubt>| {
            doubts.extend(unanswered(observation).filter(|_| moment.is_late));
            Ruling::Pass(Box::new(Proof { view: view.clone(), toasts, doubts }))
        };
        match refutation {
            None => proof(view, Vec::new()),
            Some(_) if let Some(view) = self.with_gone_toasts(observation) => proof(&view, Vec::new()),
            Some(_) if let Some(view) = self.passing_state.as_ref().filter(|_| !activity.has_failed()) => {
                proof(view, vec![Doubt::HeldInPassing])
            }
            Some(refutation) if moment.is_late => Ruling::Fail(refutation),
            Some(_) => self.look_again(moment),
        }
    }

    /// It must hold of a live page that has been quiet for a while, and of the toasts that the action brought up.
    fn weigh_absence(&mut self, observation: &Observation, moment: Moment) -> Ruling {
        let Observation { view, activity, .. } = observation;
        let unseen = |toast: &&Toast| !toast.was_awaited && !self.seen_toasts.contains(&toast.id);
        let gone = observation
            .toasts
            .iter()
            .filter(|toast| matches!(toast.state, ToastState::Gone | ToastState::Replaced))
            .filter(unseen);
        let refutation = self.refute(observation);
        let against: Vec<&Toast> =
            gone.filter(|toast| refutation.is_none() && !self.holds(&with(view, toast))).collect();
        let is_settled = activity.requests == Requests::None && observation.transition == Transition::None;
        if !is_settled && !moment.is_late {
            return self.look_again(moment);
        }
        if let Some(toast) = against.iter().find(|toast| toast.is_outcome && !stood_for_requests(toast, activity)) {
            return Ruling::Fail(Refutation::ShownInToast(toast.text.clone()));
        }
        let write = activity.unanswered.iter().find(|request| request.writes);
        let refutation = refutation
            .or_else(|| observation.not_live.clone().map(Refutation::NotLive))
            .or_else(|| write.map(|request| Refutation::UnansweredWrite(request.line.clone())));
        // Once the time is up, only what this check has seen by itself can draw the wait out.
        let quiet_since = self.last_change.max(activity.quiet_since.filter(|_| !moment.is_late));
        match refutation {
            Some(refutation) if moment.is_late => Ruling::Fail(refutation),
            Some(_) => self.look_again(moment),
            None if quiet_since.is_some_and(|since| moment.at < since + QUIET) => Ruling::LookAgain,
            None if observation.has_unread_rows => Ruling::ScrollThrough,
            None => {
                let doubts = unanswered(observation).chain(against.first().map(|_| Doubt::ShownInToast)).collect();
                Ruling::Pass(Box::new(Proof { view: view.clone(), toasts: Vec::new(), doubts }))
            }
        }
    }

    /// After a look that began `at`: how long an absence has yet to last, if nothing else happens.
    pub(crate) fn time_to_quiet(&self, observation: &Observation, at: Instant) -> Duration {
        let end = self.last_change.max(observation.activity.quiet_since).map(|since| since + QUIET);
        end.filter(|end| at < *end).map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()))
    }

    fn look_again(&mut self, moment: Moment) -> Ruling {
        self.last_change = Some(moment.at);
        Ruling::LookAgain
    }

    fn holds(&self, view: &View) -> bool {
        self.predicate.judge(view, self.variables) == Verdict::Holds
    }

    fn refute(&self, observation: &Observation) -> Option<Refutation> {
        if observation.obstacle.is_some() {
            return Some(Refutation::Obstacle);
        }
        let verdict = self.predicate.judge(&observation.view, self.variables);
        (verdict != Verdict::Holds).then_some(Refutation::False(verdict))
    }

    /// Whether a check that holds did not when the action began.
    fn came_true(&self, observation: &Observation) -> bool {
        let is_eligible = self.predicate.is_about_one_thing() && !self.predicate.is_extraction();
        let before = observation.text_before.as_ref().filter(|_| is_eligible);
        before.is_some_and(|before| self.predicate.came_true(&observation.view, before, self.variables))
    }

    /// For a check that holds: the toast of an earlier action without which it would not.
    fn leftover_toast(&self, observation: &Observation, moment: Moment) -> Option<Refutation> {
        if !self.predicate.is_about_one_thing() || self.predicate.is_extraction() {
            return None;
        }
        // What may be a status is one if it outlasts the step.
        let is_leftover = |toast: &&Toast| {
            toast.state == ToastState::Leftover || (toast.state == ToastState::LeftoverOrStatus && !moment.is_late)
        };
        let leftovers: Vec<&Toast> = observation.toasts.iter().filter(is_leftover).collect();
        let toast = leftovers.iter().find(|toast| self.holds(&only(&observation.view, toast)))?;
        let mut rest = observation.view.clone();
        rest.matches.retain(|seen| leftovers.iter().all(|toast| seen.toast.as_ref() != Some(&toast.id)));
        if let Some(text) = &observation.text_without_leftovers {
            rest.facts = Facts { text: text.clone(), drawn: None, ..rest.facts };
        }
        (!self.holds(&rest)).then(|| Refutation::LeftoverToast(toast.text.clone()))
    }

    /// A view with toasts that have gone, if the check holds of it. A failure takes back the toasts before it.
    fn with_gone_toasts(&self, observation: &Observation) -> Option<View> {
        let Observation { view, activity, .. } = observation;
        if !self.predicate.is_about_one_thing() || (self.predicate.is_extraction() && !view.matches.is_empty()) {
            return None;
        }
        let stands = |toast: &&Toast| activity.last_failure.is_none_or(|at| at <= toast.appeared);
        let gone = observation.toasts.iter().filter(|toast| toast.state == ToastState::Gone).filter(stands);
        if self.predicate.expression().is_some() {
            let all = gone.fold(None, |all: Option<View>, toast| Some(with(all.as_ref().unwrap_or(view), toast)));
            return all.filter(|all| self.holds(all));
        }
        let mut each =
            gone.flat_map(|toast| &toast.matches).map(|seen| View { matches: vec![seen.clone()], ..View::default() });
        each.rfind(|view| self.holds(view))
    }

    fn toasts_that_prove(&self, observation: &Observation) -> Vec<String> {
        let proves = |toast: &&Toast| {
            let view = only(&observation.view, toast);
            if self.predicate.is_about_one_thing() { self.holds(&view) } else { !view.matches.is_empty() }
        };
        observation.toasts.iter().filter(proves).map(|toast| toast.id.clone()).collect()
    }
}

/// Whether a toast showed only while the action's requests were under way, as a sign of progress does.
fn stood_for_requests(toast: &Toast, activity: &Activity) -> bool {
    let Some((answers, left)) = activity.answers.as_ref().zip(toast.left) else { return false };
    !toast.is_alert && toast.appeared < *answers.start() && left <= answers.end() + FADING
}

fn unanswered(observation: &Observation) -> impl Iterator<Item = Doubt> {
    observation.activity.unanswered.iter().map(|request| Doubt::Unanswered(request.line.clone()))
}

/// The view as it would be if a toast that has gone were still there.
fn with(view: &View, toast: &Toast) -> View {
    let mut view = view.clone();
    view.facts.append(&toast.text, toast.drawn.as_deref());
    view.matches.extend(toast.matches.iter().cloned());
    view
}

/// The view as it would be with nothing on the page but this toast.
fn only(view: &View, toast: &Toast) -> View {
    let Facts { url, title, .. } = &view.facts;
    let facts = Facts { url: url.clone(), title: title.clone(), text: toast.text.clone(), drawn: toast.drawn.clone() };
    let showing = view.matches.iter().filter(|seen| seen.toast.as_ref() == Some(&toast.id));
    View { facts, matches: showing.chain(&toast.matches).cloned().collect(), mocked: None }
}
