use serde_json::json;

use super::editor::Editor;
use super::{LOCK_2, lock, with_steps};

const HEAD: &str = "variables: { user: ann }\n";

/// The suite after the first code action at the cursor, which must be of that kind and leave nothing to report.
fn after(kind: &str, name: &str, text: &str) -> String {
    let recorded = lock("Pay as ${user}", "");
    let mut editor = Editor::on(&[("suite.lock", &recorded), ("flow.json.lock", &recorded)]);
    let action = editor.show(name, text).code_actions().remove(0);
    assert_eq!(action["kind"], kind);
    let edited = editor.edited(name, &action["edit"]);
    editor.project.file(name, &edited).run(&format!("check {name}")).exits(0);
    edited
}

#[test]
fn a_quick_fix_mends_the_problem_at_the_cursor() {
    let fixes = [
        ("- 验证😀 ${us‸r}", "- 验证😀 ${user}"),
        ("- cl‸ik: a", "- click: a"),
        ("- input: { label: a, value: ${u‸ser} }", "- input: { label: a, value: \"${user}\" }"),
    ];
    for (broken, mended) in fixes {
        assert_eq!(after("quickfix", "suite.yaml", &with_steps(HEAD, broken)), with_steps(HEAD, mended));
    }
}

#[test]
fn only_the_kinds_that_are_asked_for_are_offered() {
    let mut editor = Editor::showing(&with_steps(HEAD, "- Verify ${usr}"));
    let range = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 9, "character": 0 } });
    let params = |only| json!({ "range": range, "context": { "diagnostics": [], "only": [only] } });
    assert_eq!(editor.ask_with("codeAction", params("refactor")), json!([]));
    assert_eq!(editor.ask_with("codeAction", params("quickfix"))[0]["diagnostics"][0]["source"], "burunner");
}

#[test]
fn a_sentence_is_replaced_with_its_recorded_steps() {
    let (input, click) =
        (r#"input: { label: Name, value: "${user}" }"#, r#"click: { role: button, name: 'Pay: "now"' }"#);
    let typed = with_steps(HEAD, &format!("- {input}\n- {click}\n- Go to /"));
    for sentence in
        ["- Pay‸ as ${user}", "‸- 'Pay as ${user}'", "- text: Pay‸ as ${user}", "- >-\n  Pay‸ as\n  ${user}"]
    {
        let text = with_steps(HEAD, &format!("{sentence}\n- Go to /"));
        assert_eq!(after("refactor.rewrite", "suite.yaml", &text), typed);
        assert_eq!(after("refactor.rewrite", "suite.yaml", &text.replace('\n', "\r\n")), typed.replace('\n', "\r\n"));
    }
    let inline =
        after("refactor.rewrite", "suite.yaml", &format!("{HEAD}cases:\n- name: a\n  steps: ['Pay‸ as ${{user}}']\n"));
    assert!(inline.ends_with(&format!("[{{ {input} }}, {{ {click} }}]\n")), "{inline}");
    let flow = r#"{"name": "a", "variables": {"user": "ann"}, "steps": ["Pay‸ as ${user}"], "expect": []}"#;
    let flow: serde_json::Value = serde_json::from_str(&after("refactor.rewrite", "flow.json", flow)).unwrap();
    assert_eq!(flow["steps"][1]["click"]["role"], "button");
}

#[test]
fn a_sentence_stays_where_its_steps_would_not_do_the_same() {
    let sentence = "- Pay‸ as ${user}";
    let variants = [("  when: { user: ann }\n", sentence.to_owned()), ("", format!("{sentence}\n- Pay as ${{user}}"))];
    for (more, steps) in variants {
        let mut editor = Editor::on(&[("suite.lock", &lock("Pay as ${user}", more))]);
        assert!(editor.show("suite.yaml", &with_steps(HEAD, &steps)).code_actions().is_empty());
    }
}

#[test]
fn what_only_a_lock_file_can_hold_does_not_reach_the_suite() {
    let suite = with_steps(HEAD, "- Pay‸ as ${user}");
    assert!(Editor::on(&[("suite.lock", LOCK_2)]).show("suite.yaml", &suite).code_actions().is_empty());

    let unconditional: String = LOCK_2.split_inclusive('\n').filter(|line| !line.contains("- if:")).collect();
    let mut editor = Editor::on(&[("suite.lock", &unconditional)]);
    let action = editor.show("suite.yaml", &suite).code_actions().remove(0);
    let typed = "- click: { role: button, name: Pay }\n- assert: { column: Payer, every: true, equals: \"${user}\" }";
    assert_eq!(editor.edited("suite.yaml", &action["edit"]), with_steps(HEAD, typed));

    let first_of_each = unconditional.replace("column: Payer", "role: link, nth: 0, within: { role: item }");
    assert!(Editor::on(&[("suite.lock", &first_of_each)]).show("suite.yaml", &suite).code_actions().is_empty());
}
