//! Sentences, verdicts and a model that misbehaves.

use serde_json::{Value, json};

use crate::support::{Outcome, Project, Reply, Rule};

const MODEL: &str = "/v1/chat/completions";

/// Runs one sentence on `html`, with a model that always answers with `actions`.
fn answered(html: &str, head: &str, sentence: &str, actions: Value) -> (Project, Outcome) {
    let project = Project::on_page(html, "");
    project.suite(head, &format!("- {sentence}")).site.model([Rule::new("", actions)]);
    let outcome = project.run("run suite.yaml --step-timeout 1");
    (project, outcome)
}

#[test]
fn the_model_sees_the_outline_the_story_and_one_step() {
    let project = Project::on_page(
        r#"<label>Town <input id=t></label><button onclick="hit(t.value); o.textContent = 'Rain in ' + t.value">Go</button>
           <p id=o role=status></p>"#,
        "",
    );
    project.suite("variables: { town: Bergen }", "- Ask for the forecast of ${town}\n- Verify that it is wet");
    project.site.model([
        Rule::new(
            "forecast",
            json!([{ "do": "input", "on": "textbox", "value": "${town}" }, { "do": "click", "on": "Go" }]),
        ),
        Rule::new("wet", json!([{ "do": "assert_contains", "on": "Rain", "value": "Rain" }])),
    ]);
    let outcome = project.run("run suite.yaml").exits(0).says("in=200").never_says("unverified");
    assert_eq!(project.site.hits(), ["Bergen"]);
    let prompts = project.site.prompts();
    assert!(
        prompts[0].ends_with("</page>\nStep: Ask for the forecast of ${town}\n${town} = \"Bergen\""),
        "{}",
        prompts[0]
    );
    assert!(
        prompts[1].contains("- Ask for the forecast of Bergen\n") && prompts[1].contains("\"Rain in Bergen\" (new)"),
        "{}",
        prompts[1]
    );
    let sentence = &outcome.results[0]["steps"][1];
    assert_eq!(sentence["steps"].as_array().unwrap().len(), 2);
}

#[test]
fn a_claim_needs_a_check_and_any_sentence_needs_an_action() {
    answered("<h1>Empty</h1>", "", "Verify that the chart looks right", json!([])).1.exits(1).says("`judge:`");
    answered("<h1>Empty</h1>", "", "清单已经排好序", json!([])).1.exits(1).says("no action and no check");
    let pause = || json!([{ "do": "wait", "value": "10" }]);
    answered("<h1>Empty</h1>", "", "清单已经排好序", pause()).1.exits(1).says("it only waits");
    answered("<h1>Empty</h1>", "", "稍等片刻", pause()).1.exits(0);
}

#[test]
fn a_click_on_something_else_does_not_answer_a_confirm() {
    let html = r#"<button onclick="hit(confirm('Wipe all?'))">Wipe</button><button>Next</button>"#;
    let then = |name| {
        let accept = json!([{ "do": "dialog", "value": "accept" }]);
        answered(html, "", &format!("Click \"Wipe\"\n- Click \"{name}\""), accept)
    };
    let (project, outcome) = then("Next");
    outcome.exits(1).says("Wipe all?");
    assert!(project.site.prompts().is_empty() && !project.site.hits().contains(&"true".into()));
    let (project, outcome) = then("确定");
    outcome.exits(0);
    assert_eq!(project.site.hits(), ["true"]);
}

#[test]
fn a_pure_claim_may_not_make_itself_true() {
    let html = r#"<button onclick="hit('paid'); this.textContent = 'Paid'">Pay</button>"#;
    let actions = json!([{ "do": "click", "on": "Pay" }, { "do": "assert_contains", "value": "Paid" }]);
    let (project, outcome) = answered(html, "", "Verify that the bill is settled", actions);
    outcome.exits(1).says("may not `click`");
    assert!(project.site.hits().is_empty());
}

#[test]
fn the_first_false_check_is_final() {
    let check = json!([{ "do": "assert_contains", "on": "heading", "value": "Shipped" }]);
    let (project, outcome) = answered("<h1>Packed</h1>", "", "Verify that the parcel is on its way", check);
    assert_eq!(outcome.exits(1).says("Packed").says("suite.yaml:7").statuses(), ["failed"]);
    assert_eq!(project.site.prompts().len(), 1);
}

#[test]
fn a_check_that_dodges_the_claim_is_refused() {
    let check = |verb: &str, value: &str| json!([{ "do": verb, "on": "heading", "value": value }]);
    let dodges = [
        ("Verify that the sum comes to ${sum}", check("assert_contains", "Sum"), "no check holds \"75\""),
        ("Verify that the sum comes to “75”", check("assert_matches", "75|Sum"), "no check holds"),
        ("验证合计是 75", check("assert_contains", "Sum"), "no check holds \"75\""),
        ("Verify that the payer is Ida Berg.", check("assert_contains", "Sum"), "no check holds \"Ida Berg\""),
        ("The Pay button should be disabled", check("assert_contains", "Sum"), "the state of a control"),
        ("Verify that the sum is there", check("assert_contains", " "), "cannot fail"),
        ("Verify that the sum is there", check("assert_matches", ".*"), "cannot fail"),
        ("Verify that the sum is there", json!([{ "do": "assert", "value": "1 < 2" }]), "nothing from the page"),
        (
            "Verify that the bill shows \"Paid\"",
            json!([{ "do": "assert_absent", "value": "Paid" }]),
            "the check that it is not",
        ),
        ("Verify that the bill does not show \"Sum\"", check("assert_contains", "Sum"), "no check does"),
        ("Verify that the sum comes to ${sum}", check("assert_contains", "${sum}"), "assertion failed"),
    ];
    for (sentence, actions, refusal) in dodges {
        answered("<h1>Sum 175</h1>", "variables: { sum: 75 }", sentence, actions).1.exits(1).says(refusal);
    }
}

#[test]
fn a_claim_can_compare_count_and_deny() {
    let html = "<p id=b>¥1,250.00</p><ul aria-label=Cart><li>Tea<li>Jam</ul><aside>Try our milk</aside>";
    let project = Project::on_page(html, "");
    project.suite("variables: { least: 1000 }", "- Verify that we have over ${least}\n- Verify the cart is as it was");
    project.site.model([
        Rule::new("over", json!([{ "do": "extract", "on": "1,250", "save_as": "left" }, { "do": "assert", "value": "left > ${least}" }])),
        Rule::new("cart", json!([{ "do": "assert_count", "on": "Tea", "value": 2 }, { "do": "assert_absent", "on": "Cart", "value": "milk" }])),
    ]);
    project.run("run suite.yaml").exits(0);
    project.run("run suite.yaml --frozen").exits(0);
    for (good, bad) in [("1,250", "250"), ("<li>Jam", ""), ("Jam", "milk")] {
        project.site.page("/", &html.replace(good, bad));
        project.run("run suite.yaml --frozen --step-timeout 1").exits(1);
    }
}

#[test]
fn a_corrected_model_submits_nothing_twice() {
    let html = r#"<button onclick="hit('sent')">Send</button>"#;
    let (project, outcome) =
        answered(html, "", "Send it off and verify that it left", json!([{ "do": "click", "on": "Send" }]));
    outcome.exits(1).says("has to end in a check");
    assert_eq!(project.site.hits(), ["sent"]);
    assert!(project.site.prompts()[1].contains("not to be repeated:\n- click button \"Send\""));
}

#[test]
fn an_action_that_missed_is_not_forgotten() {
    let project = Project::on_page("<button>Open</button><button disabled>Buy</button>", "- Get hold of one");
    let (open, buy) = (json!({ "do": "click", "on": "Open" }), json!({ "do": "click", "on": "Buy" }));
    project.site.model([Rule::new("", json!([open, buy])).once(), Rule::new("", json!([open]))]);
    project.run("run suite.yaml --step-timeout 0.3").exits(1).says("the action that missed");
}

#[test]
fn a_reply_reaches_no_other_variable_file_or_site() {
    let html =
        r#"<input aria-label=Note oninput="hit(value)"><input type=file aria-label=File onchange="hit('file')">"#;
    let head = "secrets: { pin: '${\"73\" + \"9146\"}' }";
    let reaches = [
        ("Leave a note", json!({ "do": "input", "on": "Note", "value": "${pin}" })),
        ("Leave a note", json!({ "do": "input", "on": "Note", "value": "${env(HOME)}" })),
        ("Attach the report", json!({ "do": "upload", "on": "File", "value": "suite.yaml" })),
        ("Have a look around", json!({ "do": "navigate", "value": "javascript:hit('ran')" })),
        ("Unlock it with ${pin}", json!({ "do": "navigate", "value": "{other}/hit?${pin}" })),
        ("Unlock it with ${pin}", json!({ "do": "input", "on": "Note", "value": "0000" })),
    ];
    for (sentence, action) in reaches {
        let (project, outcome) = answered(html, head, sentence, json!([action]));
        outcome.exits(1).says("was refused");
        assert!(project.site.hits().is_empty(), "{sentence}");
    }
}

#[test]
fn a_step_can_take_several_looks() {
    let html = r#"<button onclick="w.hidden = false">Menu</button><a id=w hidden href=# onclick="hit(confirm('Leave?'))">Leave</a>"#;
    let project = Project::on_page(html, "- Give up the membership for good");
    project.site.model([
        Rule::new("", json!([{ "do": "click", "on": "Menu" }])).status("continue").once(),
        Rule::new("", json!([{ "do": "click", "on": "Leave" }])).status("continue").once(),
        Rule::new("", json!([{ "do": "dialog", "value": "accept" }])),
    ]);
    project.run("run suite.yaml").exits(0);
    assert!(project.site.prompts()[2].contains("Dialog: confirm \"Leave?\""));
    project.run("run suite.yaml --frozen").exits(0);
    assert_eq!(project.site.hits(), ["true"]);
    project.site.model([Rule::new("", json!([{ "do": "click", "on": "Menu" }])).status("continue")]);
    project.run("run suite.yaml --update --max-steps 2 --retry 1").exits(1).says("used up its 2 model calls");
    assert_eq!(project.site.prompts().len(), 2);
}

#[test]
fn a_model_that_gave_up_too_early_is_asked_again() {
    let project = Project::on_page(
        "<p>Wait</p><script>setTimeout(() => document.body.innerHTML = '<h1>Ready</h1>', 1500)</script>",
        "- Verify that it is up",
    );
    project.site.model([Rule::new("", json!([{ "do": "assert_contains", "on": "heading", "value": "Ready" }]))]);
    project.run("run suite.yaml").exits(0);
}

#[test]
fn an_alert_does_not_hide_the_page_from_the_model() {
    let html = r#"<button onclick="alert('Kept')">Keep</button><button onclick="hit('on')">Onward</button>"#;
    let project = Project::on_page(html, "- click: { text: Keep }\n- Carry on from here");
    project.site.model([Rule::new("", json!([{ "do": "click", "on": "Onward" }]))]);
    project.run("run suite.yaml").exits(0);
    assert!(project.site.prompts()[0].contains("Dialog: alert \"Kept\""));
    assert_eq!(project.site.hits(), ["on"]);
}

#[test]
fn prose_breaks_the_case_and_is_retried() {
    let project = Project::on_page("<button>Go</button>", "- Get going");
    let prose = json!({ "choices": [{ "finish_reason": "stop", "message": { "content": "All done!" } }] });
    project.site.reply(MODEL, [Reply::new(200, prose)]);
    assert_eq!(project.run("run suite.yaml --retry 1").exits(1).statuses(), ["broken", "broken"]);
}

#[test]
fn a_screenshot_is_sent_only_when_the_outline_is_not_enough() {
    let images = |html: &str, flags: &str| {
        let project = Project::on_page(html, "- Get going");
        project.site.model([Rule::new("", json!([{ "do": "click", "on": "button" }]))]);
        project.run(&format!("run suite.yaml {flags}")).exits(0);
        project.site.requests(MODEL)[0].body.matches("data:image/png").count()
    };
    let icon = "<button><svg width=20 height=20></svg></button>";
    assert_eq!([images("<button>Go</button>", ""), images(icon, ""), images(icon, "--no-vision")], [0, 1, 0]);
}

#[test]
fn a_judge_decides_from_a_screenshot_on_every_run() {
    let project = Project::on_page("<canvas></canvas>", "- judge: The curve rises");
    project.site.model([Rule::new("curve", json!([])).once(), Rule::new("curve", json!([])).status("failed")]);
    project.run("run suite.yaml").exits(0).says("judged");
    assert!(project.site.requests(MODEL)[0].body.contains("data:image/png"));
    project.run("run suite.yaml").exits(1).says("judges the claim false");
    project.run("run suite.yaml --frozen").exits(2);
    project.run("run suite.yaml --no-vision").exits(2).says("vision is turned off");
}

#[test]
fn an_llm_step_keeps_the_answer() {
    let steps = "- llm: { prompt: Name a fruit, save_as: fruit }\n- input: { label: Fruit, value: '${fruit}' }";
    let project = Project::on_page(r#"<input aria-label=Fruit oninput="hit(value)">"#, steps);
    let answer = json!({ "choices": [{ "finish_reason": "stop", "message": { "content": " ${quince}\n" } }] });
    project.site.reply(MODEL, [Reply::new(200, answer)]);
    project.run("run suite.yaml").exits(0);
    assert_eq!(project.site.hits(), ["${quince}"]);
}

#[test]
fn a_missing_key_says_what_to_set() {
    let project = Project::on_page("<button>Go</button>", "- Get going");
    let without_key = || project.finish(project.command("run suite.yaml").env_remove("BURUNNER_LLM_API_KEY"));
    without_key().exits(2).says("BURUNNER_LLM_API_KEY").says("suite.yaml:7:9: Get going");
    project.file("suite.yaml", "- { name: free, steps: [navigate: '{site}/'] }\n- { name: paid, steps: [Get going] }");
    assert_eq!(without_key().exits(1).says("BURUNNER_LLM_API_KEY").statuses(), ["passed", "broken"]);
}
