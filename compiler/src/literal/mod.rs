//! Sentences whose meaning the compiler knows, in Chinese and English.
