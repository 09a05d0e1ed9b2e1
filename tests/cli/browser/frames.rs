//! Frames and shadow roots.

use crate::support::{Project, Reply};

const FORM: &str =
    "<div style=height:500px></div><input aria-label=Card id=c><button onclick=hit(c.value)>Pay</button>";

#[test]
fn frames_of_other_sites_nested_scaled_and_far_down() {
    let page = "<div style=height:1500px></div>
        <iframe id=outer src={other}/outer width=600 height=400 style='border:9px solid;padding:20px;scale:0.6'></iframe>";
    let steps = r##"
        - input: { label: Card, value: 4242, frame: { selector: "#inner", frame: "#outer" } }
        - click: { text: Pay, frame: { selector: "#inner", frame: "#outer" } }
        - assert: '"Pay" in page.text'"##;
    let project = Project::on_page(page, steps);
    project.site.page("/outer", "<div style=height:700px></div><iframe id=inner src={site}/form></iframe>");
    project.site.page("/form", FORM);
    project.passes_with(&["4242"]);
}

#[test]
fn frames_that_are_written_sandboxed_or_late() {
    let page = "<iframe id=a srcdoc='<button onclick=parent.hit(1)>Go</button>'></iframe><iframe id=b></iframe>
        <iframe id=c sandbox srcdoc='<label><input type=checkbox>Still</label>'></iframe><iframe id=d></iframe><script>
        b.contentDocument.write('<body contenteditable onkeyup=parent.hit(this.innerText)>old');
        setTimeout(() => d.src = '{other}/form', 300)</script>";
    let steps = r##"
        - click: { text: Go, frame: "#a" }
        - input: { role: textbox, value: new, frame: "#b" }
        - check: { label: Still, frame: "#c" }
        - click: { text: Pay, frame: "#d" }"##;
    let project = Project::on_page(page, steps);
    project.site.page("/form", FORM);
    project.passes_with(&["1", "new", ""]);
}

#[test]
fn a_frame_is_followed_to_another_site_and_back() {
    let project = Project::on_page("<iframe src=/one></iframe>", &"- click: { text: Next, frame: iframe }\n".repeat(3));
    let link = |to: &str| Reply::html(&format!("<a href={to} onclick=hit(location.pathname)>Next</a>")).after_ms(200);
    project
        .site
        .reply("/one", [link("{other}/two")])
        .reply("/two", [link("{site}/three")])
        .reply("/three", [link("#")]);
    project.passes_with(&["/one", "/two", "/three"]);
}

#[test]
fn a_cover_over_the_frame_is_noticed() {
    let page = "<iframe src={other}/form></iframe><div id=veil onclick=hit(0) style='position:fixed;inset:0'></div>";
    let project = Project::on_page(page, "- click: { text: Pay, frame: iframe }");
    project.site.page("/form", FORM);
    project.fails_with("veil");
}

#[test]
fn a_phrase_is_sought_in_frames_and_a_typed_target_is_not() {
    let project = Project::on_page("<iframe src={other}/form></iframe>", "- Type \"7\" into Card\n- Click \"Pay\"");
    project.site.page("/form", FORM);
    project.passes_with(&["7"]);
    project.suite("", "- click: { text: Pay }").fails_with("add `frame`");
}

#[test]
fn shadow_roots_and_slots() {
    let page = "<x-card id=card><x-button id=go>Send</x-button></x-card><script>
        card.attachShadow({ mode: 'open' }).innerHTML = '<section><label for=i>Code</label><input id=i><slot></slot></section>';
        go.attachShadow({ mode: 'open' }).innerHTML = '<button><slot></slot></button>';
        go.onclick = () => hit(card.shadowRoot.querySelector('input').value)</script>";
    let steps = r#"
        - input: { label: Code, value: x1, within: x-card }
        - click: { role: button, name: Send, within: section }
        - click: { text: Send }
        - assert: { selector: x-card, equals: Code Send }"#;
    Project::on_page(page, steps).passes_with(&["x1", "x1"]);
}
