//! From a line of the outline to a target that picks its element as the sentence does.

use burunner_compiler::language::cues::Cue;
use burunner_compiler::language::text;
use burunner_compiler::plan::Target;

use super::{Lowering, incomplete};
use crate::agent::reply::Proposal;
use crate::agent::step::Subject;
use crate::agent::{Objection, Refusal};
use crate::page::{Area, By, Node, Page, Purpose, Wanted};

#[derive(Clone)]
pub(super) struct Found {
    pub target: Target,
    /// Only its place tells the element from its like.
    pub is_positional: bool,
    /// That place stands for a row which the sentence names by its content.
    loses_row: bool,
    /// Where it is on the screenshot.
    pub area: Option<Area>,
}

impl<'a, P: Page> Lowering<'a, P> {
    pub(super) fn node(&self, it: &Proposal) -> Result<&'a Node, Refusal> {
        self.resolve(it, it.element.as_deref())
    }

    pub(super) fn resolve(&self, it: &Proposal, reference: Option<&str>) -> Result<&'a Node, Refusal> {
        let reference = reference.ok_or_else(|| incomplete(it, "the number of an element"))?;
        self.view.resolve(reference).ok_or_else(|| Refusal::UnknownElement(reference.into()))
    }

    /// An element to operate, or to check the state of. Its name may find it.
    pub(super) async fn control(&mut self, it: &Proposal) -> Result<(Target, Subject), Objection> {
        self.operated(it).await.map(|(found, subject)| (found.target, subject))
    }

    /// [`Self::control`], with the element's place.
    pub(super) async fn operated(&mut self, it: &Proposal) -> Result<(Found, Subject), Objection> {
        let node = self.node(it)?;
        if it.by() != By::Name {
            let found = self.describe(node, Purpose::Operate, it.by(), None).await?;
            return Ok((found, self.subject(node, it.by())));
        }
        let found = self.describe(node, Purpose::Operate, By::Name, None).await?;
        // "Open the first result" is not about the name that it has today.
        let is_unnamed_item = !text::mentions(&self.scene.task.spoken, &node.name)
            && found.target.near.is_none()
            && !self.has_dragged
            && self.scene.outline.is_in_item(node);
        if self.scene.task.says(Cue::Position) && (found.is_positional || is_unnamed_item) {
            return self.by_place(node, Purpose::Operate, None).await;
        }
        Ok((self.mark_if_fragile(found), self.subject(node, By::Name)))
    }

    pub(super) fn mark_if_fragile(&mut self, mut found: Found) -> Found {
        self.loses_row |= found.loses_row;
        found.target.fragile = found.is_positional;
        found
    }

    /// An element whose text is read. Neither that text nor the `expected` one may find it.
    pub(super) async fn read(&mut self, it: &Proposal, expected: Option<&str>) -> Result<(Target, Subject), Objection> {
        let node = self.node(it)?;
        let found = self.describe(node, Purpose::Read, it.by(), expected).await?;
        if it.by() == By::Name && found.is_positional && self.scene.task.says(Cue::Position) {
            return self.by_place(node, Purpose::Read, expected).await.map(|(found, subject)| (found.target, subject));
        }
        let by = if it.by() == By::Name && found.is_positional { By::Position } else { it.by() };
        Ok((found.target, self.subject(node, by)))
    }

    async fn by_place(
        &mut self,
        node: &Node,
        purpose: Purpose,
        expected: Option<&str>,
    ) -> Result<(Found, Subject), Objection> {
        if self.scene.task.says(Cue::Last)
            && let Ok(found) = self.describe(node, purpose, By::Last, expected).await
        {
            return Ok((found, self.subject(node, By::Last)));
        }
        let found = self.describe(node, purpose, By::Position, expected).await?;
        Ok((found, self.subject(node, By::Position)))
    }

    pub(super) async fn describe(
        &mut self,
        node: &Node,
        purpose: Purpose,
        by: By,
        expected: Option<&str>,
    ) -> Result<Found, Objection> {
        let expects: Vec<String> = expected.filter(|text| !text.is_empty()).map(String::from).into_iter().collect();
        let wanted =
            Wanted { purpose, by, anchors: &self.anchors, expects: &expects, sentence: &self.scene.task.spoken };
        // A browser that broke is found out by the next outline.
        let described = self.page.describe(node.number, &wanted).await;
        let described = described.map_err(|fault| Objection::Missed(fault.to_string()))?;
        let area = node.area.zip(described.area).map(|(own, it)| Area { x: own.x + it.x, y: own.y + it.y, ..it });
        let target = self.holes.restore_in(&described.target);
        Ok(Found { target, is_positional: described.positional, loses_row: described.loses_row, area })
    }

    pub(super) fn subject(&self, node: &Node, by: By) -> Subject {
        Subject::of(node, self.scene.outline, by)
    }
}
