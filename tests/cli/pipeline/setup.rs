use super::*;

const NO_KEY: (&str, &str) = ("BURUNNER_LLM_API_KEY", "");

#[test]
fn the_starter_suite_passes_with_no_key_and_with_its_own_env_file() {
    let project = Project::new();
    project.run("init").exits(0).says("Next: burunner run suite.yaml");
    project.file(".env", &project.read(".env.example"));
    project.run("check . --strict --frozen").exits(0);
    let outcome = run_with(&project, "run suite.yaml --require-evidence", &[NO_KEY]).exits(0).never_says("warning");
    assert_eq!(outcome.statuses(), ["passed", "passed"]);
}

#[test]
fn init_overwrites_nothing() {
    let project = Project::new();
    project.file("e2e/.env.example", "mine").file("suite.yaml", "mine");
    project.run("init").exits(2).says("suite.yaml already exists");
    project.run("init e2e").exits(0).says("Kept    e2e/.env.example");
    assert_eq!([project.read("suite.yaml"), project.read("e2e/.env.example")], ["mine", "mine"]);
    assert!(project.path("e2e/suite.yaml").exists() && !project.path(".env.example").exists());
}

#[test]
fn doctor_starts_the_browser_and_asks_the_model_only_when_told_to() {
    let project = Project::new();
    project.run("doctor").exits(0).says("chromium starts").never_says(crate::support::API_KEY);
    assert!(project.site.prompts().is_empty());
    project.run("doctor --ask-model").exits(0).says("answered, for 110 tokens");
    run_with(&project, "doctor", &[NO_KEY]).exits(0).says("set BURUNNER_LLM_API_KEY or OPENAI_API_KEY");
}

#[test]
fn doctor_names_every_problem() {
    let variables = [("BURUNNER_LLM_PROVIDER", "opnai"), ("BURUNNER_NOTIFY_CHANNEL", "wecom")];
    let outcome = run_with(&Project::new(), "doctor --browser-path absent", &variables).exits(2);
    outcome.says("no browser at absent").says("opnai").says("BURUNNER_NOTIFY_WEBHOOK is not set");
}

#[test]
fn completions_and_version_are_printed() {
    let project = Project::new();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        project.run(&format!("completions {shell}")).exits(0).says("fail-fast");
    }
    assert_eq!(project.run("version").exits(0).stdout.trim(), env!("CARGO_PKG_VERSION"));
}
