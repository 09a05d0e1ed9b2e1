//! What can be told from the look of lines, where the parser gives no tree.

use std::ops::Range;

use memchr::memchr_iter;
use std::sync::LazyLock;

use regex::Regex;

use super::write::quoted;
use crate::syntax::Span;
use crate::syntax::diagnostic::{Code, Diagnostic};

/// What may stand in front of a line and is no space to YAML, with the spaces that it is as wide as.
pub(super) const FALSE_SPACES: [(char, Option<usize>); 3] = [('\t', None), ('\u{a0}', Some(1)), ('\u{3000}', Some(2))];

fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// The indentation and dashes of a line, and then its key if it has one.
static LINE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^( *(?:- +)*)((?:[\w.<-]+|"[^"]*"): +)?"#));
/// After a dash only a key of ours counts, since a sentence may start with a word and a colon.
static BAD_COLON: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^ *(?:(?:- +)+[a-z_]+|\w+)(?:(： ?|:[\u{a0}\u{3000}])|(:)(?:[^\s/]|/[^/]|/$))"));
/// What follows `[`, `,` or `: ` up to the next such mark, if it has no quotes.
static BARE_VALUE: LazyLock<Regex> = LazyLock::new(|| {
    let piece = r"\$\{[^}]*\}|:[^\s\[\]{},]";
    pattern(&format!(r#"(?:[\[,]|: ) *((?:{piece}|[^\s"'\[\]{{}},:])(?:{piece}|[^\[\]{{}},:])*)"#))
});

/// Where the content of a line starts after its dashes, and where its value starts after its key.
pub(super) fn parts(line: &str) -> (usize, usize) {
    LINE.captures(line).map_or((0, 0), |found| (found[1].len(), found[0].len()))
}

pub(super) fn line_breaks(text: &str) -> u32 {
    let bytes = text.as_bytes();
    let lone_returns = memchr_iter(b'\r', bytes).filter(|at| bytes.get(at + 1) != Some(&b'\n'));
    (memchr_iter(b'\n', bytes).count() + lone_returns.count()) as u32
}

pub(super) fn margin(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// The lines of `text`, each with its offset and its line break.
pub(super) fn located(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |start, line| Some((std::mem::replace(start, *start + line.len()), line)))
}

/// The report on a `line`, which starts at `start`, whose key has a full-width colon or no plain space after it.
pub(crate) fn bad_colon(file: usize, start: usize, line: &str) -> Option<Diagnostic> {
    let found = BAD_COLON.captures(line)?;
    let colon = found.get(1).or(found.get(2))?;
    let span = Span::new(file, start + colon.start()..start + colon.end());
    let diagnostic = match colon.as_str() {
        ":" => Diagnostic::new(Code::Syntax, span, "the colon after a key needs a space after it"),
        ":\u{a0}" | ":\u{3000}" => {
            Diagnostic::new(Code::Syntax, span, "this colon has a no-break or full-width space after it")
        }
        _ => Diagnostic::new(Code::FullWidthColon, span, "this key ends in a full-width colon"),
    };
    Some(diagnostic.fix("write `:` and a space", span, if line[colon.end()..].trim().is_empty() { ":" } else { ": " }))
}

/// The values of a line that have no quotes and are inside brackets, which may have opened on an earlier line.
pub(super) fn bare_values(line: &str, starts_inside: bool) -> impl Iterator<Item = Range<usize>> {
    let has_brackets = starts_inside || line[parts(line).1..].starts_with(['[', '{']);
    let values = BARE_VALUE.captures_iter(line).take_while(move |_| has_brackets).filter_map(|found| found.get(1));
    values.map(|value| value.start()..value.start() + value.as_str().trim_end().len()).filter(move |value| {
        let open = || open_marks(&line[..value.start]).last().map(|&(_, mark)| mark);
        line[value.clone()].contains(['$', '#', '>']) && open().map_or(starts_inside, |mark| matches!(mark, '[' | '{'))
    })
}

/// Whether what opens on the first line of `rest` closes on the lines below that are indented more than `outer`.
pub(super) fn is_closed_below(rest: &str, outer: usize) -> bool {
    let is_inside = |line: &&str| margin(line) > outer || line.trim().is_empty() || line.trim().starts_with([']', '}']);
    let mut lines = rest.split_inclusive('\n');
    let first = lines.next().map_or(0, str::len);
    let length = first + lines.take_while(is_inside).map(str::len).sum::<usize>();
    open_marks(&rest[..length]).iter().all(|&(at, _)| at >= first)
}

/// The brackets, and at most one quote, that are still open at the end of `text`, with their offsets.
pub(crate) fn open_marks(text: &str) -> Vec<(usize, char)> {
    let mut open: Vec<(usize, char)> = Vec::new();
    let mut previous = ',';
    let mut chars = text.char_indices().peekable();
    while let Some((at, c)) = chars.next() {
        match (open.last().map(|&(_, mark)| mark), c) {
            (Some('"'), '\\') => drop(chars.next()),
            (Some('\''), '\'') if chars.next_if(|&(_, next)| next == '\'').is_some() => {}
            (Some('"'), '"') | (Some('\''), '\'') | (Some('['), ']') | (Some('{'), '}') => drop(open.pop()),
            (Some('"' | '\''), _) => {}
            (_, '"' | '\'') if matches!(previous, '[' | '{' | ',' | ':' | '-') => open.push((at, c)),
            (_, '[' | '{') => open.push((at, c)),
            _ => {}
        }
        previous = if c.is_whitespace() { previous } else { c };
    }
    open
}

/// What follows a colon on the lines of the `keys`, and on the lines that are indented below them.
pub(crate) fn values_under(text: &str, keys: &[&str]) -> Vec<Range<usize>> {
    let mut outer = None;
    let value = |(start, line): (usize, &str)| {
        let content = line.trim_start();
        let is_below = |outer: &usize| margin(line) > *outer || line.starts_with('\t') || content.is_empty();
        let is_key = keys.iter().any(|key| content.starts_with(key));
        outer = outer.filter(is_below).or(is_key.then(|| margin(line)));
        let colon = outer.and(line.match_indices([':', '：']).next())?;
        Some(start + colon.0 + colon.1.len()..start + line.len())
    };
    located(text).filter_map(value).collect()
}

impl Diagnostic {
    /// Offers to put `text`, which stands at `span`, in quotes.
    pub(crate) fn quote(self, span: Span, text: &str) -> Self {
        self.fix("put it in quotes", span, quoted(text))
    }
}
