//! Which keys of a US keyboard a chord names.

use burunner_compiler::language::keys;
use chromiumoxide::keys::USKEYBOARD_LAYOUT;

use super::DriverError;

const MODIFIERS: [(&str, i64); 4] = [("Alt", 1), ("Control", 2), ("Meta", META), ("Shift", SHIFT)];
pub const META: i64 = 4;
pub const SHIFT: i64 = 8;

const CONTROL_OR_META: &str = if cfg!(target_os = "macos") { "Meta" } else { "Control" };

/// As a keyboard event has it in `key`, `code` and `keyCode`.
pub struct Key {
    pub name: String,
    pub code: &'static str,
    pub number: i64,
}

/// The keys of a chord such as `Control+A`, in the order in which they go down.
pub fn in_chord(chord: &str) -> Result<Vec<Key>, DriverError> {
    let mut modifiers = 0;
    let next = |name: &str| {
        let key = Key::named(name, modifiers).ok_or_else(|| DriverError::UnknownKey { name: name.to_owned() })?;
        modifiers |= key.modifier_bit();
        Ok(key)
    };
    keys::in_chord(chord).into_iter().map(next).collect()
}

impl Key {
    fn named(name: &str, modifiers: i64) -> Option<Self> {
        let name = if name.eq_ignore_ascii_case("ControlOrMeta") { CONTROL_OR_META } else { name };
        let is_character = name.chars().count() == 1;
        // The A of Control+A is the key, and not the capital.
        let name = match modifiers {
            _ if !is_character => name.to_owned(),
            0 => name.to_owned(),
            _ if modifiers & SHIFT != 0 => name.to_uppercase(),
            _ => name.to_lowercase(),
        };
        let is_it = |key: &str, code: &str| {
            if is_character { key == name } else { key.eq_ignore_ascii_case(&name) || code.eq_ignore_ascii_case(&name) }
        };
        let keys = USKEYBOARD_LAYOUT.iter().filter(|key| is_it(key.key, key.code));
        match keys.min_by_key(|key| key.code.starts_with("Numpad")) {
            Some(key) => Some(Self { name: key.key.to_owned(), code: key.code, number: key.key_code }),
            None => is_character.then_some(Self { name, code: "", number: 0 }),
        }
    }

    /// Zero for a key that is no modifier.
    pub fn modifier_bit(&self) -> i64 {
        MODIFIERS.iter().find(|(name, _)| *name == self.name).map_or(0, |(_, bit)| *bit)
    }
}
