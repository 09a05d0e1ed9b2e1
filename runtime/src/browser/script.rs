//! Calling the scripts of `script/`. They live in an isolated world, which a page can neither see nor change.

use chromiumoxide::cdp::browser_protocol::page::AddScriptToEvaluateOnNewDocumentParams;
use chromiumoxide::cdp::js_protocol::runtime::{EvaluateParams, RemoteObject, RemoteObjectId};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::cdp::Session;
use super::waiting::Obstacle;
use super::wire::well_formed;
use crate::page::Fault;

pub const WORLD: &str = "burunner";

macro_rules! scripts {
    ($($name:literal)*) => { concat!("'use strict';\n", $(include_str!(concat!("script/", $name, ".js")),)*) };
}

/// The files share one scope. What a file uses as it loads comes before it.
const SOURCE: &str = scripts!(
    "vendor/dom-accessibility-api" "calls" "tree" "visibility" "text" "roles" "near" "targets" "hints" "motion" "toasts"
    "aim" "guard" "fields" "choices" "read" "outline" "describe" "secrets" "storage" "watch"
);

/// With `at_once`, also in the blank document that a tab starts with.
pub fn installation(at_once: bool) -> AddScriptToEvaluateOnNewDocumentParams {
    AddScriptToEvaluateOnNewDocumentParams {
        world_name: Some(WORLD.into()),
        run_immediately: Some(at_once),
        ..AddScriptToEvaluateOnNewDocumentParams::new(SOURCE)
    }
}

/// An element that the scripts of one document have named.
pub type Handle = u32;

/// The scripts in one document. Once that has gone, every call meets [`Obstacle::Changed`].
#[derive(Clone)]
pub struct World {
    pub session: Session,
    pub context: String,
}

/// The scripts' `Obstacle`.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Complaint {
    Absent(String),
    Ambiguous(String),
    Refused(String),
    Invalid(String),
}

impl World {
    /// Sends the call at once. `arguments` is a JSON array, so that users' text stays text.
    pub fn call<T: DeserializeOwned>(
        &self,
        function: &'static str,
        arguments: Value,
    ) -> impl Future<Output = Result<T, Obstacle>> + use<T> {
        let evaluation = self.evaluate(format!("answer({function}, {arguments})"));
        async move {
            let answer = evaluation.await?.value.unwrap_or_default();
            let json = answer.as_str().unwrap_or_default();
            let answer = serde_json::from_str(json).or_else(|_| serde_json::from_str(&well_formed(json)));
            let answer: Result<T, Complaint> =
                answer.map_err(|error| Fault::Broken(format!("cannot read the answer of `{function}`: {error}")))?;
            answer.map_err(|complaint| match complaint {
                Complaint::Absent(hint) => Obstacle::Passing(Fault::Absent(hint)),
                Complaint::Ambiguous(list) => Obstacle::Passing(Fault::Ambiguous(list)),
                Complaint::Refused(why) => Obstacle::Passing(Fault::Refused(why)),
                Complaint::Invalid(why) => Obstacle::Final(Fault::Refused(why)),
            })
        }
    }

    /// The protocol's own name for an element.
    pub async fn object(&self, handle: Handle) -> Result<RemoteObjectId, Obstacle> {
        self.evaluate(format!("handles[{handle}].deref()")).await?.object_id.ok_or(Obstacle::Changed)
    }

    fn evaluate(&self, expression: String) -> impl Future<Output = Result<RemoteObject, Obstacle>> + use<> {
        let reply = self.session.call(EvaluateParams {
            unique_context_id: Some(self.context.clone()),
            await_promise: Some(true),
            ..EvaluateParams::new(expression)
        });
        async {
            let reply = reply.await?;
            let Some(details) = reply.exception_details else { return Ok(reply.result) };
            let error = details.exception.and_then(|exception| exception.description).unwrap_or(details.text);
            Err(Obstacle::Final(Fault::Broken(format!("burunner's script failed in the page: {error}"))))
        }
    }
}
