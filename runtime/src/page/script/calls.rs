//! Every function of the page's scripts that the runtime calls, with the data that goes in and comes out.
//!
//! To add one, declare it here and export it from `main.js`. A test keeps `calls.d.ts` equal to these declarations,
//! and tsc holds `main.js` to that file.

pub use burunner_compiler::plan::Operand;
use burunner_compiler::plan::{Edge, Offset, Readiness, Target, Verb};
use serde::{Deserialize, Serialize};

use super::call::{Call, calls};
use crate::driver::{Area, Point};
use crate::page::observation::{Aspect, Facts, NotLive, Seen, Toast, Transition};
use crate::page::outline::{Described, Node, Wanted};

calls! {
    /// Finds the one element of an action, and waits for nothing: it fails if the element is not ready.
    fn aim(target: &Target<String>, needs: Needs) -> Spot;
    /// Scrolls through the lists that draw only some rows until one has the target, and says whether it was found.
    fn scroll_to_row(target: &Target<String>, operand: Operand, allowed_ms: f64) -> bool;
    fn is_at_rest(horizon_ms: f64) -> bool;
    fn count_for(target: &Target<String>, operand: Operand) -> usize;
    fn handles_for(target: &Target<String>, operand: Operand) -> Vec<Handle>;
    /// What the page has in place of a target that finds nothing, as the end of a message.
    fn hint_for(target: &Target<String>) -> String;

    fn frame_for(target: &Target<String>) -> Handle;
    fn visible_frames() -> Vec<Handle>;
    /// Turns a point of a frame into one of the document that holds it. With `must_hit`, nothing may cover it.
    fn point_through(frame: Handle, point: Point, must_hit: bool) -> Point;

    /// Has the page swallow the next click unless it lands on `element`.
    fn raise_guard(element: Handle) -> ();
    /// Whether the click landed.
    fn lower_guard() -> bool;
    fn is_dragging_natively() -> bool;
    fn drop_point(element: Handle) -> Point;
    /// Scrolls until that point of the element is in view.
    fn reveal_point(element: Handle, offset: Offset) -> ();
    /// Where that point is now. It may lie outside the element, but not outside the viewport.
    fn point_on_path(element: Handle, offset: Offset) -> Point;
    /// An empty `text` stands for all.
    fn select_text(element: Handle, text: &str) -> ();
    /// Whether an element of this document has the focus, and so will get `text`.
    fn begin_typing(text: &str) -> bool;
    fn scroll_to_edge(edge: Edge) -> ();

    fn begin_input(field: Handle, text: &str, prefers_keys: bool) -> InputProgress;
    fn after_key(is_last: bool) -> KeyOutcome;
    fn end_entry() -> Option<Shortfall>;
    /// None once the slider has the value that `begin_input` was given.
    fn next_slide(slider: Handle) -> Option<Presses>;
    fn drop_zone_of(element: Handle) -> DropZone;
    fn shows_drop() -> bool;
    fn require_checked(toggle: Handle, wanted: bool) -> ();
    fn begin_select(select: Handle, option: &str) -> SelectProgress;
    /// Whether the option has to be typed into the open list's search field, which is then focused.
    fn begin_search(select: Handle, option: &str) -> bool;
    fn aim_at_option(select: Handle, option: &str) -> Spot;

    /// From now on, toasts and changes are the next action's.
    fn begin_action() -> ();
    fn observe(question: &Question) -> Observed;
    /// Has a toast that `element` is part of count as seen.
    fn note_awaited(element: Handle) -> ();
    /// `quiet_ms` is as in [`Question`].
    fn transition(quiet_ms: f64) -> Transition;
    /// Lets the page take up the input that it has been sent.
    fn let_page_answer() -> ();
    fn next_frame_and_task() -> ();

    /// Waits for what the last input may yet bring up, such as suggestions or a dialog.
    fn await_calm() -> ();
    fn outline() -> DocumentOutline;
    /// `number` is that of a node in this document's last outline.
    fn describe_line(number: u32, wanted: &Wanted) -> Described;
    fn describe_frame(frame: Handle) -> Described;

    /// Has the document take the next click for a choice of its element, and tells whether that click has come.
    fn poll_pick() -> Picking;
    /// The number of the chosen element's node in this document's last outline.
    fn picked_line() -> Option<u32>;
    fn end_pick() -> ();

    fn cover_secrets(secrets: &[String]) -> ();
    fn uncover_secrets() -> ();
    /// None for a document that can have no storage.
    fn save_storage() -> Option<SavedStorage>;
    fn restore_storage(saved: &Origin) -> ();
    fn typed_fields() -> Vec<TypedField>;

    /// None for a blank tab, and for a page that is too large.
    fn copy_page() -> Option<Copied>;
    /// Replaces the document. Gives the frames of [`Copied::frames`].
    fn redraw_page(tree: &str) -> Vec<Handle>;

    fn begin_pose(from_top: bool) -> Layout;
    fn end_pose() -> ();
    /// These three measure from the corner of the document's viewport.
    fn area_of(element: Handle) -> Area;
    fn areas_for(target: &Target<String>) -> Vec<Area>;
    fn covered_areas() -> Vec<Area>;
}

/// An element, by the number that the scripts of its document gave it.
pub type Handle = u32;

/// What an action needs of its element.
#[derive(Clone, Copy, Serialize)]
pub struct Needs {
    pub operand: Operand,
    pub readiness: Readiness,
    /// The state that a toggle is to end in. If it has that already, there is nothing to click.
    checked: Option<bool>,
}

impl Needs {
    pub fn of(verb: &Verb<String>) -> Self {
        let checked = matches!(verb, Verb::Check | Verb::Uncheck).then(|| *verb == Verb::Check);
        Self { operand: verb.info().operand, readiness: verb.info().readiness, checked }
    }

    pub fn uses_handlers(self) -> bool {
        matches!(self.readiness, Readiness::Uncovered | Readiness::Enabled)
    }
}

/// An element that is ready for an action.
#[derive(Deserialize)]
pub struct Spot {
    pub handle: Handle,
    /// In the element's own document. None where the pointer has nothing to do.
    pub point: Option<Point>,
    /// It has just come, and the page has yet to run something that may bind it.
    #[serde(default)]
    pub may_lack_handlers: bool,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum InputProgress {
    /// The script set the value itself.
    Done,
    /// The field's content has yet to be selected.
    Focused,
    /// Typing will replace the field's content.
    Selected,
    /// The same, and the first key will write nothing: it shows whether the page handles keys itself.
    Trial,
    /// The same, and the text is to be typed key by key.
    Keys,
    /// It is a slider, which has the focus.
    Slider,
}

#[derive(Deserialize)]
pub struct KeyOutcome {
    /// The page kept the key from the field, to write something itself or to refuse it.
    pub was_handled: bool,
    /// The field still has the focus, and held something before the text.
    pub had_content: bool,
    /// That of the field that has the focus now, if one has.
    pub content: Option<String>,
}

/// A field that has not taken a text.
#[derive(Deserialize)]
pub struct Shortfall {
    /// None where it is a password, or cannot be read.
    pub content: Option<String>,
    pub may_try_again: bool,
}

#[derive(Deserialize)]
pub struct Presses {
    pub key: String,
    pub times: u32,
}

/// Who accepts a file that is dragged over an element.
#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum DropZone {
    None,
    /// The element, or a box that it is in.
    Own,
    Page,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum SelectProgress {
    /// It is a native select, which the script has set.
    Done,
    Closed,
    Open,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Picking {
    Waiting,
    Picked,
    Cancelled,
}

/// A `Query`, for one document.
#[derive(Serialize)]
pub struct Question<'a> {
    pub target: Option<&'a Target<String>>,
    pub aspect: Option<&'a Aspect>,
    pub with_page_text: bool,
    pub with_text_before: bool,
    pub is_about_set: bool,
    pub is_about_absence: bool,
    /// The time allowed for scrolling through lists that draw only some rows. Without it they are only reported.
    pub scrolling_ms: Option<f64>,
    /// How long ago the last action began, or its latest request ended.
    pub quiet_ms: f64,
}

/// One document's part of an `Observation`.
#[derive(Deserialize)]
pub struct Observed {
    pub facts: Facts,
    pub matches: Vec<Seen>,
    pub listed: String,
    pub has_unread_rows: bool,
    pub not_live: Option<NotLive>,
    pub toasts: Vec<Toast>,
    pub text_without_leftovers: Option<String>,
    pub text_before: Option<String>,
    pub transition: Transition,
}

#[derive(Deserialize)]
pub struct DocumentOutline {
    pub url: String,
    pub title: String,
    pub viewport: Area,
    pub nodes: Vec<Node>,
    /// The number of each frame's node, and its element.
    pub frames: Vec<(u32, Handle)>,
}

/// Places are measured from the corner of the document's viewport.
#[derive(Deserialize)]
pub struct Copied {
    pub page: PageCopy,
    /// The elements that were last aimed at or read.
    pub targets: Vec<Area>,
    /// The frames that are in view.
    pub frames: Vec<(Handle, Point)>,
}

#[derive(Deserialize, PartialEq)]
pub struct PageCopy {
    pub url: String,
    pub is_quirky: bool,
    pub viewport: (f64, f64),
    pub custom_tags: Vec<String>,
    /// JSON that only the scripts read.
    pub tree: String,
}

/// The web storage of one origin, as Playwright's storage-state file has it.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Origin {
    pub origin: String,
    #[serde(default)]
    local_storage: Vec<StoredItem>,
    #[serde(default)]
    session_storage: Vec<StoredItem>,
    /// Only the scripts read these.
    #[serde(default, rename = "indexedDB")]
    databases: Vec<serde_json::Value>,
}

impl Origin {
    pub fn is_empty(&self) -> bool {
        self.local_storage.is_empty() && self.session_storage.is_empty() && self.databases.is_empty()
    }
}

#[derive(Deserialize)]
pub struct SavedStorage {
    pub origin: Origin,
    /// What could not be saved, and why.
    pub left_out: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
struct StoredItem {
    name: String,
    value: String,
}

/// What was last typed into a field, and what the field has made of it.
#[derive(Deserialize)]
pub struct TypedField {
    pub typed: String,
    pub shown: String,
}

/// Both are measured from the corner of the document.
#[derive(Deserialize)]
pub struct Layout {
    pub page: Area,
    pub viewport: Area,
}
