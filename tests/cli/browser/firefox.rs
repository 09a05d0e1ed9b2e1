//! What only Firefox could get wrong. `TEST_BROWSER=firefox` runs the other modules in it too.

use burunner_compiler::plan::Channel;

use crate::support::{Project, Site};

fn on_page(html: &str, steps: &str) -> Project {
    Project::on_page(html, steps).always_in(Channel::Firefox)
}

#[test]
fn what_it_cannot_do_is_refused_by_name_before_it_starts() {
    for (keys, flags, name) in [
        ("device: Pixel 8", "", "`device`"),
        ("browser_args: [--lang=de]", "", "`browser_args`"),
        ("proxy: 'https://127.0.0.1:9'", "", "a `proxy`"),
        ("user_data_dir: profile", "-p 2", "`user_data_dir`"),
        ("headless: true", "--cdp-url {site}", "--cdp-url"),
    ] {
        let project = on_page("", "- press: Enter");
        let outcome = project.configure(keys).run(&format!("run suite.yaml {flags}"));
        outcome.exits(2).says(&format!("cannot run `case`: Firefox does not work with {name}"));
        assert_eq!(project.site.log(), [""; 0]);
    }
}

#[cfg(unix)]
#[test]
fn a_program_of_the_other_browser_is_not_started() {
    for (channel, program) in [("firefox", "chrome"), ("chromium", "firefox-esr")] {
        let project = on_page("", "- press: Enter");
        std::os::unix::fs::symlink("/bin/sh", project.path(program)).unwrap();
        let outcome = project.run(&format!("run suite.yaml --browser {channel} --browser-path ./{program}"));
        outcome.exits(2).says(&format!("./{program} is not `{channel}`"));
    }
}

#[test]
fn doctor_starts_it() {
    Project::new().always_in(Channel::Firefox).run("doctor").exits(0).says("firefox starts");
}

/// Its last errands begin about 20 seconds after its start.
#[test]
fn it_asks_for_nothing_but_the_page() {
    let proxy = Site::start();
    proxy.page("/", "<p>Shop</p>");
    let project = on_page("", "- wait: { ms: 30000 }");
    project.configure(&format!("proxy: \"{}\"", proxy.fill("{site}"))).passes_with(&[]);
    assert_eq!(proxy.log(), [project.site.fill("GET {site}/")]);
}

#[test]
fn two_clicks_are_no_double_click() {
    let html = "<button onclick=hit(event.detail) ondblclick=hit('double')>Add</button>";
    on_page(html, "- Click \"Add\"\n- Click \"Add\"\n- double_click: { text: Add }")
        .passes_with(&["1", "1", "1", "2", "double"]);
}

#[test]
fn each_user_keeps_the_focus() {
    let steps = "
        - input: { label: Name, value: Ann }
        - session: bob
        - input: { label: Name, value: Bob }
        - session: main
        - press: Tab";
    let html = "<input aria-label=Name onblur=\"hit(value + ' ' + document.hasFocus())\"><input>";
    on_page(html, steps).passes_with(&["Ann true"]);
}

#[test]
fn a_case_gets_none_of_the_last_ones_settings() {
    let project = Project::new().always_in(Channel::Firefox);
    let report = "[innerWidth, new Date().getFullYear() == 2031, /Robot/.test(navigator.userAgent), \
        matchMedia('(prefers-color-scheme: dark)').matches]";
    project.site.page("/", &format!("<script>hit({report})</script>"));
    let suite = "
        config: { base_url: '{site}', user_data_dir: profile }
        cases:
          - { name: a, config: { viewport: 500x400, clock: 2031-06-01, user_agent: Robot }, steps: [navigate: /] }
          - { name: b, steps: [navigate: /] }
          - { name: c, config: { color_scheme: dark }, steps: [navigate: /] }";
    project.file("suite.yaml", suite).passes_with(&[
        "500,true,true,false",
        "1280,false,false,false",
        "1280,false,false,true",
    ]);
}

#[test]
fn a_script_that_leaves_the_page_is_not_run_again() {
    let project = on_page("", "- script: \"hit('ran'); location = '/two'; await new Promise(() => {})\"");
    project.site.page("/two", "");
    project.run("run suite.yaml").exits(1).says("had not returned when the page was left");
    assert_eq!(project.site.hits(), ["ran"]);
}

#[test]
fn what_a_page_copies_can_be_pasted() {
    let html =
        "<button onclick=\"navigator.clipboard.writeText('A-17').then(() => this.append(' done'))\">Copy</button>
        <input aria-label=Code oninput=hit(value)>";
    let steps = "- Click \"Copy\"\n- wait: { text: Copy done }\n- click: { label: Code }\n- press: ControlOrMeta+V";
    on_page(html, steps).passes_with(&["A-17"]);
}
