//! The `script` step.

use burunner_compiler::expr::Value;
use burunner_compiler::language::text::clip;
use burunner_compiler::plan::PageScript;
use serde_json::json;

use super::{Cause, LogEntry, Session, Stop};
use crate::page::{Page, ScriptCall};
use crate::request::protect_in_json;
use crate::values::variables::{Origin, Tracked};

/// Of a result, in characters.
const LONGEST_QUOTE: usize = 200;

impl<P: Page> Session<'_, P> {
    pub(super) async fn script(&mut self, script: &PageScript) -> Result<(), Stop> {
        self.confirm_checks().await?;
        self.read_page_for(script.texts()).await?;
        let args = script.args.as_ref().map(|args| self.variables.term(args)).transpose()?;
        let args = args.map_or(json!({}), |args| args.value.to_json());
        protect_in_json(&args, &self.variables);
        let call = ScriptCall { js: &script.js, args, save_as: script.save_as.as_deref() };

        self.start().await?;
        let (page, timeout) = (self.page.open().await?, self.settings.step_timeout);
        page.await_requests(timeout).await?;
        let result = page.run_script(&call, timeout).await.map_err(|fault| match Stop::from(fault) {
            // A script may throw to say that something is wrong, and later steps cannot do without its value.
            stop if matches!(stop.cause, Cause::Obstructed | Cause::NotSimulated) => Stop::untrue(stop.failure.message),
            stop => stop,
        })?;
        self.checks.note_action();
        let mut step = "script".to_owned();
        if let Some((name, key)) = call.save_as.zip(call.key()) {
            protect_in_json(&json!({ name: result }), &self.variables);
            let value = Value::from_json(&result);
            // Secrets go before the cut, which could leave half of one.
            let quote = self.variables.secrets().hide(&clip(&value.repr(), 100 * LONGEST_QUOTE));
            let quote = clip(&quote, LONGEST_QUOTE);
            self.transcript.note(&format!("got {quote}"));
            step = format!("{key} -> {quote}");
            if let Some(answers) = &mut self.transcript.observed {
                answers.answer(key, value.clone());
            }
            // Were the whole result a secret because a token is in it, every word and number in it would be hidden.
            self.variables.context.insert(name.into(), Tracked { value, origin: Origin::RunTime });
        }
        self.transcript.log.push(LogEntry::Other { kind: "script", step });
        Ok(())
    }
}
