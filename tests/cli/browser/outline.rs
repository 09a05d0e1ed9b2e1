//! What the model is shown, and the targets that are recorded for what it picks.

use serde_json::json;

use crate::support::{Project, Rule};

#[test]
fn the_outline_has_all_that_can_be_operated_and_nothing_hidden() {
    let page = "<h1>Shop</h1><p>Two <b>items</b> left</p><p hidden>Concealed</p><label>PIN <input type=password value=9876></label>
        <label><input type=checkbox checked hidden>Gift</label><div style=cursor:pointer>More</div>
        <x-a id=a></x-a><script>a.attachShadow({ mode: 'open' }).innerHTML = '<a href=#>Shaded</a>'</script>
        <iframe title=Till src={other}/till></iframe>";
    let project = Project::on_page(page, "- Settle the bill");
    project.site.page("/till", "<button onclick=hit(1)>Pay</button>");
    project.site.model([Rule::new("Settle", json!([{ "do": "click", "on": "button \"Pay\"" }]))]);
    project.passes_with(&["1"]);
    let prompt = &project.site.prompts()[0];
    let lines = [
        "heading \"Shop\"",
        "\"Two items left\"",
        "textbox \"PIN\"",
        "checkbox \"Gift\"",
        "clickable \"More\"",
        "link \"Shaded\"",
    ];
    for line in lines {
        assert!(prompt.contains(line), "no {line} in:\n{prompt}");
    }
    assert!(!prompt.contains("Concealed") && !prompt.contains("9876"), "{prompt}");
    assert!(project.read("suite.lock").contains("Till"));
}

#[test]
fn twins_are_recorded_by_their_card_and_found_after_a_reshuffle() {
    let card =
        |name| format!("<div><h3>{name}</h3><span>In stock</span><button onclick=hit('{name}')>Buy</button></div>");
    let project = Project::on_page(&["Tea", "Rice"].map(card).concat(), "- Get something to eat");
    project.site.model([Rule::new("eat", json!([{ "do": "click", "after": "Rice", "on": "Buy" }]))]);
    project.passes_with(&["Rice"]);
    project.site.page("/", &["Rice", "Soap", "Tea"].map(card).concat());
    project.passes_with(&["Rice"]);
    assert!(project.site.prompts().is_empty());
}

#[test]
fn a_check_is_recorded_by_its_place_and_not_by_its_text() {
    let page = |total| format!("<dl><dt>Shipping<dd>7<dt>Total<dd>{total}</dl>");
    let project = Project::on_page(&page(42), "- Verify that the sum is right");
    project.site.model([Rule::new("sum", json!([{ "do": "assert_equals", "on": "42", "value": "42" }]))]);
    project.passes_with(&[]);
    project.site.page("/", &format!("{}<p>42</p>", page(41)));
    project.fails_with("\"41\"");
}

#[test]
fn a_screenshot_does_not_depend_on_the_secret() {
    let page = "<body style=font-family:monospace><input id=i aria-label=Key><button onclick='p.innerHTML = `Bad <b>${i.value[0]}</b>${i.value.slice(1)}!`'>Try</button><p id=p>";
    let steps =
        "- input: { label: Key, value: '${env(TOKEN)}' }\n- click: { text: Try }\n- assert: { selector: p, value: x }";
    let project = Project::on_page(page, steps);
    let [one, other] = ["aaaaaaaa", "zxzxzxzx"].map(|secret| {
        project.finish(project.command("run suite.yaml").env("TOKEN", secret)).exits(1);
        let mut screenshots = project.path("allure-results/screenshots").read_dir().unwrap();
        std::fs::read(screenshots.next().unwrap().unwrap().path()).unwrap()
    });
    assert!(one == other, "the screenshots differ");
}
