//! Doing things to elements, with real input.

use std::cell::Cell;

use burunner_compiler::plan::{Target, Verb};
use chromiumoxide::Command;
use chromiumoxide::cdp::browser_protocol::dom::SetFileInputFilesParams;
use chromiumoxide::cdp::browser_protocol::input::{InsertTextParams, MouseButton, SetInterceptDragsParams};
use chromiumoxide::cdp::browser_protocol::page::SetInterceptFileChooserDialogParams;
use futures::future::try_join_all;
use serde::Deserialize;
use serde_json::{Value, json};

use super::cdp::Session;
use super::frames::Place;
use super::mouse::{self, Point};
use super::script::Handle;
use super::waiting::Obstacle;
use super::{BrowserPage, keyboard};
use crate::page::Fault;

/// Libraries that follow the pointer need several moves to see where it is going.
const DRAG_MOVES: u8 = 5;

/// An element that is ready for a verb.
struct Aim {
    place: Place,
    element: Handle,
    /// In the tab. None where there is nothing for the pointer to do.
    point: Option<Point>,
}

#[derive(Deserialize)]
struct Spot {
    handle: Handle,
    point: Option<Point>,
}

/// How far a script has got with a field.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Entry {
    Done,
    Focused,
    Selected,
}

/// How far a script has got with a select.
#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Choice {
    Done,
    Closed,
    Open,
}

impl BrowserPage {
    pub(super) async fn perform(&self, verb: &Verb<String>, target: &Target<String>) -> Result<(), Fault> {
        let is_choosing = Cell::new(false);
        let attempt = async || {
            let aim = self.aim(target, verb.name()).await?;
            match verb {
                Verb::Wait => {}
                Verb::Scroll | Verb::Hover => {
                    self.context.state.borrow_mut().traffic.continue_action();
                    self.send_input(aim.point.map(mouse::move_to)).await?;
                }
                Verb::Click | Verb::Check | Verb::Uncheck | Verb::Upload(_) => {
                    self.click(&aim, MouseButton::Left, 1).await?;
                }
                Verb::DoubleClick => self.click(&aim, MouseButton::Left, 2).await?,
                Verb::RightClick => self.click(&aim, MouseButton::Right, 1).await?,
                Verb::Input(text) => self.fill(&aim, text).await?,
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
        self.follow(Some(&aim.place.frame)).await
    }

    async fn aim(&self, target: &Target<String>, verb: &str) -> Result<Aim, Obstacle> {
        let place = self.place_of(target, verb).await?;
        let spot = self.ask_about(&place, target, "aim", json!([target, verb])).await?;
        self.aim_at(place, spot).await
    }

    async fn aim_at(&self, place: Place, Spot { handle, mut point }: Spot) -> Result<Aim, Obstacle> {
        if let Some(inner) = point {
            point = Some(self.point_in_tab(&place, inner, true).await?);
        }
        Ok(Aim { place, element: handle, point })
    }

    fn session(&self) -> Result<Session, Fault> {
        Ok(self.context.state.borrow().tab()?.session.clone())
    }

    /// Sends the events together: a move alone would wait for the next frame.
    async fn send_input(&self, events: impl IntoIterator<Item = impl Command>) -> Result<(), Fault> {
        let session = self.session()?;
        self.deliver(try_join_all(events.into_iter().map(|event| session.call(event)))).await
    }

    /// From now on, requests and toasts are this action's.
    pub(super) fn begin_action(&self) {
        let mut state = self.context.state.borrow_mut();
        state.traffic.begin_action();
        state.accepted_alerts.clear();
        for world in state.frames.values().filter_map(|frame| frame.world.as_ref()) {
            drop(world.call::<()>("forgetToasts", json!([])));
        }
    }

    /// Lets the page take up what it has been sent, so that it has asked for any navigation.
    pub(super) async fn flush(&self) -> Result<(), Fault> {
        self.deliver(async { self.top()?.world.call::<()>("nextTask", json!([])).await }).await
    }

    /// Waits for the navigation that an action started. An action may also close the last tab.
    pub(super) async fn follow(&self, frame: Option<&str>) -> Result<(), Fault> {
        let arrival = self.arrive(frame).await;
        if matches!(arrival, Err(Fault::Refused(_))) { Ok(()) } else { arrival }
    }

    async fn click(&self, aim: &Aim, button: MouseButton, times: i64) -> Result<(), Obstacle> {
        let Some(point) = aim.point else { return Ok(()) };
        self.begin_action();
        let guarded = [aim.place.owners.as_slice(), &[(aim.place.world.clone(), aim.element)]].concat();
        let raising = guarded.iter().map(|(world, element)| world.call::<()>("raiseGuard", json!([element])));
        let raised = self.watch(try_join_all(raising)).await;
        if raised.is_ok() {
            self.send_input(mouse::click(point, &button, times)).await?;
        }
        let lowering = try_join_all(guarded.iter().map(|(world, _)| world.call::<bool>("lowerGuard", json!([]))));
        raised.map_err(|_| Obstacle::Changed)?;
        let has_missed = Cell::new(false);
        self.deliver(async { lowering.await.map(|arrived| has_missed.set(arrived.contains(&false))) }).await?;
        if has_missed.get() {
            return Err(Obstacle::Passing(Fault::Refused("something else gets under the pointer as it clicks".into())));
        }
        Ok(())
    }

    async fn confirm_checked(&self, aim: &Aim, wanted: bool) -> Result<(), Fault> {
        // A dialog that asks about the click is the next step's to answer.
        if self.context.state.borrow().dialog.is_some() {
            return Ok(());
        }
        self.retry(async || match self.ask(&aim.place.world, "requireChecked", json!([aim.element, wanted])).await {
            Err(Obstacle::Changed) => Ok(()),
            outcome => outcome,
        })
        .await
    }

    async fn fill(&self, aim: &Aim, text: &str) -> Result<(), Obstacle> {
        self.begin_action();
        match self.ask(&aim.place.world, "beginInput", json!([aim.element, text])).await? {
            Entry::Done => return Ok(()),
            Entry::Focused => self.send_input(keyboard::chord("ControlOrMeta+A")?).await?,
            Entry::Selected => {}
        }
        Ok(self.type_text(text).await?)
    }

    /// Replaces what is selected in the focused field.
    async fn type_text(&self, text: &str) -> Result<(), Fault> {
        if text.is_empty() {
            return self.send_input(keyboard::chord("Delete")?).await;
        }
        let (session, [down, up]) = (self.session()?, keyboard::around_insertion());
        // Text goes to the page by another queue than keys do, so each waits for the one before.
        self.send_input([down]).await?;
        self.deliver(session.call(InsertTextParams::new(text))).await?;
        self.send_input([up]).await
    }

    pub(super) async fn press_chord(&self, chord: &str) -> Result<(), Fault> {
        let events = keyboard::chord(chord)?;
        self.get_ready().await?;
        self.begin_action();
        self.send_input(events).await?;
        self.flush().await?;
        self.follow(None).await
    }

    /// Whether an option has yet to be chosen from a list that the page draws itself.
    async fn begin_select(&self, aim: &Aim, option: &str) -> Result<bool, Obstacle> {
        self.begin_action();
        let choice = match self.ask(&aim.place.world, "beginSelect", json!([aim.element, option])).await {
            Err(Obstacle::Changed) if self.context.state.borrow().dialog.is_some() => Choice::Done,
            outcome => outcome?,
        };
        if choice == Choice::Closed {
            self.click(aim, MouseButton::Left, 1).await?;
        }
        Ok(choice != Choice::Done)
    }

    async fn choose(&self, select: &Aim, option: &str) -> Result<(), Fault> {
        let (world, arguments) = (&select.place.world, json!([select.element, option]));
        self.retry(async || {
            if self.ask(world, "beginSearch", arguments.clone()).await? {
                self.type_text(option).await?;
            }
            let spot = self.ask(world, "aimAtOption", arguments.clone()).await?;
            self.click(&self.aim_at(select.place.clone(), spot).await?, MouseButton::Left, 1).await
        })
        .await
    }

    /// `click` finds a file input, or clicks what opens the file chooser.
    async fn upload(&self, file: &str, click: impl AsyncFn() -> Result<Aim, Obstacle>) -> Result<Aim, Fault> {
        if let Err(error) = std::fs::metadata(file) {
            return Err(Fault::Broken(format!("cannot upload {file}: {error}")));
        }
        self.get_ready().await?;
        let sessions: Vec<Session> = self.context.state.borrow().sessions.values().cloned().collect();
        let interception = SetInterceptFileChooserDialogParams::new(true);
        self.deliver(try_join_all(sessions.iter().map(|session| session.call(interception.clone())))).await?;

        let aim = self.retry(click).await?;
        let mut files = SetFileInputFilesParams::new(vec![file.to_owned()]);
        if aim.point.is_some() {
            let advice = "the target is no file input, and a click on it opens no file chooser";
            let chooser = self.event("Page.fileChooserOpened", advice).await?;
            files.backend_node_id = Deserialize::deserialize(&chooser["backendNodeId"]).ok();
        } else {
            files.object_id = Some(self.watch(aim.place.world.object(aim.element)).await?);
        }
        self.begin_action();
        let setting = aim.place.world.session.call(files);
        self.deliver(async { setting.await.map_err(Fault::from) }).await?;
        self.flush().await?;
        Ok(aim)
    }

    pub(super) async fn drag_between(&self, from: &Target<String>, to: &Target<String>) -> Result<(), Fault> {
        let aiming = async || {
            let (goal, source) = (self.aim(to, "hover").await?, self.aim(from, "drag").await?);
            Ok((source.point.ok_or(Obstacle::Changed)?, source.place, goal))
        };
        let (start, source, goal) = self.retry(aiming).await?;
        let session = self.session()?;
        self.begin_action();
        // A native drag would run the system's own loop, which takes no events from the protocol.
        session.send(SetInterceptDragsParams::new(true));
        self.send_input([mouse::move_to(start), mouse::press(start, MouseButton::Left, 1)]).await?;
        let mut is_native = false;
        for nudge in [3.0, 6.0] {
            if !is_native {
                self.send_input([mouse::drag_to(Point { x: start.x + nudge, y: start.y + nudge })]).await?;
                is_native = self.ask(&source.world, "isDraggingNatively", json!([])).await?;
            }
        }
        let end = self.ask(&goal.place.world, "dropPoint", json!([goal.element])).await?;
        let end = self.point_in_tab(&goal.place, end, false).await?;
        if is_native {
            let drag = self.event("Input.dragIntercepted", "the drag did not start").await?;
            self.drop_natively(&source, &drag["data"], end).await?;
        } else {
            // The last move is made twice, because a list that sorts itself reacts to the first.
            for share in (1..=DRAG_MOVES + 1).map(|step| f64::from(step.min(DRAG_MOVES)) / f64::from(DRAG_MOVES)) {
                self.send_input([mouse::drag_to(start.towards(end, share))]).await?;
            }
            self.send_input([mouse::release(end, MouseButton::Left, 1)]).await?;
        }
        session.send(SetInterceptDragsParams::new(false));
        self.flush().await?;
        self.follow(Some(&goal.place.frame)).await
    }

    async fn drop_natively(&self, source: &Place, data: &Value, Point { x, y }: Point) -> Result<(), Fault> {
        let session = self.session()?;
        for kind in ["dragEnter", "dragOver", "dragOver", "drop"] {
            self.deliver(source.world.call::<()>("nextFrameAndTask", json!([]))).await?;
            // The generated type leaves out an empty list of items, which the browser requires.
            let event = json!({ "type": kind, "x": x, "y": y, "data": data });
            self.deliver(session.call_raw("Input.dispatchDragEvent", event)).await?;
        }
        Ok(())
    }
}
