//! The settings that say what the browser pretends to be, and how it reaches the application.

use jiff::tz::TimeZone;

use super::{Checked, Fields, Reader};
use crate::expr::Template;
use crate::ir::{Config, Credentials, Geolocation, Proxy, clock_start};
use crate::syntax::Span;
use crate::syntax::diagnostic::{Code, Diagnostic};

/// The switches by which the browser is driven, each with what to write in its place.
const RESERVED_SWITCHES: [(&str, &str); 2] = [
    ("--remote-debugging", "to drive a running browser, pass `--cdp-url`"),
    ("--user-data-dir", "set `user_data_dir`"),
];

const BROWSERS_OWN_HEADERS: [&str; 9] =
    ["connection", "content-length", "cookie", "host", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade"];

impl<'a> Reader<'a> {
    /// A layer that has these settings and no others. `exposed` gets the credentials that are in plain text.
    pub(super) fn browser_config(&mut self, fields: &Fields<'a>, exposed: &mut Vec<Span>) -> Config {
        let of_steps = std::mem::take(&mut self.exposed);
        let setting = |name| fields.get(name).filter(|it| !it.text().is_empty());
        let permissions = fields.get("permissions").map(|names| self.items(Some(names)));
        let switches = fields.get("browser_args").map(|switches| self.items(Some(switches)));
        let config = Config {
            device: fields.get("device").and_then(|name| name.choice().parse().ok()),
            user_agent: setting("user_agent").and_then(|agent| self.template(agent)),
            color_scheme: fields.get("color_scheme").and_then(|name| name.choice().parse().ok()),
            geolocation: fields.get("geolocation").and_then(|place| self.geolocation(place)),
            permissions: permissions.map(|names| names.iter().filter_map(|name| name.choice().parse().ok()).collect()),
            headers: fields.has("headers").then(|| self.page_headers(fields)),
            http_credentials: fields.get("http_credentials").and_then(|login| self.credentials(login)),
            proxy: fields.get("proxy").and_then(|proxy| self.proxy(proxy)),
            browser_args: switches.map(|switches| switches.into_iter().filter_map(|it| self.switch(it)).collect()),
            sandbox: fields.flag("sandbox"),
            clock: setting("clock").and_then(|time| self.clock(time)),
            ..Config::default()
        };
        exposed.extend(std::mem::replace(&mut self.exposed, of_steps));
        config
    }

    fn page_headers(&mut self, fields: &Fields<'a>) -> Vec<(String, Template)> {
        for entry in fields.get("headers").iter().flat_map(|headers| headers.node.entries()) {
            let name = entry.name().to_ascii_lowercase();
            if BROWSERS_OWN_HEADERS.contains(&&*name) || name.starts_with("proxy-") {
                let message = format!("the browser lets nobody set the header `{}`", entry.name());
                let diagnostic = Diagnostic::new(Code::WrongValue, entry.key.span, message);
                self.report(diagnostic.help("cookies go under `cookies`, and a proxy's login under `proxy`"));
            }
        }
        self.headers(fields)
    }

    fn geolocation(&mut self, place: Checked<'a>) -> Option<Geolocation> {
        let fields = self.fields(place);
        let accuracy = fields.number("accuracy").unwrap_or(0.0);
        Some(Geolocation { latitude: fields.number("latitude")?, longitude: fields.number("longitude")?, accuracy })
    }

    fn proxy(&mut self, value: Checked<'a>) -> Option<Proxy> {
        if !value.node.is_map() {
            return Some(Proxy { server: self.proxy_server(value)?, bypass: Vec::new(), login: None });
        }
        self.conceal_credentials(value.node);
        let fields = self.fields(value);
        if fields.has("user") || fields.has("password") {
            self.require(&fields, "a proxy with a login", ["user", "password"]);
        }
        let [user, password] = ["user", "password"].map(|key| self.template(fields.get(key)?));
        let login = user.zip(password).map(|(user, password)| Credentials { user, password });
        let bypass = self.templates(fields.get("bypass"));
        Some(Proxy { server: self.proxy_server(fields.get("server")?)?, bypass, login })
    }

    fn proxy_server(&mut self, server: Checked<'a>) -> Option<Template> {
        if server.text().contains('@') {
            self.conceal_credential(server.node);
        }
        let scheme = server.text().trim().split_once("://").map_or("http", |(scheme, _)| scheme).to_lowercase();
        if !matches!(&*scheme, "http" | "https") && !scheme.contains("${") {
            return self.fail(
                Code::WrongValue,
                server.node.span,
                "a proxy's address starts with `http://` or `https://`",
            );
        }
        self.template(server)
    }

    fn switch(&mut self, switch: Checked<'a>) -> Option<Template> {
        let (text, span) = (switch.text(), switch.node.span);
        if let Some((name, advice)) = RESERVED_SWITCHES.iter().find(|(name, _)| text.starts_with(name)) {
            self.report(
                Diagnostic::new(Code::WrongValue, span, format!("burunner sets `{name}` itself")).help(*advice),
            );
        } else if !text.starts_with("--") && !text.starts_with("${") {
            return self.fail(Code::WrongValue, span, "write each switch as one item, like `--lang=de`");
        }
        self.template(switch)
    }

    fn clock(&mut self, time: Checked<'a>) -> Option<Template> {
        let template = self.template(time)?;
        if template.as_literal().is_some_and(|text| clock_start(text, TimeZone::UTC).is_none()) {
            let message = "write the time like `2031-06-01T12:00:00Z`, or `2031-06-01 12:00` in the browser's zone";
            return self.fail(Code::WrongValue, time.node.span, message);
        }
        Some(template)
    }
}
