//! Running scripts in a page: ours, which live in a sandbox, and the stand-ins beside them.

use serde_json::{Value, json};

use super::session::Session;
use super::text;
use crate::driver::{DriverError, Event, FrameId, Pending, Realm, Token};

/// The name of the sandbox that our scripts run in.
pub const SANDBOX: &str = "burunner";
const STAND_INS: &str = include_str!("stand-ins.js");

/// The parameters of `script.addPreloadScript`.
pub fn preload(scripts: &str) -> Value {
    let stand_ins = STAND_INS.replace("export function", "function");
    let globals = "Object.assign(globalThis, { burunner, standIns: start(tell, burunner.watchDocument) })";
    let function = format!("(tell) => {{ {scripts}\n{stand_ins}\n{globals} }}");
    let channel = json!({ "type": "channel", "value": { "channel": SANDBOX } });
    json!({ "functionDeclaration": function, "sandbox": SANDBOX, "arguments": [channel] })
}

/// Has the scripts in a frame say which document they are in.
pub fn ask_for_realm(session: &Session, frame: &str) {
    drop(evaluate(session, frame, Some(SANDBOX), "globalThis.standIns?.announce()".into()));
}

/// What the stand-ins have told us. A pop-up that is still opening has no name.
pub fn event(params: &Value) -> Option<Event> {
    let frame = params["source"]["context"].as_str()?.to_owned();
    let mut message: Value = serde_json::from_str(params["data"]["value"].as_str()?).ok()?;
    Some(match message["realm"].as_str() {
        Some(id) => Event::ScriptsStarted(frame.clone(), Realm { frame, id: id.to_owned() }),
        None => Event::DragStarted(Token(json!({ "source": frame, "dragged": message["dragged"].take() }))),
    })
}

/// What `expression` gives or promises, as the protocol writes it. With no `sandbox`, it runs in the page's world.
pub fn evaluate(session: &Session, frame: &str, sandbox: Option<&str>, expression: String) -> Pending<Value> {
    let target = json!({ "context": frame, "sandbox": sandbox });
    let command = json!({ "expression": expression, "target": target, "awaitPromise": true });
    result_of(session.call("script.evaluate", command))
}

/// The protocol finds a realm by asking every document, frozen ones too. So the frame is asked, and checks by itself.
pub fn evaluate_in(session: &Session, realm: &Realm, expression: &str) -> Pending<Value> {
    let guarded = format!("globalThis.standIns?.realm === {} ? ({expression}) : 0n", json!(realm.id));
    let evaluation = evaluate(session, &realm.frame, Some(SANDBOX), guarded);
    Box::pin(async { Some(evaluation.await?).filter(|result| result["type"] != "bigint").ok_or(DriverError::Gone) })
}

/// Calls a function in the sandbox of `frame`. The arguments are as the protocol writes them.
pub fn call(session: &Session, frame: &str, function: &str, arguments: Value) -> Pending<Value> {
    let target = json!({ "context": frame, "sandbox": SANDBOX });
    let call =
        json!({ "functionDeclaration": function, "arguments": arguments, "target": target, "awaitPromise": true });
    result_of(session.call("script.callFunction", call))
}

/// Calls a stand-in, and again in each inner frame that it hands on to. Gives the last frame, and the result there.
pub async fn stand_in(
    session: &Session,
    mut frame: FrameId,
    name: &str,
    argument: Value,
) -> Result<(FrameId, Value), DriverError> {
    let mut argument = argument.to_string();
    loop {
        let result = evaluate(session, &frame, Some(SANDBOX), format!("standIns.{name}({argument})")).await?;
        if result["type"] != "array" {
            return Ok((frame, result));
        }
        (frame, argument) = (text(&result, "/value/0/value/context"), text(&result, "/value/1/value"));
    }
}

fn result_of(reply: Pending<Value>) -> Pending<Value> {
    Box::pin(async {
        let mut reply = reply.await?;
        match reply["exceptionDetails"]["text"].as_str() {
            Some(exception) => Err(DriverError::ScriptFailed { exception: exception.to_owned() }),
            None => Ok(reply["result"].take()),
        }
    })
}
