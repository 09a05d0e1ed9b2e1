//! The URLs that users write, and those that a browser needs.

use url::{Host, Url};

/// `written` as an absolute URL, or nothing when it is relative and there is no base.
pub fn absolute(written: &str, base: Option<&str>) -> Option<String> {
    let written = written.trim();
    match written {
        "" | "/" => base.map(str::to_owned),
        _ if written.starts_with('/') => Some(format!("{}{written}", base?.trim_end_matches('/'))),
        _ if written.starts_with(['#', '?']) => Some(format!("{}{written}", base?)),
        _ => Some(with_scheme(written)),
    }
}

/// `url` without its base, so that it holds in every environment.
pub fn relative<'a>(url: &'a str, base: Option<&str>) -> &'a str {
    match base.and_then(|base| url.strip_prefix(base.trim_end_matches('/'))) {
        Some("") => "/",
        Some(path) if path.starts_with('/') => path,
        _ => url,
    }
}

pub fn with_scheme(written: &str) -> String {
    // `localhost:3000` parses too, with `localhost` for a scheme.
    let is_whole = |url: Url| url.has_authority() || matches!(url.scheme(), "about" | "data" | "javascript");
    if Url::parse(written).is_ok_and(is_whole) {
        return written.into();
    }
    let plain = format!("http://{written}");
    let is_loopback = Url::parse(&plain).is_ok_and(|url| url.host().is_some_and(|host| is_loopback(&host)));
    if is_loopback { plain } else { format!("https://{written}") }
}

pub fn is_web(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

pub fn is_loopback(host: &Host<&str>) -> bool {
    match host {
        Host::Domain(name) => *name == "localhost" || name.ends_with(".localhost"),
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.is_loopback(),
    }
}

pub fn host(url: &str) -> Option<String> {
    Url::parse(url).ok()?.host_str().map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn written_urls_become_absolute() {
        let examples = [
            ("/", "https://shop.test/app/"),
            ("/cart?x=1", "https://shop.test/app/cart?x=1"),
            ("#/two", "https://shop.test/app/#/two"),
            ("dev.shop.test/login", "https://dev.shop.test/login"),
            ("shop.test:8443/?next=http://a.test", "https://shop.test:8443/?next=http://a.test"),
            ("localhost:3000/a", "http://localhost:3000/a"),
            ("127.0.0.1:8000", "http://127.0.0.1:8000"),
            ("[::1]:8000", "http://[::1]:8000"),
            (" http://shop.test ", "http://shop.test"),
            ("about:blank", "about:blank"),
        ];
        for (written, url) in examples {
            assert_eq!(absolute(written, Some("https://shop.test/app/")).as_deref(), Some(url));
        }
        assert_eq!(absolute("/cart", None), None);
    }

    #[test]
    fn only_the_base_is_taken_off() {
        let base = Some("http://shop.test:80/");
        assert_eq!(relative("http://shop.test:80/cart", base), "/cart");
        assert_eq!(relative("http://shop.test:80", base), "/");
        assert_eq!(relative("http://shop.test:8080/cart", base), "http://shop.test:8080/cart");
    }
}
