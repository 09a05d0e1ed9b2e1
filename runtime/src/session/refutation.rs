//! Putting a false check into words.

use burunner_compiler::expr::PageField;

use super::Stop;
use super::sought::{Sought, nearest};
use crate::event::{ClueKind, FailureKind};
use crate::judge::{Predicate, Refutation, Unfit, Verdict};
use crate::page::{Fault, FaultKind, Observation, Subject};
use crate::values::variables::Variables;

const LONGEST_QUOTE: usize = 300;
const MOST_QUOTES: usize = 12;

pub fn explain(predicate: &Predicate, why: Refutation, observation: Observation, variables: &Variables) -> Stop {
    let Observation { obstacle, listed, hint, view, .. } = observation;
    let sought = predicate.expression().and_then(|expr| Sought::in_expression(expr, variables));
    let secrets = variables.secrets();
    let expected = &predicate.expected;
    let target = match &predicate.query.subject {
        Subject::Elements(target, _) => target.to_string(),
        Subject::Page(_) => String::new(),
    };
    let failed = |found: String| {
        let step = if predicate.is_extraction() { "cannot extract" } else { "assertion failed" };
        let claim = match &sought {
            Some(sought) => format!("that {}", sought.claim()),
            None if predicate.expression().is_some() => expected.clone(),
            None => format!("that {expected}"),
        };
        let stop = Stop::untrue(format!("{step}: {expected}"));
        if found.is_empty() { stop } else { stop.with_mismatch(claim, found) }
    };
    // A missing element makes a check false. An extraction reports it as an action would, so that it can be healed.
    let missing = |fault: Fault| match fault.kind() {
        FaultKind::Absent if !predicate.is_extraction() => failed(format!("that {fault}")),
        _ => fault.into(),
    };
    let quote = |text: &str| secrets.excerpt(text, LONGEST_QUOTE);
    let with_nearest = |mut stop: Stop, text: &str, sought: &str| {
        let text = secrets.hide(text);
        let line = nearest(&text, &secrets.hide(sought)).filter(|line| *line != quote(&text));
        stop.clues.extend(line.map(|line| ClueKind::Nearest.with(format!("\"{line}\""))));
        stop
    };
    match why {
        Refutation::Obstacle => missing(obstacle.unwrap_or(Fault::KeptChanging)),
        Refutation::False(Verdict::NoMatch | Verdict::Holds) => missing(Fault::NoMatch { target, hint }),
        Refutation::False(Verdict::SeveralMatches) => Fault::SeveralMatches { target, listed }.into(),
        Refutation::False(Verdict::WrongCount(1)) if !listed.is_empty() && !listed.contains('\n') => failed(listed),
        Refutation::False(Verdict::WrongCount(1)) => failed(format!("1 match{listed}")),
        Refutation::False(Verdict::WrongCount(count)) => failed(format!("{count} matches{listed}")),
        Refutation::False(Verdict::Differs(_)) if let Some(Sought { field, text, .. }) = &sought => {
            let found = view.facts.get(*field);
            let stop = failed(format!("\"{}\"", quote(found)));
            if *field == PageField::Text { with_nearest(stop, found, text) } else { stop }
        }
        Refutation::False(Verdict::Differs(found)) => {
            let mut quotes: Vec<String> = found.iter().take(MOST_QUOTES).map(|text| quote(text)).collect();
            quotes.extend((found.len() > MOST_QUOTES).then(|| format!("and {} more", found.len() - MOST_QUOTES)));
            let (stop, texts) = (failed(quotes.join(", ")), view.matches.iter().map(|seen| &*seen.text));
            let is_cut = found.len() > MOST_QUOTES || quotes.iter().any(|quote| quote.ends_with('…'));
            match predicate.sought_text().filter(|_| is_cut) {
                Some(text) => with_nearest(stop, &texts.collect::<Vec<_>>().join("\n"), text),
                None => stop,
            }
        }
        Refutation::False(Verdict::Unevaluable(error)) => {
            let message = format!("cannot evaluate `{expected}`: {error}");
            Stop::new(Stop::from(error).cause, message).with_kind(FailureKind::Suite)
        }
        Refutation::LeftoverToast(text) => failed(format!("only the toast \"{}\" of an earlier action", quote(&text)))
            .with_help("a toast proves only the action that brought it up; check it right after that one"),
        Refutation::ShownInToast(text) => failed(format!("it in the toast \"{}\", which has since gone", quote(&text)))
            .with_help("if that toast is expected, check it in a step before this one"),
        Refutation::NotLive(why) => failed(format!("that {why}")).with_help("an absence needs a live page"),
        Refutation::UnansweredWrite(request) => failed(format!("that {request} has not been answered"))
            .with_help("until it is, the absence proves nothing; `step_timeout` sets how long it may take"),
    }
}

/// A check that stands for a sentence fails under that sentence. What it expected then tells how it was read.
pub fn in_words_of(sentence: Option<String>, mut stop: Stop) -> Stop {
    if let Some(sentence) = sentence.filter(|_| stop.kind == FailureKind::FalseClaim && stop.failure.mismatch.is_some())
    {
        stop.failure.message = format!("assertion failed: {sentence}");
    }
    stop
}

impl From<Unfit> for Stop {
    fn from(unfit: Unfit) -> Self {
        let stop = Self::mistake(unfit.to_string());
        match unfit {
            Unfit::CannotFail(_) => {
                stop.with_help("one of its values is empty, or its pattern or count allows anything")
            }
            _ => stop,
        }
    }
}
