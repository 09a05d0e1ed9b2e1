//! The settings that only a real browser needs: what it pretends to be, and how it reaches the application.

use std::cell::OnceCell;

use anyhow::{Context, Result, bail, ensure};
use burunner_compiler::expr::Template;
use burunner_compiler::plan::{self, Channel, Config, Credentials, Permission, clock_start};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use url::Url;

use super::settings::{Settings, text};
use crate::driver::{ContextExtras, Login, Proxy, Switches};
use crate::page::Access;
use crate::request::{basic, fill_headers, take_login};
use crate::system::{address, confinement};
use crate::values::variables::Variables;

/// The time of day that the pages of one attempt see.
pub struct Clock {
    start: Timestamp,
    offset_ms: OnceCell<i64>,
}

impl Clock {
    /// How far it is ahead of the real one. It starts to run when this is first asked.
    pub fn offset_ms(&self) -> i64 {
        *self.offset_ms.get_or_init(|| self.start.as_millisecond() - Timestamp::now().as_millisecond())
    }
}

impl Settings {
    /// It needs the final `base_url`. The passwords and tokens become secrets of `variables`.
    pub fn read_browser_settings(&mut self, config: &Config, variables: &Variables) -> Result<()> {
        let proxy = config.proxy.as_ref().map(|proxy| self.proxy(proxy, variables)).transpose()?.flatten();
        let (proxy, proxy_login) = proxy.map_or((None, None), |(proxy, login)| (Some(proxy), login));
        let headers = fill_headers(config.headers.as_deref().unwrap_or_default(), variables);
        self.access = Access {
            base_url: self.base_url.as_deref().and_then(|url| Url::parse(url).ok()),
            headers: headers.context("cannot work out the setting `headers`")?,
            login: config.http_credentials.as_ref().map(|it| login("http_credentials", it, variables)).transpose()?,
            proxy_login,
        };
        ensure!(
            self.access.base_url.is_some() || self.access.headers.is_empty() && self.access.login.is_none(),
            "`headers` and `http_credentials` go only to the host of `base_url`, and there is no `base_url`"
        );
        self.page.switches = Switches {
            args: texts("browser_args", config.browser_args.iter().flatten(), variables)?,
            no_sandbox: config.sandbox == Some(false),
            proxy: proxy.clone().filter(|_| self.page.launch.user_data_dir.is_some()),
        };
        ensure!(
            self.page.switches.args.is_empty() || !confinement::is_confined(),
            "`browser_args` can reach outside the working folder; run this suite from the command line"
        );
        let implied = config.geolocation.map(|_| Permission::Geolocation);
        self.page.extras = ContextExtras {
            device: config.device,
            user_agent: text("user_agent", config.user_agent.as_ref(), variables)?,
            color_scheme: config.color_scheme,
            geolocation: config.geolocation,
            permissions: config.permissions.iter().flatten().copied().chain(implied).collect(),
            proxy,
            is_guest: false,
        };
        self.clock = text("clock", config.clock.as_ref(), variables)?.map(|time| self.clock_from(&time)).transpose()?;
        Ok(())
    }

    /// Refuses a setting that Firefox cannot honour, since the case would run as if it had.
    pub fn refuse_what_firefox_lacks(&self, config: &Config, variables: &Variables, workers: u32) -> Result<()> {
        let launch = &self.page.launch;
        if launch.channel != Channel::Firefox {
            return Ok(());
        }
        let proxy = text("proxy", config.proxy.as_ref().map(|proxy| &proxy.server), variables)?.unwrap_or_default();
        let has_args = !texts("browser_args", config.browser_args.iter().flatten(), variables)?.is_empty();
        let lacks = [
            (config.device.is_some(), "`device`: it has no touch screen. Set `viewport` and `user_agent` instead"),
            (has_args, "`browser_args`: they are Chromium's switches"),
            (launch.cdp_url.is_some(), "--cdp-url or BURUNNER_CDP_URL: it does not speak that protocol"),
            (proxy.trim().starts_with("https:"), "a `proxy` whose own address is https"),
            (launch.user_data_dir.is_some() && workers > 1, "`user_data_dir` in a parallel run. Use -p 1"),
        ];
        match lacks.iter().find(|(is_used, _)| *is_used) {
            Some((_, setting)) => bail!("Firefox cannot run with {setting}"),
            None => Ok(()),
        }
    }

    fn clock_from(&self, written: &str) -> Result<Clock> {
        let zone = match &self.page.options.timezone {
            Some(name) => {
                TimeZone::get(name).with_context(|| format!("`clock` cannot be read in the zone `{name}`"))?
            }
            None => TimeZone::system(),
        };
        let start = clock_start(written, zone)
            .with_context(|| format!("`clock` must be a time like 2031-06-01T12:00:00Z, not `{written}`"))?;
        Ok(Clock { start, offset_ms: OnceCell::new() })
    }

    /// Nothing if its address is empty, as that of an unset variable may be.
    fn proxy(&self, proxy: &plan::Proxy, variables: &Variables) -> Result<Option<(Proxy, Option<Login>)>> {
        let Some(server) = text("proxy", Some(&proxy.server), variables)? else { return Ok(None) };
        let server = if server.contains("://") { server } else { format!("http://{}", server.trim()) };
        // It is not quoted, since it may hold a password.
        let Some(mut url) = Url::parse(&server).ok().filter(|url| matches!(url.scheme(), "http" | "https")) else {
            bail!("`proxy` must be an address like http://proxy.test:3128");
        };
        let in_url = take_login(&mut url).map(|(user, password)| protected(Login { user, password }, variables));
        let login = proxy.login.as_ref().map(|it| login("proxy", it, variables)).transpose()?.or(in_url);
        let lists = texts("proxy", &proxy.bypass, variables)?;
        let hosts =
            lists.iter().flat_map(|list| list.split([',', ';'])).map(|it| it.trim().trim_start_matches(['*', '.']));
        // A proxy elsewhere could not reach the server that `serve` starts.
        let served = self.serve.as_ref().and(self.base_url.as_deref()).and_then(address::host);
        let bypass = hosts.filter(|host| !host.is_empty()).map(str::to_owned).chain(served).collect();
        Ok(Some((Proxy { server: url.origin().ascii_serialization(), bypass }, login)))
    }
}

/// Without those that are empty.
fn texts<'t>(key: &str, written: impl IntoIterator<Item = &'t Template>, variables: &Variables) -> Result<Vec<String>> {
    written.into_iter().filter_map(|template| text(key, Some(template), variables).transpose()).collect()
}

fn login(key: &str, Credentials { user, password }: &Credentials, variables: &Variables) -> Result<Login> {
    let text = |template| text(key, Some(template), variables).map(Option::unwrap_or_default);
    Ok(protected(Login { user: text(user)?, password: text(password)? }, variables))
}

/// Makes secrets of the password and of its Basic encoding, which a page may show.
fn protected(login: Login, variables: &Variables) -> Login {
    basic(&login.user, &login.password, variables);
    login
}
