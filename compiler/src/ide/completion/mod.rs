//! What may be written at the cursor.

mod expression;
mod structure;

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::cursor::{Cursor, line_around};
use super::{Analysis, Recognition};
use crate::expr::is_name_character;
use crate::syntax::Files;

pub struct Completions {
    /// What each item replaces. It is on one line.
    pub range: Range<usize>,
    /// The likeliest first.
    pub items: Vec<Completion>,
}

pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    pub detail: Option<String>,
    /// In Markdown.
    pub documentation: Option<String>,
    /// A second line is indented from the start of the first line's text, as in a snippet.
    pub text: String,
    /// The ranges of `text` that the author fills in, in order.
    pub blanks: Vec<Range<usize>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CompletionKind {
    Key,
    Value,
    Variable,
    Column,
    Function,
    Preset,
    File,
    Phrase,
}

/// `is_ours` says that the file is a suite whatever it holds. `files_in` lists the files in and below a folder.
/// An `earlier` analysis of the file saves time.
pub fn complete(
    files: &dyn Files,
    files_in: &dyn Fn(&Path) -> Vec<PathBuf>,
    (path, text): (&Path, &str),
    offset: usize,
    is_ours: bool,
    earlier: Option<&Analysis>,
) -> Option<Completions> {
    let line = line_around(text, offset);
    // The line that is being typed says nothing yet about whose file it is.
    if !is_ours && Recognition::of(path, &[&text[..line.start], &text[line.end..]].concat()) == Recognition::Foreign {
        return None;
    }
    let cursor = Cursor::find(text, offset, earlier.map(Analysis::source))?;
    // Chinese has no spaces, so only ASCII after the cursor is surely the rest of a word.
    let rest = text[offset..line.end].trim_start_matches(|c: char| c.is_ascii() && is_name_character(c));
    let has_colon = rest.trim_start().starts_with(':');
    let ends_line = rest.trim().is_empty();
    let completer = Completer { files, files_in, path, earlier, cursor: &cursor, has_colon, ends_line };
    let (start, items) = match &cursor.tokens {
        Some(tokens) => (text[..offset].trim_end_matches(is_name_character).len(), completer.in_expression(tokens)?),
        None => (Some(cursor.start).filter(|start| (line.start..=offset).contains(start))?, completer.in_structure()),
    };
    Some(Completions { range: start..line.end - rest.len(), items })
}

struct Completer<'a> {
    files: &'a dyn Files,
    files_in: &'a dyn Fn(&Path) -> Vec<PathBuf>,
    path: &'a Path,
    earlier: Option<&'a Analysis>,
    cursor: &'a Cursor,
    has_colon: bool,
    ends_line: bool,
}

impl Completer<'_> {
    fn analysis(&self) -> Analysis {
        Analysis::after(self.earlier, self, self.path)
    }
}

/// The files, with the patched text in place of the one that is being edited.
impl Files for Completer<'_> {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        if path == self.path { Ok(self.cursor.patched.clone().into_bytes()) } else { self.files.read(path, limit) }
    }

    fn exists(&self, path: &Path) -> bool {
        self.files.exists(path)
    }
}

impl Completion {
    fn new(label: &str, kind: CompletionKind) -> Self {
        Self { label: label.into(), kind, detail: None, documentation: None, text: label.into(), blanks: Vec::new() }
    }
}
