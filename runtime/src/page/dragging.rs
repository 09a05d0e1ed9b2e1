//! Dragging with the mouse: one element onto another, or along a path of points.

use std::time::Duration;

use burunner_compiler::plan::{Offset, Target, Verb};
use tokio::time::sleep;

use super::BrowserPage;
use super::actions::Aim;
use super::fault::{Fault, Obstacle};
use super::frames::Document;
use super::script::calls::{self, Needs};
use crate::driver::{Button, DragPhase, Mouse, Point, Token};

/// Libraries that follow the pointer need several moves to see where it is going.
const DRAG_MOVES: u8 = 5;
/// A pointer that is let go while it moves flings a map, and how far depends on the speed of the machine.
const REST: Duration = Duration::from_millis(120);

/// A drag that is ready to begin. Its points are in the tab.
struct Course {
    source: Document,
    goal: Aim,
    start: Point,
    bends: Vec<Point>,
    /// None where it is the middle of the goal, wherever that is by then.
    end: Option<Point>,
}

impl BrowserPage {
    pub(super) async fn drag_between(
        &self,
        from: &Target<String>,
        to: &Target<String>,
        via: &[Offset],
    ) -> Result<(), Fault> {
        let Course { source, goal, start, bends, end } = self.retry(async || self.plot(from, to, via).await).await?;
        let tab = self.tab()?;
        self.begin_action();
        // A native drag would run the system's own loop, which takes no events from the protocol.
        self.driver.intercept_drags(&tab, true);
        self.move_mouse(&[Mouse::Move(start), Mouse::Down { at: start, button: Button::Left, count: 1 }]).await?;
        let mut is_native = false;
        for nudge in [3.0, 6.0] {
            if !is_native {
                // On a canvas these first moves are drawn too, so they keep to the path.
                let on_path = |next: Point| start.towards(next, (nudge / start.distance_to(next)).min(1.0));
                let aside = Point { x: start.x + nudge, y: start.y + nudge };
                self.move_mouse(&[Mouse::Drag(bends.first().copied().or(end).map_or(aside, on_path))]).await?;
                is_native = self.ask(&source.world, calls::is_dragging_natively()).await?;
            }
        }
        let end = match end {
            Some(end) => end,
            None => {
                let middle = self.ask(&goal.document.world, calls::drop_point(goal.element)).await?;
                self.point_in_tab(&goal.document, middle, false).await?
            }
        };
        if is_native {
            let dragged = self.take(|state| &mut state.dragged, Fault::NoDrag).await?;
            self.drop_natively(&source, &dragged, end, || {}).await?;
        } else {
            let last_bend = bends.last().copied().unwrap_or(start);
            // The last move is made twice, because a list that sorts itself reacts to the first.
            let shares = (1..=DRAG_MOVES + 1).map(|step| f64::from(step.min(DRAG_MOVES)) / f64::from(DRAG_MOVES));
            for point in bends.into_iter().chain(shares.map(|share| last_bend.towards(end, share))) {
                self.move_mouse(&[Mouse::Drag(point)]).await?;
            }
            if to.at.is_some() {
                sleep(REST).await;
            }
            self.move_mouse(&[Mouse::Up { at: end, button: Button::Left, count: 1 }]).await?;
        }
        self.driver.intercept_drags(&tab, false);
        self.flush().await?;
        // The next point may be in what is still gliding.
        if to.at.is_some() {
            self.await_calm().await;
        }
        self.follow(Some(&goal.document.frame)).await
    }

    /// Points are measured before the drag begins, since they may be in the element that moves.
    async fn plot(&self, from: &Target<String>, to: &Target<String>, via: &[Offset]) -> Result<Course, Obstacle> {
        let goal = self.aim(&Target { at: None, ..to.clone() }, Needs::of(&Verb::Hover)).await?;
        if let Some(offset) = to.at {
            self.ask(&goal.document.world, calls::reveal_point(goal.element, offset)).await?;
        }
        let source = self.aim(from, Needs::of(&Verb::Click)).await?;
        let mut bends = Vec::new();
        for offset in via {
            bends.push(self.point_on_path(&source, *offset).await?);
        }
        let end = match to.at {
            Some(offset) => Some(self.point_on_path(&goal, offset).await?),
            None => None,
        };
        Ok(Course { start: source.point.ok_or(Obstacle::Changed)?, source: source.document, goal, bends, end })
    }

    async fn point_on_path(&self, aim: &Aim, offset: Offset) -> Result<Point, Obstacle> {
        let point = self.ask(&aim.document.world, calls::point_on_path(aim.element, offset)).await?;
        self.point_in_tab(&aim.document, point, false).await
    }

    pub(super) async fn drop_natively(
        &self,
        document: &Document,
        dragged: &Token,
        at: Point,
        before_drop: impl Fn(),
    ) -> Result<(), Fault> {
        for phase in [DragPhase::Enter, DragPhase::Over, DragPhase::Over, DragPhase::Drop] {
            self.deliver(document.world.call(calls::next_frame_and_task())).await?;
            if matches!(phase, DragPhase::Drop) {
                before_drop();
            }
            self.as_input(self.deliver(self.driver.drag(&self.tab()?, phase, at, dragged))).await?;
        }
        Ok(())
    }
}
