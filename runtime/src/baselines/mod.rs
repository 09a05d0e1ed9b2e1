//! The pictures that `looks_like` compares with: where they are kept, and when they are written.

mod pixels;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use anyhow::{Context, Result};
use burunner_compiler::plan::{Channel, Device};

pub use self::pixels::{Difference, Image};
use crate::input::settings::RecordingMode;
use crate::system::{confinement, files};

/// What no file's name may hold on one system or another, and the sign that escapes it.
const UNSAFE: &str = r#"/\:*?"<>|%"#;

pub struct Baselines {
    mode: RecordingMode,
    /// Those that this run has written, or found to be right as they are.
    settled: RefCell<BTreeSet<PathBuf>>,
    written: RefCell<Vec<PathBuf>>,
}

impl Baselines {
    pub fn new(mode: RecordingMode) -> Self {
        Self { mode, settled: RefCell::default(), written: RefCell::default() }
    }

    /// `shop.baselines/card-chromium-linux.png`, for the suite `shop.yaml`.
    pub fn path(suite: &Path, name: &str, channel: Channel, device: Option<Device>) -> PathBuf {
        let escape =
            |c: char| if c.is_control() || UNSAFE.contains(c) { format!("%{:02X}", c as u32) } else { c.into() };
        let name: String = name.chars().map(escape).collect();
        let device = device.map(|device| format!("-{device}").to_lowercase().replace(' ', "-")).unwrap_or_default();
        suite.with_extension("baselines").join(format!("{name}{device}-{channel}-{}.png", env::consts::OS))
    }

    pub fn is_frozen(&self) -> bool {
        self.mode == RecordingMode::Frozen
    }

    /// `--update` renews a baseline once, so that two cases which share one cannot disagree unnoticed.
    pub fn may_renew(&self, path: &Path) -> bool {
        self.mode == RecordingMode::Update && !self.settled.borrow().contains(path)
    }

    /// Nothing if there is none, or if it is damaged and about to be renewed.
    pub fn read(&self, path: &Path) -> Result<Option<Image>> {
        confinement::admit(path)?;
        match fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            bytes => match Image::from_png(&bytes?) {
                Err(_) if self.may_renew(path) => Ok(None),
                image => image.map(Some).context("it is not a PNG picture"),
            },
        }
    }

    pub fn confirm(&self, path: &Path) {
        self.settled.borrow_mut().insert(path.into());
    }

    pub fn write(&self, path: &Path, image: &Image) -> Result<()> {
        files::write(path, &image.to_png()?)?;
        self.confirm(path);
        self.written.borrow_mut().push(path.into());
        Ok(())
    }

    pub fn take_written(&self) -> Vec<PathBuf> {
        self.written.take()
    }
}
