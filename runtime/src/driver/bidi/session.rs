//! The WebSocket to one Firefox: calls are paired with their replies, and events go to the one subscriber.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::{Rc, Weak};

use async_tungstenite::WebSocketStream;
use async_tungstenite::tokio::{TokioAdapter, client_async_with_config};
use async_tungstenite::tungstenite::Message;
use async_tungstenite::tungstenite::protocol::WebSocketConfig;
use futures::{FutureExt, StreamExt, TryFutureExt};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::sync::{mpsc, oneshot};

use super::text;
use crate::driver::{DriverError, Pending, well_formed};

pub trait Subscriber {
    fn take(&self, method: &str, params: &Value);
}

type Socket = WebSocketStream<TokioAdapter<TcpStream>>;

struct Call {
    method: &'static str,
    params: Value,
    reply: oneshot::Sender<Value>,
}

#[derive(Clone)]
pub struct Session {
    calls: mpsc::UnboundedSender<Call>,
    subscriber: Rc<RefCell<Option<Weak<dyn Subscriber>>>>,
}

impl Session {
    /// A task serves it until the browser goes.
    pub async fn connect(address: &str) -> Result<Self, DriverError> {
        let connecting = async {
            let stream = TcpStream::connect(address).await?;
            stream.set_nodelay(true)?;
            // A screenshot comes in one frame, however large.
            let config = WebSocketConfig::default().max_frame_size(None).max_message_size(None);
            client_async_with_config(format!("ws://{address}/session"), stream, Some(config)).await
        };
        let (socket, _) = connecting.await.map_err(|error| DriverError::CannotConnect { reason: error.to_string() })?;
        let (calls, queue) = mpsc::unbounded_channel();
        let session = Self { calls, subscriber: Rc::default() };
        tokio::task::spawn_local(session.clone().serve(socket, queue));
        Ok(session)
    }

    pub fn subscribe(&self, subscriber: Weak<dyn Subscriber>) {
        self.subscriber.replace(Some(subscriber));
    }

    pub fn is_closed(&self) -> bool {
        self.calls.is_closed()
    }

    /// Sends the command now, and not when the future is polled, so that several can be under way in order.
    pub fn call(&self, method: &'static str, params: Value) -> Pending<Value> {
        let (reply, answer) = oneshot::channel();
        self.calls.send(Call { method, params, reply }).ok();
        Box::pin(async move { outcome(method, answer.await.map_err(|_| DriverError::Gone)?) })
    }

    /// For a command whose reply says only that it was done.
    pub fn run(&self, method: &'static str, params: Value) -> Pending<()> {
        self.call(method, params).map_ok(drop).boxed_local()
    }

    /// For a command whose outcome changes nothing.
    pub fn send(&self, method: &'static str, params: Value) {
        drop(self.call(method, params));
    }

    /// A call fails when its reply's sender is dropped, with the connection.
    async fn serve(self, mut socket: Socket, mut queue: mpsc::UnboundedReceiver<Call>) -> Option<()> {
        let (mut pending, mut sent) = (HashMap::new(), 0);
        loop {
            tokio::select! {
                biased;
                call = queue.recv() => {
                    let Call { method, params, reply } = call?;
                    sent += 1;
                    pending.insert(sent, reply);
                    let command = json!({ "id": sent, "method": method, "params": params });
                    eprint_wire(">", &command.to_string());
                    socket.send(Message::text(command.to_string())).await.ok()?;
                }
                message = socket.next() => {
                    let Message::Text(json) = message?.ok()? else { continue };
                    eprint_wire("<", &json);
                    let message = serde_json::from_str(&json).or_else(|_| serde_json::from_str(&well_formed(&json)));
                    let message: Value = message.unwrap_or_default();
                    match message["id"].as_u64().and_then(|id| pending.remove(&id)) {
                        Some(reply) => drop(reply.send(message)),
                        None => self.announce(&message),
                    }
                }
            }
        }
    }

    fn announce(&self, event: &Value) {
        let subscriber = self.subscriber.borrow().as_ref().and_then(Weak::upgrade);
        if let Some(subscriber) = subscriber {
            subscriber.take(&text(event, "/method"), &event["params"]);
        }
    }
}

fn eprint_wire(way: &str, text: &str) {
    if std::env::var_os("WIRE").is_some() {
        let now = std::time::SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() % 100000;
        eprintln!("{now} {way} {}", text.chars().take(3000).collect::<String>());
    }
}

fn outcome(method: &str, mut reply: Value) -> Result<Value, DriverError> {
    let (command, reason) = (method.to_owned(), text(&reply, "/message"));
    Err(match reply["error"].as_str() {
        None => return Ok(reply["result"].take()),
        Some("no such frame" | "no such node" | "no such element") => DriverError::Gone,
        Some("no such history entry") => DriverError::NoEarlierPage,
        Some("invalid argument" | "unknown command" | "unsupported operation" | "unable to set file input") => {
            DriverError::Invalid { command, reason }
        }
        Some(_) => DriverError::Refused { command, reason },
    })
}
