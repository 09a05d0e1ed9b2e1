//! Doing things to elements, with real input.

use std::cell::Cell;

use burunner_compiler::plan::{Target, Verb};
use futures::future::try_join_all;

use super::BrowserPage;
use super::fault::{Fault, Obstacle};
use super::frames::Document;
use super::script::Handle;
use super::script::calls::{self, Needs, SelectProgress, Spot};
use crate::driver::{Button, Mouse, Point};

/// An element that is ready for a verb.
pub(super) struct Aim {
    pub document: Document,
    pub element: Handle,
    /// In the tab. None where there is nothing for the pointer to do.
    pub point: Option<Point>,
}

impl BrowserPage {
    pub(super) async fn perform(&self, verb: &Verb<String>, target: &Target<String>) -> Result<(), Fault> {
        let _keys = self.hold(target.holding.as_deref()).await?;
        let is_choosing = Cell::new(false);
        let attempt = async || {
            let aim = self.aim(target, Needs::of(verb)).await?;
            match verb {
                Verb::Wait => drop(aim.document.world.call(calls::note_awaited(aim.element))),
                Verb::Scroll | Verb::Hover => {
                    self.state_mut().traffic.continue_action();
                    self.move_mouse(aim.point.map(Mouse::Move).as_slice()).await?;
                }
                Verb::Click | Verb::Check | Verb::Uncheck | Verb::Upload(_) => {
                    self.click(&aim, Button::Left, 1).await?;
                }
                Verb::DoubleClick => self.click(&aim, Button::Left, 2).await?,
                Verb::RightClick => self.click(&aim, Button::Right, 1).await?,
                Verb::Input(text) => self.fill(&aim, text).await?,
                Verb::SelectText(text) => self.select_text(&aim, text).await?,
                Verb::Select(option) => is_choosing.set(self.begin_select(&aim, option).await?),
            }
            Ok(aim)
        };
        let aim = match verb {
            Verb::Upload(file) => self.upload(file, attempt).await?,
            _ => self.retry(attempt).await?,
        };
        match verb {
            Verb::Check | Verb::Uncheck => self.confirm_checked(&aim, *verb == Verb::Check).await?,
            Verb::Select(option) if is_choosing.get() => self.choose(&aim, option).await?,
            _ => {}
        }
        self.follow(Some(&aim.document.frame)).await
    }

    pub(super) async fn aim(&self, target: &Target<String>, needs: Needs) -> Result<Aim, Obstacle> {
        let document = self.document_of(target, needs.operand).await?;
        let spot = self.find_spot(&document, target, needs).await?;
        let aim = self.aim_at(document, spot).await?;
        self.film(true).await;
        Ok(aim)
    }

    async fn aim_at(&self, document: Document, Spot { handle, mut point, .. }: Spot) -> Result<Aim, Obstacle> {
        if let Some(inner) = point {
            point = Some(self.point_in_tab(&document, inner, true).await?);
        }
        Ok(Aim { document, element: handle, point })
    }

    pub(super) async fn move_mouse(&self, events: &[Mouse]) -> Result<(), Fault> {
        self.as_input(self.deliver(self.driver.mouse(&self.tab()?, events))).await
    }

    pub(super) async fn press_keys(&self, chord: &str) -> Result<(), Fault> {
        self.as_input(self.deliver(self.driver.press(&self.tab()?, chord))).await
    }

    /// From now on, requests and toasts are this action's.
    pub(super) fn begin_action(&self) {
        self.state_mut().begin_action();
        for world in self.worlds() {
            drop(world.call(calls::begin_action()));
        }
    }

    /// The requests that a page makes during `delivery`, and soon after, are the action's, however long it takes.
    pub(super) async fn as_input<T>(&self, delivery: impl Future<Output = T>) -> T {
        self.state_mut().traffic.input_sent();
        let outcome = delivery.await;
        self.state_mut().traffic.input_arrived();
        outcome
    }

    /// Lets the page take up what it has been sent, so that it has asked for any navigation.
    pub(super) async fn flush(&self) -> Result<(), Fault> {
        self.deliver(async { self.top()?.world.call(calls::let_page_answer()).await }).await
    }

    /// Waits for the navigation that an action started. An action may also close the last tab.
    pub(super) async fn follow(&self, frame: Option<&str>) -> Result<(), Fault> {
        let arrival = self.arrive(frame).await;
        if arrival == Err(Fault::NoTabLeft) { Ok(()) } else { arrival }
    }

    async fn click(&self, aim: &Aim, button: Button, times: u8) -> Result<(), Obstacle> {
        let Some(point) = aim.point else { return Ok(()) };
        self.begin_action();
        let guarded = [aim.document.owners.as_slice(), &[(aim.document.world.clone(), aim.element)]].concat();
        let raising = guarded.iter().map(|(world, element)| world.call(calls::raise_guard(*element)));
        let raised = self.watch(try_join_all(raising)).await;
        if raised.is_ok() {
            self.move_mouse(&Mouse::clicks(point, button, times)).await?;
        }
        let lowering = try_join_all(guarded.iter().map(|(world, _)| world.call(calls::lower_guard())));
        raised.map_err(|_| Obstacle::Changed)?;
        let has_missed = Cell::new(false);
        self.deliver(async { lowering.await.map(|arrived| has_missed.set(arrived.contains(&false))) }).await?;
        if has_missed.get() {
            return Err(Obstacle::Passing(Fault::ClickIntercepted));
        }
        Ok(())
    }

    async fn confirm_checked(&self, aim: &Aim, wanted: bool) -> Result<(), Fault> {
        // A dialog that asks about the click is the next step's to answer.
        if self.state().dialog.is_some() {
            return Ok(());
        }
        self.retry(async || match self.ask(&aim.document.world, calls::require_checked(aim.element, wanted)).await {
            Err(Obstacle::Changed) => Ok(()),
            outcome => outcome,
        })
        .await
    }

    pub(super) async fn press_chord(&self, chord: &str) -> Result<(), Fault> {
        self.await_scripts(&self.tab()?).await?;
        self.get_ready().await?;
        self.begin_action();
        self.press_keys(chord).await?;
        self.flush().await?;
        self.follow(None).await
    }

    /// Whether an option has yet to be chosen from a list that the page draws itself.
    async fn begin_select(&self, aim: &Aim, option: &str) -> Result<bool, Obstacle> {
        self.begin_action();
        let choice = match self.as_input(self.ask(&aim.document.world, calls::begin_select(aim.element, option))).await
        {
            Err(Obstacle::Changed) if self.state().dialog.is_some() => SelectProgress::Done,
            outcome => outcome?,
        };
        if choice == SelectProgress::Closed {
            self.click(aim, Button::Left, 1).await?;
        }
        Ok(choice != SelectProgress::Done)
    }

    async fn choose(&self, select: &Aim, option: &str) -> Result<(), Fault> {
        let world = &select.document.world;
        self.retry(async || {
            if self.ask(world, calls::begin_search(select.element, option)).await? {
                self.insert_text(option).await?;
            }
            let spot = self.ask(world, calls::aim_at_option(select.element, option)).await?;
            self.click(&self.aim_at(select.document.clone(), spot).await?, Button::Left, 1).await
        })
        .await
    }
}
