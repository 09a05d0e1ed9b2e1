//! The driver's commands, in the protocol's terms.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use futures::future::{ready, try_join_all};
use futures::{FutureExt, TryFutureExt};
use serde_json::{Value, json};
use tokio::task::spawn_local;
use tokio::time::{sleep, timeout};

use super::context::Context;
use super::script::{self, SANDBOX, stand_in};
use super::{cookies, input, network, text};
use crate::driver::{
    Area, Button, Cookie, Destination, DragPhase, Driver, DriverError, Fate, FrameId, Holding, Login, Mouse, Pending,
    Point, Realm, TabInfo, Token, begun,
};

/// A tab that takes longer to give its title is frozen.
const TITLE_TIMEOUT: Duration = Duration::from_secs(2);
/// What a service worker answers, or asks for by itself, could not be held.
const NO_SERVICE_WORKERS: &str = "delete Navigator.prototype.serviceWorker";

impl Context {
    fn act(&self, tab: &str, source: Value) -> Pending<()> {
        let (session, tab) = (self.session.clone(), tab.to_owned());
        let acting = session.run("input.performActions", json!({ "context": tab, "actions": [source] }));
        // A navigation can cut the actions short, with a key or a button still down.
        begun(acting.inspect_err(move |_| session.send("input.releaseActions", json!({ "context": tab }))))
    }

    fn act_on_keys(&self, tab: &str, chord: &str, actions: impl Fn(&[char]) -> Value) -> Pending<()> {
        input::chord(chord).map_or_else(|error| ready(Err(error)).boxed_local(), |keys| self.act(tab, actions(&keys)))
    }

    fn capture(&self, params: Value) -> Pending<Vec<u8>> {
        const METHOD: &str = "browsingContext.captureScreenshot";
        let decode = async |reply| {
            let image = BASE64_STANDARD.decode(text(&reply, "/data"));
            image.map_err(|error| DriverError::Invalid { command: METHOD.into(), reason: error.to_string() })
        };
        self.session.call(METHOD, params).and_then(decode).boxed_local()
    }

    fn partition(&self) -> Value {
        json!({ "type": "storageKey", "userContext": self.user })
    }
}

impl Driver for Context {
    fn is_connected(&self) -> bool {
        !self.session.is_closed()
    }

    fn tab_info(&self, tab: &str) -> Pending<TabInfo> {
        let (id, url) = (tab.to_owned(), self.tabs.borrow().open.get(tab).map(|tab| tab.url.clone()));
        let title =
            timeout(TITLE_TIMEOUT, script::evaluate(&self.session, tab, Some(SANDBOX), "document.title".into()));
        Box::pin(async {
            let title = title.await.ok().and_then(Result::ok).unwrap_or_default();
            Ok(TabInfo { id, url: url.ok_or(DriverError::Gone)?, title: text(&title, "/value") })
        })
    }

    fn bring_to_front(&self, tab: &str) {
        self.session.send("browsingContext.activate", json!({ "context": tab }));
    }

    fn close_tab(&self, tab: &str) {
        self.session.send("browsingContext.close", json!({ "context": tab }));
    }

    fn navigate(&self, tab: &str, to: Destination) -> Pending<()> {
        let (method, params) = match to {
            Destination::Url(url) => ("browsingContext.navigate", json!({ "context": tab, "url": url })),
            Destination::History(_) => ("browsingContext.traverseHistory", json!({ "context": tab, "delta": -1 })),
            Destination::Reload => ("browsingContext.reload", json!({ "context": tab })),
        };
        let (tabs, tab) = (self.tabs.clone(), tab.to_owned());
        let last_request = move || tabs.borrow().documents.get(&tab).cloned();
        let (before, starting) = (last_request(), self.session.run(method, params));
        Box::pin(async move {
            match starting.await {
                // Once a request was made, the events tell what came of it.
                Err(DriverError::Refused { .. }) if last_request() != before => Ok(()),
                Err(DriverError::Invalid { command, reason }) => Err(DriverError::Refused { command, reason }),
                outcome => outcome,
            }
        })
    }

    fn previous_page(&self, tab: &str) -> Pending<Option<Token>> {
        let may_have_one = self.tabs.borrow().open.get(tab).is_some_and(|tab| tab.most_pages > 1);
        ready(Ok(may_have_one.then_some(Token(Value::Null)))).boxed_local()
    }

    fn clear_history(&self, tab: &str) {
        self.tabs.borrow_mut().open.entry(tab.to_owned()).and_modify(|tab| tab.most_pages = 0);
    }

    fn screenshot(&self, tab: &str) -> Pending<Vec<u8>> {
        self.capture(json!({ "context": tab }))
    }

    /// The protocol has no way, so a policy may keep styles out of a report's picture.
    fn ignore_content_policy(&self, _tab: &str) -> Pending<()> {
        ready(Ok(())).boxed_local()
    }

    fn small_screenshot(&self, tab: &str) -> Pending<Vec<u8>> {
        self.capture(json!({ "context": tab, "format": { "type": "image/webp", "quality": 0.5 } }))
    }

    fn picture(&self, tab: &str, Area { x, y, width, height }: Area, _is_in_view: bool) -> Pending<Vec<u8>> {
        let clip = json!({ "type": "box", "x": x, "y": y, "width": width, "height": height });
        self.capture(json!({ "context": tab, "origin": "document", "clip": clip }))
    }

    fn close_dialog(&self, accept: bool, text: Option<String>) -> Pending<()> {
        let Some(frame) = self.tabs.borrow().dialog.clone() else { return ready(Err(DriverError::Gone)).boxed_local() };
        let answer = json!({ "context": frame, "accept": accept, "userText": text.unwrap_or_default() });
        self.session.run("browsingContext.handleUserPrompt", answer)
    }

    fn evaluate(&self, realm: &Realm, expression: String) -> Pending<String> {
        script::evaluate_in(&self.session, realm, &expression).map_ok(|result| text(&result, "/value")).boxed_local()
    }

    fn evaluate_in_page(&self, tab: &str, expression: String) -> Pending<String> {
        script::evaluate(&self.session, tab, None, expression).map_ok(|result| text(&result, "/value")).boxed_local()
    }

    fn add_page_script(&self, source: String) -> Pending<()> {
        let script = self.add_script(&source);
        let adding = script.reply.clone().map_ok(drop).boxed_local();
        self.page_scripts.borrow_mut().push(script);
        adding
    }

    fn element(&self, realm: &Realm, expression: String) -> Pending<Token> {
        let (frame, evaluation) = (realm.frame.clone(), script::evaluate_in(&self.session, realm, &expression));
        Box::pin(async move {
            let node = evaluation.await?;
            let id = node["sharedId"].as_str().ok_or(DriverError::Gone)?;
            Ok(Token(json!({ "context": frame, "element": { "sharedId": id } })))
        })
    }

    /// The protocol cannot list listeners.
    fn may_listen_for_keys(&self, _realm: &Realm, _element: Token) -> Pending<bool> {
        ready(Ok(true)).boxed_local()
    }

    fn frame_in(&self, realm: &Realm, Token(token): Token) -> Pending<Option<FrameId>> {
        let window =
            script::call(&self.session, &realm.frame, "(frame) => frame.contentWindow", json!([token["element"]]));
        window.map_ok(|window| window["value"]["context"].as_str().map(str::to_owned)).boxed_local()
    }

    fn mouse(&self, tab: &str, events: &[Mouse]) -> Pending<()> {
        if matches!(events.first(), Some(Mouse::Move(_))) {
            self.was_nudged.set(!self.was_nudged.get());
        }
        self.act(tab, input::pointer(events, self.was_nudged.get()))
    }

    fn press(&self, tab: &str, chord: &str) -> Pending<()> {
        self.act_on_keys(tab, chord, |keys| input::keyboard(keys, keys))
    }

    fn hold_keys(&self, tab: &str, chord: &str) -> Pending<()> {
        self.act_on_keys(tab, chord, |keys| input::keyboard(keys, &[]))
    }

    fn release_keys(&self, tab: &str, chord: &str) {
        drop(self.act_on_keys(tab, chord, |keys| input::keyboard(&[], keys)));
    }

    fn insert_text(&self, tab: &str, text: &str) -> Pending<()> {
        if let Some(key) = input::as_one_key(text) {
            return self.act(tab, input::keyboard(&[key], &[key]));
        }
        let (session, tab, text) = (self.session.clone(), tab.to_owned(), json!(text));
        begun(async move { stand_in(&session, tab, "insertText", text).await.map(drop) })
    }

    /// The profile has them intercepted from the start.
    fn intercept_file_choosers(&self) -> Pending<()> {
        ready(Ok(())).boxed_local()
    }

    fn set_file(&self, _realm: &Realm, Token(mut input): Token, path: &str) -> Pending<()> {
        input["files"] = json!([path]);
        self.session.run("input.setFiles", input)
    }

    /// The stand-ins take over every drag.
    fn intercept_drags(&self, _tab: &str, _on: bool) {}

    fn file_to_drag(&self, path: &str) -> Token {
        Token(json!({ "file": path }))
    }

    fn drag(&self, tab: &str, phase: DragPhase, at: Point, Token(token): &Token) -> Pending<()> {
        let kind = match phase {
            DragPhase::Enter => "dragenter",
            DragPhase::Over => "dragover",
            DragPhase::Drop => "drop",
        };
        let (session, tab, token) = (self.session.clone(), tab.to_owned(), token.clone());
        begun(async move {
            if let (DragPhase::Enter, Some(file)) = (phase, token.get("file")) {
                let (frame, input) = stand_in(&session, tab.clone(), "fileInputAt", json!(at)).await?;
                let element = json!({ "sharedId": input["sharedId"] });
                session.run("input.setFiles", json!({ "context": frame, "element": element, "files": [file] })).await?;
            }
            let step = json!({ "type": kind, "x": at.x, "y": at.y, "dragged": token["dragged"] });
            let (_, effect) = stand_in(&session, tab.clone(), "drag", step).await?;
            let (DragPhase::Drop, Some(source)) = (phase, token["source"].as_str()) else { return Ok(()) };
            stand_in(&session, source.into(), "endDrag", json!({ "x": at.x, "y": at.y, "effect": effect["value"] }))
                .await?;
            let up = input::pointer(&[Mouse::Up { at, button: Button::Left, count: 1 }], false);
            session.run("input.performActions", json!({ "context": tab, "actions": [up] })).await?;
            stand_in(&session, source.into(), "forgetDrag", Value::Null).await.map(drop)
        })
    }

    fn hold_requests(&self, which: Holding) -> Pending<()> {
        let cache = if which == Holding::All { "bypass" } else { "default" };
        let mut replies = vec![self.session.run("network.setCacheBehavior", json!({ "cacheBehavior": cache }))];
        let mut holding = self.holding.borrow_mut();
        if which == Holding::Nothing {
            replies.extend(holding.drain(..).map(|addition| self.remove(addition)));
        } else if holding.is_empty() {
            let intercept = json!({ "phases": ["beforeRequestSent"] });
            holding.push(self.add("network.addIntercept", intercept, "network.removeIntercept"));
            holding.push(self.add_script(NO_SERVICE_WORKERS));
        }
        replies.extend(holding.iter().map(|addition| addition.reply.clone().map_ok(drop).boxed_local()));
        begun(try_join_all(replies).map_ok(drop))
    }

    fn release_request(&self, Token(token): Token, fate: Fate, delay: Duration) {
        let (session, tabs, request) = (self.session.clone(), self.tabs.clone(), text(&token, "/request"));
        spawn_local(async move {
            sleep(delay).await;
            // Firefox tells of a planted answer after the page has got it. This time is before that, and after the end
            // of the task that asked.
            if !matches!(fate, Fate::Send(_))
                && let Ok(now) =
                    script::evaluate(&session, &text(&token, "/context"), Some(SANDBOX), "Date.now()".into()).await
            {
                tabs.borrow_mut().planted.extend(now["value"].as_f64().map(|now| (request.clone(), now)));
            }
            network::release(&session, &request, fate);
        });
    }

    fn answer_challenge(&self, challenge: Token, login: Option<&Login>) {
        network::answer_challenge(&self.session, challenge, login);
    }

    fn cookies(&self) -> Pending<Vec<Cookie>> {
        let read = |reply: Value| reply["cookies"].as_array().into_iter().flatten().map(cookies::read).collect();
        self.session.call("storage.getCookies", json!({ "partition": self.partition() })).map_ok(read).boxed_local()
    }

    fn set_cookie(&self, cookie: &Cookie) -> Pending<()> {
        let mut partition = self.partition();
        partition["sourceOrigin"] = json!(cookie.partition_key.as_ref().and_then(Value::as_str));
        self.session.run("storage.setCookie", json!({ "cookie": cookies::written(cookie), "partition": partition }))
    }
}
