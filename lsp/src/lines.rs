//! Byte offsets, which the compiler uses, and the protocol's positions.

use std::ops;
use std::sync::Arc;

use line_index::{LineCol, LineIndex, TextSize, WideEncoding, WideLineCol};
use tower_lsp_server::ls_types::{Position, Range};

/// What the client counts columns in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

pub struct Lines {
    text: Arc<str>,
    index: LineIndex,
    encoding: Encoding,
}

impl Lines {
    pub fn new(text: Arc<str>, encoding: Encoding) -> Self {
        Self { index: LineIndex::new(&text), text, encoding }
    }

    /// A position past the end of its line, or of the text, stands for that end.
    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let Some(span) = self.index.line(line) else { return self.text.len() };
        let content = self.text[span].trim_end_matches(['\r', '\n']);
        let column = match self.encoding {
            Encoding::Utf8 => Some(LineCol { line, col: character }),
            Encoding::Utf16 => self.index.to_utf8(WideEncoding::Utf16, WideLineCol { line, col: character }),
        };
        usize::from(span.start()) + content.floor_char_boundary(column.map_or(usize::MAX, |at| at.col as usize))
    }

    pub fn span(&self, range: Range) -> ops::Range<usize> {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        start.min(end)..start.max(end)
    }

    pub fn position(&self, offset: usize) -> Position {
        let at = self.index.line_col(TextSize::of(&self.text[..self.text.floor_char_boundary(offset)]));
        let wide = (self.encoding == Encoding::Utf16).then(|| self.index.to_wide(WideEncoding::Utf16, at));
        Position::new(at.line, wide.flatten().map_or(at.col, |wide| wide.col))
    }

    pub fn range(&self, span: &ops::Range<usize>) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "a😀登b\r\nc";

    #[test]
    fn columns_follow_the_encoding() {
        for (encoding, column) in [(Encoding::Utf16, 4), (Encoding::Utf8, 8)] {
            let lines = Lines::new(TEXT.into(), encoding);
            assert_eq!(lines.position(8), Position::new(0, column));
            assert_eq!(lines.offset(Position::new(0, column)), 8);
        }
    }

    #[test]
    fn stray_positions_land_on_a_character() {
        let lines = Lines::new(TEXT.into(), Encoding::Utf16);
        assert_eq!(lines.offset(Position::new(0, 2)), 1);
        assert_eq!(lines.offset(Position::new(0, u32::MAX)), 9);
        assert_eq!(lines.offset(Position::new(7, 0)), TEXT.len());
        assert_eq!(lines.position(usize::MAX), Position::new(1, 1));
    }
}
