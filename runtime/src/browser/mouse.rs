//! The events of a real mouse.

use chromiumoxide::cdp::browser_protocol::input::{DispatchMouseEventParams, DispatchMouseEventType, MouseButton};
use serde::{Deserialize, Serialize};

/// In CSS pixels from the corner of a viewport.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    /// The point that is `share` of the way to `goal`.
    pub fn towards(self, goal: Self, share: f64) -> Self {
        Self { x: self.x + (goal.x - self.x) * share, y: self.y + (goal.y - self.y) * share }
    }
}

pub fn move_to(point: Point) -> DispatchMouseEventParams {
    event(DispatchMouseEventType::MouseMoved, point, MouseButton::None, 0)
}

pub fn drag_to(point: Point) -> DispatchMouseEventParams {
    event(DispatchMouseEventType::MouseMoved, point, MouseButton::Left, 0)
}

pub fn press(point: Point, button: MouseButton, nth: i64) -> DispatchMouseEventParams {
    event(DispatchMouseEventType::MousePressed, point, button, nth)
}

pub fn release(point: Point, button: MouseButton, nth: i64) -> DispatchMouseEventParams {
    DispatchMouseEventParams {
        buttons: Some(0),
        force: None,
        ..event(DispatchMouseEventType::MouseReleased, point, button, nth)
    }
}

pub fn click(point: Point, button: &MouseButton, times: i64) -> Vec<DispatchMouseEventParams> {
    let clicks = (1..=times).flat_map(|nth| [press(point, button.clone(), nth), release(point, button.clone(), nth)]);
    [move_to(point)].into_iter().chain(clicks).collect()
}

fn event(
    kind: DispatchMouseEventType,
    Point { x, y }: Point,
    button: MouseButton,
    nth: i64,
) -> DispatchMouseEventParams {
    let held = match button {
        MouseButton::Left => 1,
        MouseButton::Right => 2,
        _ => 0,
    };
    DispatchMouseEventParams {
        button: Some(button),
        buttons: Some(held),
        click_count: Some(nth),
        // Some libraries take a press without pressure for a screen reader's.
        force: (held > 0).then_some(0.5),
        ..DispatchMouseEventParams::new(kind, x, y)
    }
}
