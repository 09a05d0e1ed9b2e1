//! Runs the grammar within its limits, and says in plain words why a text does not fit it.

use chumsky::Parser;

use super::tree::{Kind, Node};
use super::{Problem, ProblemKind, grammar};

const MAX_BYTES: usize = 10_000;
const MAX_DEPTH: usize = 64;

/// What people type out of habit, or with a Chinese keyboard, and what they mean.
#[rustfmt::skip]
const HABITS: &[(&str, &str)] = &[
    ("===", "=="), ("!==", "!="), ("=>", ">="), ("=<", "<="),
    ("&&", "and"), ("||", "or"), ("!", "not "), ("=", "=="), ("is not", "!="), ("is", "=="), ("AND", "and"),
    ("OR", "or"), ("（", "("), ("）", ")"), ("，", ","), ("＞", ">"), ("＜", "<"), ("“", "\""), ("”", "\""), ("‘", "'"),
    ("’", "'"),
];

pub(super) fn parse(source: &str) -> Result<Node, Vec<Problem>> {
    let too_much = |message: String| vec![Problem::new(ProblemKind::Limit, 0..source.len(), message)];
    let too_deep = || too_much(format!("the expression nests more than {MAX_DEPTH} deep"));
    if source.len() > MAX_BYTES {
        return Err(too_much(format!("the expression is longer than {MAX_BYTES} bytes")));
    }
    if outside_strings(source).any(|(_, _, depth)| depth > MAX_DEPTH) {
        return Err(too_deep());
    }
    let root = (grammar::expression().parse(source).into_result())
        .map_err(|errors| errors.iter().map(|error| explain(source, error.span().start)).collect::<Vec<_>>())?;
    if root.depth > MAX_DEPTH {
        return Err(too_deep());
    }
    let mut problems = Vec::new();
    root.walk(&mut |node| {
        if let Kind::Invalid(problem) = &node.kind {
            problems.push((**problem).clone());
        }
    });
    if problems.is_empty() { Ok(root) } else { Err(problems) }
}

/// Nearly every hole is a bare name, which needs no grammar.
pub(super) fn parse_hole(source: &str) -> Result<Node, Vec<Problem>> {
    grammar::bare_name(source, source.len()).map_or_else(|| parse(source), |name| Ok(Node::new(name, 0..source.len())))
}

/// The bytes before the `}` that ends a hole. After a quote that is never closed, the first `}` does.
pub(super) fn hole_length(text: &str) -> Option<usize> {
    let end = outside_strings(text).take_while(|&(at, ..)| at <= MAX_BYTES).find(|&(_, c, _)| c == '}');
    end.map(|(at, ..)| at).or_else(|| text.find('}'))
}

/// The characters that are not inside a string, with their place and the number of brackets around them.
fn outside_strings(text: &str) -> impl Iterator<Item = (usize, char, usize)> {
    let (mut characters, mut depth) = (text.char_indices(), 0_usize);
    std::iter::from_fn(move || {
        let (at, c) = characters.next()?;
        match c {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            '"' | '\'' => loop {
                match characters.next()?.1 {
                    '\\' => drop(characters.next()),
                    inner if inner == c => break,
                    _ => {}
                }
            },
            _ => {}
        }
        Some((at, c, depth))
    })
}

/// The grammar could not go on at this byte.
fn explain(source: &str, at: usize) -> Problem {
    // It reads into `=` and `===` before it gives up, and the mistake is the whole sign.
    let sign = source[..at].trim_end_matches(['=', '!']).len();
    let is_right = matches!(&source[sign..at], "==" | "!=") && !source[at..].starts_with('=');
    let rest = source[if is_right || source[..sign].ends_with(['<', '>']) { at } else { sign }..].trim_start();
    let at = source.len() - rest.len();
    let Some(first) = rest.chars().next() else { return explain_end(source) };
    let word = rest.split(|c| !grammar::is_name_character(c)).next().filter(|word| !word.is_empty());
    let found = word.unwrap_or(&rest[..first.len_utf8()]);
    match HABITS.iter().find(|(habit, _)| rest.starts_with(habit) && habit.len() >= found.len()) {
        Some((habit, meant)) => {
            Problem::syntax(at..at + habit.len(), format!("write `{}` in place of `{habit}`", meant.trim()))
                .fixed_by(*meant)
        }
        None => Problem::syntax(at..at + found.len(), format!("`{found}` was not expected here")),
    }
}

fn explain_end(source: &str) -> Problem {
    let source = source.trim_end();
    let message = match outside_strings(&format!("{source} ")).last() {
        _ if source.is_empty() => "an expression is missing here",
        Some((at, _, 0)) if at == source.len() => "the expression ends too early",
        Some((at, ..)) if at == source.len() => "a bracket is never closed",
        _ => "a quotation mark is never closed",
    };
    Problem::syntax(0..source.len(), message)
}
