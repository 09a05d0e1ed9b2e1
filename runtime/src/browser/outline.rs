//! What the model is shown of a page, and the way back from its numbers to targets.

use std::rc::Rc;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use burunner_compiler::plan::Target;
use chromiumoxide::cdp::browser_protocol::page::CaptureScreenshotParams;
use serde::Deserialize;
use serde_json::json;
use tokio::time::timeout;

use super::BrowserPage;
use super::frames::Place;
use super::script::Handle;
use super::waiting::Obstacle;
use crate::page::{Described, Fault, Node, Outline, Purpose};

/// A page that takes longer to answer is frozen, and a screenshot of it would hang.
const SIGN_OF_LIFE: Duration = Duration::from_secs(3);

/// For each node of an outline, its document and its number there.
pub type Origins = Vec<(Rc<Place>, u32)>;

#[derive(Deserialize)]
struct Document {
    url: String,
    title: String,
    nodes: Vec<Node>,
    /// The number of each frame's node, and its element.
    frames: Vec<(u32, Handle)>,
}

#[derive(Deserialize)]
struct Description {
    target: Target<String>,
    positional: bool,
}

impl BrowserPage {
    pub(super) async fn read_outline(&self) -> Result<(Outline, Origins), Fault> {
        self.arrive(None).await?;
        let (mut outline, mut origins) = (Outline::default(), Origins::new());
        if self.context.state.borrow().dialog.is_none() {
            let attempt = async || {
                let mut read = (Outline::default(), Origins::new());
                match self.outline_into(&mut read, self.top()?, 0).await {
                    Err(_) if self.context.state.borrow().dialog.is_some() => Ok(Default::default()),
                    outcome => outcome.map(|()| read),
                }
            };
            (outline, origins) = self.retry(attempt).await?;
        }
        let mut tabs = self.tabs().await?;
        if let (Some(tab), Some(dialog)) = (tabs.pop(), &self.context.state.borrow().dialog) {
            outline =
                Outline { url: tab.url, title: tab.title, dialog: Some(dialog.to_string()), ..Outline::default() };
        }
        outline.other_tabs = tabs.into_iter().map(|tab| tab.title).collect();
        Ok((outline, origins))
    }

    async fn outline_into(&self, read: &mut (Outline, Origins), place: Place, depth: u32) -> Result<(), Obstacle> {
        let Document { url, title, nodes, frames } = self.ask(&place.world, "outline", json!([])).await?;
        if place.owners.is_empty() {
            (read.0.url, read.0.title) = (url, title);
        }
        let place = Rc::new(place);
        for node in nodes {
            let frame = frames.iter().find(|(number, _)| *number == node.number);
            let depth = depth + node.depth;
            read.1.push((place.clone(), node.number));
            read.0.nodes.push(Node { number: read.1.len() as u32, depth, ..node });
            if let Some((_, element)) = frame
                && let Some(inner) = self.enter(&place, *element).await?
            {
                // An advert that keeps loading must not keep the model from seeing the page.
                match Box::pin(self.outline_into(read, inner, depth + 1)).await {
                    Err(Obstacle::Passing(_) | Obstacle::Changed) if self.is_late() => {}
                    outcome => outcome?,
                }
            }
        }
        Ok(())
    }

    pub(super) async fn describe_node(
        &self,
        number: u32,
        purpose: Purpose,
        anchors: &[String],
    ) -> Result<Described, Fault> {
        let origin = (number as usize).checked_sub(1).and_then(|index| self.origins.get(index));
        let (place, own_number) = origin.ok_or(Fault::Absent(format!("the outline has no element [{number}]")))?;
        self.get_ready().await?;
        let describing = async {
            let (mut frame, mut in_positional_frame) = (None, false);
            for (world, element) in &place.owners {
                let Description { target, positional } = self.ask(world, "describeFrame", json!([element])).await?;
                frame = Some(Box::new(Target { frame, ..target }));
                in_positional_frame |= positional;
            }
            let arguments = json!([own_number, purpose == Purpose::Read, anchors]);
            let Description { target, positional } = self.ask(&place.world, "describeLine", arguments).await?;
            Ok(Described { target: Target { frame, ..target }, positional: positional || in_positional_frame })
        };
        describing.await.map_err(|obstacle| match obstacle {
            Obstacle::Final(fault) => fault,
            _ => Fault::Absent(format!("the element [{number}] is no longer on the page")),
        })
    }

    /// There is no screenshot at all where a secret could not be covered.
    pub(super) async fn capture(&self, secrets: &[String]) -> Result<Vec<u8>, Obstacle> {
        if let Some(dialog) = &self.context.state.borrow().dialog {
            return Err(Fault::Dialog(format!("no screenshot can be taken behind {dialog}")).into());
        }
        let top = self.top()?;
        let session = top.world.session.clone();
        let answer = timeout(SIGN_OF_LIFE, self.ask::<()>(&top.world, "uncoverSecrets", json!([]))).await;
        answer.map_err(|_| Fault::Broken("the page does not answer".into()))??;

        let places = if secrets.is_empty() { Vec::new() } else { self.with_frames(top).await? };
        let capturing = async {
            for place in &places {
                self.ask::<()>(&place.world, "coverSecrets", json!([secrets])).await?;
            }
            self.watch(async { Ok(session.call(CaptureScreenshotParams::default()).await?.data) }).await
        };
        let png = capturing.await;
        for place in &places {
            // If this fails, the picture may be of the next document, where nothing was covered.
            self.ask::<()>(&place.world, "uncoverSecrets", json!([])).await?;
        }
        Ok(BASE64_STANDARD.decode(png?).map_err(|error| Fault::Broken(error.to_string()))?)
    }
}
