//! The actions of a real mouse and keyboard.

use serde_json::{Value, json};

use crate::driver::{Button, DriverError, Mouse, Point, keys};

/// WebDriver writes a key that has a name as a character for private use. Each of these lists is a run of such.
const NAMED_KEYS: &[(u32, &str)] = &[
    (0xE001, "Cancel Help Backspace Tab Clear Enter"),
    (0xE008, "Shift Control Alt Pause Escape"),
    (0xE00E, "PageUp PageDown End Home ArrowLeft ArrowUp ArrowRight ArrowDown Insert Delete"),
    (0xE031, "F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 Meta"),
];

/// Too little for a page to notice.
const NUDGE: f64 = 1.0 / 64.0;

/// Firefox drops a move to where the pointer is, and then counts a click there as a second one. So every other
/// [`Mouse::Move`] `is_nudged`.
pub fn pointer(events: &[Mouse], is_nudged: bool) -> Value {
    let move_to = |Point { x, y }, nudge: f64| json!({ "type": "pointerMove", "x": x + nudge, "y": y });
    let number = |button| match button {
        Button::Left => 0,
        Button::Right => 2,
    };
    let action = |event: &Mouse| match *event {
        Mouse::Move(at) => move_to(at, if is_nudged { NUDGE } else { 0.0 }),
        Mouse::Drag(at) => move_to(at, 0.0),
        // Some libraries take a press without pressure for a screen reader's.
        Mouse::Down { button, .. } => json!({ "type": "pointerDown", "button": number(button), "pressure": 0.5 }),
        Mouse::Up { button, .. } => json!({ "type": "pointerUp", "button": number(button) }),
    };
    json!({ "type": "pointer", "id": "mouse", "actions": events.iter().map(action).collect::<Value>() })
}

/// The keys of a chord such as `Control+A`, as WebDriver writes them.
pub fn chord(chord: &str) -> Result<Vec<char>, DriverError> {
    let written = |key: keys::Key| {
        let position =
            |&(first, names): &(u32, &'static str)| (first..).zip(names.split(' ')).find(|(_, it)| *it == key.name);
        let named = NAMED_KEYS.iter().find_map(position).and_then(|(number, _)| char::from_u32(number));
        named.or_else(|| as_one_key(&key.name)).ok_or(DriverError::UnknownKey { name: key.name })
    };
    keys::in_chord(chord)?.into_iter().map(written).collect()
}

/// The one character of `text`, if a key can type it.
pub fn as_one_key(text: &str) -> Option<char> {
    text.parse().ok().filter(|it: &char| !it.is_control() && !('\u{E000}'..='\u{E05D}').contains(it))
}

/// The keys of `up` are let go in reverse.
pub fn keyboard(down: &[char], up: &[char]) -> Value {
    let downs = down.iter().map(|key| json!({ "type": "keyDown", "value": key }));
    let ups = up.iter().rev().map(|key| json!({ "type": "keyUp", "value": key }));
    json!({ "type": "key", "id": "keyboard", "actions": downs.chain(ups).collect::<Value>() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn named_keys_have_the_numbers_of_the_standard() {
        assert_eq!(chord("ctrl+A").unwrap(), ['\u{E009}', 'a']);
        assert_eq!(chord("Meta+Shift+回车").unwrap(), ['\u{E03D}', '\u{E008}', '\u{E006}']);
        assert_eq!(chord("Del").unwrap(), ['\u{E017}']);
        assert_eq!(chord("space").unwrap(), [' ']);
    }

    #[test]
    fn a_character_that_webdriver_takes_for_a_key_is_not_pressed() {
        assert!(chord("\u{E006}").is_err() && chord("CapsLock").is_err());
    }
}
