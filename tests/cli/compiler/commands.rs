use std::fs;

use serde_json::json;

use super::{json, listed};
use crate::support::Project;

const GOOD: &str = "- name: 首页\n  tags: [smoke]\n  steps:\n    - 验证页面包含 \"欢迎\"\n";
const TWO_ENVIRONMENTS: &str = "environments: { dev: { variables: { u: d } }, prod: { variables: { u: p } } }\n\
                                cases: [{ name: c, data: rows.csv, steps: ['Verify ${u} ${n} ${env(TOKEN)}'] }]";

fn project(suite: &str) -> Project {
    let project = Project::new();
    project.file("suite.yaml", suite).file("rows.csv", "n\n1\n2\n3\n");
    project
}

#[test]
fn check_gives_places_in_characters_as_json_and_for_github() {
    let project = project("- name: 登录\n  steps: [\"验证 😀 ${tody()}\"]\n");
    let found = &json(&project, "check suite.yaml")["diagnostics"][0];
    let keys = ["code", "severity", "file", "line", "column", "end_column"];
    assert_eq!(json!(keys.map(|key| &found[key])), json!(["unknown-function", "error", "suite.yaml", 2, 19, 23]));
    assert_eq!(found["fix"]["edits"][0]["text"], "today");
    let annotation = "::error file=suite.yaml,line=2,col=19,endLine=2,endColumn=23,title=unknown-function::";
    project.run("check suite.yaml --format github").exits(2).says(annotation).says("%0Achange it to `today`\n");
}

#[test]
fn strict_makes_warnings_errors() {
    let project = project("- { name: c, steps: [Go to /] }");
    project.run("check suite.yaml").exits(0).says("0 errors, 1 warning");
    project.run("check suite.yaml --strict").exits(2).says("1 error, 0 warnings");
}

#[test]
fn fix_goes_on_until_the_file_is_clean_and_keeps_its_encoding() {
    let broken = "variables：\r\n\tuser: ann\r\ncases:\r\n\t- name: c\r\n\t\ttag: [a]\r\n\t\tsteps:\r\n\t\t\t\
                  - input: { label: A, value: ${usr} }\r\n\t\t\t- 验证: 订单 #1\r\n";
    let fixed = "variables:\r\n  user: ann\r\ncases:\r\n  - name: c\r\n    tags: [a]\r\n    steps:\r\n      \
                 - input: { label: A, value: \"${user}\" }\r\n      - \"验证: 订单 #1\"\r\n";
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let project = project(broken);
    fs::write(project.path("wide.yaml"), utf16(broken)).unwrap();
    project.run("check suite.yaml wide.yaml --fix").exits(0).says("no problems");
    assert_eq!(project.read("suite.yaml"), fixed);
    assert_eq!(fs::read(project.path("wide.yaml")).unwrap(), utf16(fixed));
}

#[test]
fn a_fix_in_json_does_not_give_a_secret_away() {
    project("secrets:\n  token: @hunter2\n").run("check suite.yaml --format json").exits(2).never_says("hunter2");
}

#[test]
fn a_search_finds_suites_and_nothing_else() {
    let project = project(GOOD);
    project.file("a/b.yml", GOOD).file("a/compose.yaml", "services: { web: { image: x } }").file("a/rows.json", "[]");
    project
        .file(".hidden/c.yaml", GOOD)
        .file("node_modules/c.yaml", GOOD)
        .file("out/c.yaml", GOOD)
        .file(".gitignore", "out");
    project.run("compile .").exits(0);
    let files: Vec<_> =
        json(&project, "list .")["cases"].as_array().unwrap().iter().map(|case| case["file"].clone()).collect();
    assert_eq!(files, ["a/b.yml", "suite.yaml"]);
    project.file("near.yaml", &format!("case:\n{GOOD}")).run("check").exits(0).says("almost-a-suite");
    project.run("check a/compose.yaml").exits(2).says("unknown-key");
    project.file("empty/notes.txt", "").run("check empty").exits(2).says("found no suite");
    project.run("check gone.yaml").exits(2).says("there is no file `gone.yaml`");
}

#[test]
fn only_suites_is_silent_about_other_files_but_not_about_a_broken_suite() {
    let project = project("cases:\n  - name: \"c\n");
    project.file("compose.yaml", "services: {{ broken").file("good.yaml", GOOD);
    assert_eq!(project.run("check --only-suites compose.yaml good.yaml rows.csv").exits(0).said(), "");
    project.run("check --only-suites compose.yaml suite.yaml").exits(2).says("never closed");
}

#[test]
fn validate_and_list_show_the_cases() {
    let project = project(GOOD);
    assert_eq!(project.run("list suite.yaml").exits(0).stdout, "suite.yaml\n  首页 (1 step; tags: smoke)\n1 case\n");
    project.run("validate suite.yaml").exits(0).says("首页 (1 step").says("no problems");
    project.run("list suite.yaml -t smok").exits(2).says("the cases have `smoke`");
}

#[test]
fn flags_beat_the_selection_in_config() {
    let project = project(
        "config: { tags: 'a, c' }\ncases: [{ name: a, tags: [A], steps: [x] }, { name: b, tags: [b], steps: [y] }]",
    );
    assert_eq!(
        (listed(&project, "suite.yaml"), listed(&project, "suite.yaml -t b")),
        (vec!["a: x".into()], vec!["b: y".into()])
    );
}

#[test]
fn the_environment_comes_from_the_flag_or_the_variable() {
    let project = project(TWO_ENVIRONMENTS);
    assert_eq!(listed(&project, "suite.yaml -k 0"), ["c [0]: Verify ${u} 1 ${env(TOKEN)}"]);
    project.run("dryrun suite.yaml").exits(2).says("--env dev");
    project.file(".env", "BURUNNER_ENV=prod");
    assert_eq!(listed(&project, "suite.yaml --shard 2/2"), ["c [1]: Verify p 2 ${env(TOKEN)}"]);
    assert_eq!(listed(&project, "suite.yaml -e dev -k 0"), ["c [0]: Verify d 1 ${env(TOKEN)}"]);
    project.run("list suite.yaml -e prd").exits(2).says("did you mean `prod`");
    project.file("plain.yaml", GOOD).run("list plain.yaml").exits(0);
    project.run("list plain.yaml -e prod").exits(2).says("no suite has any");
    project.run("check plain.yaml -e prod").exits(2).says("no suite has any");
}

#[test]
fn a_plan_stands_alone_and_holds_nothing_of_the_process() {
    let project = project(TWO_ENVIRONMENTS);
    project.finish(project.command("compile suite.yaml -o out/plan.json").env("TOKEN", "hunter2")).exits(0);
    project.run("compile suite.yaml -e dev -o dev.json").exits(0).says("3 cases");
    project.run("compile suite.yaml -o suite.yaml").exits(2).says("is a suite");
    let plan = project.read("out/plan.json");
    assert!(!plan.contains("hunter2") && !plan.contains(project.path("").to_str().unwrap()));
    ["suite.yaml", "rows.csv"].iter().for_each(|name| fs::remove_file(project.path(name)).unwrap());

    assert_eq!(listed(&project, "out/plan.json -e prod -k 2"), ["c [2]: Verify p 3 ${env(TOKEN)}"]);
    assert_eq!(listed(&project, "dev.json -k 2"), ["c [2]: Verify d 3 ${env(TOKEN)}"]);
    project.run("list dev.json -e prod").exits(2).says("no environment `prod`");
    project.run("dryrun out/plan.json").exits(2).says("choose one of `dev` and `prod`");
    project.file("cut.json", &plan[..100]).run("list cut.json").exits(2).says("cut.json: the plan is damaged");
}

#[cfg(target_os = "linux")]
#[test]
fn a_suite_cannot_read_a_device_or_the_process_environment() {
    let check = |file: &str| {
        project(&format!("- {{ name: c, data: {{ type: csv, file: {file} }}, steps: ['${{a}}'] }}"))
            .run("check suite.yaml")
            .exits(2)
    };
    check("/dev/zero").says("not a regular file");
    check("/proc/self/environ").never_says("BURUNNER_");
}

#[test]
fn explain_and_schema() {
    let project = Project::new();
    project.run("explain unknown-key").exits(0).says("tag: [smoke]").never_says("## tab");
    project.run("explain unknown-kee").exits(2).says("unknown-key");
    let schema: serde_json::Value = serde_json::from_str(&project.run("schema").exits(0).stdout).unwrap();
    assert!(schema["definitions"]["case"]["properties"]["extends"]["description"].is_string());
    for reference in schema.to_string().split("\"$ref\":\"#").skip(1) {
        assert!(schema.pointer(reference.split('"').next().unwrap()).is_some(), "{reference:.40}");
    }
}
