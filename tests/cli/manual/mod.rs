//! The manual's links lead somewhere, and its tutorial works. `compiler::docs` checks its YAML.

mod links;
mod tutorial;
