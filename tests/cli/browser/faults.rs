//! When the browser, the page or the network breaks, the case is broken and nothing is left behind.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::support::{Project, Reply};

#[test]
fn a_refused_connection_is_an_error() {
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    for step in [format!("- navigate: http://{closed}/"), "- click: { text: Away }".into()] {
        let project = Project::on_page(&format!("<a href=http://{closed}/>Away</a>"), &step);
        assert_eq!(project.run("run suite.yaml").exits(1).says("_CONNECTION_REFUSED").statuses(), ["broken"]);
    }
}

#[test]
fn a_bad_certificate_is_an_error_unless_it_is_allowed() {
    let project = Project::new();
    let openssl = |args: &str| {
        let mut command = Command::new("openssl");
        command.args(args.split(' ')).current_dir(project.path("")).stdout(Stdio::piped()).stderr(Stdio::null());
        command.spawn().expect("this test needs the openssl program")
    };
    openssl("req -x509 -newkey rsa:2048 -nodes -subj /CN=nobody -keyout key.pem -out cert.pem").wait().unwrap();
    let mut server = openssl("s_server -accept 127.0.0.1:0 -key key.pem -cert cert.pem -www");
    let mut said = BufReader::new(server.stdout.take().unwrap()).lines();
    let address = said.find_map(|line| Some(line.ok()?.strip_prefix("ACCEPT ")?.to_owned())).unwrap();
    let case = |name, lenient| {
        format!(
            "- {{ name: {name}, config: {{ ignore_https_errors: {lenient} }}, steps: [navigate: 'https://{address}/'] }}\n"
        )
    };
    let outcome = project.file("suite.yaml", &(case("strict", false) + &case("lenient", true))).run("run suite.yaml");
    server.kill().and_then(|()| server.wait()).unwrap();
    assert_eq!(outcome.exits(1).says("_CERT").statuses(), ["broken", "passed"]);
}

#[test]
fn an_error_status_is_still_an_answer() {
    let project =
        Project::on_page("", "- navigate: /missing\n- navigate: /sorry\n- assert: { text: Sorry, visible: true }");
    project.site.reply("/sorry", [Reply::new(500, "Sorry")]);
    project.passes_with(&[]);
}

#[test]
fn a_frozen_or_crashed_page_breaks_only_its_own_case() {
    let project = Project::new();
    project.site.page("/", "<button onclick='for (;;);'>Freeze</button>");
    let suite = "
        config: { base_url: '{site}', step_timeout: 1 }
        cases:
          - { name: frozen, steps: [navigate: /, click: { text: Freeze }, assert: { text: Freeze, visible: true }] }
          - name: crashed
            config: { browser_channel: chromium }
            steps: [navigate: /, navigate: 'chrome://crash', assert: { text: Freeze, visible: false }]
          - { name: well, steps: [navigate: /, assert: { text: Freeze, visible: true }] }";
    let outcome =
        project.file("suite.yaml", suite).run("run suite.yaml").exits(1).says("is frozen").says("page crashed");
    assert_eq!(outcome.statuses(), ["broken", "broken", "passed"]);
}

#[test]
fn a_missing_browser_is_found_out_before_any_case() {
    let project = Project::on_page("", "- press: Enter");
    project.run("run suite.yaml --browser-path nowhere/chrome").exits(2).says("there is no browser at");
}

#[cfg(target_os = "linux")]
mod processes {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;
    use std::process::Child;
    use std::time::{Duration, Instant};

    use super::*;

    #[track_caller]
    fn wait_for(condition: impl Fn() -> bool) {
        let started = Instant::now();
        while !condition() {
            assert!(started.elapsed() < Duration::from_secs(60), "it never happened");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// Starts a run with a temporary folder of its own, and waits until its page is open.
    fn start(project: &Project, args: &str) -> Child {
        fs::create_dir(project.path("tmp")).unwrap();
        let run = project.command(args).env("TMPDIR", project.path("tmp")).stdout(Stdio::null()).spawn().unwrap();
        wait_for(|| !project.site.hits().is_empty());
        run
    }

    /// The processes that were told to keep their profile in this project.
    fn browsers(project: &Project) -> Vec<String> {
        let folder = project.path("tmp").display().to_string();
        let processes = fs::read_dir("/proc").unwrap().flatten();
        let ours = processes
            .filter(|it| fs::read_to_string(it.path().join("cmdline")).is_ok_and(|line| line.contains(&folder)));
        ours.map(|process| process.file_name().into_string().unwrap()).collect()
    }

    fn signal(name: &str, processes: &[String]) {
        assert!(!processes.is_empty());
        Command::new("kill").arg(name).args(processes).status().unwrap();
    }

    #[test]
    fn a_killed_browser_is_started_again() {
        let project = Project::on_page("", "- wait: { text: Second try }");
        project.site.reply("/", ["", "Second try"].map(|text| Reply::html(&format!("<script>hit(1)</script>{text}"))));
        let mut run = start(&project, "run suite.yaml --retry 1");
        signal("-KILL", &browsers(&project));
        assert_eq!(run.wait().unwrap().code(), Some(0));
        assert_eq!(project.site.hits().len(), 2);
        assert_eq!(fs::read_dir(project.path("tmp")).unwrap().count(), 0);
    }

    #[test]
    fn no_browser_outlives_a_signal() {
        for (name, code) in [("-INT", Some(130)), ("-TERM", Some(143)), ("-KILL", None)] {
            let project = Project::on_page("<script>hit(1)</script>", "- wait: { ms: 60000 }");
            let mut run = start(&project, "run suite.yaml");
            assert!(!browsers(&project).is_empty());
            signal(name, &[run.id().to_string()]);
            assert_eq!(run.wait().unwrap().code(), code);
            wait_for(|| browsers(&project).is_empty());
            assert!(code.is_none() || fs::read_dir(project.path("tmp")).unwrap().count() == 0);
        }
    }

    #[test]
    fn a_browser_that_will_not_start_is_quoted() {
        let project = Project::on_page("", "- press: Enter");
        project.file("browser", "#!/bin/sh\necho 'libnss3.so is missing' >&2");
        fs::set_permissions(project.path("browser"), fs::Permissions::from_mode(0o755)).unwrap();
        project.run("run suite.yaml --browser-path ./browser").exits(1).says("libnss3.so is missing");
    }
}
