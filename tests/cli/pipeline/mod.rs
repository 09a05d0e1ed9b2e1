//! What a pipeline relies on: reports, notifications, shards, and the commands that set burunner up.

mod allure;
mod console;
mod events;
mod github;
mod junit;
mod notifications;
mod selection;
mod setup;

use serde_json::{Value, json};

use crate::support::{Outcome, Project, Reply, Rule};

const MODEL: &str = "/v1/chat/completions";

/// A pass, a failure, an error and a skip. The model rejects whatever it is asked.
fn mixed() -> Project {
    let project = Project::new();
    project.site.page("/", "<h1>合计 41</h1><script>console.error('no stock')</script>");
    project.site.reply(MODEL, [Reply::new(400, json!({ "error": { "message": "out of order" } }))]);
    project.file(
        "suite.yaml",
        r#"config: { base_url: "{site}", step_timeout: 3 }
cases:
  - name: passes
    tags: [smoke]
    steps: [navigate: /, assert: { role: heading, contains: 合计 }]
  - name: 总价 <b> & 50%, off
    config: { step_timeout: 1 }
    steps: [navigate: /#购物车, assert: { role: heading, equals: 合计 42 }, press: Enter]
  - name: breaks
    steps: [navigate: /, Have a look around]
  - name: waits
    skip: not built yet
    steps: [navigate: /]
"#,
    );
    project
}

/// One case, whose model breaks its first attempt and answers in the second.
fn flaky() -> Project {
    let project = Project::on_page("<h1>Hello</h1>", "- Verify that the visitor is made welcome");
    let check = json!({ "actions": [{ "do": "assert_contains", "ref": 1, "value": "Hello" }], "status": "done" });
    let usage = json!({ "prompt_tokens": 100, "completion_tokens": 10 });
    let answer = json!({ "choices": [{ "message": { "content": check.to_string() } }], "usage": usage });
    project.site.reply(MODEL, [Reply::new(400, "hiccup"), Reply::new(200, answer)]);
    project
}

fn run_with(project: &Project, args: &str, variables: &[(&str, &str)]) -> Outcome {
    let variables = variables.iter().map(|&(name, value)| (name, project.site.fill(value)));
    project.finish(project.command(args).envs(variables))
}

fn result<'a>(outcome: &'a Outcome, name: &str) -> &'a Value {
    outcome.results.iter().find(|result| result["name"].as_str().unwrap().starts_with(name)).unwrap()
}

/// `field` of the entries of an Allure list that have this name.
fn named<'a>(list: &'a Value, name: &str, field: &str) -> Vec<&'a str> {
    let entries = list.as_array().unwrap().iter().filter(|entry| entry["name"] == name);
    entries.map(|entry| entry[field].as_str().unwrap()).collect()
}

/// Without what changes from run to run.
pub fn steady(text: &str) -> String {
    let replace = |text: String, (pattern, with): (&str, &str)| {
        regex::Regex::new(pattern).unwrap().replace_all(&text, with).into_owned()
    };
    [
        (r"\d+\.\d\ds", "1.00s"),
        (r#"time="[\d.]+""#, r#"time="1""#),
        (r"-[0-9a-f]{8}\.png", "-ID.png"),
        (r"127\.0\.0\.1:\d+", "SITE"),
    ]
    .into_iter()
    .fold(text.into(), replace)
}
