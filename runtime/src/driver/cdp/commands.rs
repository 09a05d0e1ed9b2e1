//! The driver's commands, in the protocol's terms.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use chromiumoxide::cdp::browser_protocol::{input, page, target};
use chromiumoxide::cdp::js_protocol::runtime::{EvaluateParams, RemoteObject};
use futures::future::{ready, try_join_all};
use futures::{FutureExt, TryFutureExt};
use serde_json::{Value, json};

use super::context::{Context, add_page_script};
use super::session::Session;
use super::{holding, keyboard, mouse};
use crate::driver::{
    Area, Cookie, Destination, DragPhase, Driver, DriverError, Fate, FrameId, Holding, Login, Mouse, Pending, Point,
    Realm, TabInfo, Token, begun,
};

impl Context {
    /// Sends commands to the session that reaches `frame`.
    fn on<T: 'static, F>(&self, frame: &str, send: impl FnOnce(&Session) -> F) -> Pending<T>
    where
        F: Future<Output = Result<T, DriverError>> + 'static,
    {
        match self.targets.borrow().frames.get(frame) {
            Some(session) => send(session).boxed_local(),
            None => ready(Err(DriverError::Gone)).boxed_local(),
        }
    }

    /// Sends commands to every tab, and to every frame that has a process of its own. Those may go at any time.
    fn on_all(&self, send: impl Fn(&Session) -> Pending<()>) -> Pending<()> {
        let unless_gone = |error| ready(if error == DriverError::Gone { Ok(()) } else { Err(error) });
        all(self.targets.borrow().sessions.values().map(|session| send(session).or_else(unless_gone).boxed_local()))
    }

    /// Without a `world`, it is evaluated among the page's own scripts.
    fn object(&self, frame: &str, world: Option<String>, expression: String) -> Pending<RemoteObject> {
        let command =
            EvaluateParams { unique_context_id: world, await_promise: Some(true), ..EvaluateParams::new(expression) };
        self.on(frame, |session| {
            session.call(command).and_then(async |reply| {
                let Some(details) = reply.exception_details else { return Ok(reply.result) };
                let thrown =
                    details.exception.and_then(|it| it.description.or_else(|| Some(it.value?.as_str()?.to_owned())));
                Err(DriverError::ScriptFailed { exception: thrown.unwrap_or(details.text) })
            })
        })
    }

    fn capture(&self, tab: &str, command: page::CaptureScreenshotParams) -> Pending<Vec<u8>> {
        self.on(tab, |session| {
            session.call(command).and_then(async |reply| {
                BASE64_STANDARD.decode(reply.data).map_err(|error| unreadable("Page.captureScreenshot", error))
            })
        })
    }

    /// A command to the browser about this context.
    pub fn call_for_context(&self, method: &'static str, mut params: Value) -> Pending<Value> {
        if let Some(id) = &self.id {
            params["browserContextId"] = json!(id);
        }
        self.browser.call_raw(method, params).boxed_local()
    }
}

impl Driver for Context {
    fn is_connected(&self) -> bool {
        !self.browser.is_closed()
    }

    fn tab_info(&self, tab: &str) -> Pending<TabInfo> {
        let id = tab.to_owned();
        let reply = self.browser.call(target::GetTargetInfoParams { target_id: Some(id.clone().into()) });
        reply.map_ok(|reply| TabInfo { id, url: reply.target_info.url, title: reply.target_info.title }).boxed_local()
    }

    fn bring_to_front(&self, tab: &str) {
        drop(self.on(tab, |session| session.run(page::BringToFrontParams {})));
    }

    fn close_tab(&self, tab: &str) {
        drop(self.on(tab, |session| session.run(target::CloseTargetParams::new(tab.to_owned()))));
    }

    fn navigate(&self, tab: &str, to: Destination) -> Pending<()> {
        self.on(tab, |session| match to {
            Destination::Url(url) => session.run(page::NavigateParams::new(url)),
            Destination::History(Token(entry)) => {
                session.run(page::NavigateToHistoryEntryParams::new(entry.as_i64().unwrap_or_default()))
            }
            Destination::Reload => session.run(page::ReloadParams::default()),
        })
    }

    fn previous_page(&self, tab: &str) -> Pending<Option<Token>> {
        self.on(tab, |session| {
            session.call(page::GetNavigationHistoryParams {}).map_ok(|history| {
                let mut earlier = history.entries.iter().take(history.current_index.try_into().unwrap_or(0));
                earlier.next_back().filter(|entry| entry.url != "about:blank").map(|entry| Token(entry.id.into()))
            })
        })
    }

    fn clear_history(&self, tab: &str) {
        drop(self.on(tab, |session| session.run(page::ResetNavigationHistoryParams {})));
    }

    fn screenshot(&self, tab: &str) -> Pending<Vec<u8>> {
        self.capture(tab, page::CaptureScreenshotParams::default())
    }

    fn ignore_content_policy(&self, tab: &str) -> Pending<()> {
        self.on(tab, |session| session.run(page::SetBypassCspParams::new(true)))
    }

    fn small_screenshot(&self, tab: &str) -> Pending<Vec<u8>> {
        let format = Some(page::CaptureScreenshotFormat::Webp);
        self.capture(tab, page::CaptureScreenshotParams { format, quality: Some(50), ..Default::default() })
    }

    fn picture(&self, tab: &str, Area { x, y, width, height }: Area, is_in_view: bool) -> Pending<Vec<u8>> {
        // One pixel for each CSS pixel, whatever the device.
        let scale = self.setup.extras.device.map_or(1.0, |device| device.screen().1.recip());
        let clip = Some(page::Viewport { x, y, width, height, scale });
        self.capture(
            tab,
            page::CaptureScreenshotParams { clip, capture_beyond_viewport: Some(!is_in_view), ..Default::default() },
        )
    }

    fn close_dialog(&self, accept: bool, text: Option<String>) -> Pending<()> {
        match &self.targets.borrow().dialog {
            Some(session) => session.run(page::HandleJavaScriptDialogParams { accept, prompt_text: text }),
            None => ready(Err(DriverError::Gone)).boxed_local(),
        }
    }

    fn evaluate(&self, realm: &Realm, expression: String) -> Pending<String> {
        self.object(&realm.frame, Some(realm.id.clone()), expression).map_ok(text_of).boxed_local()
    }

    fn evaluate_in_page(&self, tab: &str, expression: String) -> Pending<String> {
        self.object(tab, None, expression).map_ok(text_of).boxed_local()
    }

    fn add_page_script(&self, source: String) -> Pending<()> {
        let adding = self.on_all(|session| add_page_script(session, &source, false));
        self.page_scripts.borrow_mut().push(source);
        adding
    }

    fn element(&self, realm: &Realm, expression: String) -> Pending<Token> {
        let token = |object: RemoteObject| object.object_id.map(|id| Token(json!({ "objectId": id })));
        self.object(&realm.frame, Some(realm.id.clone()), expression)
            .and_then(move |object| ready(token(object).ok_or(DriverError::Gone)))
            .boxed_local()
    }

    fn may_listen_for_keys(&self, realm: &Realm, Token(mut element): Token) -> Pending<bool> {
        // Without this, only those of our own scripts are listed.
        element["pierce"] = json!(true);
        let has_one = |reply: Value| {
            let listeners = reply["listeners"].as_array().into_iter().flatten();
            listeners.filter_map(|listener| listener["type"].as_str()).any(|event| event.starts_with("key"))
        };
        self.on(&realm.frame, |session| session.call_raw("DOMDebugger.getEventListeners", element).map_ok(has_one))
    }

    fn frame_in(&self, realm: &Realm, Token(element): Token) -> Pending<Option<FrameId>> {
        let frame = |reply: Value| reply["node"]["frameId"].as_str().map(str::to_owned);
        self.on(&realm.frame, |session| session.call_raw("DOM.describeNode", element).map_ok(frame))
    }

    fn mouse(&self, tab: &str, events: &[Mouse]) -> Pending<()> {
        // Together, because a move alone would wait for the next frame.
        self.on(tab, |session| {
            all(events.iter().map(|event| session.run(mouse::command(*event, self.modifiers.get()))))
        })
    }

    fn press(&self, tab: &str, chord: &str) -> Pending<()> {
        match keyboard::chord(chord) {
            Ok(events) => self.on(tab, |session| all(events.into_iter().map(|event| session.run(event)))),
            Err(error) => ready(Err(error)).boxed_local(),
        }
    }

    fn hold_keys(&self, tab: &str, chord: &str) -> Pending<()> {
        match keyboard::downs_and_ups(chord) {
            Ok([downs, _]) => {
                self.modifiers.set(downs.last().and_then(|event| event.modifiers).unwrap_or(0));
                self.on(tab, |session| all(downs.into_iter().map(|event| session.run(event))))
            }
            Err(error) => ready(Err(error)).boxed_local(),
        }
    }

    fn release_keys(&self, tab: &str, chord: &str) {
        self.modifiers.set(0);
        let [_, ups] = keyboard::downs_and_ups(chord).unwrap_or_default();
        drop(self.on(tab, |session| all(ups.into_iter().map(|event| session.run(event)))));
    }

    fn insert_text(&self, tab: &str, text: &str) -> Pending<()> {
        let ([down, up], insertion) = (keyboard::around_insertion(), input::InsertTextParams::new(text));
        self.on(tab, |session| {
            let (pressed, session) = (session.run(down), session.clone());
            // Text goes to the page by another queue than keys do, so each waits for the one before.
            begun(async move {
                pressed.await?;
                session.run(insertion).await?;
                session.run(up).await
            })
        })
    }

    fn intercept_file_choosers(&self) -> Pending<()> {
        self.on_all(|session| session.run(page::SetInterceptFileChooserDialogParams::new(true)))
    }

    fn set_file(&self, realm: &Realm, Token(mut input): Token, path: &str) -> Pending<()> {
        input["files"] = json!([path]);
        self.on(&realm.frame, |session| session.call_raw("DOM.setFileInputFiles", input).map_ok(drop))
    }

    fn intercept_drags(&self, tab: &str, on: bool) {
        drop(self.on(tab, |session| session.run(input::SetInterceptDragsParams::new(on))));
    }

    fn file_to_drag(&self, path: &str) -> Token {
        const COPY_LINK_OR_MOVE: u8 = 1 | 2 | 16;
        Token(json!({ "items": [], "files": [path], "dragOperationsMask": COPY_LINK_OR_MOVE }))
    }

    fn drag(&self, tab: &str, phase: DragPhase, Point { x, y }: Point, Token(data): &Token) -> Pending<()> {
        let kind = match phase {
            DragPhase::Enter => "dragEnter",
            DragPhase::Over => "dragOver",
            DragPhase::Drop => "drop",
        };
        // The generated type leaves out an empty list of items, which the browser requires.
        let event = json!({ "type": kind, "x": x, "y": y, "data": data });
        self.on(tab, |session| session.call_raw("Input.dispatchDragEvent", event).map_ok(drop))
    }

    fn hold_requests(&self, which: Holding) -> Pending<()> {
        self.holding.set(which);
        self.on_all(|session| all(holding::hold(session, which).into_iter()))
    }

    fn release_request(&self, request: Token, fate: Fate, delay: Duration) {
        let browser = self.browser.clone();
        if delay.is_zero() {
            return holding::release(&browser, &request, fate);
        }
        tokio::task::spawn_local(tokio::time::sleep(delay).map(move |()| holding::release(&browser, &request, fate)));
    }

    fn answer_challenge(&self, challenge: Token, login: Option<&Login>) {
        holding::answer_challenge(&self.browser, &challenge, login);
    }

    fn cookies(&self) -> Pending<Vec<Cookie>> {
        const METHOD: &str = "Storage.getCookies";
        let read = async |mut reply: Value| {
            serde_json::from_value(reply["cookies"].take()).map_err(|error| unreadable(METHOD, error))
        };
        self.call_for_context(METHOD, json!({})).and_then(read).boxed_local()
    }

    fn set_cookie(&self, cookie: &Cookie) -> Pending<()> {
        // The protocol's fields have the same names, but may not be null.
        let mut fields = json!(Cookie { expires: cookie.expires.filter(|time| *time >= 0.0), ..cookie.clone() });
        if let Some(Value::String(site)) = &cookie.partition_key {
            let is_cross_site = cookie.has_cross_site_ancestor.unwrap_or(true);
            fields["partitionKey"] = json!({ "topLevelSite": site, "hasCrossSiteAncestor": is_cross_site });
        }
        fields.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
        self.call_for_context("Storage.setCookies", json!({ "cookies": [fields] })).map_ok(drop).boxed_local()
    }
}

fn all(replies: impl Iterator<Item = Pending<()>>) -> Pending<()> {
    try_join_all(replies.collect::<Vec<_>>()).map_ok(drop).boxed_local()
}

fn text_of(object: RemoteObject) -> String {
    match object.value {
        Some(Value::String(text)) => text,
        _ => String::new(),
    }
}

fn unreadable(command: &str, error: impl ToString) -> DriverError {
    DriverError::Invalid { command: command.to_owned(), reason: error.to_string() }
}
