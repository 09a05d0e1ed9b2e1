//! Syntax errors: what the author probably meant, and how to read on past them.
//!
//! The parser stops at its first error. Each error is explained from the text around it, that text is overwritten
//! byte for byte with something harmless, and the file is parsed again.

use std::borrow::Cow;
use std::ops::Range;

use granit_parser::{ErrorKind, ScanError};

use super::Parsed;
use super::build::{BuildError, Mask, Origin, build, offset_of, too_long};
use super::lines::{self, FALSE_SPACES, margin};
use super::pieces::parse_long;
use super::size::has_longer_list;
use crate::limits;
use crate::syntax::Span;
use crate::syntax::diagnostic::{Code, Diagnostic, Edit};

/// Reading on costs a parse for each error, so it ends after this many errors or this many bytes.
const MOST_ERRORS: usize = 50;
const MOST_BYTES: usize = 16 << 20;
/// How far above an error its cause is sought.
const LINES_BACK: usize = 50;
/// A longer line was written by a program, and is not searched for slips of the hand.
const LONGEST_LINE: usize = 4000;

/// The tree of `text`, which is source number `file`, and all that is wrong with it as YAML.
pub(crate) fn parse(file: usize, text: &str) -> Parsed {
    if has_longer_list(text, limits::CASES) {
        return Parsed { diagnostics: vec![too_long(Span::new(file, 0..0))], damage: Some(0), ..Parsed::default() };
    }
    if let Some(parsed) = parse_long(file, text) {
        return parsed;
    }
    let mut recovery =
        Recovery { file, source: text, patched: text.into(), masked: Vec::new(), found: Parsed::default() };
    for _ in 0..(MOST_BYTES / (text.len() + 1)).clamp(1, MOST_ERRORS) {
        match build(file, text, Origin::default(), &recovery.patched, &recovery.masked) {
            Ok(mut parsed) => {
                parsed.diagnostics.append(&mut recovery.found.diagnostics);
                return Parsed { damage: parsed.damage.into_iter().chain(recovery.found.damage).min(), ..parsed };
            }
            Err(BuildError::Refused(diagnostic)) => {
                recovery.report(*diagnostic);
                break;
            }
            Err(BuildError::Syntax(error)) => recovery.mend(&error),
        }
    }
    Parsed { damage: Some(0), ..recovery.found }
}

struct Recovery<'a> {
    file: usize,
    source: &'a str,
    patched: Cow<'a, str>,
    masked: Vec<Mask>,
    found: Parsed,
}

impl Recovery<'_> {
    /// Tries each known cause in turn. Each says whether it was the one, and if so has reported and overwritten it.
    fn mend(&mut self, error: &ScanError) {
        let (at, kind) = (offset_of(*error.marker(), self.source), error.kind());
        let lines = self.lines_up_to(at);
        let line = lines.first().cloned().unwrap_or(at..at);
        let is_explained = self.conflict()
            || self.false_spaces(&line, kind)
            || line.len() <= LONGEST_LINE
                && (lines.iter().take(2).any(|line| self.colon(line))
                    || lines.iter().any(|line| self.foreign(line))
                    || lines.iter().take(2).any(|line| self.bare_value(line, kind))
                    || lines.iter().any(|line| self.unclosed(line, kind))
                    || self.bare_text(&line, kind));
        if !is_explained {
            self.give_up_on(&line, error, at);
        }
    }

    /// The lines that hold something, from the one at `offset` upwards.
    fn lines_up_to(&self, offset: usize) -> Vec<Range<usize>> {
        let end = self.patched[offset..].find(['\n', '\r']).map_or(self.patched.len(), |length| offset + length);
        let mut next = end + 1;
        let lines = self.patched[..end].rsplit(['\n', '\r']).filter_map(|line| {
            next -= line.len() + 1;
            (!line.trim().is_empty() && !line.trim().starts_with('#')).then(|| next..next + line.trim_end().len())
        });
        lines.take(LINES_BACK).collect()
    }

    fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.file, range)
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.found.diagnostics.push(diagnostic);
    }

    /// Writes `start`, and then `filler` to the end of the range.
    fn overwrite(&mut self, range: Range<usize>, start: &str, filler: &str) {
        self.patched
            .to_mut()
            .replace_range(range.clone(), &(start.to_owned() + &filler.repeat(range.len() - start.len())));
    }

    fn lose(&mut self, offset: usize) {
        self.found.damage = Some(self.found.damage.map_or(offset, |first| first.min(offset)));
    }

    fn blank(&mut self, range: Range<usize>) {
        self.lose(range.start);
        self.overwrite(range, "", " ");
    }

    fn mask(&mut self, range: Range<usize>, is_text: bool) {
        self.overwrite(range.clone(), "", "_");
        if !is_text {
            self.lose(range.start);
        }
        self.masked.push(Mask { range, is_text });
    }

    fn parts(&self, line: &Range<usize>) -> (usize, usize) {
        let (content, value) = lines::parts(&self.patched[line.clone()]);
        (line.start + content, line.start + value)
    }

    /// Both sides of a conflict are there, so nothing after its start can be trusted.
    fn conflict(&mut self) -> bool {
        let Some((start, _)) = lines::located(&self.patched).find(|(_, line)| line.starts_with("<<<<<<<")) else {
            return false;
        };
        let diagnostic = Diagnostic::new(Code::Syntax, self.span(start..start + 7), "a merge conflict is unresolved");
        self.report(diagnostic.help("keep one side, or both, and remove the marks"));
        self.blank(start..self.patched.len());
        true
    }

    /// Reports all the file's indenting tabs and odd spaces at once, because they can only be mended together.
    fn false_spaces(&mut self, line: &Range<usize>, kind: &ErrorKind) -> bool {
        let marks = lines::located(&self.patched).flat_map(|(start, line)| {
            let mark = move |(at, c): (usize, char)| {
                FALSE_SPACES.iter().find(|it| it.0 == c).map(|it| (start + at..start + at + c.len_utf8(), it.1))
            };
            line[..margin(line)].char_indices().filter(|_| !line.trim().is_empty()).filter_map(mark)
        });
        let marks: Vec<(Range<usize>, Option<usize>)> = marks.collect();
        // Inside brackets, and so in all of JSON, tabs are fine.
        let is_cause = |mark: &Range<usize>| line.contains(&mark.start) || *kind == ErrorKind::TabInPlainScalar;
        let Some((first, width)) = marks.iter().find(|(mark, _)| is_cause(mark) && !is_in_brackets(kind)).cloned()
        else {
            return false;
        };
        let edits = |tab: usize| -> Vec<Edit> {
            let edit = |(mark, width): &(Range<usize>, Option<usize>)| Edit {
                span: self.span(mark.clone()),
                text: " ".repeat(width.unwrap_or(tab)),
            };
            marks.iter().map(edit).collect()
        };
        let mends = |edits: &Vec<Edit>| {
            let text = Edit::apply(self.source, edits);
            text.len() < MOST_BYTES / 4 && parse(self.file, &text).damage.is_none()
        };
        let what = if width.is_none() { "tabs" } else { "full-width or no-break spaces" };
        let diagnostic = Diagnostic::new(Code::Tab, self.span(first), format!("YAML cannot be indented with {what}"));
        self.report(match [2, 4, 6, 8].into_iter().map(edits).find(mends) {
            Some(edits) => diagnostic.edits("indent with plain spaces", edits),
            None => diagnostic.help("indent with plain spaces"),
        });
        self.blank(marks[0].0.start..self.patched.len());
        true
    }

    /// A line that came along when the text was copied.
    fn foreign(&mut self, line: &Range<usize>) -> bool {
        let text = &self.patched[line.clone()];
        let message = match text {
            _ if text.starts_with("```") => "this Markdown fence is not part of the file",
            _ if text.trim_start().starts_with("//") => "`//` is no comment in YAML or JSON",
            _ => return false,
        };
        let span = self.span(line.clone());
        self.report(Diagnostic::new(Code::Syntax, span, message).help("remove the line"));
        self.overwrite(line.clone(), "", " ");
        true
    }

    fn colon(&mut self, line: &Range<usize>) -> bool {
        let Some(diagnostic) = lines::bad_colon(self.file, line.start, &self.patched[line.clone()]) else {
            return false;
        };
        let mut colon = diagnostic.span.range();
        // A wide character has the bytes for a colon and a space. A lone colon has to take them from the value.
        if colon.len() == 1 {
            colon.end = line.end;
            self.lose(colon.start);
        }
        self.overwrite(colon, ":", " ");
        self.report(diagnostic);
        true
    }

    /// `{ value: ${x} }`, `{ count: >= 3 }` and `{ selector: #id }`.
    fn bare_value(&mut self, line: &Range<usize>, kind: &ErrorKind) -> bool {
        let text = &self.patched[line.clone()];
        let cause = |value: &str| match value {
            _ if value.contains("${") => Some("inside brackets, `${…}` needs quotes"),
            _ if value.starts_with('>') => Some("text that starts with > needs quotes around all of it"),
            _ if value.starts_with("# ") || value.contains(" # ") => None,
            _ if value.starts_with('#') || value.contains(" #") => {
                Some("this `#` starts a comment unless it is in quotes")
            }
            _ => None,
        };
        let found = lines::bare_values(text, is_in_brackets(kind))
            .find_map(|value| Some((cause(&text[value.clone()])?, value)));
        found
            .map(|(message, value)| self.needs_quotes(line.start + value.start..line.start + value.end, message))
            .is_some()
    }

    fn needs_quotes(&mut self, range: Range<usize>, message: &str) {
        let span = self.span(range.clone());
        self.report(Diagnostic::new(Code::NeedsQuotes, span, message).quote(span, &self.source[range.clone()]));
        self.mask(range, true);
    }

    /// A quote or bracket that `line` opens and that is never closed.
    fn unclosed(&mut self, line: &Range<usize>, kind: &ErrorKind) -> bool {
        let value = self.parts(line).1;
        let rest = &self.patched[value..];
        let marks = lines::open_marks(&rest[..line.end - value]);
        let Some(&(at, mark)) = marks.last().filter(|_| rest.starts_with(['"', '\'', '[', '{'])) else { return false };
        if *kind == ErrorKind::UnknownQuotedScalarEscape
            || lines::is_closed_below(&self.source[value..], margin(&self.patched[line.clone()]))
        {
            return false;
        }
        let opens_a_block = value + at + 1 == line.end && self.patched.trim_start().starts_with(['{', '[']);
        self.report(Diagnostic::new(
            Code::Syntax,
            self.span(value + at..value + at + 1),
            format!("this `{mark}` is never closed"),
        ));
        if opens_a_block {
            self.blank(0..self.patched.len())
        } else {
            self.mask(value..line.end, false)
        }
        true
    }

    /// Text in which YAML sees one of its own marks.
    fn bare_text(&mut self, line: &Range<usize>, kind: &ErrorKind) -> bool {
        let (content, value) = self.parts(line);
        let is_item = self.patched[line.start..content].contains('-');
        let has_our_key = self.patched[content..value].starts_with(|c: char| c.is_ascii_lowercase() || c == '<');
        let start = if is_item && !has_our_key { content } else { value };
        let text = &self.patched[start..line.end];
        let text = text.split(" # ").next().unwrap_or(text).trim_end();
        let is_whole = |open: char, close: char| text.starts_with(open) && text.ends_with(close);
        let message = match text.chars().next() {
            _ if start == content && !is_item || text.ends_with(',') || is_in_brackets(kind) => return false,
            _ if is_whole('[', ']') || is_whole('{', '}') => return false,
            Some('"' | '\'') if !is_after_quote(kind) => return false,
            Some('*') if text.is_ascii() && !text.contains(' ') => return false,
            Some(mark @ ('"' | '\'' | '[' | '{' | '@' | '`' | '%' | '*' | '|' | '>')) => {
                format!("text that starts with {mark} needs quotes around all of it")
            }
            _ if text.contains(": ") || text.ends_with(':') => "text with `: ` in it needs quotes".to_owned(),
            _ => return false,
        };
        self.needs_quotes(start..start + text.len(), &message);
        true
    }

    fn give_up_on(&mut self, line: &Range<usize>, error: &ScanError, at: usize) {
        let (content, value) = self.parts(line);
        let is_misplaced = is_about_indentation(error.kind());
        // After text has been left out, a further error may be only an effect of that.
        if self.found.damage.is_none() {
            let at = at.clamp(line.start, line.end);
            let start = line.start + margin(&self.patched[line.clone()]);
            let range = if is_misplaced { start..line.end } else { at..self.source.ceil_char_boundary(at + 1) };
            self.report(unexplained(error, self.span(range)));
        }
        if self.patched[line.clone()].trim().is_empty() {
            self.blank(0..self.patched.len());
        } else if is_misplaced || value == content || self.patched[value..line.end].starts_with('_') {
            self.blank(line.clone());
        } else {
            self.mask(value..line.end, false);
        }
    }
}

fn unexplained(error: &ScanError, span: Span) -> Diagnostic {
    let syntax = |message: &str| Diagnostic::new(Code::Syntax, span, message);
    match error.kind() {
        kind if is_about_indentation(kind) => syntax("this line does not fit with the lines above it")
            .help("items of a list start with `- `, keys end with `: `, and both line up with their siblings"),
        kind if is_in_brackets(kind) || is_after_quote(kind) => {
            syntax("a `,` or a closing bracket is missing before this")
                .help("a full-width `，` does not count, and text with `: ` or brackets in it needs quotes")
        }
        ErrorKind::UnknownQuotedScalarEscape | ErrorKind::InvalidQuotedScalarHexEscape => {
            syntax("inside double quotes, a backslash starts an escape, and this is not one")
                .help("use single quotes, or write `\\\\`")
        }
        ErrorKind::UnknownAnchor => syntax("no anchor of this name is defined above"),
        _ => syntax(&format!("this is not valid YAML: {}", error.info())),
    }
}

fn is_after_quote(kind: &ErrorKind) -> bool {
    matches!(kind, ErrorKind::InvalidTrailingSingleQuotedScalar | ErrorKind::InvalidTrailingDoubleQuotedScalar)
}

fn is_in_brackets(kind: &ErrorKind) -> bool {
    matches!(kind, ErrorKind::ExpectedFlowMappingSeparator | ErrorKind::ExpectedFlowSequenceSeparator)
}

fn is_about_indentation(kind: &ErrorKind) -> bool {
    use ErrorKind::*;
    matches!(
        kind,
        ExpectedBlockMappingKey
            | ExpectedBlockSequenceEntry
            | ExpectedDocumentStart
            | BlockSequenceEntryNotAllowed
            | MappingValueNotAllowed
            | SimpleKeyExpected
            | InvalidIndentation
    )
}
