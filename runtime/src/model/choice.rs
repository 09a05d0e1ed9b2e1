//! What the flags, a suite or the variables say about the model.

use burunner_compiler::plan::Provider;
use secrecy::{ExposeSecret, SecretString};
use url::Url;

use super::error::Problem;
use crate::system::address;
use crate::system::env_vars::EnvVars;

pub(super) const KEY_VARIABLE: &str = "BURUNNER_LLM_API_KEY";

/// One layer of settings.
#[derive(Clone, Default)]
pub struct ModelChoice {
    pub provider: Option<Provider>,
    pub model: Option<String>,
    pub temperature: Option<f64>,
    pub base_url: Option<String>,
    pub api_key: Option<SecretString>,
}

impl ModelChoice {
    pub(super) fn from_vars(vars: &EnvVars) -> Result<Self, Problem> {
        let providers = format!("one of {}", Provider::NAMES.join(", "));
        let temperature = |text: &str| text.parse().ok().filter(|number| (0.0..=2.0).contains(number));
        Ok(Self {
            provider: parsed(vars, "BURUNNER_LLM_PROVIDER", &providers, Provider::from_name)?,
            model: vars.get("BURUNNER_LLM_MODEL").map(String::from),
            temperature: parsed(vars, "BURUNNER_LLM_TEMPERATURE", "a number from 0 to 2", temperature)?,
            base_url: vars.get("BURUNNER_LLM_BASE_URL").map(String::from),
            api_key: vars.get(KEY_VARIABLE).map(SecretString::from),
        })
    }

    /// A layer that names another provider says nothing about this one.
    pub(super) fn is_about(&self, provider: Provider) -> bool {
        self.provider.is_none_or(|named| named == provider)
    }

    pub(super) fn model(&self) -> Option<&str> {
        non_blank(self.model.as_deref())
    }

    pub(super) fn url(&self) -> Option<&str> {
        non_blank(self.base_url.as_deref())
    }

    pub(super) fn key(&self) -> Option<&str> {
        non_blank(self.api_key.as_ref().map(ExposeSecret::expose_secret))
    }
}

/// The error does not quote the text, which may hold a password.
pub(super) fn parse_url(text: &str) -> Result<Url, Problem> {
    let url = Url::parse(text).ok().filter(address::is_web);
    url.ok_or(Problem::BadBaseUrl)
}

pub(super) fn parsed<T>(
    vars: &EnvVars,
    name: &str,
    wanted: &str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>, Problem> {
    let bad = |text: &str| Problem::BadVariable { name: name.into(), text: text.into(), wanted: wanted.into() };
    vars.get(name).map(|text| parse(text).ok_or_else(|| bad(text))).transpose()
}

fn non_blank(text: Option<&str>) -> Option<&str> {
    text.map(str::trim).filter(|text| !text.is_empty())
}
