//! Models over each wire format, against a server on loopback. Most of these need no browser, so they use the library.

mod failures;
mod keys;
mod patience;
mod replies;
mod requests;

use burunner_runtime::model::{Answer, ModelChoice, ModelError, ModelSettings, Models, Question};
use burunner_runtime::vars::Vars;
use serde_json::{Value, json};

use crate::support::{API_KEY, Reply, Request, Site};

const IAM: &str = "/identity/token";

/// One run's model, served by its own site.
struct Bench {
    site: Site,
    path: &'static str,
    settings: ModelSettings,
    models: Models,
    runtime: tokio::runtime::Runtime,
}

impl Bench {
    fn new(provider: &str) -> Self {
        Self::with(provider, &[])
    }

    fn with(provider: &str, more: &[(&str, &str)]) -> Self {
        let site = Site::start();
        site.reply(IAM, [Reply::new(200, json!({ "access_token": "short-lived", "expires_in": 3600 }))]);
        let path = match provider {
            "azure_openai" => "/openai/deployments/m/chat/completions",
            "anthropic" => "/v1/messages",
            "google" => "/v1beta/models/m:generateContent",
            "ollama" => "/api/chat",
            "ibm" => "/ml/v1/text/chat",
            _ => "/chat/completions",
        };
        let usual = [
            ("BURUNNER_LLM_PROVIDER", provider),
            ("BURUNNER_LLM_MODEL", "m"),
            ("BURUNNER_LLM_BASE_URL", "{site}"),
            ("BURUNNER_LLM_API_KEY", API_KEY),
            ("BURUNNER_IBM_PROJECT_ID", "p1"),
            // Never used for loopback. It keeps the proxy of whoever runs the tests out of them.
            ("HTTP_PROXY", "{site}"),
        ];
        let vars = usual.iter().chain(more).map(|&(name, value)| (name, site.fill(value))).collect::<Vars>();
        let settings = ModelSettings::resolve(&ModelChoice::default(), &ModelChoice::default(), &vars).unwrap();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        Self { site, path, settings, models: Models::new(None), runtime }
    }

    fn answers(self, replies: impl Into<Vec<Reply>>) -> Self {
        self.site.reply(self.path, replies);
        self
    }

    fn ask(&self, question: &Question) -> Result<Answer, ModelError> {
        self.runtime.block_on(self.models.ask(&self.settings, question))
    }

    #[track_caller]
    fn fails_saying(&self, text: &str) -> ModelError {
        let error = self.ask(&question()).unwrap_err();
        assert!(error.to_string().contains(text), "expected {text:?} in: {error}");
        error
    }

    fn requests(&self) -> Vec<Request> {
        self.site.requests(self.path)
    }

    /// One field of each request.
    fn sent(&self, pointer: &str) -> Value {
        self.requests().iter().map(|request| request.json().pointer(pointer).cloned()).collect()
    }
}

/// It has every part that a question can have.
fn question() -> Question {
    Question {
        system: "Be brief.".into(),
        examples: vec![("Step: one".into(), "{}".into())],
        user: "Step: 登录".into(),
        image: Some(b"PNG".into()),
        needs_image: false,
        schema: Some(json!({
            "type": "object",
            "properties": { "status": { "const": "done" }, "ref": { "type": "integer", "minimum": 1 } },
            "required": ["status"],
        })),
    }
}

fn chat_reply(text: &str) -> Reply {
    let choice = json!({ "finish_reason": "stop", "message": { "content": text } });
    Reply::new(200, json!({ "choices": [choice], "usage": { "prompt_tokens": 100, "completion_tokens": 10 } }))
}

fn rejection(status: u16, message: &str) -> Reply {
    Reply::new(status, json!({ "error": { "message": message } }))
}
