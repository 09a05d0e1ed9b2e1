//! Tests of the whole language, from text to value.
