//! Wording that several reports share. Names and messages come from users and pages, and must stay text.

use std::fmt::Write;

use crate::event::{Attachment, Clue, Failure, FailureKind, SourceLine, Status, Way};

/// What is shown with a failure, besides what it says itself.
#[derive(Clone, Copy, Default)]
pub(super) struct Remarks<'a> {
    pub kind: Option<FailureKind>,
    pub pictures: &'a [Attachment],
    pub clues: &'a [Clue],
    /// A line for each failure after the attempt's own.
    pub later: &'a [String],
}

impl Status {
    pub(super) fn label(self) -> &'static str {
        match self {
            Self::Passed => "PASS",
            Self::Failed => "FAIL",
            Self::Error => "ERROR",
            Self::Skipped => "SKIP",
        }
    }
}

impl Way {
    pub(super) fn label(self) -> &'static str {
        match self {
            Self::Typed => "typed",
            Self::Literal => "literal",
            Self::Replayed => "replayed",
            Self::Model => "model",
            Self::Healed => "healed",
            Self::Judged => "judged",
        }
    }
}

impl SourceLine {
    pub(super) fn place(&self) -> String {
        format!("{}:{}:{}", self.file, self.line, self.column)
    }
}

impl Failure {
    /// What there is to say beside the message, each with its label.
    pub(super) fn notes<'a>(&'a self, clues: &'a [Clue]) -> Vec<(&'static str, &'a str)> {
        let mismatch = self.mismatch.iter().flat_map(|(expected, found)| [("expected", expected), ("found", found)]);
        let causes = self.causes.iter().map(|cause| ("cause", cause));
        let help = self.help.iter().map(|help| ("help", help));
        let clues = clues.iter().map(|clue| (clue.kind.label(), &clue.text));
        mismatch.chain(causes).chain(clues).chain(help).map(|(label, text)| (label, text.as_str())).collect()
    }

    /// For a failure in a teardown that came after the attempt's own.
    pub(super) fn as_later_one(&self) -> String {
        let found =
            self.mismatch.as_ref().map(|(_, found)| format!(" (found {})", clipped(found, 200))).unwrap_or_default();
        let place = self.source.as_ref().map(|source| format!(" at {}", source.place())).unwrap_or_default();
        one_line(&format!("the teardown also failed{place}: {}{found}", self.message))
    }

    /// The message, the notes, the place and the later failures, for reports that take plain text.
    pub(super) fn description(&self, Remarks { clues, later, .. }: Remarks) -> String {
        let notes = self.notes(clues).into_iter().map(|(label, text)| format!("{label}: {text}"));
        let place = self.source.iter().map(|source| format!(" --> {}\n{}", source.place(), clipped(&source.text, 400)));
        let lines: Vec<_> =
            [self.message.clone()].into_iter().chain(notes).chain(place).chain(later.to_vec()).collect();
        lines.join("\n").lines().map(one_line).collect::<Vec<_>>().join("\n")
    }
}

/// Without line breaks, and with the characters spelled out that a terminal would obey or XML would reject.
pub(super) fn one_line(text: &str) -> String {
    text.chars().fold(String::new(), |mut line, character| {
        match character {
            '\n' | '\r' | '\t' | '\u{2028}' | '\u{2029}' => line.push(' '),
            '\0'..='\x1f' | '\x7f'..='\u{9f}' | '\u{fffe}' | '\u{ffff}' => {
                _ = write!(line, "{}", character.escape_unicode())
            }
            _ => line.push(character),
        }
        line
    })
}

/// One line that neither a terminal nor GitHub's runner takes for a command.
pub fn terminal_line(text: &str) -> String {
    without_workflow_commands(&one_line(text))
}

/// GitHub's runner obeys a line that starts with `::`, and `##[` anywhere.
pub(super) fn without_workflow_commands(line: &str) -> String {
    let line = line.replace("##[", "## [");
    if line.trim_start().starts_with("::") { line.replacen("::", ": :", 1) } else { line }
}

/// At most `bytes` of the text, and an ellipsis if there was more.
pub(super) fn clipped(text: &str, bytes: usize) -> String {
    if text.len() <= bytes { text.into() } else { format!("{}…", &text[..text.floor_char_boundary(bytes)]) }
}
