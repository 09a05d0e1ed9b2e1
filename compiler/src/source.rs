//! Files, and places in them.

use std::io;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::plan::Position;
use crate::yaml::Node;

/// The compiler's only way to the outside.
pub trait Files {
    /// The content of a file. One of more than `limit` bytes is refused with [`io::ErrorKind::FileTooLarge`].
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>>;

    /// Whether there is a file or a folder at `path`.
    fn exists(&self, path: &Path) -> bool;
}

/// A range of bytes in one of a compilation's sources.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    file: u32,
    start: u32,
    end: u32,
}

impl Span {
    /// The limits on the size of files keep every offset within 32 bits.
    pub(crate) fn new(file: usize, range: Range<usize>) -> Self {
        Self { file: file as u32, start: range.start as u32, end: range.end as u32 }
    }

    /// An index into the compilation's sources.
    pub fn file(self) -> usize {
        self.file as usize
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The spans that start inside this one, as a range in their order.
    pub(crate) fn starting_inside(self) -> Range<Self> {
        Self { end: 0, ..self }..Self { start: self.end, end: 0, ..self }
    }

    /// From the start of this span to the end of `last`.
    pub(crate) fn to(self, last: Self) -> Self {
        Self { end: self.end.max(last.end), ..self }
    }
}

/// A suite, an included file, a lock file or a data file.
#[derive(Debug, Clone)]
pub struct Source {
    pub path: PathBuf,
    /// Without a byte order mark.
    pub text: Arc<str>,
    pub(crate) tree: Option<Node>,
    /// Its YAML is sound and has no anchors.
    pub(crate) is_plain: bool,
    /// Where secrets, keys and cookie values are written out.
    pub(crate) hidden: Vec<Range<usize>>,
    line_starts: Vec<u32>,
}

impl Source {
    pub(crate) fn new(path: PathBuf, text: &str) -> Self {
        let lone_returns = text.match_indices('\r').filter(|&(at, _)| !text[at..].starts_with("\r\n"));
        let breaks = text.match_indices('\n').chain(lone_returns);
        let mut line_starts: Vec<u32> = std::iter::once(0).chain(breaks.map(|(at, _)| at as u32 + 1)).collect();
        line_starts.sort_unstable();
        Self { path, text: text.into(), tree: None, is_plain: false, hidden: Vec::new(), line_starts }
    }

    /// The line and column of a byte offset, from 1, in characters.
    pub fn line_and_column(&self, offset: usize) -> (u32, u32) {
        let line = self.line_starts.partition_point(|&start| start as usize <= offset);
        let column = self.text[self.line_starts[line - 1] as usize..offset].chars().count() + 1;
        (line as u32, column as u32)
    }

    /// The bytes of a line, without its line break. A line past the end is empty.
    pub(crate) fn line_range(&self, line: u32) -> Range<usize> {
        let start_of = |index: u32| self.line_starts.get(index as usize).map_or(self.text.len(), |&at| at as usize);
        let start = start_of(line.saturating_sub(1));
        start..start + self.text[start..start_of(line)].trim_end_matches(['\n', '\r']).len()
    }

    pub(crate) fn span_of(&self, at: Position) -> Span {
        let line = self.line_range(at.line);
        let offset = |chars: u32| {
            let found = self.text[line.clone()].char_indices().nth(chars as usize);
            found.map_or(line.end, |(offset, _)| line.start + offset)
        };
        Span::new(at.file, offset(at.column - 1)..offset(at.column - 1 + at.width))
    }

    /// Whether a secret is written at `span`.
    pub fn hides(&self, span: Span) -> bool {
        self.hidden.iter().any(|hidden| hidden.start < span.range().end && span.range().start < hidden.end)
    }

    /// The text as it may be shown: each byte of a hidden value is a star, so that spans still hold.
    pub(crate) fn public_text(&self) -> String {
        let mut text = self.text.to_string();
        for range in &self.hidden {
            let star = |byte: u8| if byte.is_ascii_whitespace() { byte as char } else { '*' };
            let stars: String = self.text[range.clone()].bytes().map(star).collect();
            text.replace_range(range.clone(), &stars);
        }
        text
    }
}

/// The text of a file: UTF-8, or what its byte order mark says. `Err` holds it with the bad bytes replaced.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed { Err(text.into_owned()) } else { Ok(text.into_owned()) }
}

/// `path` as seen from `folder`, without `.` and `..`, so that a file has one name however it is reached.
pub fn resolve(folder: &Path, path: impl AsRef<Path>) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in folder.join(path).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if resolved.file_name().is_some() => drop(resolved.pop()),
            _ => resolved.push(part),
        }
    }
    resolved
}

/// The way from `folder` to `path`, with `/` on every system.
pub fn relative(folder: &Path, path: &Path) -> String {
    let shared = folder.components().zip(path.components()).take_while(|(ours, theirs)| ours == theirs).count();
    if shared == 0 && path.is_absolute() {
        return path.to_string_lossy().into_owned();
    }
    let up = folder.components().skip(shared).map(|_| "..".into());
    let down = path.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
    up.chain(down).collect::<Vec<_>>().join("/")
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
