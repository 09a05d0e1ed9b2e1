//! What a browser reports about the tabs of one context.

use std::fmt;
use std::path::PathBuf;

use super::{Challenge, FrameId, HeldRequest, Realm, RequestId, Token};

pub enum Event {
    /// A page has asked for a new tab, which may never come.
    TabRequested,
    /// With `will_load`, its blank document is about to be replaced.
    TabOpened {
        tab: FrameId,
        opener: Option<FrameId>,
        will_load: bool,
    },
    TabClosed(FrameId),
    TabCrashed(FrameId),
    FrameRemoved(FrameId),
    Load(FrameId, LoadStage),
    /// Our scripts have started in a frame's new document.
    ScriptsStarted(FrameId, Realm),

    /// After a redirect it is sent again, with the same id.
    RequestSent(Request),
    RequestHeld(HeldRequest),
    Challenged(Challenge),
    /// The headers have come. The body may take longer.
    RequestAnswered(Answer),
    RequestEnded(RequestId, RequestEnd),

    DialogOpened(Dialog),
    DialogClosed,
    /// With the file input that it is for.
    FileChooserOpened(Token),
    /// With what is being dragged.
    DragStarted(Token),
    Downloaded(Download),
    UncaughtException(String),
    ConsoleError(String),
    /// Of any other level, such as `log` or `warning`.
    ConsoleMessage {
        level: String,
        text: String,
    },
}

/// The fetching of a document is a request like any other, of [`RequestKind::Document`].
pub enum LoadStage {
    /// The page has asked to go elsewhere, which may never happen.
    Requested,
    /// Only the address changed.
    SameDocument,
    /// The frame shows a new document. Unless `will_parse`, no later stage is reported.
    Committed {
        url: String,
        will_parse: bool,
    },
    Parsed,
    Loaded,
}

#[derive(Clone)]
pub struct Request {
    pub id: RequestId,
    pub frame: FrameId,
    pub method: String,
    pub url: String,
    pub kind: RequestKind,
    pub sends_json: bool,
}

pub struct Answer {
    pub request: RequestId,
    pub url: String,
    pub status: u16,
    /// Such as `text/css`.
    pub media_type: String,
    /// It is large or of unknown length, but no endless stream of events.
    pub has_long_body: bool,
    /// When the page got it, by the browser's clock, in milliseconds since 1970.
    pub at: f64,
}

impl Answer {
    /// See [`Self::has_long_body`].
    pub(super) fn is_long(status: u16, media_type: &str, content_length: Option<&str>) -> bool {
        /// A body of this many bytes comes together with its headers, or nearly.
        const SHORT_BODY: u64 = 16 * 1024;
        let is_short = content_length.and_then(|length| length.parse().ok()).is_some_and(|it: u64| it <= SHORT_BODY);
        !is_short && status != 204 && media_type != "text/event-stream"
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RequestKind {
    Document,
    /// By `fetch` or `XMLHttpRequest`.
    Data,
    Script,
    /// An image, a style sheet, a beacon, an event stream.
    Other,
}

pub enum RequestEnd {
    /// Whatever its status.
    Complete,
    /// Also of a navigation that turned out to be a download, or that had no content.
    Cancelled,
    /// `at` is as in [`Answer`].
    Failed { reason: String, at: f64 },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Dialog {
    pub kind: DialogKind,
    pub message: String,
    /// What the field of a prompt holds at first.
    pub default_answer: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DialogKind {
    Alert,
    Confirm,
    Prompt,
    /// "Leave this page?"
    BeforeUnload,
}

impl fmt::Display for Dialog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind {
            DialogKind::Alert => "alert",
            DialogKind::Confirm => "confirm",
            DialogKind::Prompt => "prompt",
            DialogKind::BeforeUnload => "beforeunload",
        };
        write!(f, "{kind} \"{}\"", self.message)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Download {
    /// The name that the site suggested.
    pub name: String,
    pub path: PathBuf,
}
