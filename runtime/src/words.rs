//! Finding one text in another, as a reader would.

use std::ops::Range;

pub use burunner_compiler::literal::is_han;

/// Where `needle` stands in `text` without being a piece of a longer word or number.
/// Chinese has no gaps between its words, so only Latin letters and digits run on.
pub fn find<'a>(text: &'a str, needle: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let places = text.match_indices(needle).map(|(start, _)| start..start + needle.len());
    places.filter(move |place| {
        !needle.is_empty()
            && !runs_on(needle.chars().next(), text[..place.start].chars().rev())
            && !runs_on(needle.chars().next_back(), text[place.end..].chars())
    })
}

/// Whether `text` goes on from a character with more of the same word or number.
fn runs_on(edge: Option<char>, mut beyond: impl Iterator<Item = char>) -> bool {
    match (edge, beyond.next()) {
        (Some('0'..='9'), Some('.' | ',')) => beyond.next().is_some_and(|c| c.is_ascii_digit()),
        (Some(edge), Some(next)) => edge.is_ascii_alphanumeric() && next.is_ascii_alphanumeric(),
        _ => false,
    }
}

/// [`find`], whatever the letter case and the white space.
pub fn mentions(text: &str, needle: &str) -> bool {
    find(&fold(text), &fold(needle)).next().is_some()
}

/// Lower case, with white space collapsed, and none between Chinese characters.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        let is_joined = folded.ends_with(is_han) && word.starts_with(is_han);
        if !folded.is_empty() && !is_joined {
            folded.push(' ');
        }
        folded.extend(word.chars().flat_map(char::to_lowercase));
    }
    folded
}

pub fn collapse(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// At most `length` characters, and an ellipsis for the rest.
pub fn clip(text: &str, length: usize) -> String {
    text.char_indices().nth(length).map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_piece_of_a_word_or_number_is_no_mention() {
        for text in ["Ann", "hi, ann!", "欢迎Ann回来", "ann@shop.test"] {
            assert!(mentions(text, "Ann"), "{text}");
        }
        for text in ["Annabel", "Joann"] {
            assert!(!mentions(text, "Ann"), "{text}");
        }
        assert!(mentions("It is 42.", "42") && mentions("共42件", "42") && mentions("请 登 录", "登录"));
        assert!(["142", "42.5", "1,42", "420"].iter().all(|text| !mentions(text, "42")));
        assert!(!mentions("anything", ""));
    }
}
