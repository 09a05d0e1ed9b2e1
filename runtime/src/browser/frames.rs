//! Which document a target is sought in, and the way from the tab to it.

use burunner_compiler::plan::Target;
use chromiumoxide::cdp::browser_protocol::dom::DescribeNodeParams;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::BrowserPage;
use super::mouse::Point;
use super::script::{Handle, World};
use super::waiting::Obstacle;
use crate::page::Fault;

/// A document in the current tab.
#[derive(Clone)]
pub struct Place {
    pub frame: String,
    pub world: World,
    /// The frame elements that it is in, with their documents, from the outside in.
    pub owners: Vec<(World, Handle)>,
}

impl BrowserPage {
    pub(super) fn top(&self) -> Result<Place, Obstacle> {
        let frame = self.context.state.borrow().tab()?.id.clone();
        self.place(frame, Vec::new()).ok_or(Obstacle::Changed)
    }

    fn place(&self, frame: String, owners: Vec<(World, Handle)>) -> Option<Place> {
        let world = self.context.state.borrow().frames.get(&frame)?.world.clone()?;
        Some(Place { frame, world, owners })
    }

    /// The document of a frame element, if it has one yet.
    pub(super) async fn enter(&self, outer: &Place, element: Handle) -> Result<Option<Place>, Obstacle> {
        let describing = async {
            let node = DescribeNodeParams { object_id: Some(outer.world.object(element).await?), ..Default::default() };
            Ok(outer.world.session.call(node).await?.node.frame_id)
        };
        let owners = [outer.owners.as_slice(), &[(outer.world.clone(), element)]].concat();
        Ok(self.watch(describing).await?.and_then(|frame| self.place(frame.into(), owners)))
    }

    /// `outer`, then every visible frame in it.
    pub(super) async fn with_frames(&self, outer: Place) -> Result<Vec<Place>, Obstacle> {
        let mut places = vec![outer];
        let mut visited = 0;
        while let Some(place) = places.get(visited).filter(|_| self.has_frames()).cloned() {
            visited += 1;
            for element in self.ask::<Vec<Handle>>(&place.world, "visibleFrames", json!([])).await? {
                places.extend(self.enter(&place, element).await?);
            }
        }
        Ok(places)
    }

    fn has_frames(&self) -> bool {
        let state = self.context.state.borrow();
        state.frames.len() > state.tabs.len()
    }

    /// One document, except for a literal phrase, which cannot name a frame and so is sought in all.
    pub(super) async fn places_of(&self, target: &Target<String>) -> Result<Vec<Place>, Obstacle> {
        let place = match frame_of(target) {
            None => self.top()?,
            Some(frame) => {
                let outer = Box::pin(self.place_of(frame, "read")).await?;
                let element = self.ask_about(&outer, frame, "frameFor", json!([frame])).await?;
                let unloaded = Obstacle::Passing(Fault::Absent(format!("the frame {frame} has not loaded")));
                self.enter(&outer, element).await?.ok_or(unloaded)?
            }
        };
        if target.any_of.is_empty() { Ok(vec![place]) } else { self.with_frames(place).await }
    }

    /// The one document in which `verb` finds the target, or else the first in which it was sought.
    pub(super) async fn place_of(&self, target: &Target<String>, verb: &str) -> Result<Place, Obstacle> {
        let mut places = self.places_of(target).await?;
        let mut holders = Vec::new();
        for (index, place) in places.iter().enumerate().filter(|_| places.len() > 1) {
            match self.ask(&place.world, "countFor", json!([target, verb])).await {
                Ok(0) | Err(Obstacle::Passing(_)) => {}
                outcome => holders.push(outcome.map(|_: usize| index)?),
            }
        }
        if holders.len() > 1 {
            return Err(Obstacle::Passing(Fault::Ambiguous(format!("{target} is in {} frames", holders.len()))));
        }
        Ok(places.swap_remove(holders.pop().unwrap_or(0)))
    }

    /// Calls a script that looks for `target`, and words its complaint for the user.
    pub(super) async fn ask_about<T: DeserializeOwned>(
        &self,
        place: &Place,
        target: &Target<String>,
        function: &'static str,
        arguments: Value,
    ) -> Result<T, Obstacle> {
        match self.ask(&place.world, function, arguments).await {
            Err(Obstacle::Passing(Fault::Absent(_))) => Err(self.absence(place, target).await),
            Err(Obstacle::Passing(Fault::Ambiguous(list))) => Err(ambiguity(target, &list)),
            outcome => outcome,
        }
    }

    /// The search for what the page has instead is left to the last attempt.
    pub(super) async fn absence(&self, place: &Place, target: &Target<String>) -> Obstacle {
        let mut hint = String::new();
        if self.is_late() {
            hint = self.ask(&place.world, "hintFor", json!([target])).await.unwrap_or_default();
        }
        Obstacle::Passing(Fault::Absent(format!("no visible element matches {target}{hint}")))
    }

    /// Where a point of `place` is in the tab. With `must_hit`, nothing may cover a frame there.
    pub(super) async fn point_in_tab(
        &self,
        place: &Place,
        mut point: Point,
        must_hit: bool,
    ) -> Result<Point, Obstacle> {
        for (world, element) in place.owners.iter().rev() {
            point = self.ask(world, "pointThrough", json!([element, point, must_hit])).await?;
        }
        Ok(point)
    }
}

pub fn ambiguity(target: &Target<String>, list: &str) -> Obstacle {
    let advice = "tell them apart with `near`, `within` or `nth`";
    Obstacle::Passing(Fault::Ambiguous(format!("several elements match {target}; {advice}:{list}")))
}

fn frame_of(target: &Target<String>) -> Option<&Target<String>> {
    target.frame.as_deref().or_else(|| frame_of(target.within.as_deref()?))
}
