//! A typed step that a model proposed, with what the rules need to know about it.

use burunner_compiler::expr::Template;
use burunner_compiler::lock::ClaimKind;
use burunner_compiler::plan::{Action, Check, Target};

use crate::page::{By, Node, Outline};

#[derive(Debug, Clone)]
pub struct Proposed {
    pub action: Action,
    /// The action as a report shows it, with its values filled in.
    pub(super) filled: Action<String>,
    /// What a check expects, as it will be recorded and as it is now.
    pub(super) expected: Option<(Template, String)>,
    pub(super) subject: Option<Subject>,
    /// A comparison that uses a list which was extracted.
    pub(super) is_about_list: bool,
    /// A stricter check to record in its place, if that holds too.
    pub(super) stricter: Option<Action>,
    /// Its element's like items, where it is one of several checks that spell out their order.
    pub(super) like_items: Option<Target>,
    /// The check was false before one of the sentence's actions, so that it shows their effect.
    pub was_false: bool,
    /// A quotation that, by the model's word, only describes what the action brings about.
    pub purpose: Option<String>,
}

/// The element that a step is about, as the model saw it.
#[derive(Debug, Clone)]
pub struct Subject {
    /// Its line of the outline, and then those of its content.
    pub lines: Vec<Node>,
    /// What stands over it: the page's title, its containers, the last heading and the line before it.
    pub captions: Vec<String>,
    pub by: By,
}

impl Proposed {
    pub(super) fn new(action: Action, filled: Action<String>) -> Self {
        let (expected, subject, stricter, like_items, purpose) = (None, None, None, None, None);
        Self {
            action,
            filled,
            expected,
            subject,
            is_about_list: false,
            stricter,
            like_items,
            was_false: false,
            purpose,
        }
    }

    pub(super) fn check(&self) -> Option<&Check<String>> {
        if let Action::Check { check, .. } = &self.filled { Some(check) } else { None }
    }

    pub(super) fn expected_text(&self) -> Option<&str> {
        self.expected.as_ref().map(|(_, text)| text.as_str())
    }

    pub(super) fn is_absence(&self) -> bool {
        match &self.filled {
            Action::Assert(expr) => expr.asserts_absence(),
            Action::Check { check: Check::Count(count), .. } => count.trim() == "0",
            action => matches!(action, Action::Check { check: Check::Visible(false), .. }),
        }
    }

    pub(super) fn is_of_state(&self) -> bool {
        let check = self.check();
        matches!(check, Some(Check::Attribute { .. }))
            || matches!(check.map(Check::innermost), Some(Check::Checked(_) | Check::Enabled(_)))
    }

    pub(super) fn is_by_place(&self) -> bool {
        self.subject.as_ref().is_some_and(|subject| matches!(subject.by, By::First | By::Last | By::Position))
    }

    /// Whether this is a check that can prove a claim of that kind.
    pub(super) fn is_of_kind(&self, kind: ClaimKind) -> bool {
        let is_empty = matches!(self.check(), Some(Check::Equals(text) | Check::Value(text)) if text.is_empty());
        let is_unticked = matches!(self.check(), Some(Check::Every(inner)) if **inner == Check::Checked(false));
        self.action.is_check()
            && match kind {
                ClaimKind::One => true,
                ClaimKind::All => matches!(self.check(), Some(Check::Every(_))) || self.is_about_list,
                ClaimKind::None => self.is_absence() || is_empty || is_unticked,
                ClaimKind::Count => matches!(self.check(), Some(Check::Count(_))) || self.is_about_list,
                ClaimKind::Order => matches!(self.check(), Some(Check::Sorted(_))) || self.is_by_place(),
            }
    }

    /// The texts by which its targets are found.
    pub(super) fn names(&self) -> Vec<&str> {
        let destination = if let Action::Drag { to, .. } = &self.filled { Some(to) } else { None };
        let targets = self.filled.target().into_iter().chain(destination);
        let nested = targets.flat_map(|target| std::iter::successors(Some(target), |it| it.within.as_deref()));
        let texts = nested.flat_map(|it| {
            [&it.name, &it.name_like, &it.label, &it.placeholder, &it.text, &it.has_text, &it.column, &it.near]
        });
        texts.flatten().map(String::as_str).collect()
    }
}

impl Subject {
    pub fn of(node: &Node, outline: &Outline, by: By) -> Self {
        let (before, _) = outline.around(node);
        let content = outline.content(node).filter(|it| !it.is_figure());
        let heading = before.iter().rfind(|it| it.role == "heading");
        let label = before.iter().rfind(|it| !it.is_figure()).filter(|it| it.role != node.role || it.role == "text");
        let captions = outline.containers(node).chain(heading).chain(label).map(|it| it.name.clone());
        Self {
            lines: std::iter::once(node).chain(content).cloned().collect(),
            captions: captions.chain([outline.title.clone()]).collect(),
            by,
        }
    }

    pub fn node(&self) -> &Node {
        &self.lines[0]
    }

    /// All the text of its lines.
    pub fn text(&self) -> String {
        self.lines.iter().map(|line| line.name.as_str()).collect::<Vec<_>>().join(" ")
    }
}
