//! Which model is asked, at which address and with which key.

use std::time::Duration;

use burunner_compiler::plan::Provider;
use secrecy::{ExposeSecret, SecretString};
use url::Url;

use super::error::{ModelError, Problem};
use super::providers::{Profile, profile};
use crate::event::Tokens;
use crate::http::Proxies;
use crate::vars::Vars;

const KEY_VARIABLE: &str = "BURUNNER_LLM_API_KEY";
const TIMEOUT: Duration = Duration::from_secs(120);
/// A local model may have to be loaded first, and may run on a CPU.
const LOCAL_TIMEOUT: Duration = Duration::from_secs(600);
/// A shorter key is a stand-in such as `none`, and hiding it would garble a page's text.
const SHORTEST_REAL_KEY: usize = 8;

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
    fn from_vars(vars: &Vars) -> Result<Self, String> {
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
    fn about(&self, provider: Provider) -> Self {
        if self.provider.is_none_or(|named| named == provider) { self.clone() } else { Self::default() }
    }

    fn url(&self) -> Option<&str> {
        filled(self.base_url.as_deref())
    }

    fn key(&self) -> Option<&str> {
        filled(self.api_key.as_ref().map(ExposeSecret::expose_secret))
    }
}

#[derive(Clone)]
pub struct ModelSettings {
    pub(super) provider: Provider,
    pub(super) model: String,
    pub(super) temperature: Option<f64>,
    base_url: Option<Url>,
    /// With the name of the setting that gave it.
    key: Option<(&'static str, SecretString)>,
    /// A setting whose key is meant for another provider or address.
    withheld: Option<&'static str>,
    pub(super) timeout: Duration,
    pub(super) azure_version: Option<String>,
    pub(super) ibm_project: Option<String>,
    pub(super) proxies: Proxies,
}

impl ModelSettings {
    /// The settings of a run: flags, then the suite, then variables. A missing key is no error yet.
    pub fn resolve(flags: &ModelChoice, suite: &ModelChoice, vars: &Vars) -> Result<Self, ModelError> {
        Self::layered(flags, suite, vars, None)
    }

    /// The settings of a case in this run. The run's key does not follow it to another provider or address.
    pub fn for_case(&self, flags: &ModelChoice, case: &ModelChoice, vars: &Vars) -> Result<Self, ModelError> {
        Self::layered(flags, case, vars, Some(self))
    }

    fn layered(flags: &ModelChoice, suite: &ModelChoice, vars: &Vars, run: Option<&Self>) -> Result<Self, ModelError> {
        let invalid =
            |text| ModelError { model: "settings".into(), problem: Problem::Settings(text), tokens: Tokens::default() };
        let variables = ModelChoice::from_vars(vars).map_err(invalid)?;
        let provider = flags.provider.or(suite.provider).or(variables.provider).unwrap_or(Provider::OpenAi);
        let profile = profile(provider);
        let layers = [flags, suite, &variables].map(|layer| layer.about(provider));
        let model = layers.iter().find_map(|layer| filled(layer.model.as_deref()));
        let base_url = layers.iter().find_map(ModelChoice::url).map(String::from).or_else(|| own_url(provider, vars));
        let seconds = |text: &str| Duration::try_from_secs_f64(text.parse().ok()?).ok().filter(|time| !time.is_zero());
        let timeout = parsed(vars, "BURUNNER_LLM_TIMEOUT", "a number of seconds above 0", seconds).map_err(invalid)?;
        let mut settings = Self {
            provider,
            model: model.unwrap_or(profile.model).into(),
            temperature: flags.temperature.or(suite.temperature).or(variables.temperature).or(profile.temperature),
            base_url: base_url.as_deref().map(parse_url).transpose().map_err(invalid)?,
            key: None,
            withheld: None,
            timeout: timeout.unwrap_or(if provider == Provider::Ollama { LOCAL_TIMEOUT } else { TIMEOUT }),
            azure_version: vars.get("BURUNNER_AZURE_API_VERSION").map(String::from),
            ibm_project: vars.get("BURUNNER_IBM_PROJECT_ID").or(vars.get("WATSONX_PROJECT_ID")).map(String::from),
            proxies: Proxies::new(vars),
        };
        settings.choose_key([flags, suite, &variables], vars, run);
        Ok(settings)
    }

    /// Takes the first key that is meant for this provider and address.
    fn choose_key(&mut self, [flags, suite, variables]: [&ModelChoice; 3], vars: &Vars, run: Option<&Self>) {
        let profile = self.profile();
        let is_at = |url: &str| parse_url(url).is_ok_and(|url| Some(url.origin()) == self.origin());
        let is_the_runs = run.is_none_or(|run| run.provider == self.provider && run.origin() == self.origin());
        // A key belongs to the provider and the address that stand beside it, and otherwise to those of the run.
        let fits = |layer: &ModelChoice, otherwise: bool| {
            layer.provider.is_none_or(|named| named == self.provider) && layer.url().map_or(otherwise, is_at)
        };
        let is_the_cases_own = suite.key() != run.and_then(Self::key);
        let mut keys = vec![
            ("--api-key", flags.key(), fits(flags, is_the_runs)),
            ("llm_api_key", suite.key(), fits(suite, is_the_runs || is_the_cases_own)),
        ];
        // Only whoever starts the run may send a provider's own key to a gateway; a suite may not.
        let gateways = [flags, variables].map(|layer| layer.about(self.provider).url().map(String::from));
        let is_trusted = gateways.into_iter().chain([own_url(self.provider, vars)]).flatten().any(|url| is_at(&url))
            || self.base_url.as_ref().is_none_or(|url| profile.owns(url));
        keys.extend(profile.key_variables.iter().map(|&name| (name, vars.get(name), is_trusted)));
        // When nothing says whom the shared key is for, a provider's own key is the surer one.
        let is_assigned =
            variables.provider.is_some() || variables.url().is_some() || self.provider == Provider::OpenAi;
        let rank = if is_assigned { 2 } else { keys.len() };
        keys.insert(rank, (KEY_VARIABLE, variables.key(), fits(variables, is_the_runs)));

        let (fitting, withheld): (Vec<_>, Vec<_>) =
            keys.into_iter().filter_map(|(name, key, fits)| Some((name, key?, fits))).partition(|&(.., fits)| fits);
        self.key = fitting.first().map(|&(name, key, _)| (name, key.into()));
        self.withheld = withheld.first().map(|&(name, ..)| name);
    }

    pub fn provider(&self) -> Provider {
        self.provider
    }

    pub fn model(&self) -> &str {
        &self.model
    }

    /// Whether the model is likely a small one, which needs its choices spelled out in the schema.
    pub fn is_local(&self) -> bool {
        self.provider == Provider::Ollama
    }

    /// Whether a question could be asked; if not, what to set.
    pub fn ready(&self) -> Result<(), ModelError> {
        self.endpoint().map(drop).map_err(|problem| self.error(problem, Tokens::default()))
    }

    /// What must not be printed.
    pub fn secrets(&self) -> Vec<String> {
        self.credentials().filter(|key| key.len() >= SHORTEST_REAL_KEY).map(String::from).collect()
    }

    /// The base URL, once nothing that a call needs is missing.
    pub(super) fn endpoint(&self) -> Result<&Url, Problem> {
        let missing = |text: String| Err(Problem::Settings(text));
        let Some(url) = &self.base_url else {
            return missing("no address; set BURUNNER_LLM_BASE_URL to https://RESOURCE.openai.azure.com".into());
        };
        // A server that the other keys are not meant for may well need none.
        let may_be_open = self.is_local() || (self.withheld.is_some() && !self.profile().owns(url));
        if self.key.is_none() && !may_be_open {
            return missing(self.key_advice());
        }
        if self.provider == Provider::Ibm && self.ibm_project.is_none() {
            return missing("no project; set BURUNNER_IBM_PROJECT_ID".into());
        }
        Ok(url)
    }

    pub(super) fn key_advice(&self) -> String {
        let own = self.profile().key_variables[0];
        match (&self.key, self.withheld) {
            (Some((name, _)), _) => format!("check the key in {name}"),
            (None, None) => format!("no API key; set {KEY_VARIABLE} or {own}, in the environment or in .env"),
            (None, Some(name)) => {
                let is_own = self.base_url.as_ref().is_some_and(|url| self.profile().owns(url));
                let setting = if is_own { own } else { "llm_api_key beside llm_base_url" };
                format!("no API key: the one in {name} is for another provider or address; set {setting}")
            }
        }
    }

    pub(super) fn key(&self) -> Option<&str> {
        self.key.as_ref().map(|(_, key)| key.expose_secret())
    }

    pub(super) fn credentials(&self) -> impl Iterator<Item = &str> {
        self.key().into_iter().chain(self.base_url.as_ref().and_then(Url::password))
    }

    pub(super) fn origin(&self) -> Option<url::Origin> {
        self.base_url.as_ref().map(Url::origin)
    }

    pub(super) fn profile(&self) -> Profile {
        profile(self.provider)
    }

    pub(super) fn error(&self, problem: Problem, tokens: Tokens) -> ModelError {
        ModelError { model: format!("{} ({})", self.model, self.provider), problem, tokens }
    }
}

/// The address that the provider's own tools would use.
fn own_url(provider: Provider, vars: &Vars) -> Option<String> {
    let profile = profile(provider);
    match profile.url_variable.and_then(|name| vars.get(name)) {
        // `OLLAMA_HOST` may leave out the scheme and the port.
        Some(host) if provider == Provider::Ollama && !host.contains("://") => {
            Some(format!("http://{host}{}", if host.contains(':') { "" } else { ":11434" }))
        }
        named => named.or(profile.base_url).map(String::from),
    }
}

/// The error does not quote the text, which may hold a password.
fn parse_url(text: &str) -> Result<Url, String> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or_else(|| "the base URL (--base-url, llm_base_url, BURUNNER_LLM_BASE_URL) is not an http(s):// URL".into())
}

fn parsed<T>(vars: &Vars, name: &str, wanted: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>, String> {
    vars.get(name).map(|text| parse(text).ok_or_else(|| format!("{name} is {text:?}; expected {wanted}"))).transpose()
}

fn filled(text: Option<&str>) -> Option<&str> {
    text.map(str::trim).filter(|text| !text.is_empty())
}
