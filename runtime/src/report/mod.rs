//! What becomes of events: the console, result files and notifications.
