//! The settings that a suite can give.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray, VariantNames};

use super::{ColorScheme, Credentials, Device, Geolocation, Permission};
use crate::expr::Template;

/// Declares the settings once, so that layering cannot forget one.
macro_rules! config {
    ($($key:ident: $type:ty,)*) => {
        /// One layer of settings. Times are in seconds.
        #[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct Config {
            $(#[serde(skip_serializing_if = "Option::is_none")] pub $key: Option<$type>,)*
        }

        impl Config {
            fn filled_from(self, weaker: &Self) -> Self {
                Self { $($key: self.$key.or_else(|| weaker.$key.clone()),)* }
            }
        }
    };
}

config! {
    llm_provider: Provider,
    llm_model: Template,
    llm_temperature: f64,
    llm_base_url: Template,
    llm_api_key: Template,
    headless: bool,
    browser_channel: Channel,
    keep_browser_open: bool,
    user_data_dir: FilePath,
    use_vision: bool,
    parallel: u32,
    max_steps: u32,
    case_timeout: f64,
    teardown_timeout: f64,
    retry_count: u32,
    retry_delay: f64,
    filter: String,
    tags: Vec<String>,
    results_dir: Template,
    base_url: Template,
    serve: FilePath,
    step_timeout: f64,
    viewport: Viewport,
    locale: Template,
    timezone: Template,
    storage_state: FilePath,
    ignore_https_errors: bool,
    fail_on: Vec<FailOn>,
    device: Device,
    user_agent: Template,
    color_scheme: ColorScheme,
    geolocation: Geolocation,
    permissions: Vec<Permission>,
    headers: Vec<(String, Template)>,
    http_credentials: Credentials,
    proxy: Proxy,
    browser_args: Vec<Template>,
    sandbox: bool,
    clock: Template,
}

impl Config {
    /// This layer, with what it leaves open taken from a weaker one. A model, address or key that was meant for
    /// another provider is not taken, nor is a key that was meant for another address. A device
    /// brings its own viewport and user agent.
    pub fn or(self, weaker: &Self) -> Self {
        if self.device.is_some() && (weaker.viewport.is_some() || weaker.user_agent.is_some()) {
            return self.or(&Self { viewport: None, user_agent: None, ..weaker.clone() });
        }
        fn differ<T: PartialEq>(ours: &Option<T>, theirs: &Option<T>) -> bool {
            ours.is_some() && theirs.is_some() && ours != theirs
        }
        if differ(&self.llm_provider, &weaker.llm_provider) {
            self.filled_from(&Self { llm_model: None, llm_base_url: None, llm_api_key: None, ..weaker.clone() })
        } else if differ(&self.llm_base_url, &weaker.llm_base_url) {
            self.filled_from(&Self { llm_api_key: None, ..weaker.clone() })
        } else {
            self.filled_from(weaker)
        }
    }

    /// The texts that say how a page is set up, and that may have a `${…}` in them.
    pub fn page_texts(&self) -> impl Iterator<Item = &Template> {
        let paths = [&self.serve, &self.storage_state, &self.user_data_dir].into_iter().flatten();
        let logins = self.http_credentials.iter().chain(self.proxy.iter().flat_map(|proxy| &proxy.login));
        ([&self.base_url, &self.locale, &self.timezone, &self.user_agent, &self.clock].into_iter().flatten())
            .chain(paths.map(|file| &file.path))
            .chain(self.headers.iter().flatten().map(|(_, value)| value))
            .chain(logins.flat_map(|login| [&login.user, &login.password]))
            .chain(self.proxy.iter().flat_map(|proxy| proxy.bypass.iter().chain([&proxy.server])))
            .chain(self.browser_args.iter().flatten())
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Proxy {
    pub server: Template,
    /// The hosts that are reached directly.
    pub bypass: Vec<Template>,
    pub login: Option<Credentials>,
}

/// A path that is relative to the file that it is written in, unless it is absolute.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FilePath {
    /// That file's folder, relative to the plan's.
    pub folder: String,
    pub path: Template,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Viewport {
    pub width: u32,
    pub height: u32,
}

/// A trouble of the application that is always shown, and that `fail_on` can make a failure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, Display, EnumString, VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum FailOn {
    /// An answer with a 5xx status.
    ServerError,
    /// An exception that the page did not catch.
    PageError,
}

/// Who serves the model.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
    VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Provider {
    OpenAi,
    #[serde(rename = "azure_openai")]
    #[strum(serialize = "azure_openai")]
    AzureOpenAi,
    Anthropic,
    Google,
    DeepSeek,
    Ollama,
    Grok,
    Mistral,
    Alibaba,
    ModelScope,
    Moonshot,
    SiliconFlow,
    Ibm,
    Unbound,
}

impl Provider {
    pub const ALL: &[Self] = <Self as VariantArray>::VARIANTS;
    pub const NAMES: &[&str] = <Self as VariantNames>::VARIANTS;

    /// Letter case does not matter.
    pub fn from_name(name: &str) -> Option<Self> {
        name.parse().ok()
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// Which build of Chromium runs a case.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
    VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Channel {
    Chromium,
    Chrome,
    ChromeBeta,
    ChromeDev,
    ChromeCanary,
    #[serde(rename = "msedge")]
    #[strum(serialize = "msedge")]
    Edge,
    #[serde(rename = "msedge-beta")]
    #[strum(serialize = "msedge-beta")]
    EdgeBeta,
    #[serde(rename = "msedge-dev")]
    #[strum(serialize = "msedge-dev")]
    EdgeDev,
    #[serde(rename = "msedge-canary")]
    #[strum(serialize = "msedge-canary")]
    EdgeCanary,
    Firefox,
}

impl Channel {
    pub const ALL: &[Self] = <Self as VariantArray>::VARIANTS;
    pub const NAMES: &[&str] = <Self as VariantNames>::VARIANTS;

    /// Letter case does not matter.
    pub fn from_name(name: &str) -> Option<Self> {
        name.parse().ok()
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}
