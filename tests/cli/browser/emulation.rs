//! The settings that say what the browser pretends to be, and how it reaches the application.

use burunner_compiler::plan::Channel;

use crate::support::{Project, Reply, Request, Site};

/// `ann:Oolong-4417`.
const LOGIN: &str = "YW5uOk9vbG9uZy00NDE3";

fn header(requests: &[Request], name: &str) -> Vec<String> {
    requests.iter().map(|request| request.headers.get(name).map_or("", |it| it.to_str().unwrap()).into()).collect()
}

#[test]
fn a_phone_has_its_size_touch_and_name_in_every_tab_and_can_be_clicked() {
    let report = "<meta name=viewport content='width=device-width'><script>hit([innerWidth, devicePixelRatio, matchMedia('(pointer: coarse) and (hover: none)').matches, \
        /iPhone/.test(navigator.userAgent), navigator.language, matchMedia('(prefers-color-scheme: dark)').matches])</script>";
    let project = Project::on_page(
        "<a href=/two target=_blank style='position:absolute;left:900px;top:2500px'>More</a>",
        "- Click \"More\"\n- assert: '\"two\" in page.url'",
    )
    .always_in(Channel::Chromium);
    project.site.page("/two", report);
    project
        .configure("device: iphone 15, locale: zh-CN, color_scheme: dark")
        .passes_with(&["393,3,true,true,zh-CN,true"]);
}

#[test]
fn a_cases_device_is_not_given_the_files_viewport() {
    let project = Project::on_page(
        "<meta name=viewport content='width=device-width'><script>hit(innerWidth + ' ' + /Robot/.test(navigator.userAgent))</script>",
        "- wait: { ms: 1 }",
    );
    project.configure("viewport: 900x600, user_agent: Robot").passes_with(&["900 true"]);
    let project = project.always_in(Channel::Chromium);
    project
        .file("suite.yaml", &(project.read("suite.yaml") + "    config: { device: Pixel 8 }\n"))
        .passes_with(&["412 false"]);
}

#[test]
fn a_page_gets_its_place_and_its_permissions() {
    let steps = r#"
        - script: |
            const { coords } = await new Promise((ok, no) => navigator.geolocation.getCurrentPosition(ok, no));
            await navigator.clipboard.writeText("tea");
            hit([coords.latitude, coords.longitude, await navigator.clipboard.readText(), (await navigator.permissions.query({ name: "camera" })).state]);"#;
    let project = Project::on_page("<p>Shop</p>", steps);
    project.configure("geolocation: { latitude: -33.9, longitude: 18.4 }, permissions: [clipboard-read, camera, microphone, notifications]");
    project.passes_with(&["-33.9,18.4,tea,granted"]);
}

#[test]
fn the_clock_runs_on_from_its_start_across_pages_frames_and_users() {
    let steps = r#"
        - script: { js: "await new Promise(ok => setTimeout(ok, 300)); return Date.now()", save_as: first }
        - session: bob
        - script: { js: return Date.now(), save_as: second }
        - assert: second >= first"#;
    let html = "<script>class Day extends Date {}; hit([new Day().toISOString().slice(0, 15), new Date(0).getTime(), Date().includes('2031'), \
        new Intl.DateTimeFormat('en', { year: 'numeric' }).format(), new Date() instanceof Date])</script><iframe src={other}/inner></iframe>";
    let project = Project::on_page(html, steps);
    project.site.page("/inner", "<script>hit(new Date().getFullYear())</script>");
    let seen = "2031-06-01T04:0,0,true,2031,true";
    project.configure("clock: 2031-06-01 12:00, timezone: Asia/Shanghai").passes_with(&[seen, "2031", seen, "2031"]);
}

#[test]
fn headers_go_to_one_host_and_into_no_report() {
    let steps = "- script: \"await fetch('/away', { mode: 'no-cors' })\"\n- request: { url: /api }\n- request: { url: \"{other}/seen\" }\n- Verify the page contains \"Missing\"";
    let project = Project::on_page("<p>Your key is Tq55-hidden-key</p>", steps);
    project.site.reply("/away", [Reply::new(302, "").header("location", &project.site.fill("{other}/seen"))]);
    project.site.reply("/seen", [Reply::new(200, "")]).reply("/api", [Reply::new(200, "")]);
    project.configure("headers: { X-Api-Key: Tq55-hidden-key }").fails_with("Your key is").never_says("Tq55");
    assert!(!project.reports().contains("Tq55"));
    for path in ["/", "/away", "/api"] {
        assert_eq!(header(&project.site.requests(path), "x-api-key"), ["Tq55-hidden-key"], "{path}");
    }
    assert_eq!(header(&project.site.requests("/seen"), "x-api-key"), ["", ""]);
}

#[test]
fn a_password_is_given_once_and_only_to_its_host() {
    let demand = || Reply::new(401, "Who?").header("www-authenticate", "Basic realm=shop");
    let steps = "- request: { url: /api }\n- navigate: \"{other}/foreign\"\n- navigate: /locked\n- navigate: /two\n- Verify the page contains \"Missing\"";
    let project = Project::on_page("<p>Shop</p>", steps);
    project.site.reply("/api", [Reply::new(200, "")]).reply("/foreign", [demand()]).reply("/locked", [demand()]);
    project.site.reply("/two", [demand(), Reply::html(&format!("<p>You sent {LOGIN} and Oolong-4417</p>"))]);
    project.configure("http_credentials: { user: ann, password: Oolong-4417 }");
    project.fails_with("You sent").never_says(LOGIN).never_says("Oolong");
    assert!(!project.reports().contains(LOGIN) && !project.reports().contains("Oolong"));
    let sent = |path| header(&project.site.requests(path), "authorization");
    let basic = format!("Basic {LOGIN}");
    assert_eq!(sent("/api"), [&*basic]);
    assert_eq!(sent("/foreign"), [""]);
    assert_eq!(sent("/locked"), ["", &basic]);
}

#[test]
fn a_proxy_carries_the_page_and_requests_except_to_the_hosts_that_bypass_it() {
    let proxy = Site::start();
    proxy.reply(
        "/",
        [Reply::new(407, "").header("proxy-authenticate", "Basic realm=office"), Reply::html("<p>Proxied</p>")],
    );
    proxy.reply("/api", [Reply::new(200, "")]);
    let steps = "- Verify the page contains \"Proxied\"\n- request: { url: /api }\n- request: { url: \"{other}/\" }\n- navigate: \"{other}/\"\n- Verify the page contains \"Direct\"";
    let project = Project::on_page("<p>Direct</p>", steps);
    let server = proxy.fill("{site}").replace("//", "//ann:Oolong-4417@");
    project.configure(&format!("proxy: {{ server: \"{server}\", bypass: localhost }}")).passes_with(&[]);
    assert_eq!(header(&proxy.requests("/api"), "proxy-authorization"), [format!("Basic {LOGIN}")]);
    assert_eq!(header(&proxy.requests("/"), "proxy-authorization"), [String::new(), format!("Basic {LOGIN}")]);

    project.configure("user_data_dir: profile").passes_with(&[]);
}

#[test]
fn cases_with_other_switches_get_another_browser() {
    let project = Project::on_page("<script>hit(typeof gc)</script>", "- wait: { ms: 1 }").always_in(Channel::Chromium);
    let other = "  - name: other\n    config: { browser_args: [--js-flags=--expose-gc], sandbox: false }\n    steps: [Go to /]\n";
    project.file("suite.yaml", &(project.read("suite.yaml") + other)).passes_with(&["undefined", "function"]);
}
