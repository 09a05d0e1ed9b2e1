//! How a step names an element.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Offset;
use crate::expr::Template;

/// An element, described by what must all be true of it. `T` is [`Template`] in a plan and `String` on a page.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, bound(deserialize = "T: Deserialize<'de>"))]
pub struct Target<T = Template> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selector: Option<T>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<T>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<T>,
    /// The name, compared with its counters and dates masked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name_like: Option<T>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<T>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub placeholder: Option<T>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<T>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test_id: Option<T>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub has_text: Option<T>,
    /// The heading of the column that it is a body cell of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<T>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub near: Option<T>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<Box<Target<T>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame: Option<Box<Target<T>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nth: Option<u32>,
    /// Which match, counted from the end. The last is 1, which is written `nth: -1`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from_end: Option<u32>,
    /// The readings of a literal phrase ("the search box" may be a label or a placeholder): the element matches one
    /// of them at least. Authors cannot write this.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub any_of: Vec<Target<T>>,
    /// In a recording only: other descriptions of the same element.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<Target<T>>,
    /// In a recording only: the names of the controls that stood next to it. They do not help to find it, but a repair
    /// must not take one of them for it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub beside: Vec<T>,
    /// In a recording only: nothing but its place told it from its twins, and the sentence names no place.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub fragile: bool,
    /// Where in it the pointer goes. For `scroll`, the point of its content that is brought into view.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Offset>,
    /// The keys that are held down while the pointer is on it, such as `Control+Shift`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holding: Option<String>,
}

impl<T> Default for Target<T> {
    fn default() -> Self {
        Self {
            selector: None,
            role: None,
            name: None,
            name_like: None,
            label: None,
            placeholder: None,
            text: None,
            test_id: None,
            has_text: None,
            column: None,
            near: None,
            within: None,
            frame: None,
            nth: None,
            from_end: None,
            any_of: Vec::new(),
            also: Vec::new(),
            beside: Vec::new(),
            fragile: false,
            at: None,
            holding: None,
        }
    }
}

impl<T> Target<T> {
    /// The same target with each text converted.
    pub fn map<'a, U>(&'a self, mut f: impl FnMut(&'a T) -> U) -> Target<U> {
        let Ok(target) = self.try_map(&mut |text| Ok::<_, std::convert::Infallible>(f(text)));
        target
    }

    /// Like [`Self::map`], for a conversion that can fail.
    pub fn try_map<'a, U, E>(&'a self, f: &mut impl FnMut(&'a T) -> Result<U, E>) -> Result<Target<U>, E> {
        Ok(Target {
            selector: self.selector.as_ref().map(&mut *f).transpose()?,
            role: self.role.as_ref().map(&mut *f).transpose()?,
            name: self.name.as_ref().map(&mut *f).transpose()?,
            name_like: self.name_like.as_ref().map(&mut *f).transpose()?,
            label: self.label.as_ref().map(&mut *f).transpose()?,
            placeholder: self.placeholder.as_ref().map(&mut *f).transpose()?,
            text: self.text.as_ref().map(&mut *f).transpose()?,
            test_id: self.test_id.as_ref().map(&mut *f).transpose()?,
            has_text: self.has_text.as_ref().map(&mut *f).transpose()?,
            column: self.column.as_ref().map(&mut *f).transpose()?,
            near: self.near.as_ref().map(&mut *f).transpose()?,
            within: self.within.as_ref().map(|target| target.try_map(f)).transpose()?.map(Box::new),
            frame: self.frame.as_ref().map(|target| target.try_map(f)).transpose()?.map(Box::new),
            nth: self.nth,
            from_end: self.from_end,
            any_of: self.any_of.iter().map(|target| target.try_map(f)).collect::<Result<_, _>>()?,
            also: self.also.iter().map(|target| target.try_map(f)).collect::<Result<_, _>>()?,
            beside: self.beside.iter().map(f).collect::<Result<_, _>>()?,
            fragile: self.fragile,
            at: self.at,
            holding: self.holding.clone(),
        })
    }

    /// This target, and those in its `within`, `frame`, `any_of` and `also`, at any depth.
    pub fn with_inner_targets(&self) -> Vec<&Self> {
        let inner = self.within.iter().chain(&self.frame).map(Box::as_ref).chain(&self.any_of).chain(&self.also);
        std::iter::once(self).chain(inner.flat_map(Self::with_inner_targets)).collect()
    }
}

/// The short form that traces, errors and mock files use: `#submit`, `button "Delete" near "Bob"`.
impl<T: fmt::Display> fmt::Display for Target<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bare = [&self.selector, &self.role].into_iter().flatten().map(T::to_string);
        let quoted = [
            ("", &self.name),
            ("named like ", &self.name_like),
            ("label ", &self.label),
            ("placeholder ", &self.placeholder),
            ("text ", &self.text),
            ("test id ", &self.test_id),
            ("with ", &self.has_text),
            ("column ", &self.column),
            ("near ", &self.near),
        ];
        let words: Vec<String> = (self.any_of.first().map(Self::to_string).into_iter())
            .chain(bare)
            .chain(quoted.into_iter().filter_map(|(key, text)| Some(format!("{key}\"{}\"", text.as_ref()?))))
            .chain(self.nth.map(|nth| format!("nth {nth}")))
            .chain(self.from_end.map(|nth| format!("nth -{nth}")))
            .chain(self.within.as_ref().map(|outer| format!("within {outer}")))
            .chain(self.frame.as_ref().map(|frame| format!("in frame {frame}")))
            .chain(self.at.map(|point| format!("at {point}")))
            .chain(self.holding.as_ref().map(|keys| format!("holding {keys}")))
            .collect();
        f.write_str(&words.join(" "))
    }
}
