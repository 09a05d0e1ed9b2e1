//! Text to put into a suite, quoted as its place demands.

use crate::syntax::yaml::Style;
use crate::syntax::yaml::write::{double_quoted, is_plain};

/// `text` as the content of a scalar of that style. A plain one gets quotes if it needs them.
pub(super) fn scalar(text: &str, style: Style) -> String {
    match style {
        Style::Plain if !is_plain(text) => double_quoted(text),
        Style::Plain | Style::Block => text.into(),
        Style::SingleQuoted => text.replace('\'', "''"),
        Style::DoubleQuoted => {
            let quoted = double_quoted(text);
            quoted[1..quoted.len() - 1].into()
        }
    }
}
