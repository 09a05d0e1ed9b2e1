//! Making a mock of what a real page answered.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use burunner_compiler::expr::Value;
use serde_json::{Value as Json, json};

use super::{IN_TURN, Mock};
use crate::page::Response;
use crate::session::{LogEntry, PageAnswers};
use crate::system::files;
use crate::values::secrets::Secrets;
use crate::values::variables::{Origin, Variables};

impl Mock {
    pub(crate) fn of_run(page: PageAnswers, log: &[LogEntry], variables: &Variables) -> Mock {
        let secrets = variables.secrets();
        let entry = |(key, answers): (String, Vec<Value>)| {
            let mut answers: Vec<Json> = answers.iter().map(|answer| hidden(answer, &secrets)).collect();
            while matches!(answers.as_slice(), [.., before, last] if before == last) {
                answers.pop();
            }
            (secrets.hide(&key), if answers.len() == 1 { answers.remove(0) } else { json!({ IN_TURN: answers }) })
        };
        let llm = log.iter().filter_map(|entry| match entry {
            LogEntry::Llm { save_as, answer } => Some((save_as.clone(), hidden(answer, &secrets))),
            _ => None,
        });
        // The page's answers fit only the values of this run. A secret's value is its own `${name}`.
        let inputs = variables.evaluated().into_iter().filter(|(_, tracked)| tracked.origin != Origin::Written);
        let responses = page.responses.into_iter().map(|it| Response { url: secrets.hide(&it.url), ..it });
        Mock {
            inputs: inputs.map(|(name, tracked)| (name, hidden(&tracked.value, &secrets))).collect(),
            data: page.answers.into_iter().map(entry).collect(),
            requests: page.requests.into_iter().map(entry).collect(),
            llm: llm.collect(),
            responses: responses.collect(),
            cases: BTreeMap::new(),
        }
    }
}

fn hidden(value: &Value, secrets: &Secrets) -> Json {
    match value {
        Value::List(items) => items.iter().map(|item| hidden(item, secrets)).collect(),
        Value::Record(_) => value.fields().map(|(name, field)| (name, hidden(field, secrets))).collect(),
        _ if secrets.hide_strictly(&value.to_string()) != value.to_string() => {
            secrets.hide_strictly(&value.to_string()).into()
        }
        _ => value.to_json(),
    }
}

/// Writes the mocks of a run's cases as one file.
pub fn save(mut cases: BTreeMap<String, Mock>, path: &Path) -> Result<()> {
    let only = if cases.len() == 1 { cases.pop_first().map(|(_, mock)| mock) } else { None };
    let text = serde_json::to_string_pretty(&only.unwrap_or(Mock { cases, ..Mock::default() }))? + "\n";
    files::replace(path, text.as_bytes()).with_context(|| format!("cannot write the mock {}", path.display()))
}
