//! Reports, notifications and set-up commands.
