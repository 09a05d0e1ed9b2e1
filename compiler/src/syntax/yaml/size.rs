//! Refusing a list that is too long without parsing it, which would take thirty times as long.
//!
//! These counts may miss a list. The parser counts again.

use super::lines::{line_breaks, margin};
use crate::limits;

/// Whether a list has more than `most` items.
pub(super) fn has_longer_list(text: &str, most: usize) -> bool {
    let count = if text.trim_start().starts_with(['[', '{']) { has_more_commas } else { has_more_dashes };
    text.len() >= 2 * most && count(text, most)
}

fn has_more_commas(text: &str, most: usize) -> bool {
    // For each bracket that is open, its items so far.
    let mut open: Vec<usize> = Vec::new();
    let mut is_quoted = false;
    let mut bytes = text.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'"' => is_quoted = !is_quoted,
            b'\\' if is_quoted => _ = bytes.next(),
            _ if is_quoted => {}
            b'[' | b'{' if open.len() > limits::NESTING => return false,
            b'[' | b'{' => open.push(1),
            b']' | b'}' => _ = open.pop(),
            b',' if let Some(items) = open.last_mut() => {
                *items += 1;
                if *items > most && !text[at + 1..].trim_start().starts_with(']') {
                    return true;
                }
            }
            _ => {}
        }
    }
    false
}

fn has_more_dashes(text: &str, most: usize) -> bool {
    // For each list that is open, its indentation and its items so far.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let is_past_the_limit = |line: &str| {
        let (outer, is_item) = (margin(line), line.trim_start().starts_with("- "));
        while open.pop_if(|&mut (own, _)| own > outer || own == outer && !is_item).is_some() {}
        match open.last_mut() {
            Some((own, items)) if *own == outer => *items += 1,
            _ => open.extend(is_item.then_some((outer, 1))),
        }
        open.last().is_some_and(|&(_, items)| items > most)
    };
    line_breaks(text) as usize >= most && text.lines().filter(|line| !line.is_empty()).any(is_past_the_limit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_items_of_one_list_count() {
        for long in ["[1, 2, 3]", r#"{"cases": ["\"", [], 3]}"#, "a:\n- 1\n- b:\n  - 2\n- 3\n"] {
            assert!(has_longer_list(long, 2), "{long}");
        }
        for short in ["[1, 2, ]", r#"["1, 2, 3", [4, 5]]"#, "a:\n- 1\n- 2\nb:\n- 3\n", "a: b [1, 2, 3"] {
            assert!(!has_longer_list(short, 2), "{short}");
        }
    }
}
