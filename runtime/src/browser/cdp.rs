//! A thin session layer: calls are paired with their replies, and events go to whoever listens.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::{Rc, Weak};

use chromiumoxide::cdp::browser_protocol::target::{
    DetachFromTargetParams, FilterEntry, SetAutoAttachParams, TargetFilter,
};
use chromiumoxide::cdp::js_protocol::runtime::RunIfWaitingForDebuggerParams;
use chromiumoxide::types::{CallId, Command, Message, MethodId};
use serde_json::Value;
use tokio::sync::{mpsc, oneshot};

use super::wire::{Event, Wire};
use crate::page::Fault;

#[derive(Debug, thiserror::Error)]
pub enum CallError {
    #[error("the browser or its tab closed unexpectedly")]
    Gone,
    #[error("the browser refused {method}: {message}")]
    Refused { method: MethodId, message: String },
}

impl From<CallError> for Fault {
    fn from(error: CallError) -> Self {
        Self::Broken(error.to_string())
    }
}

pub trait Listener {
    /// Whether the event was this listener's.
    fn hear(&self, event: &Event) -> bool;
}

type Reply = oneshot::Sender<Result<Value, String>>;
type Listeners = RefCell<Vec<Weak<dyn Listener>>>;

struct Call {
    method: MethodId,
    session_id: Option<String>,
    params: Value,
    reply: Reply,
}

/// Addresses the browser itself, a tab, or a frame that has a process of its own.
#[derive(Clone)]
pub struct Session {
    pub id: Option<String>,
    calls: mpsc::UnboundedSender<Call>,
    listeners: Rc<Listeners>,
}

impl Session {
    /// The browser's own session. A task serves it until the browser goes.
    pub fn over(wire: Wire) -> Self {
        let (calls, queue) = mpsc::unbounded_channel();
        let browser = Self { id: None, calls, listeners: Rc::default() };
        tokio::task::spawn_local(browser.clone().serve(wire, queue));
        browser
    }

    pub fn child(&self, id: &str) -> Self {
        Self { id: Some(id.to_owned()), ..self.clone() }
    }

    pub fn listen(&self, listener: Weak<dyn Listener>) {
        let mut listeners = self.listeners.borrow_mut();
        listeners.retain(|listener| listener.strong_count() > 0);
        listeners.push(listener);
    }

    pub fn is_closed(&self) -> bool {
        self.calls.is_closed()
    }

    pub async fn closed(&self) {
        self.calls.closed().await;
    }

    /// Sends the command now, and not when the future is polled, so that several can be under way in order.
    pub fn call<C: Command>(&self, command: C) -> impl Future<Output = Result<C::Response, CallError>> + use<C> {
        let method = command.identifier();
        let answer = self.queue(method.clone(), serde_json::to_value(command).unwrap_or_default());
        async move {
            let result = answer.await.map_err(|_| CallError::Gone)?;
            let response = result.and_then(|value| C::response_from_value(value).map_err(|error| error.to_string()));
            response.map_err(|message| CallError::Refused { method, message })
        }
    }

    /// For a command whose outcome changes nothing.
    pub fn send(&self, command: impl Command) {
        drop(self.call(command));
    }

    /// For a command that its generated type cannot express.
    pub async fn call_raw(&self, method: &'static str, params: Value) -> Result<Value, CallError> {
        let result = self.queue(method.into(), params).await.map_err(|_| CallError::Gone)?;
        result.map_err(|message| CallError::Refused { method: method.into(), message })
    }

    fn queue(&self, method: MethodId, params: Value) -> oneshot::Receiver<Result<Value, String>> {
        let (reply, answer) = oneshot::channel();
        self.calls.send(Call { method, session_id: self.id.clone(), params, reply }).ok();
        answer
    }

    /// A call fails when its reply's sender is dropped: with its session, or with the connection.
    async fn serve(self, mut wire: Wire, mut queue: mpsc::UnboundedReceiver<Call>) -> Option<()> {
        let mut pending: HashMap<CallId, (Option<String>, Reply)> = HashMap::new();
        loop {
            tokio::select! {
                biased;
                call = queue.recv() => {
                    let Call { method, session_id, params, reply } = call?;
                    pending.insert(wire.send(method, session_id.clone(), params).await?, (session_id, reply));
                }
                message = wire.receive() => match message? {
                    Message::Response(response) => {
                        let Some((_, reply)) = pending.remove(&response.id) else { continue };
                        let result = response.result.unwrap_or_default();
                        reply.send(response.error.map_or(Ok(result), |error| Err(error.message))).ok();
                    }
                    Message::Event(event) => {
                        if event.method == "Target.detachedFromTarget" {
                            pending.retain(|_, (session, _)| session.as_deref() != Some(event.text("/sessionId")));
                        }
                        self.announce(&event);
                    }
                },
            }
        }
    }

    fn announce(&self, event: &Event) {
        let listeners: Vec<_> = self.listeners.borrow().iter().filter_map(Weak::upgrade).collect();
        let is_claimed = listeners.iter().any(|listener| listener.hear(event));
        if !is_claimed && event.method == "Target.attachedToTarget" {
            // Someone else's tab, which waits for us as every new one does.
            let id = event.text("/sessionId");
            self.child(id).send(RunIfWaitingForDebuggerParams {});
            self.send(DetachFromTargetParams { session_id: Some(id.to_owned().into()) });
        }
    }
}

/// Holds each new target of a kind (`page`, `iframe`) until it has been set up.
pub fn auto_attach(kind: &str) -> SetAutoAttachParams {
    let filter = TargetFilter::new([FilterEntry { r#type: Some(kind.into()), exclude: None }]);
    SetAutoAttachParams { flatten: Some(true), filter: Some(filter), ..SetAutoAttachParams::new(true, true) }
}
