//! What is waited for before and after an action.

use crate::support::{Project, Reply};

#[test]
fn input_events_are_real() {
    let page =
        "<div onmouseenter=hit('over') ondblclick=hit('double'+event.isTrusted) oncontextmenu=hit('menu')>Box</div>
        <input aria-label=Key onkeydown=if(event.ctrlKey&&event.keyCode==65)hit(event.code+event.isTrusted) id=k>";
    let steps = "
        - double_click: { text: Box }
        - right_click: { text: Box }
        - input: { label: Key, value: old }
        - press: Control+A
        - press: x
        - press: Shift+y
        - assert: { label: Key, value: xY }";
    Project::on_page(page, steps).passes_with(&["over", "doubletrue", "menu", "KeyAtrue"]);
}

#[test]
fn a_click_waits_until_the_element_is_there_enabled_and_uncovered() {
    let page = "<fieldset id=f disabled></fieldset><div id=veil onclick=hit('veil') style='position:fixed;inset:0'></div><script>
        setTimeout(() => f.innerHTML = '<button onclick=hit(1)>Pay</button>', 200);
        setTimeout(() => veil.remove(), 400); setTimeout(() => f.disabled = false, 600)</script>";
    Project::on_page(page, "- click: { text: Pay }").passes_with(&["1"]);
}

#[test]
fn a_click_waits_for_the_element_to_stop() {
    let button = "<button id=b style=position:relative onclick=hit(window.still)>Go</button>";
    let by_style = "<script>b.animate({ left: ['0px', '300px'] }, 600).onfinish = () => still = true</script>";
    let by_script = "<script>let x = 0; (function step() { b.style.left = x++ + 'px';
        x < 30 ? requestAnimationFrame(step) : still = true })()</script>";
    for motion in [by_style, by_script] {
        Project::on_page(&format!("{button}{motion}"), "- click: { text: Go }").passes_with(&["true"]);
    }
}

#[test]
fn a_shape_that_moves_by_its_attributes_is_waited_for() {
    let page = "<svg width=400><rect id=r width=200 height=50 onclick=hit(window.still) /></svg><script>let x = 0;
        (function step() { r.setAttribute('x', x++); x < 20 ? setTimeout(step, 20) : still = true })()</script>";
    Project::on_page(page, "- click: { selector: rect }").passes_with(&["true"]);
}

#[test]
fn a_drawer_that_is_on_its_way_in_is_not_scrolled_to() {
    let page = "<button id=b style=position:relative onclick=hit(window.wasScrolled)>Go</button><script>
        wasScrolled = false; onscroll = () => wasScrolled = true;
        b.animate({ left: ['9000px', '0px'] }, { duration: 600, easing: 'steps(1)' })</script>";
    Project::on_page(page, "- click: { text: Go }").passes_with(&["false"]);
}

/// Ways for a click's handler to have `change()` run only in the next frame.
const IN_NEXT_FRAME: [&str; 2] = [
    "requestAnimationFrame(change)",
    "new ResizeObserver(change).observe(document.body.appendChild(document.createElement(`hr`)))",
];

#[test]
fn an_action_finds_its_element_in_what_the_last_one_had_drawn_late() {
    for later in IN_NEXT_FRAME {
        let page = format!(
            "<button onclick='{later}'>Swap</button><input aria-label=Find oninput='{later}'>
            <p><button id=a onclick=hit(this.innerText)>Tea</button><button id=b onclick=hit(this.innerText)>Jam</button>
            <script>const change = () => [a.innerText, b.innerText] = ['Jam', 'Tea']</script>"
        );
        for cause in ["click: { text: Swap }", "input: { label: Find, value: x }"] {
            Project::on_page(&page, &format!("- {cause}\n- click: {{ text: Tea }}")).passes_with(&["Tea"]);
        }
    }
}

#[test]
fn a_check_does_not_pass_on_what_the_next_frame_takes_away() {
    for later in IN_NEXT_FRAME.into_iter().chain(["window.onscroll = change; window.scrollBy(0, 1)"]) {
        let page = format!(
            "<body style=height:300vh><button onclick='{later}'>Send</button><p id=p>Draft</p>
            <script>const change = () => p.innerText = 'Sent'</script>"
        );
        let steps = "- click: { text: Send }\n- assert: { selector: p, equals: Draft }";
        Project::on_page(&page, steps).fails_with("Sent");
    }
}

#[test]
fn a_button_that_pulses_or_is_drawn_again_and_again_can_be_clicked() {
    let page = "<button id=b onclick=hit(1)>Pulse</button><p id=p></p><script>
        b.animate({ scale: [1, 1.2] }, { duration: 500, iterations: Infinity });
        setInterval(() => p.innerHTML = '<button onpointerdown=hit(2)>Again</button>', 150)</script>";
    let steps = "
        - click: { text: Pulse }
        - click: { text: Again }";
    Project::on_page(page, steps).passes_with(&["1", "2"]);
}

#[test]
fn what_stays_in_the_way_is_named() {
    let veil = "<div id=consent onclick=hit('veil') style='position:fixed;inset:0'></div>";
    let page = format!("<button onclick=hit(1)>Save</button><input aria-label=Name oninput=hit(2)>{veil}");
    Project::on_page(&page, "- click: { text: Save }").fails_with(r#"is covered by <div id="consent">"#);
    Project::on_page(&page, "- input: { label: Name, value: x }").fails_with("is covered by");
    let page = "<div role=button aria-disabled=true onclick=hit(1)><span>Save</span></div>";
    Project::on_page(page, "- click: { text: Save }").fails_with("is disabled");
}

#[test]
fn a_cover_that_the_pointer_itself_brings_up_is_not_clicked() {
    let page = "<button onmousemove='veil.hidden=false' onclick=hit('button')>Save</button>
        <div id=veil hidden onmousedown=hit('veil') onclick=hit('veil') style='position:fixed;inset:0'></div>";
    Project::on_page(page, "- click: { text: Save }").fails_with("is covered by");
}

#[test]
fn elements_are_scrolled_clear_of_sticky_bars_and_out_of_panes() {
    let page =
        "<style>* { scroll-behavior: smooth }</style><div style='position:fixed;inset:0 0 40% 0;z-index:1'></div>
        <div style=height:2000px></div><div style='height:100px;width:200px;overflow:auto'>
        <button style='margin:900px 0 0 900px' onclick=hit(1)>Deep</button></div><div style=height:2000px></div>
        <p style=width:9em>Some words and <a href=# onclick='hit(2);return false'>a wrapped link</a> more</p>";
    let steps = "
        - click: { text: a wrapped link }
        - click: { text: Deep }";
    Project::on_page(page, steps).passes_with(&["2", "1"]);
}

#[test]
fn a_button_that_shows_on_hover_can_be_clicked() {
    let page = "<style>li button { opacity: 0 } li:hover button { opacity: 1 }</style>
        <ul><li>Tea <button onclick=hit(1)>Drop</button><li>Rice <button onclick=hit(2)>Drop</button></ul>";
    Project::on_page(page, "- click: { role: button, name: Drop, near: Rice }").passes_with(&["2"]);
}

#[test]
fn the_next_step_runs_on_the_page_that_an_action_leads_to() {
    let next = "<button onclick=hit('old')>Next</button>";
    for (start, step) in [
        ("<a href=/slow>Go</a>", "click: { text: Go }"),
        ("<form action=/slow method=post><button>Go</button></form>", "click: { text: Go }"),
        ("<b onclick=\"setTimeout(() => location = '{other}/slow')\">Go</b>", "click: { text: Go }"),
        ("<form action=/slow><input id=i></form><script>i.focus()</script>", "press: Enter"),
        ("<select onchange=\"location = '/slow'\"><option>a<option>b</select>", "select: { role: combobox, value: b }"),
    ] {
        let project = Project::on_page(&format!("{start}{next}"), &format!("- {step}\n- click: {{ text: Next }}"));
        project.site.reply("/slow", [Reply::html("<button onclick=hit('new')>Next</button>").after_ms(300)]);
        project.passes_with(&["new"]);
    }
}

#[test]
fn history_and_hashes() {
    let steps = r##"
        - navigate: "/#two"
        - navigate: /other
        - reload: true
        - back: true
        - assert: page.url.endswith("#two")
        - back: true
        - assert: page.url.endswith("/")"##;
    let project = Project::on_page("<p>First", steps);
    project.site.page("/other", "<script>hit('other')</script>");
    project.passes_with(&["other", "other"]);
    Project::on_page("", "- back: true").fails_with("no page to go back to");
}

#[test]
fn a_navigation_that_leads_nowhere_holds_nothing_up() {
    let page =
        "<a href=/empty>Empty</a> <a href=/file>File</a> <img src=/never><button onclick=hit(1)>Still here</button>";
    let steps = "
        - click: { text: Empty }
        - click: { text: File }
        - navigate: /file
        - click: { text: Still here }";
    let project = Project::on_page(page, steps);
    project.site.reply("/empty", [Reply::new(204, "")]).reply("/never", [Reply::new(200, "").after_ms(60_000)]);
    project.site.reply("/file", [Reply::new(200, "a,b").header("content-disposition", "attachment; filename=a.csv")]);
    project.passes_with(&["1"]);
}

#[test]
fn the_last_click_has_its_effect() {
    let page = "<button onclick=\"requestAnimationFrame(() => fetch('/hit', { method: 'POST', body: 'sent' }))\">Send</button>";
    Project::on_page(page, "- click: { text: Send }").passes_with(&["sent"]);
}

#[test]
fn a_native_drag_carries_its_data_far_down() {
    let page = "<p draggable=true ondragstart=\"event.dataTransfer.setData('text', 'card')\">Card</p><div style=height:2000px></div>
        <p ondragover='return false' ondrop=\"hit(event.dataTransfer.getData('text'))\">Done</p><button onclick=hit(1)>Next</button>";
    let steps = "
        - drag: { from: { text: Card }, to: { text: Done } }
        - click: { text: Next }";
    Project::on_page(page, steps).passes_with(&["card", "1"]);
}

#[test]
fn a_native_drag_needs_no_data() {
    let page = "<p draggable=true>Card</p><p ondragover='return false' ondrop=hit(1)>Done</p>";
    Project::on_page(page, "- drag: { from: { text: Card }, to: { text: Done } }").passes_with(&["1"]);
}

#[test]
fn a_drag_that_follows_the_pointer() {
    let page = "<p id=card style='position:absolute;top:0;margin:0;user-select:none'>Card</p><p id=goal style=margin-top:300px>Done</p><script>
        onpointermove = event => { if (event.buttons) card.style.top = event.y - 5 + 'px' };
        onpointerup = event => hit(document.elementsFromPoint(event.x, event.y).includes(goal))</script>";
    Project::on_page(page, "- drag: { from: '#card', to: '#goal' }").passes_with(&["true"]);
}

#[test]
fn scrolling_to_the_bottom_finds_the_pane_that_scrolls() {
    let page = "<div style='height:400px;overflow:auto' onscroll=hit(this.scrollTop)><div style=height:1000px>Long</div></div>";
    Project::on_page(page, "- scroll: bottom\n- scroll: top").passes_with(&["600", "0"]);
}
