//! The `request` step.

use super::{Checked, Fields, Reader};
use crate::expr::{Template, Type, Value};
use crate::ir::{Credentials, Request, RequestBody, Term};
use crate::syntax::diagnostic::{Code, Diagnostic};
use crate::syntax::yaml::Node;

const BODIES: [&str; 3] = ["json", "form", "body"];

impl<'a> Reader<'a> {
    pub(super) fn request(&mut self, argument: Checked<'a>) -> Option<Request> {
        let fields = self.fields(argument);
        let method = fields.get("method").map_or("GET", Checked::choice);
        let url = fields.get("url").and_then(|url| self.non_empty_template(url));
        let query = self.named_texts(fields.get("query"));
        let headers = self.headers(&fields);
        let auth = fields.get("auth").and_then(|auth| self.credentials(auth));
        let body = self.request_body(&fields, method);
        let status = self.items(fields.get("status"));
        let status = status.iter().filter_map(|it| it.text().trim().parse::<u16>().ok()).collect();
        let save_as = self.save(&fields, Type::Response);
        let is_read = fields.has("save_as") == save_as.is_some();
        is_read.then_some(Request { method: method.into(), url: url?, query, headers, auth, body, status, save_as })
    }

    fn request_body(&mut self, fields: &Fields<'a>, method: &str) -> Option<RequestBody> {
        let key = BODIES.into_iter().find(|key| fields.has(key))?;
        if matches!(method, "GET" | "HEAD") && !fields.is_faulty(&["method"]) {
            let message = format!("a {method} request cannot have `{key}`");
            let diagnostic = Diagnostic::new(Code::ConflictingKeys, fields.key_span(key)?, message);
            self.report(diagnostic.help("add `method: POST`, or send the values under `query`"));
        }
        let body = self.one_of(fields, &BODIES)?;
        match body.key {
            "json" => self.json(body).map(RequestBody::Json),
            "form" => Some(RequestBody::Form(self.named_texts(Some(body)))),
            _ => self.template(body).map(RequestBody::Text),
        }
    }

    pub(super) fn json(&mut self, value: Checked<'a>) -> Option<Term> {
        self.conceal_credentials(value.node);
        self.term(value.node).map(|term| with_nulls(term, value.node))
    }

    pub(super) fn headers(&mut self, fields: &Fields<'a>) -> Vec<(String, Template)> {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || "!#$%&'*+-.^_`|~".contains(c);
        for entry in fields.get("headers").iter().flat_map(|headers| headers.node.entries()) {
            if entry.name().is_empty() || !entry.name().chars().all(is_allowed) {
                let message = "the name of a header has ASCII letters, digits and `-`, and no space";
                self.report(Diagnostic::new(Code::WrongValue, entry.key.span, message));
            }
            if let Some(auth) = fields.key_span("auth").filter(|_| entry.name().eq_ignore_ascii_case("authorization")) {
                let message = "`request` cannot have both `auth` and this header";
                let diagnostic = Diagnostic::new(Code::ConflictingKeys, entry.key.span, message);
                self.report(diagnostic.label(auth, "the other is here"));
            }
        }
        self.named_texts(fields.get("headers"))
    }

    pub(super) fn credentials(&mut self, auth: Checked<'a>) -> Option<Credentials> {
        self.conceal_credentials(auth.node);
        let fields = self.fields(auth);
        let [user, password] = ["user", "password"].map(|key| self.template(fields.get(key)?));
        Some(Credentials { user: user?, password: password? })
    }

    /// A mapping of texts as pairs. A list gives a pair for each of its items.
    fn named_texts(&mut self, map: Option<Checked<'a>>) -> Vec<(String, Template)> {
        let Some(map) = map else { return Vec::new() };
        self.conceal_credentials(map.node);
        for entry in map.node.entries().iter().filter(|entry| entry.value.is_null()) {
            let diagnostic =
                Diagnostic::new(Code::WrongValue, entry.key.span, format!("`{}` has no value", entry.name()));
            self.report(diagnostic.help("write `\"\"` for an empty one"));
        }
        let mut pairs = Vec::new();
        for (name, value) in self.named(Some(map)) {
            let name = name.text().unwrap_or_default();
            pairs.extend(self.templates(value).into_iter().map(|text| (name.to_owned(), text)));
        }
        pairs
    }

    /// Keeps a token or password that is written out in `node` from being shown with its source line.
    pub(super) fn conceal_credentials(&mut self, node: &Node) {
        for entry in node.entries() {
            let is_written_out = entry.value.text().is_some_and(|text| !text.contains("${") || text.contains("env("));
            if Request::is_credential(entry.name()) && is_written_out {
                self.conceal_credential(&entry.value);
            }
            self.conceal_credentials(&entry.value);
        }
        node.items().iter().for_each(|item| self.conceal_credentials(item));
    }

    pub(super) fn conceal_credential(&mut self, value: &Node) {
        let mut exposed = std::mem::take(&mut self.exposed);
        self.conceal(value, &mut exposed);
        self.exposed = exposed;
    }
}

/// In a variable `null` is the text that a page would be given. In JSON it is itself.
fn with_nulls(term: Term, node: &Node) -> Term {
    match term {
        _ if node.is_null() => Term::Value(Value::None),
        Term::List(items) => {
            Term::List(items.into_iter().zip(node.items()).map(|(item, node)| with_nulls(item, node)).collect())
        }
        Term::Record(mut fields) => {
            for entry in node.entries() {
                let field = fields.remove_entry(entry.name());
                fields.extend(field.map(|(name, field)| (name, with_nulls(field, &entry.value))));
            }
            Term::Record(fields)
        }
        other => other,
    }
}
