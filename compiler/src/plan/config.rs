//! The settings that a suite can give.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::expr::Template;

/// Declares the settings once, so that layering cannot forget one.
macro_rules! config {
    ($($key:ident: $type:ty,)*) => {
        /// One layer of settings. Paths (`serve`, `storage_state`, `user_data_dir`) that are not absolute are relative
        /// to the plan's folder; times are in seconds.
        #[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct Config {
            $(#[serde(skip_serializing_if = "Option::is_none")] pub $key: Option<$type>,)*
        }

        impl Config {
            /// This layer, with what it leaves open taken from a weaker one.
            pub fn or(self, weaker: &Self) -> Self {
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
    user_data_dir: Template,
    use_vision: bool,
    parallel: u32,
    max_steps: u32,
    case_timeout: f64,
    retry_count: u32,
    retry_delay: f64,
    filter: String,
    tags: Vec<String>,
    results_dir: Template,
    base_url: Template,
    serve: Template,
    step_timeout: f64,
    viewport: Viewport,
    locale: Template,
    timezone: Template,
    storage_state: Template,
    ignore_https_errors: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Viewport {
    pub width: u32,
    pub height: u32,
}

/// Declares an enum whose variants users write by name.
macro_rules! named {
    ($(#[$doc:meta])* $enum:ident { $($variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum $enum {
            $(#[serde(rename = $name)] $variant,)*
        }

        impl $enum {
            pub const ALL: &[Self] = &[$(Self::$variant),*];
            pub const NAMES: &[&str] = &[$($name),*];

            /// Letter case does not matter.
            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|known| known.name().eq_ignore_ascii_case(name))
            }

            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }

        impl fmt::Display for $enum {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(self.name())
            }
        }
    };
}

named! {
    /// Who serves the model.
    Provider {
        OpenAi = "openai",
        AzureOpenAi = "azure_openai",
        Anthropic = "anthropic",
        Google = "google",
        DeepSeek = "deepseek",
        Ollama = "ollama",
        Grok = "grok",
        Mistral = "mistral",
        Alibaba = "alibaba",
        ModelScope = "modelscope",
        Moonshot = "moonshot",
        SiliconFlow = "siliconflow",
        Ibm = "ibm",
        Unbound = "unbound",
    }
}

named! {
    /// Which build of Chromium runs a case.
    Channel {
        Chromium = "chromium",
        Chrome = "chrome",
        ChromeBeta = "chrome-beta",
        ChromeDev = "chrome-dev",
        ChromeCanary = "chrome-canary",
        Edge = "msedge",
        EdgeBeta = "msedge-beta",
        EdgeDev = "msedge-dev",
        EdgeCanary = "msedge-canary",
    }
}
