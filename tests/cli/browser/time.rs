//! What a check waits for, and what counts of a page that changes while it looks.

use crate::support::{Project, Reply};

/// A page whose Save button runs `at_once`, asks `/api`, and runs `then` with the answer `r`.
fn saving(html: &str, at_once: &str, then: &str, steps: &str, status: u16) -> Project {
    let script = format!(
        "<script>function save() {{ {at_once}; fetch('/api', {{ method: 'POST' }}).then(r => {{ {then} }}) }}</script>"
    );
    let page = format!("{html}<button id=b onclick=save()>Save</button>{script}");
    let project = Project::on_page(&page, &format!("- Click \"Save\"\n{steps}"));
    project.site.reply("/api", [Reply::new(status, "x").after_ms(600)]);
    project
}

#[test]
fn a_row_that_the_server_refuses_was_never_there() {
    for check in ["- Verify the page contains \"Jam\"", "- assert: { text: Jam, visible: true }"] {
        let adding =
            |status| saving("<ul id=l></ul>", "l.innerHTML = '<li>Jam'", "if (!r.ok) l.innerHTML = ''", check, status);
        adding(200).passes_with(&[]);
        adding(500).fails_with("the server answered 500 to POST");
    }
}

#[test]
fn the_request_of_a_page_that_is_slow_to_take_a_click_is_waited_for() {
    let busy = "for (const end = Date.now() + 700; Date.now() < end; );";
    let check = "- assert: { text: Refused, visible: false }";
    saving("<p id=p></p>", busy, "p.textContent = 'Refused'", check, 200)
        .run("run suite.yaml")
        .exits(1)
        .says("Refused");
}

#[test]
fn what_was_true_before_the_action_must_be_true_after_its_answer() {
    for check in ["- Verify the page contains \"Sum 7\"", "- assert: { selector: p, contains: Sum 7 }"] {
        saving("<p id=p>Sum 7</p>", "p.textContent = 'Sum 7 '", "p.textContent = 'Sum 9'", check, 200)
            .fails_with("Sum 9");
    }
    let steps = "- extract: { selector: p, save_as: sum }\n- assert: sum == 9";
    saving("<p id=p>7</p>", "", "p.textContent = 9", steps, 200).passes_with(&[]);
}

#[test]
fn several_checks_can_see_one_passing_state() {
    let steps = "- Verify the page contains \"Sending\"\n- assert: { text: Save, enabled: false }\n- Verify the page contains \"Done\"";
    let (start, end) = ("p.textContent = 'Sending'; b.disabled = true", "p.textContent = 'Done'; b.disabled = false");
    saving("<main><p id=p></p></main>", start, end, steps, 200).passes_with(&[]);
    saving("<main><p id=p></p></main>", start, end, steps, 503).fails_with("the page contains \"Sending\"");
}

#[test]
fn a_row_that_is_fading_out_is_not_still_there() {
    let page =
        "<ul><li id=i style='transition: opacity .6s'>Jam</ul><button onclick='i.style.opacity = 0'>Keep</button>";
    Project::on_page(page, "- Click \"Keep\"\n- Verify the page contains \"Jam\"").fails_with("assertion failed");
}

#[test]
fn a_navigation_waits_for_the_save_before_it() {
    let project = saving("", "", "hit('saved')", "- navigate: /next", 200);
    project.site.page("/next", "<script>hit('next')</script>");
    project.passes_with(&["saved", "next"]);
}

#[test]
fn a_long_poll_and_another_sites_beacon_hold_up_no_verdict() {
    let page = "<p>Chat</p><script>fetch('/poll', { method: 'POST' })</script>
        <button onclick=\"fetch('{other}/track', { method: 'POST', mode: 'no-cors' })\">Like</button>";
    let steps = "- Verify the page contains \"Chat\"\n- Click \"Like\"\n- Verify the page does not contain \"Error\"";
    let project = Project::on_page(page, steps);
    let never = || [Reply::new(200, "").after_ms(60_000)];
    project.site.reply("/poll", never()).reply("/track", never());
    project.passes_with(&[]).never_says("answered");
}

#[test]
fn an_unanswered_read_is_only_a_warning_to_an_absence() {
    let project = Project::on_page(
        "<button onclick=\"fetch('/slow')\">More</button>",
        "- Click \"More\"\n- Verify the page does not contain \"Error\"",
    );
    project.site.reply("/slow", [Reply::new(200, "").after_ms(60_000)]);
    project.passes_with(&[]).says("/slow was answered");
}

#[test]
fn an_absence_needs_a_live_page() {
    let absent = "- Verify the page does not contain \"Jam\"";
    Project::on_page("<div id=root></div>", absent).fails_with("the page is blank");
    Project::on_page("<h1>Shop</h1><ul aria-busy=true><li>Tea</ul>", absent).fails_with("still busy");
    Project::on_page("<h1>商店</h1><p>加载中…</p>", "- assert: { role: listitem, count: '< 2' }")
        .fails_with("still busy");
    let project = Project::on_page("", absent);
    project.site.reply("/", [Reply::new(502, "Bad gateway")]);
    project.fails_with("answered 502 for the page");
    project.site.reply("/", [Reply::new(404, "No such page")]);
    project.passes_with(&[]);
}

#[test]
fn a_region_that_was_emptied_is_still_there() {
    let page = "<h1>Cart</h1><ul id=l><li>Jam <button onclick='l.replaceChildren()'>Drop</button></ul>";
    Project::on_page(page, "- Click \"Drop\"\n- assert: { role: listitem, within: '#l', count: 0 }").passes_with(&[]);
}

#[test]
fn what_is_typed_into_an_editor_is_not_the_pages_text() {
    let page = "<div id=e contenteditable role=textbox aria-label=Reply>…</div><p id=p></p>
        <button>Nothing</button><button onclick='p.textContent = e.textContent'>Post</button>";
    let steps = |button| {
        format!("- Type \"Well met\" into Reply\n- Click \"{button}\"\n- Verify the page contains \"Well met\"")
    };
    Project::on_page(page, &steps("Post")).passes_with(&[]);
    Project::on_page(page, &steps("Nothing")).fails_with("assertion failed");
}

#[test]
fn problems_are_shown_beside_a_pass_and_fail_on_makes_them_failures() {
    let project = saving("", "", "throw new TypeError('no total')", "- Verify the page contains \"Save\"", 500);
    project.passes_with(&[]).says("the server answered 500 to POST").says("the page threw TypeError: no total");
    let suite = project.read("suite.yaml");
    for (kind, words) in [("server_error", "error: the server answered 500"), ("page_error", "error: the page threw")] {
        project.file("suite.yaml", &suite.replace("step_timeout: 3", &format!("step_timeout: 3, fail_on: [{kind}]")));
        project.run("run suite.yaml").exits(1).says(words);
    }
}
