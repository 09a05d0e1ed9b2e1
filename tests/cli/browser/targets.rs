//! Which element a target means.

use crate::support::Project;

#[test]
fn each_key_finds_its_element() {
    let page = r#"<button data-testid=a onclick=hit(1)>One</button> <input placeholder="Your town" onclick=hit(2)>
        <span id=c>Postcode</span><input aria-labelledby=c onclick=hit(3)> <input type=submit value=Four onclick=hit(4)>
        <a href=# onclick=hit(5)><img alt=Five width=20 height=20></a> <b class=x onclick=hit(0)>x</b><b class=x onclick=hit(6)>x</b>
        <div><label>Street: *</label><div><input onclick=hit(7)></div></div>"#;
    let steps = "
        - click: { test_id: a }
        - click: { placeholder: Your town }
        - click: { label: Postcode }
        - click: { text: Four }
        - click: { role: link, name: Five }
        - click: { selector: .x, nth: 1 }
        - click: { role: textbox, name: Street }";
    Project::on_page(page, steps).passes_with(&["1", "2", "3", "4", "5", "6", "7"]);
}

#[test]
fn text_is_matched_as_a_person_reads_it() {
    let page = r#"<button onclick=hit(1)>保 存</button> <button onclick=hit(2)>Sign&nbsp;
        <b>up</b></button> <button style=text-transform:uppercase onclick=hit(3)>Add user</button>
        <button onclick=hit(4)><span role=img aria-label=lens>&#xe001;</span>Search</button>
        <button onclick=hit(5)>He said "a\b" `${c}`</button>"#;
    let steps = r#"
        - click: { role: button, name: 保存 }
        - click: { text: Sign up }
        - click: { text: ADD USER }
        - click: { role: button, name: Search }
        - click: { text: 'He said "a\b" `$${c}`' }"#;
    Project::on_page(page, steps).passes_with(&["1", "2", "3", "4", "5"]);
}

#[test]
fn hidden_twins_do_not_count() {
    let hidden = [
        "display:none",
        "visibility:hidden",
        "opacity:0;pointer-events:none",
        "height:0;overflow:hidden",
        "position:absolute;left:-9999px",
        "position:fixed;top:0;left:0;transform:translateX(-100%)",
    ];
    let twins = hidden.map(|style| format!("<div style='{style}'><button onclick=hit(0)>Go</button></div>")).concat();
    let page = format!(
        "{twins}<details><summary>More</summary><button>Go</button></details><button>Go <b>on</b></button>
         <div style=display:contents><button onclick=hit(1)>Go</button></div>"
    );
    let steps = "
        - assert: { role: button, name: Go, count: 1 }
        - click: { text: Go }";
    Project::on_page(&page, steps).passes_with(&["1"]);
}

#[test]
fn what_lies_behind_a_modal_has_no_role() {
    let page = "<button onclick=hit(0)>OK</button><dialog id=d><button onclick=hit(1)>OK</button></dialog>
        <script>d.showModal()</script>";
    Project::on_page(page, "- click: { role: button, name: OK }").passes_with(&["1"]);
}

#[test]
fn several_matches_are_listed_and_none_is_clicked() {
    let page = "<ul><li>Tea <button onclick=hit(1)>Buy</button><li>Rice <button onclick=hit(2)>Buy</button></ul>";
    Project::on_page(page, "- click: { text: Buy }").fails_with(r#"button "Buy" near "Tea""#).says(r#"near "Rice""#);
}

#[test]
fn a_miss_shows_what_the_page_has_instead() {
    let page = "<button>Check out</button><button hidden>Pay</button><p>Unrelated</p>";
    Project::on_page(page, "- click: { role: button, name: Checkout }").fails_with(r#"button "Check out""#);
    Project::on_page(page, "- click: { selector: '[hidden]' }").fails_with("is hidden");
    Project::on_page(page, "- click: 'button:has-text(Pay)'").fails_with("is not a CSS selector");
}

/// Lists in which Kim and Lee have a button, and Max has none.
const LISTS: [&str; 7] = [
    "<table><tr><td>Kim<td>[Kim]<tr><td>Max<td><tr><td><a href=#>Lee</a><td><span>[Lee]</span></table>",
    "<ul><li>Kim [Kim]<li>Max<li>Lee [Lee]</ul>",
    "<div><div><h3>Kim</h3><p>Cook</p><div>[Kim]</div></div><div><h3>Max</h3><p>Cook</p></div>
     <div><h3>Lee</h3><p>Cook</p><div>[Lee]</div></div></div>",
    "<div class=card><h3>Kim</h3><ul><li>[Kim]</ul></div><div class=card><h3>Max</h3></div>
     <div class=card><h3>Lee</h3><ul><li>[Lee]</ul></div>",
    "<div style='display:grid;grid-template-columns:1fr 1fr'><span>Kim</span>[Kim]<span>Max</span><i></i><span>Lee</span>[Lee]</div>",
    "<main><h2>Kim</h2>[Kim]<h2>Max</h2><h2>Lee</h2><p>Cook</p>[Lee]</main>",
    "<div><header><b>Max</b> <b>Lee</b></header><table><tr><td>Kim<td>[Kim]<tr><td>Lee<td>[Lee]</table></div>",
];

fn with_buttons(list: &str) -> String {
    list.replace('[', "<button onclick=hit('").replace(']', "')>Edit</button>")
}

#[test]
fn near_picks_the_row_and_never_a_neighbour() {
    let steps = "
        - click: { text: Edit, near: Lee }
        - click: { text: Edit, near: Kim }
        - assert: { text: Edit, near: Max, count: 0 }
        - assert: { text: Edit, near: Le, count: 0 }";
    for list in LISTS {
        println!("{list}");
        Project::on_page(&with_buttons(list), steps).passes_with(&["Lee", "Kim"]);
    }
}

#[test]
fn the_only_button_left_still_belongs_to_its_own_row() {
    for list in LISTS {
        println!("{list}");
        let page = with_buttons(&list.replace("[Kim]", "<i></i>"));
        let steps = "
            - assert: { text: Edit, near: Kim, count: 0 }
            - assert: { text: Edit, near: Max, count: 0 }";
        Project::on_page(&page, steps).passes_with(&[]);
    }
}

#[test]
fn a_page_cannot_fool_the_scripts() {
    let page = "<form><input name=id><input name=role><input name=children><button type=button onclick=hit(1)>Go</button></form>
        <script>Element.prototype.getBoundingClientRect = JSON.stringify = Array.prototype.map = window.aim = null</script>";
    Project::on_page(page, "- click: { role: button, within: form }").passes_with(&["1"]);
}

#[test]
fn a_phrase_means_what_its_verb_can_work_on() {
    let page = "<h1>Find</h1><input aria-label=Find id=q><button onclick=hit(q.value)><span>Find</span></button>";
    let steps = r#"
        - Type "tea" into Find
        - Click "Find""#;
    Project::on_page(page, steps).passes_with(&["tea"]);
}
