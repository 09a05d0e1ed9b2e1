//! Syntax errors: what the author probably meant, and how to read on past them.
//!
//! The parser stops at its first error. Each error is explained from the text around it, that text is overwritten
//! byte for byte with something harmless, and the file is parsed again.

use std::ops::Range;
use std::sync::LazyLock;

use granit_parser::{ErrorKind, ScanError};
use regex::Regex;

use super::Parsed;
use super::build::{Mask, Stop, build, offset_of};
use crate::diagnostic::{Code, Diagnostic, Edit};
use crate::source::Span;

/// Reading on costs a parse for each error, so it ends after this many errors or this many bytes.
const MOST_ERRORS: usize = 50;
const MOST_BYTES: usize = 16 << 20;
/// How far above an error its cause is sought.
const LINES_BACK: usize = 50;

fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// The indentation and dashes of a line, and then its key if it has one.
static LINE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^( *(?:- +)*)((?:[\w.-]+|"[^"]*"): +)?"#));
/// After a dash only a key of ours counts, since a sentence may start with a word and a colon.
static BAD_COLON: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^ *(?:(?:- +)+[a-z_]+|\w+)(?:(： ?)|(:)(?:[^\s/]|/[^/]|/$))"));
/// A value inside brackets that has a `${…}` and no quotes.
static BARE_HOLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?:[\[,]|: ) *((?:[^\s"'\[\]{},:](?:[^\[\]{},:]|:\S)*?)??\$\{[^}]*\}(?:\$\{[^}]*\}|[^\[\]{},])*)"#)
});

/// The tree of `text`, which is source number `file`, and all that is wrong with it as YAML.
pub(crate) fn parse(file: usize, text: &str) -> Parsed {
    let mut repair = Repair { file, source: text, patched: text.into(), masked: Vec::new(), found: Parsed::default() };
    for _ in 0..(MOST_BYTES / (text.len() + 1)).clamp(1, MOST_ERRORS) {
        match build(file, text, &repair.patched, &repair.masked) {
            Ok(mut parsed) => {
                parsed.diagnostics.append(&mut repair.found.diagnostics);
                return Parsed { damage: parsed.damage.into_iter().chain(repair.found.damage).min(), ..parsed };
            }
            Err(Stop::Refused(diagnostic)) => {
                repair.found.diagnostics.push(*diagnostic);
                break;
            }
            Err(Stop::Syntax(error)) => {
                let before = repair.patched.clone();
                repair.mend(&error);
                if repair.patched == before {
                    break;
                }
            }
        }
    }
    Parsed { damage: Some(0), ..repair.found }
}

/// `text` as a YAML scalar in quotes.
pub(crate) fn quoted(text: &str) -> String {
    if text.contains(['"', '\\']) { format!("'{}'", text.replace('\'', "''")) } else { format!("\"{text}\"") }
}

/// The report on a `line`, which starts at `start`, whose key has a full-width colon or no space after its colon.
pub(crate) fn bad_colon(file: usize, start: usize, line: &str) -> Option<Diagnostic> {
    let found = BAD_COLON.captures(line)?;
    let colon = found.get(1).or(found.get(2))?;
    let span = Span::new(file, start + colon.start()..start + colon.end());
    let diagnostic = match colon.as_str() {
        ":" => Diagnostic::new(Code::Syntax, span, "the colon after a key needs a space after it"),
        _ => Diagnostic::new(Code::FullWidthColon, span, "this key ends in a full-width colon"),
    };
    Some(diagnostic.fix("write `:` and a space", span, if line[colon.end()..].trim().is_empty() { ":" } else { ": " }))
}

struct Repair<'a> {
    file: usize,
    source: &'a str,
    patched: String,
    masked: Vec<Mask>,
    found: Parsed,
}

impl Repair<'_> {
    fn mend(&mut self, error: &ScanError) {
        let at = offset_of(*error.marker(), self.source);
        let lines = self.lines_up_to(at);
        let Some(line) = lines.first().cloned() else { return self.report(self.unexplained(error, at..at)) };
        let _mended = self.conflict()
            || self.tabs(&line)
            || lines.iter().take(2).any(|line| self.colon(line))
            || self.bare_hole(&line)
            || lines.iter().any(|line| self.unclosed(line, error.kind()))
            || self.bare_text(&line, error.kind())
            || self.give_up_on(&line, error, at);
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

    fn overwrite(&mut self, range: Range<usize>, start: &str, filler: &str) {
        self.patched.replace_range(range.clone(), &(start.to_owned() + &filler.repeat(range.len() - start.len())));
    }

    fn mask(&mut self, range: Range<usize>, is_text: bool) {
        self.overwrite(range.clone(), "", "_");
        if !is_text {
            self.lose(range.start);
        }
        self.masked.push(Mask { range, is_text });
    }

    fn lose(&mut self, offset: usize) {
        self.found.damage = Some(self.found.damage.map_or(offset, |first| first.min(offset)));
    }

    /// Where a line's content starts after its dashes, and where its value starts after its key.
    fn parts(&self, line: &Range<usize>) -> (usize, usize) {
        let Some(found) = LINE.captures(&self.patched[line.clone()]) else { return (line.start, line.start) };
        (line.start + found[1].len(), line.start + found[0].len())
    }

    /// Both sides of a conflict are there, so nothing after it can be trusted.
    fn conflict(&mut self) -> bool {
        let mut marks = self.patched.match_indices("<<<<<<< ").map(|(start, _)| start);
        let Some(start) = marks.find(|&start| start == 0 || self.patched[..start].ends_with('\n')) else {
            return false;
        };
        let diagnostic = Diagnostic::new(Code::Syntax, self.span(start..start + 7), "a merge conflict is unresolved");
        self.report(diagnostic.help("keep one side, or both, and remove the marks"));
        self.overwrite(start..self.patched.len(), "", " ");
        self.lose(start);
        true
    }

    /// Reports all the file's indenting tabs at once, because they can only be mended together.
    fn tabs(&mut self, line: &Range<usize>) -> bool {
        let margin = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
        let text = &self.patched[line.clone()];
        let Some(first) = text[..margin(text)].find('\t').map(|at| line.start + at) else { return false };
        let mut start = 0;
        let mut tabs = Vec::new();
        for line in self.patched.split_inclusive('\n') {
            tabs.extend(line[..margin(line)].match_indices('\t').map(|(at, _)| start + at));
            start += line.len();
        }
        let edits = |width: usize| -> Vec<Edit> {
            tabs.iter().map(|&at| Edit { span: self.span(at..at + 1), text: " ".repeat(width) }).collect()
        };
        let mends = |edits: &Vec<Edit>| {
            let text = Edit::apply(self.source, edits.iter());
            text.len() < MOST_BYTES && build(self.file, &text, &text, &[]).is_ok()
        };
        let diagnostic = Diagnostic::new(Code::Tab, self.span(first..first + 1), "YAML cannot be indented with tabs");
        self.report(match [2, 4, 6, 8].into_iter().map(edits).find(mends) {
            Some(edits) => diagnostic.edits("indent with spaces", edits),
            None => diagnostic.help("indent with spaces"),
        });
        let cut = self.patched[..tabs.first().copied().unwrap_or(first)].rfind('\n').map_or(0, |at| at + 1);
        self.overwrite(cut..self.patched.len(), "", " ");
        self.lose(cut);
        true
    }

    fn colon(&mut self, line: &Range<usize>) -> bool {
        let Some(diagnostic) = bad_colon(self.file, line.start, &self.patched[line.clone()]) else { return false };
        let mut colon = diagnostic.span.range();
        // A full-width colon has the bytes for a colon and a space. A narrow one has to take them from the value.
        if colon.len() == 1 {
            colon.end = line.end;
            self.lose(colon.start);
        }
        self.overwrite(colon, ":", " ");
        self.report(diagnostic);
        true
    }

    fn bare_hole(&mut self, line: &Range<usize>) -> bool {
        let text = &self.patched[line.clone()];
        let in_brackets = |start: usize| matches!(open_marks(&text[..start]).last(), Some((_, '[' | '{')));
        let starts_inside = text.trim_end().ends_with(',') || !open_marks(text).is_empty();
        let mut values = BARE_HOLE.captures_iter(text).filter_map(|found| found.get(1));
        let found = values
            .find(|value| in_brackets(value.start()) || starts_inside && open_marks(&text[..value.start()]).is_empty());
        let Some(value) = found else { return false };
        let start = line.start + value.start();
        self.needs_quotes(start..start + value.as_str().trim_end().len(), "inside brackets, `${…}` needs quotes");
        true
    }

    fn needs_quotes(&mut self, range: Range<usize>, message: &str) {
        let span = self.span(range.clone());
        self.report(Diagnostic::new(Code::NeedsQuotes, span, message).quote(span, &self.source[range.clone()]));
        self.mask(range, true);
    }

    /// A quote or bracket that `line` opens and that, as the parser found, is never closed.
    fn unclosed(&mut self, line: &Range<usize>, kind: &ErrorKind) -> bool {
        let value = self.parts(line).1;
        let rest = &self.patched[value..];
        let marks = open_marks(&rest[..line.end - value]);
        let Some(&(at, mark)) = marks.last().filter(|_| rest.starts_with(['"', '\'', '[', '{'])) else { return false };
        if matches!(kind, ErrorKind::UnknownQuotedScalarEscape) || is_closed_below(rest, line, &self.patched) {
            return false;
        }
        let message = format!("this `{mark}` is never closed");
        self.report(Diagnostic::new(Code::Syntax, self.span(value + at..value + at + 1), message));
        self.mask(value..line.end, false);
        true
    }

    /// Text in which YAML sees one of its own marks.
    fn bare_text(&mut self, line: &Range<usize>, kind: &ErrorKind) -> bool {
        let (content, value) = self.parts(line);
        let is_item = self.patched[line.start..content].contains('-');
        let key = &self.patched[content..value];
        let start = if is_item && !key.starts_with(|c: char| c.is_ascii_lowercase()) { content } else { value };
        let text = &self.patched[start..line.end];
        let text = text.split(" # ").next().unwrap_or(text).trim_end();
        let is_whole = |open: char, close: char| text.starts_with(open) && text.trim_end_matches(',').ends_with(close);
        let message = match text.chars().next() {
            _ if start == content && !is_item || text.ends_with(',') => return false,
            _ if is_whole('[', ']') || is_whole('{', '}') => return false,
            Some('"' | '\'') if !is_trailing(kind) => return false,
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

    fn give_up_on(&mut self, line: &Range<usize>, error: &ScanError, at: usize) -> bool {
        let (content, value) = self.parts(line);
        let at = at.clamp(line.start, line.end);
        let end = self.source[at..line.end].chars().next().map_or(at, |first| at + first.len_utf8());
        let is_misplaced = is_about_indentation(error.kind());
        let margin = line.end - self.patched[line.clone()].trim_start_matches(' ').len();
        let diagnostic = self.unexplained(error, if is_misplaced { margin..line.end } else { at..end });
        // One slip of indentation puts the lines below it out of place too.
        if !is_misplaced || self.found.damage.is_none() {
            self.report(diagnostic);
        }
        if is_misplaced || value == content || self.patched[value..line.end].starts_with('_') {
            self.overwrite(line.clone(), "", " ");
            self.lose(line.start);
        } else {
            self.mask(value..line.end, false);
        }
        true
    }

    fn unexplained(&self, error: &ScanError, range: Range<usize>) -> Diagnostic {
        let syntax = |message: &str| Diagnostic::new(Code::Syntax, self.span(range.clone()), message);
        match error.kind() {
            kind if is_about_indentation(kind) => syntax("this line does not fit with the lines above it")
                .help("items of a list start with `- `, keys end with `:`, and both line up with their siblings"),
            ErrorKind::UnknownQuotedScalarEscape | ErrorKind::InvalidQuotedScalarHexEscape => {
                syntax("inside double quotes, a backslash starts an escape, and this is not one")
                    .help("use single quotes, or write `\\\\`")
            }
            ErrorKind::UnknownAnchor => syntax("no anchor of this name is defined above"),
            _ => syntax(&format!("this is not valid YAML: {}", error.info())),
        }
    }
}

fn is_trailing(kind: &ErrorKind) -> bool {
    matches!(kind, ErrorKind::InvalidTrailingSingleQuotedScalar | ErrorKind::InvalidTrailingDoubleQuotedScalar)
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

/// Whether what is open at the start of `rest`, on `line` of `text`, closes within the lines that it may run over.
fn is_closed_below(rest: &str, line: &Range<usize>, text: &str) -> bool {
    let margin = |line: &str| line.len() - line.trim_start().len();
    let outer = margin(&text[line.clone()]);
    let is_inside =
        |line: &&str| margin(line) > outer || line.trim_start().starts_with([']', '}']) || line.trim() == "";
    let mut lines = rest.split_inclusive('\n');
    let length = lines.next().map_or(0, str::len) + lines.take_while(is_inside).map(str::len).sum::<usize>();
    let first_line = rest.find('\n').unwrap_or(rest.len());
    open_marks(&rest[..length]).iter().all(|&(at, _)| at > first_line)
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
