//! The events of a real keyboard.

use chromiumoxide::cdp::browser_protocol::input::{DispatchKeyEventParams, DispatchKeyEventType};

use crate::driver::DriverError;
use crate::driver::keys::{self, Key, META, SHIFT};

/// On macOS these are the menu's work, and no menu hears a key that comes through the protocol.
const META_COMMANDS: &[(&str, &str)] =
    &[("a", "selectAll"), ("c", "copy"), ("v", "paste"), ("x", "cut"), ("z", "undo")];

/// Holds down the keys of a chord such as `Control+A`, and lets them go.
pub fn chord(chord: &str) -> Result<Vec<DispatchKeyEventParams>, DriverError> {
    Ok(downs_and_ups(chord)?.concat())
}

pub fn downs_and_ups(chord: &str) -> Result<[Vec<DispatchKeyEventParams>; 2], DriverError> {
    let (mut downs, mut ups, mut modifiers) = (Vec::new(), Vec::new(), 0);
    for key in keys::in_chord(chord)? {
        ups.insert(0, key.event(DispatchKeyEventType::KeyUp, modifiers));
        modifiers |= key.modifier_bit();
        downs.push(key.down(modifiers));
    }
    Ok([downs, ups])
}

/// What an on-screen keyboard sends around the text that it inserts, for pages that listen for keys alone.
pub fn around_insertion() -> [DispatchKeyEventParams; 2] {
    let key = Key { name: "Unidentified".into(), code: "", number: 0 };
    [DispatchKeyEventType::RawKeyDown, DispatchKeyEventType::KeyUp].map(|kind| key.event(kind, 0))
}

impl Key {
    fn down(&self, modifiers: i64) -> DispatchKeyEventParams {
        let text = match self.name.as_str() {
            _ if modifiers & !SHIFT != 0 => None,
            "Enter" => Some("\r".to_owned()),
            name => (name.chars().count() == 1).then(|| name.to_owned()),
        };
        let command = META_COMMANDS.iter().find(|(key, _)| modifiers == META && *key == self.name);
        let kind = if text.is_some() { DispatchKeyEventType::KeyDown } else { DispatchKeyEventType::RawKeyDown };
        let commands = command.map(|(_, command)| vec![(*command).to_owned()]);
        DispatchKeyEventParams { unmodified_text: text.clone(), text, commands, ..self.event(kind, modifiers) }
    }

    fn event(&self, kind: DispatchKeyEventType, modifiers: i64) -> DispatchKeyEventParams {
        DispatchKeyEventParams {
            key: Some(self.name.clone()),
            code: Some(self.code.to_owned()),
            windows_virtual_key_code: Some(self.number),
            modifiers: Some(modifiers),
            ..DispatchKeyEventParams::new(kind)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(text: &str) -> String {
        let describe = |event: DispatchKeyEventParams| {
            format!("{}:{}:{}", event.r#type.as_ref(), event.key.unwrap(), event.modifiers.unwrap())
        };
        chord(text).unwrap().into_iter().map(describe).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_chord_is_released_in_reverse() {
        assert_eq!(keys("ctrl + A"), "rawKeyDown:Control:2 rawKeyDown:a:2 keyUp:a:2 keyUp:Control:0");
        assert_eq!(keys("Shift++"), "rawKeyDown:Shift:8 keyDown:+:8 keyUp:+:8 keyUp:Shift:0");
        assert_eq!(keys("space"), "keyDown: :0 keyUp: :0");
        assert_eq!(keys("回车"), keys("Enter"));
    }

    #[test]
    fn a_word_is_no_key() {
        assert!(chord("Entre").is_err() && chord("Control+").is_err() && chord("").is_err());
    }
}
