//! What a case starts with, and what it leaves to the next.

use crate::support::Project;

const REPORT: &str = "<script>hit([document.cookie, localStorage.a, sessionStorage.b].join())</script>";
const STORE: &str = "<script>document.cookie = 'c=1;max-age=999'; localStorage.a = 2; sessionStorage.b = 3</script>";

fn project(suite: &str) -> Project {
    let project = Project::new();
    project.site.page("/", &format!("{REPORT}{STORE}")).page("/report", REPORT);
    project.file("suite.yaml", suite);
    project
}

#[test]
fn cases_share_nothing() {
    project("[{ name: a, steps: [navigate: '{site}/'] }, { name: b, steps: [navigate: '{site}/'] }]")
        .passes_with(&[",,", ",,"]);
}

#[test]
fn a_reused_session_brings_cookies_and_both_storages() {
    let suite = "
        presets: { in: { reuse_session: true, steps: [navigate: '{site}/', navigate: '{site}/blank'] } }
        cases: [{ name: a, preset: in, steps: [navigate: '{site}/report'] }, { name: b, preset: in, steps: [navigate: '{site}/report'] }]";
    let project = project(suite);
    project.site.page("/blank", "");
    project.passes_with(&[",,", "c=1,2,3", "c=1,2,3"]);
}

/// Runs `steps` in the second case of a session that ends at `/home`, and gives how often that page was served.
fn loads_of_home(steps: &str) -> usize {
    let project = project(&format!(
        "
        presets: {{ in: {{ reuse_session: true, steps: [navigate: '{{site}}/home'] }} }}
        cases: [{{ name: a, preset: in, steps: [wait: {{ text: Home }}] }}, {{ name: b, preset: in, steps: [{steps}] }}]"
    ));
    project.site.page("/home", "<p>Home</p>").page("/item", "<button onclick=history.back()>Return</button>");
    project.passes_with(&[]);
    project.site.requests("/home").len()
}

#[test]
fn the_page_of_a_reused_session_is_not_loaded_only_to_be_left() {
    assert_eq!(loads_of_home("request: { url: '{site}/item' }, 'Go to {site}/item', wait: { text: Return }"), 1);
    assert_eq!(loads_of_home("navigate: /item, wait: { text: Return }"), 1);
    assert_eq!(loads_of_home("wait: { text: Home }, navigate: /item"), 2);
}

#[test]
fn the_page_of_a_reused_session_is_there_to_go_back_to_and_to_move_in() {
    loads_of_home("navigate: '{site}/item', click: { text: Return }, wait: { text: Home }");
    loads_of_home("navigate: '{site}/home#part', wait: { text: Home }");
}

#[test]
fn playwrights_storage_state_is_read() {
    let state = r#"{
        "cookies": [{ "name": "c", "value": "x", "domain": "127.0.0.1", "path": "/", "expires": -1, "httpOnly": false, "secure": false, "sameSite": "Lax" }],
        "origins": [{ "origin": "{site}", "localStorage": [{ "name": "a", "value": "y" }] }] }"#;
    let project =
        project("{ config: { storage_state: state.json }, cases: [{ name: a, steps: [navigate: '{site}/report'] }] }");
    project.file("state.json", state).passes_with(&["c=x,y,"]);
    assert!(project.site.requests("/").is_empty());
}

#[test]
fn a_profile_is_kept_between_runs() {
    let project = project("{ config: { user_data_dir: profile }, cases: [{ name: a, steps: [navigate: '{site}/'] }] }");
    project.passes_with(&[",,"]);
    project.passes_with(&["c=1,2,"]);
}

#[test]
fn viewport_locale_and_time_zone_reach_frames_too() {
    let config = "{ viewport: { width: 400, height: 700 }, locale: de-DE, timezone: Asia/Shanghai }";
    let project = project(&format!(
        "[{{ name: a, config: {config}, steps: [navigate: '{{site}}/', wait: {{ text: Hi, frame: iframe }}] }}]"
    ));
    let place = "navigator.language, (1.5).toLocaleString(), new Date(0).getHours()";
    project
        .site
        .page("/", &format!("<script>hit([innerWidth, {place}].join(' '))</script><iframe src={{other}}/in></iframe>"));
    project.site.page("/in", &format!("<script>hit([{place}].join(' '))</script>Hi"));
    project.passes_with(&["400 de-DE 1,5 8", "de-DE 1,5 8"]);
    assert!(project.site.requests("/")[0].headers["accept-language"].to_str().unwrap().starts_with("de-DE"));
}

#[cfg(unix)]
#[test]
fn a_running_browser_is_used_and_left_running() {
    use std::io::{BufRead, BufReader};
    use std::os::unix::process::CommandExt;
    use std::process::{Command, Stdio};

    use burunner_compiler::plan::Channel;
    use burunner_runtime::browser::{Launch, locate};

    let project = project("[{ name: a, steps: [navigate: '{site}/'] }]").always_in(Channel::Chromium);
    let path = std::env::var_os("BURUNNER_BROWSER_PATH").map(Into::into);
    let launch = Launch {
        channel: Channel::Chromium,
        headless: true,
        path,
        cdp_url: None,
        user_data_dir: None,
        keep_open: false,
    };
    let mut command = Command::new(locate(&launch).unwrap());
    command.args(["--headless", "--no-sandbox", "--disable-background-networking", "--remote-debugging-port=0"]);
    command.arg(format!("--user-data-dir={}", project.path("theirs").display())).arg("about:blank");
    let mut browser = command.process_group(0).stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(browser.stderr.take().unwrap()).lines().map(Result::unwrap);
    let socket = log.find_map(|line| Some(line.strip_prefix("DevTools listening on ")?.to_owned())).unwrap();
    let server = format!("http://{}", socket.split('/').nth(2).unwrap());

    let runs =
        [socket, server].map(|url| (project.run(&format!("run suite.yaml --cdp-url {url}")), project.site.hits()));
    Command::new("kill").args(["-KILL", "--", &format!("-{}", browser.id())]).status().unwrap();
    browser.wait().unwrap();
    for (outcome, hits) in runs {
        outcome.exits(0);
        assert_eq!(hits, [",,"]);
    }
}
