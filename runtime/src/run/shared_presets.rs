//! `reuse_session`: a preset runs once, and its other users start from where it ended.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use burunner_compiler::expr::PageField;
use burunner_compiler::plan::{Action, Case, Evidence, Section, Step, StepKind};
use tokio::sync::Mutex;

use crate::browser::{BrowserPage, StorageState};
use crate::input::handover::Handover;
use crate::input::needs::Needs;
use crate::page::{Page, Route};
use crate::request::Jar;
use crate::session::{Session, Stop};

type Slot = Rc<Mutex<Option<Rc<PresetResult>>>>;

#[derive(Default)]
pub struct SharedPresets {
    /// A slot is locked while its preset runs, and stays empty if that fails.
    slots: RefCell<HashMap<String, Slot>>,
    /// Those that have yet to be torn down, in the order that they ran.
    standing: RefCell<Vec<Rc<PresetResult>>>,
}

/// Where a preset ended.
pub struct PresetResult {
    /// The case that it ran for.
    pub case: Case,
    /// The one that it ended as is last.
    users: Vec<User>,
    routes: Vec<Route>,
    values: Handover,
    has_proof: bool,
    /// They wait for the file's last case, since they would take away what the others build on.
    teardowns: Vec<Section>,
}

struct User {
    name: String,
    /// The address and the storage of the page, if the preset opened one.
    page: Option<(String, StorageState)>,
    cookies: Jar,
}

/// How much of a preset's page the steps after it want.
#[derive(Clone, Copy, PartialEq)]
enum Want {
    /// They start no browser.
    Cookies,
    /// They leave the page without a look at it, so it need not load.
    Address,
    Page,
}

impl Want {
    fn of_case(case: &Case, own: &[Section]) -> Self {
        let reads_responses = case.script.expect.iter().any(|it| matches!(it.evidence, Evidence::Response { .. }));
        if !Needs::of_case(case).page {
            return Self::Cookies;
        }
        let mut steps = own.iter().flat_map(|section| section.steps.iter());
        steps.find_map(|step| Self::of_step(case, step)).filter(|_| !reads_responses).unwrap_or(Self::Page)
    }

    /// None if it is for a later step to say.
    fn of_step(case: &Case, step: &Step) -> Option<Self> {
        let of_action = |action: Option<&Action>| match action {
            Some(Action::Navigate(_)) => Self::Address,
            _ => Self::Page,
        };
        match &step.kind {
            StepKind::Request(_) | StepKind::Route(_) => Needs::of_steps(case, [step]).page.then_some(Self::Page),
            StepKind::Phrase(call) => call.steps.iter().find_map(|step| Self::of_step(case, step)),
            StepKind::Action(action) => Some(of_action(Some(action))),
            StepKind::Sentence(it) => Some(of_action(it.as_phrase(&|_| Some("/".into())).unwrap_or_default().first())),
            _ => Some(Self::Page),
        }
    }
}

impl SharedPresets {
    /// Runs `sections`, or the part of them that no earlier case has run for this one.
    pub async fn run(&self, sections: &[Section], session: &mut Session<'_, BrowserPage>) -> Result<(), Stop> {
        let Some(last) = sections.iter().rposition(|section| section.reuse_session) else {
            return session.sections(sections).await;
        };
        let (shared, own) = sections.split_at(last + 1);
        let needs = Needs::of_steps(session.case, shared.iter().flat_map(|it| it.steps.iter().chain(&*it.teardown)));
        let slot = self.slots.borrow_mut().entry(key(shared, &needs, session)).or_default().clone();
        let mut slot = slot.lock().await;
        if let Some(result) = &*slot {
            session.pass_over(shared, "not run again: the session is reused");
            result.resume(session, Want::of_case(session.case, own)).await?;
        } else {
            Box::pin(self.run(&shared[..last], session)).await?;
            session.sections(&shared[last..]).await?;
            let result = slot.insert(Rc::new(PresetResult::capture(session, &needs).await?));
            self.standing.borrow_mut().extend((!result.teardowns.is_empty()).then(|| result.clone()));
        }
        drop(slot);
        session.sections(own).await
    }

    /// Takes those that ran for the cases of a file and have a teardown, latest first.
    pub fn to_tear_down(&self, file: usize) -> Vec<Rc<PresetResult>> {
        let mut due: Vec<_> = self.standing.borrow_mut().extract_if(.., |it| it.case.script.at.file == file).collect();
        due.reverse();
        due
    }
}

/// All that a preset's outcome depends on: a row with another user must not get this one's session.
fn key(shared: &[Section], needs: &Needs, Session { case, settings, .. }: &Session<BrowserPage>) -> String {
    let mut places: Vec<_> =
        shared.iter().map(|it| it.steps.first().or(it.teardown.first()).map(|step| step.at)).collect();
    places.push(case.script.fixture.as_ref().map(|fixture| fixture.at));
    // What is torn down with one file cannot serve another.
    let file = shared.iter().any(|section| !section.teardown.is_empty()).then_some(case.script.at.file);
    let definition = |name: &String| match case.row.as_ref().and_then(|row| row.field(name)) {
        Some(cell) => format!("{cell:?}"),
        None => format!("{:?}", case.script.variables.get(name).map(|variable| &variable.value)),
    };
    let values: Vec<String> = needs.variables.iter().map(definition).collect();
    let (access, extras) = (&settings.access, &settings.page.extras);
    let identity = (&access.headers, access.login.as_ref().map(|login| &login.user), extras.device, &extras.user_agent);
    format!(
        "{:?}",
        (
            places,
            file,
            values,
            identity,
            &settings.base_url,
            &settings.storage_state,
            &settings.page.options.locale,
            &case.script.cookies
        )
    )
}

impl PresetResult {
    async fn capture(session: &mut Session<'_, BrowserPage>, needs: &Needs<'_>) -> Result<Self, Stop> {
        let timeout = session.settings.step_timeout;
        let mut users = Vec::new();
        for name in session.users.names() {
            session.become_user(&name);
            let mut shown = None;
            if let Some(page) = session.page.if_open() {
                page.settle(timeout).await?;
                shown = Some((page.facts(&[PageField::Url], timeout).await?.url, page.storage_state().await?));
                page.journal().left_out.iter().for_each(|part| session.warn(part));
            }
            users.push(User { name, page: shown, cookies: session.page.cookies(timeout).await? });
        }
        Ok(Self {
            case: session.case.clone(),
            users,
            routes: session.page.routes.to_vec(),
            values: Handover::new(session.case, needs, &session.variables),
            has_proof: session.transcript.has_proof,
            teardowns: std::mem::take(&mut session.teardown.due),
        })
    }

    async fn resume(&self, session: &mut Session<'_, BrowserPage>, want: Want) -> Result<(), Stop> {
        let need_page = want != Want::Cookies;
        self.values.give(session.case, &mut session.variables);
        session.transcript.has_proof = self.has_proof;
        for route in self.routes.iter().filter(|_| need_page) {
            session.add_route(route.clone()).await?;
        }
        for User { name, page, cookies } in &self.users {
            session.become_user(name);
            match page.as_ref().filter(|_| need_page) {
                Some((url, storage)) => {
                    let page = session.page.open().await?;
                    page.restore(storage).await?;
                    if want == Want::Address && self.users.len() == 1 && url.starts_with("http") {
                        page.stand_in_for(url).await?;
                        session.page.is_stand_in = true;
                    } else {
                        session.navigate(url).await?;
                    }
                }
                None => session.page.set_cookies(cookies.cookies().to_vec(), session.settings.step_timeout).await,
            }
        }
        Ok(())
    }

    pub async fn resume_for_teardown(&self, session: &mut Session<'_, BrowserPage>) {
        session.teardown.due.clone_from(&self.teardowns);
        let needs = Needs::of_steps(&self.case, self.teardowns.iter().flat_map(|section| &*section.teardown));
        // Its requests can still be sent if the page does not open. A step that needs the page then says so.
        if self.resume(session, if needs.page { Want::Page } else { Want::Cookies }).await.is_err() {
            self.resume(session, Want::Cookies).await.ok();
        }
    }
}
