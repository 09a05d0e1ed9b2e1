//! The `session` step: each user of a case has a page of their own, and one user at a time takes the steps.

use std::collections::BTreeMap;
use std::mem::replace;

use burunner_compiler::expr::Template;

use super::{CheckMemory, LazyPage, Phase, Session, Stop};
use crate::page::{Journal, Page};

/// The user that a case begins as.
pub const MAIN: &str = "main";
/// Each has a process of the browser to itself.
const MOST_USERS: usize = 20;

pub struct Users<'a, P> {
    current: String,
    others: BTreeMap<String, Waiting<'a, P>>,
}

/// What the session remembers of one user's page.
#[derive(Default)]
pub(super) struct PageMemory {
    /// It has left the blank page that it began on.
    pub has_started: bool,
    /// It may have a field that was given a secret.
    pub has_secret_field: bool,
    /// How many of its notes are in the transcript.
    pub notes_seen: usize,
    /// How many of its problems have been reported.
    pub problems_seen: usize,
}

/// Those of the session's fields that belong to a user, while another one takes the steps.
struct Waiting<'a, P> {
    page: LazyPage<'a, P>,
    memory: PageMemory,
    checks: CheckMemory,
}

impl<'a, P> Users<'a, P> {
    pub(super) fn new() -> Self {
        Self { current: MAIN.into(), others: BTreeMap::new() }
    }

    /// The current one is last, so that it is current again after each has had a turn.
    pub fn names(&self) -> Vec<String> {
        self.others.keys().chain([&self.current]).cloned().collect()
    }

    pub(super) fn other_pages_mut(&mut self) -> impl Iterator<Item = &mut LazyPage<'a, P>> {
        self.others.values_mut().map(|user| &mut user.page)
    }
}

impl<P: Page> Session<'_, P> {
    pub(super) async fn switch_user(&mut self, name: &Template) -> Result<(), Stop> {
        self.confirm_checks().await?;
        let name = self.bind(name).await?.0.trim().to_owned();
        self.transcript.announce("session", format!("session {name}"));
        let known = self.users.names();
        if name.is_empty() {
            return Err(Stop::mistake("the name of the session is empty"));
        } else if !known.contains(&name) {
            if known.len() == MOST_USERS {
                return Err(Stop::mistake(format!("a case may have at most {MOST_USERS} sessions")));
            }
            self.transcript.note("a new one, with no cookies");
        }
        // The next user may look for what this one has just done. A page that broke must not hold up a teardown.
        match self.finish_page().await {
            Err(stop) if self.phase != Phase::Teardown => return Err(stop),
            _ => self.become_user(&name),
        }
        Ok(())
    }

    /// It opens no page.
    pub fn become_user(&mut self, name: &str) {
        if name == self.users.current {
            return;
        }
        let user = self.users.others.remove(name).unwrap_or_else(|| Waiting {
            page: self.page.for_guest(),
            memory: PageMemory::default(),
            checks: CheckMemory::default(),
        });
        self.last_look = None;
        let previous = Waiting {
            checks: replace(&mut self.checks, user.checks),
            page: replace(&mut self.page, user.page),
            memory: replace(&mut self.memory, user.memory),
        };
        self.users.others.insert(replace(&mut self.users.current, name.into()), previous);
    }

    /// Lets every user's last action have its effect, and holds the routes to having matched.
    pub async fn finish(&mut self) -> Result<(), Stop> {
        for name in self.users.names() {
            self.become_user(&name);
            self.finish_page().await?;
        }
        self.require_routes_matched().await
    }

    pub(super) async fn finish_page(&mut self) -> Result<(), Stop> {
        if let Some(page) = self.page.if_open() {
            page.finish(self.settings.step_timeout).await?;
        }
        self.take_notes();
        self.report_problems()
    }

    /// The current user's journal, with the answers and downloads of the others in front.
    pub(super) fn journal_of_all(&self) -> Journal {
        let mut all = self.page.journal();
        for other in self.users.others.values().map(|user| user.page.journal()) {
            all.responses.splice(..0, other.responses);
            all.downloads.splice(..0, other.downloads);
        }
        all
    }
}
