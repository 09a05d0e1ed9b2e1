//! Parsing again after an edit inside one case: only that case is parsed, and the nodes after it are shifted.

use std::ops::Range;
use std::sync::Arc;

use super::build::Origin;
use super::lines::line_breaks;
use super::pieces::{PIECE_BYTES, parse_items};
use super::{Content, Entry, Node, Parsed, parse};
use crate::limits;
use crate::syntax::Span;

/// A file as it was before an edit. Its YAML was sound and had no anchors.
pub(crate) struct Earlier<'a> {
    pub text: &'a str,
    pub root: &'a Node,
}

/// What [`parse`] gives, and sooner where there is an `earlier` version of the text.
pub(crate) fn parse_again(file: usize, text: &str, earlier: Option<Earlier>) -> Parsed {
    earlier.and_then(|earlier| splice(file, text, earlier)).unwrap_or_else(|| parse(file, text))
}

/// `None` unless the versions differ in one case alone, and that case is sound and has no anchors.
fn splice(file: usize, text: &str, earlier: Earlier) -> Option<Parsed> {
    let common = earlier.text.bytes().zip(text.bytes()).take_while(|(old, new)| old == new).count();
    replace_case(file, text, earlier, common, PIECE_BYTES)
}

/// Parses what `text` has in place of the last case that begins before `common`, up to which the versions are the same.
pub(super) fn replace_case(
    file: usize,
    text: &str,
    earlier: Earlier,
    common: usize,
    piece_bytes: usize,
) -> Option<Parsed> {
    let root = Some(earlier.root).filter(|root| root.span.file() == file)?;
    let (old, list) = (earlier.text, root.get("cases").unwrap_or(root));
    let (before, rest) = list.items().split_at(list.items().partition_point(|item| item.span.range().start < common));
    let (edited, before) = before.split_last()?;
    // The last case is taken to run to the end of the file.
    if rest.is_empty() && root.span.range().end > list.span.range().end {
        return None;
    }
    let line_start = |item: &Node| {
        let start = old.get(..item.span.range().start)?.rfind(['\n', '\r']).map_or(0, |at| at + 1);
        (old.get(start..item.span.range().start)?.trim() == "-").then_some(start)
    };
    let (start, end) = (line_start(edited)?, rest.first().map_or(Some(old.len()), line_start)?);
    let new = text.strip_suffix(&old[end..])?.get(start..).filter(|it| rest.is_empty() || it.ends_with('\n'))?;
    let pieces = parse_items(file, text, Origin { bytes: start, lines: edited.line - 1 }, new, piece_bytes)?;

    let onward = Shift {
        bytes: text.len() as isize - old.len() as isize,
        lines: line_breaks(new) as i32 - line_breaks(&old[start..end]) as i32,
    };
    let items = before.iter().chain(pieces.iter().flat_map(Node::items)).cloned();
    let items = items.chain(rest.iter().map(|item| onward.node(item)));
    let items: Arc<[Node]> = items.collect();
    let last = items.last().filter(|_| items.len() <= limits::CASES)?.span.range().end;
    let refilled = |node: &Node, content| {
        let Range { start, end } = node.span.range();
        let end = if rest.is_empty() { last } else { end.wrapping_add_signed(onward.bytes) };
        Node { span: Span::new(file, start..end), content, ..*node }
    };
    let list = refilled(list, Content::List(items));
    let entry = |entry: &Entry| match entry.name() {
        "cases" => Entry { key: entry.key.clone(), value: list.clone() },
        _ if entry.key.span.range().start > start => onward.entry(entry),
        _ => entry.clone(),
    };
    let root =
        if root.is_map() { refilled(root, Content::Map(root.entries().iter().map(entry).collect())) } else { list };
    Some(Parsed { root: Some(root), ..Parsed::default() })
}

struct Shift {
    bytes: isize,
    lines: i32,
}

impl Shift {
    fn node(&self, node: &Node) -> Node {
        let content = match &node.content {
            Content::List(items) => Content::List(items.iter().map(|item| self.node(item)).collect()),
            Content::Map(entries) => Content::Map(entries.iter().map(|entry| self.entry(entry)).collect()),
            content => content.clone(),
        };
        let [start, end] =
            [node.span.range().start, node.span.range().end].map(|at| at.wrapping_add_signed(self.bytes));
        let line = node.line.wrapping_add_signed(self.lines);
        Node { span: Span::new(node.span.file(), start..end), line, column: node.column, content }
    }

    fn entry(&self, Entry { key, value }: &Entry) -> Entry {
        Entry { key: self.node(key), value: self.node(value) }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::{Index, select};

    use super::*;
    use crate::syntax::yaml::pieces::parse_in_pieces;
    use crate::tests::seeded;

    const CASES: &str = "- name: 登录\n  steps:\n  - |+\n    a\n\n# note\n- name: b\n  steps: [x, 'y\n    z']\n  skip:\n\
        - { name: c }\n- name: d\n  steps:\n    - e\n";
    #[rustfmt::skip]
    const TYPED: &[&str] = &[
        "", "x", "😀", " ", "\n", "\r", "\n\n", ":", ": ", "#", "\"", "'", "[", "}", "|", "&a ", "*a", "\n- y", "\n  - y",
        "\n    - y", "\nk: v", "\n  k:", "\n---\n", "\n...\n", "\t", "? ", "<<: {a: b}\n",
        "\u{2028}", "\u{85}", "\u{feff}", " |\n", "\n- ", "\n -", "\ncases:\n", "%",
    ];

    fn suites() -> Vec<String> {
        let indented: String = CASES.lines().map(|line| format!("  {line}\n")).collect();
        let suites = [CASES.into(), format!("cases:\n{CASES}"), format!("a: 1\ncases:\n{indented}presets:\n  p:\n")];
        suites.into_iter().flat_map(|text| [text.replace('\n', "\r\n"), text]).collect()
    }

    fn edited(old: &str, at: Index, cut: usize, typed: &str) -> String {
        let start = old.floor_char_boundary(at.index(old.len() + 1));
        [&old[..start], typed, &old[old.ceil_char_boundary(start + cut)..]].concat()
    }

    fn spliced(text: &str, old: &str) -> Option<Parsed> {
        splice(0, text, Earlier { text: old, root: &parse(0, old).root.unwrap() })
    }

    #[test]
    fn an_edit_inside_a_case_is_spliced_and_one_of_an_anchor_is_not() {
        for old in suites() {
            assert!(spliced(&old.replace("[x", "[w, x"), &old).is_some(), "{old}");
            assert!(spliced(&old.replace("[x", "&a [x"), &old).is_none(), "{old}");
        }
    }

    #[test]
    fn a_key_that_is_deleted_from_after_the_last_case_is_gone() {
        let (text, old) = ("cases:\n- name: a\n", "cases:\n- name: a\npresets: {}\n");
        let root = parse_again(0, text, Some(Earlier { text: old, root: &parse(0, old).root.unwrap() })).root.unwrap();
        assert!(root.get("presets").is_none());
    }

    #[test]
    fn a_long_suite_is_parsed_in_pieces_unless_it_has_an_anchor() {
        for text in suites() {
            let text = text.replace("|+", "");
            assert_eq!(format!("{:?}", parse_in_pieces(0, &text, 1).unwrap()), format!("{:?}", parse(0, &text)));
            assert!(parse_in_pieces(0, &text.replace("[x", "&a [x"), 1).is_none(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(seeded(5000))]

        #[test]
        fn splicing_gives_what_parsing_does(old in select(suites()), at: Index, cut in 0..6_usize, typed in select(TYPED)) {
            let text = edited(&old, at, cut, typed);
            if let Some(spliced) = spliced(&text, &old) {
                prop_assert_eq!(format!("{spliced:?}"), format!("{:?}", parse(0, &text)), "{:?}", text);
            }
        }

        #[test]
        fn so_does_parsing_in_pieces(
            text in select(suites()),
            edits in vec((any::<Index>(), 0..6_usize, select(TYPED)), 0..4),
            piece_bytes in 1..60_usize,
        ) {
            let text = edits.into_iter().fold(text.replace("|+", ""), |text, (at, cut, typed)| edited(&text, at, cut, typed));
            if let Some(pieced) = parse_in_pieces(0, &text, piece_bytes) {
                prop_assert_eq!(format!("{pieced:?}"), format!("{:?}", parse(0, &text)), "{:?}", text);
            }
        }
    }
}
