//! Roles and keys, whose names only the browser would otherwise find fault with.

use super::{Checked, Reader};
use crate::diagnostic::{Code, Diagnostic};
use crate::expr::Template;
use crate::suggest::nearest;

/// Those of WAI-ARIA 1.3 that an element can have.
const ROLES: &str = "alert alertdialog application article banner blockquote button caption cell checkbox code \
    columnheader combobox comment complementary contentinfo definition deletion dialog directory document emphasis \
    feed figure form grid gridcell group heading image img insertion link list listbox listitem log main mark marquee \
    math menu menubar menuitem menuitemcheckbox menuitemradio meter navigation note option paragraph progressbar radio \
    radiogroup region row rowgroup rowheader scrollbar search searchbox separator slider spinbutton status strong \
    subscript suggestion superscript switch tab table tablist tabpanel term textbox time timer toolbar tooltip tree \
    treegrid treeitem";
/// The role of an element that people call by its tag.
const TAGS: [(&str, &str); 7] = [
    ("a", "link"),
    ("input", "textbox"),
    ("textarea", "textbox"),
    ("select", "combobox"),
    ("li", "listitem"),
    ("tr", "row"),
    ("td", "cell"),
];
/// The browser knows many more, so a name is only wrong if it is a slip away from one of these.
const KEYS: &str = "Enter Return Tab Escape Backspace Backslash Delete Space Home PageUp PageDown ArrowUp ArrowDown \
    ArrowLeft ArrowRight Control Ctrl Shift Meta Command";

impl<'a> Reader<'a> {
    /// A misspelt role matches nothing, which a check of absence would take for proof.
    pub(super) fn role(&mut self, value: Checked<'a>) -> Option<Template> {
        let template = self.filled_template(value)?;
        let role = template.as_literal().unwrap_or_default().to_lowercase();
        let is_known = ROLES.split(' ').any(|known| known == role) || role.starts_with("doc-");
        if !is_known && !role.is_empty() && !self.is_lock {
            let diagnostic =
                Diagnostic::new(Code::WrongValue, value.node.unquoted_span(), format!("there is no role `{role}`"));
            let of_tag = TAGS.iter().find(|(tag, _)| *tag == role).map(|&(_, role)| role);
            self.report(match of_tag.or_else(|| nearest(&role, ROLES.split(' '))) {
                Some(meant) => diagnostic.change_to(meant),
                None => diagnostic.help("give an ARIA role such as `button`, `link` or `textbox`, or use `selector`"),
            });
        }
        Some(template)
    }

    pub(super) fn chord(&mut self, value: Checked<'a>) -> Option<Template> {
        let template = self.filled_template(value)?;
        let written = template.as_literal().unwrap_or_default();
        let mend = |key: &'_ str| {
            let meant = nearest(key, KEYS.split(' ')).filter(|meant| !meant.eq_ignore_ascii_case(key));
            meant.map(|meant| (key.to_owned(), meant))
        };
        if let Some((key, meant)) = written.split('+').map(str::trim).find_map(mend).filter(|_| !self.is_lock) {
            let message = format!("there is no key `{key}`");
            let diagnostic = Diagnostic::new(Code::WrongValue, value.node.unquoted_span(), message);
            self.report(diagnostic.change_to(&written.replacen(&key, meant, 1)));
        }
        Some(template)
    }
}
