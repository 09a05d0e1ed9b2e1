//! Dry runs and evidence.

use crate::support::{Project, Reply};

const FLOW: &str = r##"{"name": "对账", "description": "Reads two accounts", "steps": [
  {"type": "navigate", "attrs": {"url": "/accounts"}},
  {"type": "input", "attrs": {"selector": "#month", "value": "{month}"}},
  {"type": "wait", "attrs": {"ms": 600000}},
  {"type": "loop", "attrs": {"over": ["a", "b"], "as": "id", "steps": [
    {"type": "extract", "attrs": {"selector": "#sum-{id}", "save_as": "sum"}},
    {"type": "condition", "attrs": {"expr": "sum < 0", "then": [{"type": "click", "attrs": {"selector": "#flag-{id}"}}]}}]}},
  {"type": "llm", "attrs": {"prompt": "Explain {sum}", "save_as": "note"}},
  {"type": "assert", "attrs": {"expr": "sum != 0"}}],
 "expect": [{"kind": "context_equals", "key": "sum", "value": -3}, {"kind": "assert", "expr": "len(note) > 1"},
            {"kind": "artifact_contains", "path": "结果/报表.csv", "contains": "已对账"}]}"##;
const MOCK: &str =
    r##"{"inputs": {"month": "三月"}, "data": {"#sum-a": 12.5, "#sum-b": -3}, "llm": {"note": "透支"}}"##;

fn flow() -> Project {
    let project = Project::new();
    project.file("流程/对账.json", FLOW).file("模拟.json", &format!("\u{feff}{MOCK}"));
    project
}

#[test]
fn a_dry_run_prints_its_trace_in_any_locale() {
    let project = flow();
    let run =
        |args| project.finish(project.command(args).env("LC_ALL", "C").env("BURUNNER_BROWSER_PATH", "/nonexistent"));
    insta::assert_snapshot!("dry_run", run("dryrun 流程/对账.json --mock 模拟.json").exits(0).stdout);
    insta::assert_snapshot!("no_artifact", run("verify 流程/对账.json --mock 模拟.json").exits(1).stdout);
    project.file("结果/报表.csv", "状态\n已对账\n");
    run("verify 流程 --mock 模拟.json").exits(0).says("\nVERIFIED");
    run("check 流程").says("对账.json");
}

#[test]
fn what_a_mock_cannot_answer_is_said() {
    let project = flow();
    let with = |mock: &str| project.file("模拟.json", mock).run("dryrun 流程/对账.json --mock 模拟.json");
    with(&MOCK.replace("#sum-b", "#sun-b").replace("#sum-a\": 12.5", "#sum-a\": 1"))
        .exits(1)
        .says("no `#sum-b`; its nearest key is");
    with(&MOCK.replace("note", "notes")).exits(1).says("its nearest key is `notes`");
    with(&MOCK.replace("-3", "0")).exits(1).says("DRY-RUN FAILED: assertion failed: sum != 0").says("sum = 0");
    with("{\"data\": [").exits(2).says("模拟.json").says("line 1");
}

#[test]
fn what_is_not_simulated_is_no_evidence() {
    let project = Project::new();
    let steps = "[点击提交按钮, 把订单整理一下, assert: { role: status, contains: 完成 }, 验证页面包含“完成”]";
    project.file("suite.yaml", &format!("- {{ name: c, steps: {steps}, expect: [{{ kind: assert, expr: 2 > 1 }}] }}"));
    project.file("mock.json", r#"{"data": {"page.text": "已完成"}}"#);
    let dry = project.run("dryrun suite.yaml --mock mock.json").exits(0).says("clicks: 1");
    assert_eq!(dry.stdout.matches("\nnot simulated: ").count(), 2, "{}", dry.stdout);
    project.run("verify suite.yaml --mock mock.json").exits(1).says("not simulated: 把订单整理一下");
    project.file("suite.yaml", "- { name: c, steps: [点击提交按钮] }");
    project.run("verify suite.yaml --mock mock.json").exits(1).says("no expectations declared");
}

#[test]
fn a_strangers_flow_learns_nothing_of_the_machine() {
    let project = Project::new();
    let steps = r##"[input: { selector: "#a", value: "${env(PRIVATE)} ${env(PRIVATE, none)} \e[2J" }]"##;
    let expect = "[{ kind: artifact_contains, path: ../outside.txt, contains: x }, { kind: artifact_exists, path: link }, \
        { kind: artifact_contains, path: .env, contains: '?' }]";
    project.file("work/flow.yaml", &format!("- {{ name: c, steps: {steps}, expect: {expect} }}"));
    project.file("work/mock.json", "{}").file("work/.env", "KEY=private").file("outside.txt", "the private text");
    #[cfg(unix)]
    std::os::unix::fs::symlink("../outside.txt", project.path("work/link")).unwrap();
    let run =
        |args| project.finish(project.command(args).current_dir(project.path("work")).env("PRIVATE", "private value"));
    run("dryrun flow.yaml").exits(0).says("${env(PRIVATE)}").never_says("private value").never_says("\u{1b}");
    run("verify flow.yaml --mock mock.json").exits(1).never_says("private").never_says("[PASS]");
}

#[test]
fn loops_are_bounded() {
    let project = Project::new();
    project.file(
        "suite.yaml",
        "- { name: c, steps: [extract: { selector: b, save_as: n }, loop: { times: '${n}', steps: [press: Tab] }] }",
    );
    for (count, refusal) in [("1e15", "rounds in all"), ("2.5", "a whole number")] {
        project
            .file("mock.json", &format!(r#"{{"data": {{"b": {count}}}}}"#))
            .run("dryrun suite.yaml --mock mock.json")
            .exits(1)
            .says(refusal);
    }
}

fn export() -> Project {
    let project = Project::new();
    let page = r#"<a href=/file>Export</a><button onclick="fetch('/api/save', { method: 'POST' }); n.textContent++">Save</button><b id=n>0</b>"#;
    project.site.page("/", page).reply("/api/save", [Reply::new(201, "").after_ms(200)]);
    project
        .site
        .reply("/file", [Reply::new(200, "id\n7\n").header("content-disposition", "attachment; filename=out.csv")]);
    project
}

fn case(steps: &str, expect: &str) -> String {
    format!("config: {{ base_url: '{{site}}' }}\ncases: [{{ name: c, steps: [{steps}], expect: [{expect}] }}]")
}

#[test]
fn in_the_browser_only_what_happened_is_evidence() {
    let project = export();
    let expect = "{ kind: artifact_contains, path: out.csv, contains: '7' }, { kind: response, url: /api/save, method: post, status: 201 }";
    project
        .file("out.csv", "id\n7\n")
        .file("suite.yaml", &case("click: { text: Save }, click: { text: Export }", expect));
    project.run("verify suite.yaml").exits(0).says("[PASS] artifact_contains").says("[PASS] response");
    let steps = project.run("run suite.yaml").exits(0).results[0]["steps"].clone();
    assert_eq!(steps[3]["name"], "response: POST /api/save -> 201");

    project.site.reply("/api/save", [Reply::new(503, "")]);
    project.file("suite.yaml", &case("click: { text: Save }", expect));
    project
        .run("verify suite.yaml --step-timeout 1")
        .exits(1)
        .says("was not written while this case ran")
        .says("-> 503");
}

#[test]
fn a_saved_mock_verifies_what_the_browser_did() {
    let project = export();
    let steps = "assert: { selector: '#n', equals: '0' }, click: { text: Save }, extract: { selector: '#n', save_as: n }, \
        click: { text: Close, optional: true }, assert: { text: Oops, visible: false }, assert: \"'Export' in page.text\"";
    project.file(
        "suite.yaml",
        &case(steps, "{ kind: context_equals, key: n, value: 1 }, { kind: response, url: /api/save, status: 201 }"),
    );
    project.run("run suite.yaml --save-mock mock.json --step-timeout 1").exits(0);
    project.run("verify suite.yaml --mock mock.json").exits(0);
    project.run("dryrun suite.yaml --mock mock.json").exits(0).says("clicks: 1");
}

#[test]
fn a_value_in_a_list_reads_the_page_as_it_is_now() {
    let project = Project::new();
    project.site.page("/", "<title>one</title>").page("/next", "<title>two</title>");
    for (title, code) in [("one", 1), ("two", 0)] {
        let leave = "- condition: { expr: page.title == 'one', then: [navigate: /next] }";
        let check = format!("- loop: {{ over: ['${{page.title}}'], as: title, steps: [assert: title == '{title}'] }}");
        project.suite("", &format!("{leave}\n{check}")).run("run suite.yaml").exits(code);
    }
}
