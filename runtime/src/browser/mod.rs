//! Chromium behind the page interface.
