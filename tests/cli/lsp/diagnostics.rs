use std::fs;

use serde_json::{Value, json};

use super::editor::{Editor, list};
use super::{COMMON, with_steps};

const USES_COMMON: &str = "include: [common.yaml]\ncases:\n  - name: a\n    preset: login\n    steps: [Go to /]\n";
const NOTHING: [&str; 0] = [];

#[test]
fn they_are_those_of_check() {
    let text = with_steps("config: { headles: true }\nvariables: { unused: 1 }\n", "- Open ${nowhere}");
    let mut editor = Editor::on(&[("suite.yaml", &text)]);
    let published = editor.show("suite.yaml", &text).published("suite.yaml");
    let checked: Value = serde_json::from_str(&editor.project.run("check suite.yaml --format json").stdout).unwrap();
    let (shown, checked) = (list(&published["diagnostics"]), list(&checked["diagnostics"]));
    assert!(checked.len() >= 3);
    assert_eq!(shown.len(), checked.len());
    for (shown, checked) in shown.iter().zip(checked) {
        assert_eq!(shown["code"], checked["code"]);
        assert_eq!(shown["severity"], if checked["severity"] == "error" { 1 } else { 2 });
        assert_eq!(shown["range"]["start"]["line"], checked["line"].as_u64().unwrap() - 1);
        assert!(shown["message"].as_str().unwrap().starts_with(checked["message"].as_str().unwrap()));
    }
}

#[test]
fn they_follow_edits_and_carry_the_version() {
    let mut editor = Editor::showing(&with_steps("variables: { 用户: ann }\n", "- 输入😀 ${用尸}"));
    assert_eq!(editor.errors("suite.yaml"), ["用尸"]);
    let range = json!({ "start": { "line": 4, "character": 16 }, "end": { "line": 4, "character": 17 } });
    let document = json!({ "uri": editor.uri("suite.yaml"), "version": 7 });
    let changes = json!([{ "range": range, "text": "" }, { "range": { "start": range["start"], "end": range["start"] }, "text": "户" }]);
    editor.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }));
    let published = editor.published("suite.yaml");
    assert_eq!(published["version"], 7);
    assert!(list(&published["diagnostics"]).iter().all(|it| it["severity"] != 1), "{published}");
}

#[test]
fn columns_are_bytes_for_a_client_that_prefers_them() {
    let capabilities = json!({ "general": { "positionEncodings": ["utf-8", "utf-16"] } });
    let mut editor = Editor::with(&[], json!({ "capabilities": capabilities }));
    assert_eq!(editor.greeting["capabilities"]["positionEncoding"], "utf-8");
    let published = editor.show("suite.yaml", &with_steps("", "- 验证😀 ${x}")).published("suite.yaml");
    assert_eq!(published["diagnostics"][0]["range"]["start"], json!({ "line": 3, "character": 21 }));
}

#[test]
fn crlf_a_bom_and_a_chinese_path_change_nothing() {
    let text = format!("\u{feff}{}", with_steps("", "- Verify ${nobody}").replace('\n', "\r\n"));
    assert_eq!(Editor::on(&[]).show("用例 1/登录.yaml", &text).errors("用例 1/登录.yaml"), ["nobody"]);
}

#[test]
fn a_second_place_is_related_information() {
    let mut editor = Editor::showing("- name: a\n  steps: [Verify it]\n- name: a\n  steps: [Verify it]\n");
    let related = &editor.published("suite.yaml")["diagnostics"][0]["relatedInformation"][0];
    assert_eq!(editor.places(&json!([related["location"]])), ["suite.yaml:1 a"]);
}

#[test]
fn an_unsaved_edit_of_an_included_file_reaches_the_suite() {
    let mut editor = Editor::on(&[("common.yaml", COMMON)]);
    assert_eq!(editor.show("suite.yaml", USES_COMMON).errors("suite.yaml"), NOTHING);
    editor.show("common.yaml", &COMMON.replace("login:", "sign_in:"));
    assert_eq!(editor.errors("suite.yaml"), ["login"]);
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri("common.yaml") } }));
    assert_eq!(editor.errors("suite.yaml"), NOTHING);
}

#[test]
fn a_problem_in_a_closed_file_is_shown_there_until_the_suite_closes() {
    let mut editor = Editor::on(&[("common.yaml", &COMMON.replace("description", "descripton"))]);
    assert_eq!(editor.show("suite.yaml", USES_COMMON).errors("common.yaml"), ["descripton"]);
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri("suite.yaml") } }));
    assert_eq!(editor.published("common.yaml")["diagnostics"], json!([]));
}

#[test]
fn a_data_file_is_followed_though_the_editor_watches_nothing() {
    let mut editor = Editor::showing("- name: a\n  data_driven: { source: rows.csv }\n  steps: ['Verify ${city}']\n");
    assert_eq!(editor.errors("suite.yaml"), ["rows.csv"]);
    editor.project.file("new.csv", "city\nOslo\n");
    fs::rename(editor.project.path("new.csv"), editor.project.path("rows.csv")).unwrap();
    assert_eq!(editor.errors("suite.yaml"), NOTHING);
}

#[test]
fn a_damaged_lock_file_is_reported_when_it_changes() {
    let mut editor = Editor::showing(&with_steps("", "- Verify the cart is empty"));
    assert_eq!(editor.errors("suite.yaml"), NOTHING);
    editor.project.file("suite.lock", "<<<<<<< HEAD\n");
    let changes = json!([{ "uri": editor.uri("suite.lock"), "type": 1 }]);
    editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
    assert_eq!(editor.errors("suite.lock").len(), 1);
}

#[test]
fn other_yaml_is_left_alone() {
    let others = [
        "services:\n  web:\n    image: ${IMAGE}‸\n",
        "services: [\n‸",
        "include: [a.yml]\nvariables: { A: b }\nbuild:\n  script: [make]\n  ‸",
        "- name: install\n  hosts: all\n  tasks: []\n  ‸",
    ];
    for text in others {
        let mut editor = Editor::on(&[]);
        assert_eq!(editor.show("other.yaml", text).published("other.yaml")["diagnostics"], json!([]), "{text}");
        for method in ["completion", "hover", "documentSymbol"] {
            assert_eq!(editor.ask(method), Value::Null, "{method} in {text}");
        }
    }
}

#[test]
fn a_library_is_checked_when_it_is_opened_alone() {
    let mut editor = Editor::on(&[]);
    assert_eq!(editor.show("common.yaml", &COMMON.replace("steps", "stps")).errors("common.yaml")[0], "stps");
}

#[test]
fn a_pattern_makes_any_file_a_suite() {
    let options = json!({ "capabilities": {}, "initializationOptions": { "patterns": ["e2e/*.yaml"] } });
    let mut editor = Editor::with(&[], options);
    assert_eq!(editor.show("e2e/new.yaml", "confg: {}\n").errors("e2e/new.yaml"), ["confg"]);
    assert_eq!(editor.show("new.yaml", "confg: {}\n").errors("new.yaml"), NOTHING);
}
