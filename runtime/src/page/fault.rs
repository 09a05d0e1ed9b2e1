//! The ways in which a page can let a step down.

/// Each message is a whole explanation for the user: what was waited for, and what the page had instead.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// No visible element matches the target.
    #[error("{0}")]
    Absent(String),
    /// Several elements match where one is needed.
    #[error("{0}")]
    Ambiguous(String),
    /// The page would not let it happen: a covered or disabled element, a missing option.
    #[error("{0}")]
    Refused(String),
    /// A confirm or prompt is waiting for an answer. It stays open.
    #[error("{0}")]
    Dialog(String),
    /// A check stayed false.
    #[error("expected {expected}, found {found}")]
    Mismatch { expected: String, found: String },
    /// The browser or the network broke, which says nothing about the application.
    #[error("{0}")]
    Broken(String),
    /// A mock has no answer.
    #[error("{0}")]
    NotSimulated(String),
}
