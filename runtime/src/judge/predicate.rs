//! What must be true of a page, and whether it is true of one view of it.

use std::ops::RangeInclusive;

use burunner_compiler::expr::{EvalError, Expr, Scope, Value};
use burunner_compiler::plan::{Action, Check, Order, Target, count_range};
use regex::Regex;

use super::expression::PageScope;
use super::matching::{self, Matching};
use super::order;
use crate::page::{Aspect, Query, Seen, Subject, View};

pub struct Predicate {
    /// What the page has to be asked.
    pub query: Query,
    /// The check as a step shows it.
    pub expected: String,
    test: Test,
    matching: Matching,
    is_extraction: bool,
}

enum Test {
    Expression(Expr),
    Count(RangeInclusive<usize>),
    Texts(Vec<String>),
    Sorted(Order),
    /// There is exactly one match, and it has the property.
    One(Property),
    Every(Property),
    Any(Property),
}

enum Property {
    Exists,
    Equals(String),
    Contains(String),
    Lacks(String),
    Matches(Regex),
    Value(String),
    Checked(bool),
    Enabled(bool),
}

#[derive(Debug, PartialEq)]
pub enum Verdict {
    Holds,
    NoMatch,
    /// One match was needed.
    SeveralMatches,
    WrongCount(usize),
    /// What was found instead. Each part may be long, and may hold a secret.
    Differs(Vec<String>),
    Unevaluable(EvalError),
}

/// Why a check cannot be judged on any page.
#[derive(Debug, thiserror::Error)]
pub enum Unfit {
    #[error("`{0}` is not a count; write one such as 3 or \">= 3\"")]
    NotACount(String),
    #[error(transparent)]
    NotAPattern(#[from] regex::Error),
    #[error("`{0}` cannot be asked of each element by itself")]
    NotAboutOneElement(String),
    #[error("this check is true of any page, so it proves nothing: {0}")]
    CannotFail(String),
}

impl Predicate {
    /// Nothing for an action that neither checks nor extracts.
    pub fn of_action(
        action: &Action<String>,
        variables: &dyn Scope,
        matching: Matching,
    ) -> Result<Option<Self>, Unfit> {
        match action {
            Action::Check { target, check } => Self::of_check(target, check, matching),
            Action::Assert(expr) => Self::of_expression(expr, variables, matching),
            Action::Extract { target, all, pattern, attribute, .. } => {
                Self::of_extraction(target, *all, pattern.as_deref(), attribute.as_deref())
            }
            _ => return Ok(None),
        }
        .map(Some)
    }

    pub fn of_check(target: &Target<String>, check: &Check<String>, matching: Matching) -> Result<Self, Unfit> {
        let expected = format!("{target} {check}");
        if let Some((region, text)) = region_and_text(target, check).filter(|_| matching == Matching::Sentence) {
            let (subject, test) =
                (Subject::Elements(Box::new(region), Aspect::Text), Test::Every(Property::Lacks(text)));
            let query = Query { subject, is_about_set: true, is_about_absence: true };
            return Ok(Self { query, expected, test, matching, is_extraction: false });
        }
        if cannot_fail(check) {
            return Err(Unfit::CannotFail(expected));
        }
        let test = Test::of(check)?;
        let aspect = match check.innermost() {
            _ if let Some(name) = check.attribute() => Aspect::Attribute(name.clone()),
            Check::Visible(_) => Aspect::Presence,
            Check::Count(_) => Aspect::Count,
            Check::Value(_) => Aspect::Value,
            Check::Checked(_) => Aspect::Checked,
            Check::Enabled(_) => Aspect::Enabled,
            _ => Aspect::Text,
        };
        let is_about_set = !matches!(test, Test::One(_)) && *check != Check::Visible(true);
        let is_about_absence = match &test {
            Test::Count(counts) => counts.contains(&0),
            Test::Texts(texts) => texts.is_empty(),
            _ => false,
        };
        let query =
            Query { subject: Subject::Elements(Box::new(target.clone()), aspect), is_about_set, is_about_absence };
        Ok(Self { query, expected, test, matching, is_extraction: false })
    }

    pub fn of_expression(expr: &Expr, variables: &dyn Scope, matching: Matching) -> Result<Self, Unfit> {
        let is_empty = |needle: &Expr| needle.eval(variables).is_ok_and(|it| matching::equals(&it.to_string(), ""));
        if expr.needles().iter().any(is_empty) {
            return Err(Unfit::CannotFail(expr.to_string()));
        }
        let mut query = Query::of_page(&expr.page_fields());
        query.is_about_absence = expr.asserts_absence();
        query.is_about_set = query.is_about_absence && query.reads_page_text();
        Ok(Self {
            query,
            expected: expr.to_string(),
            test: Test::Expression(expr.clone()),
            matching,
            is_extraction: false,
        })
    }

    /// That there is something to extract. [`Self::extract`] then gives it.
    pub fn of_extraction(
        target: &Target<String>,
        all: bool,
        pattern: Option<&str>,
        attribute: Option<&str>,
    ) -> Result<Self, Unfit> {
        let property = pattern.map(Regex::new).transpose()?.map_or(Property::Exists, Property::Matches);
        let aspect = attribute.map_or(Aspect::Text, |name| Aspect::Attribute(name.to_owned()));
        let source = aspect.key(target);
        let subject = Subject::Elements(Box::new(target.clone()), aspect);
        Ok(Self {
            query: Query { subject, is_about_set: all, is_about_absence: false },
            expected: pattern.map_or_else(|| format!("{source} can be read"), |it| format!("{source} matches /{it}/")),
            test: if all { Test::Every(property) } else { Test::One(property) },
            matching: Matching::Typed,
            is_extraction: true,
        })
    }

    pub fn judge(&self, view: &View, variables: &dyn Scope) -> Verdict {
        let matches = self.matches_in(view);
        let verdict = |holds, found| if holds { Verdict::Holds } else { Verdict::Differs(found) };
        match (&self.test, matches.as_slice()) {
            (Test::Expression(expr), _) => {
                let scope = PageScope { variables, facts: &view.facts, matching: self.matching };
                match expr.eval(&scope).and_then(|value| value.truth()) {
                    Ok(true) => Verdict::Holds,
                    Ok(false) => Verdict::Differs(scope.inputs_of(expr)),
                    Err(error) => Verdict::Unevaluable(error),
                }
            }
            (Test::Count(counts), _) if counts.contains(&matches.len()) => Verdict::Holds,
            (Test::Count(_), _) => Verdict::WrongCount(matches.len()),
            (Test::Texts(texts), []) if texts.is_empty() => Verdict::Holds,
            (_, []) => Verdict::NoMatch,
            (Test::Texts(texts), _) => {
                let is_same = |(seen, text): (&&Seen, &String)| self.has(seen, &Property::Equals(text.clone()));
                let found = matches.iter().map(|seen| self.shown(seen, &Property::Exists));
                verdict(matches.len() == texts.len() && matches.iter().zip(texts).all(is_same), found.collect())
            }
            (Test::Sorted(order), _) => {
                let texts: Vec<&str> = matches.iter().map(|seen| self.text_of(seen).unwrap_or_default()).collect();
                order::check(&texts, *order)
                    .map_or_else(|why| Verdict::Differs(vec![why.to_string()]), |()| Verdict::Holds)
            }
            (Test::One(property), [only]) => verdict(self.has(only, property), vec![self.shown(only, property)]),
            (Test::One(_), _) => Verdict::SeveralMatches,
            (Test::Every(property), _) => {
                let numbered = matches.iter().zip(1..).filter(|(seen, _)| !self.has(seen, property));
                let found =
                    numbered.map(|(seen, at)| format!("{} ({at} of {})", self.shown(seen, property), matches.len()));
                let found: Vec<String> = found.collect();
                verdict(found.is_empty(), found)
            }
            (Test::Any(property), _) if matches.iter().any(|seen| self.has(seen, property)) => Verdict::Holds,
            (Test::Any(property), _) => {
                Verdict::Differs(matches.iter().map(|seen| self.shown(seen, property)).collect())
            }
        }
    }

    /// The value in a view that an extraction holds of.
    pub fn extract(&self, view: &View) -> Value {
        let pattern = match &self.test {
            Test::One(Property::Matches(pattern)) | Test::Every(Property::Matches(pattern)) => Some(pattern),
            _ => None,
        };
        if let (Some(value), None) = (&view.mocked, pattern)
            && (!self.query.is_about_set || value.items().is_some())
        {
            return value.clone();
        }
        let mut values = view.matches.iter().map(|seen| {
            let text = self.text_of(seen).unwrap_or_default();
            let groups = pattern.and_then(|pattern| pattern.captures(text));
            let part = groups.and_then(|groups| groups.iter().skip(1).flatten().next().or(groups.get(0)));
            Value::Loose(part.map_or(text, |part| part.as_str()).to_owned())
        });
        if self.query.is_about_set { Value::list(values) } else { values.next().unwrap_or(Value::None) }
    }

    pub fn expression(&self) -> Option<&Expr> {
        if let Test::Expression(expr) = &self.test { Some(expr) } else { None }
    }

    /// The text that elements are to have, or to lack.
    pub fn sought_text(&self) -> Option<&str> {
        let (Test::One(property) | Test::Every(property) | Test::Any(property)) = &self.test else { return None };
        match property {
            Property::Equals(text) | Property::Contains(text) | Property::Lacks(text) => Some(text),
            _ => None,
        }
    }

    pub fn is_extraction(&self) -> bool {
        self.is_extraction
    }

    /// Whether it says that some one thing shows, which is all that a toast or a passing state can prove.
    pub(super) fn is_about_one_thing(&self) -> bool {
        match self.test {
            Test::Expression(_) => self.query.reads_page_text() && !self.query.is_about_absence,
            Test::One(_) | Test::Any(_) => true,
            _ => false,
        }
    }

    /// Whether it holds of `view` only by what has changed since the page's text was `before`.
    pub(super) fn came_true(&self, view: &View, before: &str, variables: &dyn Scope) -> bool {
        let (Test::One(property) | Test::Any(property)) = &self.test else {
            let mut earlier = view.clone();
            (earlier.facts.text, earlier.facts.drawn) = (before.to_owned(), None);
            return self.judge(&earlier, variables) != Verdict::Holds;
        };
        let is_new = |text: &str| !matching::contains(&before.to_lowercase(), &text.to_lowercase(), self.matching);
        view.matches.iter().filter(|seen| self.has(seen, property)).all(|seen| {
            seen.is_changed
                && match property {
                    _ if self.attribute().is_some() => true,
                    Property::Equals(text) | Property::Contains(text) => is_new(text),
                    Property::Exists | Property::Matches(_) => seen.text.is_empty() || is_new(&seen.text),
                    Property::Checked(_) | Property::Enabled(_) => true,
                    Property::Value(_) | Property::Lacks(_) => false,
                }
        })
    }

    /// The page takes any part of a text for `has_text`, but a sentence's "Order 1" is not in "Order 10".
    fn matches_in<'a>(&self, view: &'a View) -> Vec<&'a Seen> {
        let part = match &self.query.subject {
            Subject::Elements(target, _) if target.nth.or(target.from_end).is_none() => target.has_text.as_ref(),
            _ => None,
        };
        let has_only_a_piece = |seen: &Seen, part: &String| {
            matching::contains(&seen.text, part, Matching::Typed)
                && !matching::contains(&seen.text, part, self.matching)
        };
        view.matches.iter().filter(|seen| part.is_none_or(|part| !has_only_a_piece(seen, part))).collect()
    }

    fn attribute(&self) -> Option<&str> {
        match &self.query.subject {
            Subject::Elements(_, Aspect::Attribute(name)) => Some(name),
            _ => None,
        }
    }

    /// None where an attribute is read, and the element lacks it.
    fn text_of<'a>(&self, seen: &'a Seen) -> Option<&'a str> {
        if self.attribute().is_some() { seen.attribute.as_deref() } else { Some(&seen.text) }
    }

    fn has(&self, seen: &Seen, property: &Property) -> bool {
        let Some(text) = self.text_of(seen) else { return false };
        let drawn = seen.drawn.as_deref();
        match property {
            Property::Exists => true,
            Property::Equals(expected) if self.matching == Matching::Sentence && self.attribute().is_none() => {
                let mut readings = seen.without_buttons.as_deref().into_iter().chain([text]);
                readings.any(|text| matching::compare(text, drawn, expected, matching::says))
            }
            Property::Equals(expected) => matching::compare(text, drawn, expected, matching::equals),
            Property::Contains(part) => {
                matching::compare(text, drawn, part, |text, part| matching::contains(text, part, self.matching))
            }
            Property::Lacks(part) => !self.has(seen, &Property::Contains(part.clone())),
            Property::Matches(pattern) => pattern.is_match(text),
            Property::Value(value) => seen.values.contains(value),
            Property::Checked(wanted) => seen.checked == Some(*wanted),
            Property::Enabled(wanted) => seen.enabled == Some(*wanted),
        }
    }

    /// What an element has in the way of `property`, to follow "found".
    fn shown(&self, seen: &Seen, property: &Property) -> String {
        let quoted = |text: &str| format!("\"{text}\"");
        let state = |state: Option<bool>, yes: &str, no: &str, neither: &str| {
            state.map_or(neither, |is| if is { yes } else { no }).to_owned()
        };
        match property {
            Property::Value(_) => seen.values.first().map_or("no field".into(), |value| quoted(value)),
            Property::Checked(_) => state(seen.checked, "it checked", "it unchecked", "nothing that can be checked"),
            Property::Enabled(_) => state(seen.enabled, "it enabled", "it disabled", "nothing that can be disabled"),
            _ => self.text_of(seen).map_or("no such attribute".into(), quoted),
        }
    }
}

/// Whether `check` is true of any text, or of any number of elements.
pub fn cannot_fail(check: &Check<String>) -> bool {
    // An attribute may be missing.
    check.attribute().is_none() && Test::of(check).is_ok_and(|test| test.cannot_fail())
}

/// A sentence's `{ within: R, text: X, visible: false }` says that R is there, and has no X anywhere in its text.
fn region_and_text(target: &Target<String>, check: &Check<String>) -> Option<(Target<String>, String)> {
    let (mut region, text) = (*target.within.clone()?, target.text.clone()?);
    region.frame = region.frame.or(target.frame.clone());
    let has_no_other_key = Target { within: None, text: None, frame: None, ..target.clone() } == Target::default();
    (has_no_other_key && *check == Check::Visible(false)).then_some((region, text))
}

impl Test {
    fn of(check: &Check<String>) -> Result<Self, Unfit> {
        Ok(match check {
            Check::Visible(true) => Self::Any(Property::Exists),
            Check::Visible(false) => Self::Count(0..=0),
            Check::Count(count) => Self::Count(count_range(count).ok_or_else(|| Unfit::NotACount(count.clone()))?),
            Check::Texts(texts) => Self::Texts(texts.clone()),
            Check::Sorted(order) => Self::Sorted(*order),
            Check::Every(check) => Self::Every(Property::of(check)?),
            Check::Any(check) => Self::Any(Property::of(check)?),
            Check::Attribute { check, .. } => Self::of(check)?,
            Check::Equals(_)
            | Check::Contains(_)
            | Check::Matches(_)
            | Check::Value(_)
            | Check::Checked(_)
            | Check::Enabled(_) => Self::One(Property::of(check)?),
        })
    }

    fn cannot_fail(&self) -> bool {
        match self {
            Self::Count(counts) => *counts == (0..=usize::MAX),
            Self::One(property) | Self::Every(property) | Self::Any(property) => match property {
                Property::Contains(part) => matching::equals(part, ""),
                Property::Matches(pattern) => ["", "a", "7", "中 ?"].iter().all(|text| pattern.is_match(text)),
                _ => false,
            },
            Self::Expression(_) | Self::Texts(_) | Self::Sorted(_) => false,
        }
    }
}

impl Property {
    fn of(check: &Check<String>) -> Result<Self, Unfit> {
        Ok(match check {
            Check::Visible(true) => Self::Exists,
            Check::Equals(text) => Self::Equals(text.clone()),
            Check::Contains(part) => Self::Contains(part.clone()),
            Check::Matches(pattern) => Self::Matches(Regex::new(pattern)?),
            Check::Value(value) => Self::Value(value.clone()),
            Check::Checked(wanted) => Self::Checked(*wanted),
            Check::Enabled(wanted) => Self::Enabled(*wanted),
            Check::Attribute { check, .. } => Self::of(check)?,
            _ => return Err(Unfit::NotAboutOneElement(check.to_string())),
        })
    }
}
