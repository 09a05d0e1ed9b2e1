//! Putting one question to a model, and the two steps that take its word for the answer: `judge` and `llm`.

use burunner_compiler::expr::{Template, Value};

use super::{Cause, LogEntry, ModelAccess, Session, Stop};
use crate::agent::{self, Objection, Progress, Reply};
use crate::event::trace::Happening;
use crate::event::{FailureKind, Way};
use crate::model::{Models, Question};
use crate::page::Page;

impl<P: Page> Session<'_, P> {
    pub(super) async fn judge(&mut self, claim: &Template) -> Result<(), Stop> {
        self.require_model("only a model can judge")?;
        self.go_by(Way::Judged);
        let (spoken, values) = self.bind(claim).await?;
        self.transcript.amend(|step| step.name = format!("judge {spoken}"));
        self.start().await?;
        self.page.open().await?.settle(self.settings.step_timeout).await?;
        let image = self.screenshot().await?;
        let question = agent::judge_question(claim, &values, &self.variables.secrets(), image);
        match Reply::read(&self.ask(&question).await?) {
            Some(Reply { status: Progress::Done, reason, .. }) => {
                self.transcript.note(&reason);
                self.transcript.has_proof = true;
                Ok(())
            }
            Some(Reply { reason, .. }) => Err(Stop::untrue(format!("the model judges the claim false: {reason}"))),
            None => Err(unreadable()),
        }
    }

    pub(super) async fn llm(&mut self, prompt: &Template, save_as: &str) -> Result<(), Stop> {
        let prompt = self.bind(prompt).await?.0;
        let answer = match self.model {
            ModelAccess::Mocked(answer_for) => answer_for(save_as)?,
            _ => {
                self.go_by(Way::Model);
                let question = agent::free_question(&prompt, &self.variables.secrets());
                Value::Loose(self.ask(&question).await?.trim().into())
            }
        };
        self.variables.save(save_as, answer.clone());
        self.transcript.log.push(LogEntry::Llm { save_as: save_as.into(), answer });
        Ok(())
    }

    pub(super) fn require_model(&self, why: &str) -> Result<&Models, Stop> {
        match self.model {
            ModelAccess::Live(models) => Ok(models),
            ModelAccess::Mocked(_) => Err(Stop::new(Cause::NotSimulated, why)),
            ModelAccess::Frozen => Err(Stop::untrue(format!("{why}, and --frozen asks no model"))
                .with_kind(FailureKind::NeedsModel)
                .with_help("run once without --frozen, and commit the lock file")),
        }
    }

    pub(super) async fn ask(&mut self, question: &Question) -> Result<String, Stop> {
        let settings = self.settings;
        if self.model_calls >= settings.max_steps {
            return Err(Stop::untrue(format!("the case has used up its {} model calls", settings.max_steps))
                .with_kind(FailureKind::Model)
                .with_help("split the sentence, or raise `max_steps`"));
        }
        self.model_calls += 1;
        tracing::debug!("asking the model:\n{}", question.user);
        let answer = self.require_model("the step needs a model")?.ask(&settings.model, question).await;
        self.transcript.tokens += answer.as_ref().map_or_else(|error| error.tokens(), |answer| answer.tokens);
        let said = answer.as_ref().map(|answer| answer.text.clone()).unwrap_or_default();
        self.transcript.moments.push(Happening::Question { question: question.user.clone(), answer: said }.now());
        let text = answer?.text;
        self.transcript.amend(|step| step.replies.push(text.clone()));
        Ok(text)
    }

    pub(super) async fn screenshot(&mut self) -> Result<Vec<u8>, Stop> {
        let secrets = self.variables.secrets().values();
        Ok(self.page.open().await?.screenshot(&secrets).await?)
    }
}

pub(super) fn unreadable() -> Stop {
    Stop::new(Cause::Broken, Objection::Unreadable.to_string()).with_kind(FailureKind::Model)
}
