//! Parsing a long list of cases on all cores. Wherever that is in doubt it gives nothing, and the file is parsed whole.

use rayon::prelude::*;

use super::build::{Origin, build};
use super::lines::{line_breaks, located};
use super::splice::{Earlier, replace_case};
use super::{Node, Parsed};

/// A piece takes about a millisecond.
pub(super) const PIECE_BYTES: usize = 64 << 10;

pub(super) fn parse_long(file: usize, text: &str) -> Option<Parsed> {
    (text.len() > 2 * PIECE_BYTES).then(|| parse_in_pieces(file, text, PIECE_BYTES))?
}

/// The file is parsed with its first and last case alone, and the others are then spliced in.
pub(super) fn parse_in_pieces(file: usize, text: &str, piece_bytes: usize) -> Option<Parsed> {
    let key = text.find("\ncases:").unwrap_or(0);
    let (first, line) = located(&text[key..]).find(|(_, line)| line.trim_start().starts_with("- "))?;
    let (first, opening) = (key + first, opening_of(line)?);
    let (second, last) = (first + text[first..].find(&opening)? + 1, text.rfind(&opening)? + 1);
    let ends = [&text[..second], &text[last..]].concat();
    let root = build(file, &ends, Origin::default(), &ends, &[]).ok().filter(Parsed::is_plain)?.root?;
    replace_case(file, text, Earlier { text: &ends, root: &root }, second, piece_bytes)
}

/// Parses `items`, which stand in `text` at `origin`, as lists of about `piece_bytes` each.
pub(super) fn parse_items(
    file: usize,
    text: &str,
    mut origin: Origin,
    mut items: &str,
    piece_bytes: usize,
) -> Option<Vec<Node>> {
    let (opening, mut pieces) = (opening_of(items)?, Vec::new());
    while !items.is_empty() {
        let least = items.ceil_char_boundary(piece_bytes);
        let piece = items.split_at(items[least..].find(&opening).map_or(items.len(), |at| least + at + 1)).0;
        pieces.push((origin, piece));
        origin = Origin { bytes: origin.bytes + piece.len(), lines: origin.lines + line_breaks(piece) };
        items = &items[piece.len()..];
    }
    match pieces[..] {
        // An edit starts no threads.
        [(origin, piece)] => Some(vec![parse_piece(file, text, origin, piece)?]),
        _ => pieces.into_par_iter().map(|(origin, piece)| parse_piece(file, text, origin, piece)).collect(),
    }
}

fn parse_piece(file: usize, text: &str, origin: Origin, piece: &str) -> Option<Node> {
    if ["---", "..."].iter().any(|marker| piece.contains(marker) && has_line_with(marker, piece)) {
        return None;
    }
    let list = build(file, text, origin, piece, &[]).ok().filter(Parsed::is_plain)?.root.filter(Node::is_list)?;
    // The span of a `|` block runs on into the next case's indentation.
    let end = origin.bytes + piece.len();
    (end == text.len() || list.span.range().end < end).then_some(list)
}

fn has_line_with(start: &str, text: &str) -> bool {
    text.split(['\n', '\r']).any(|line| line.starts_with(start))
}

/// What stands before each later item of the list that `items` begins with.
fn opening_of(items: &str) -> Option<String> {
    Some(format!("\n{} ", &items[..=items.find('-')?]))
}
