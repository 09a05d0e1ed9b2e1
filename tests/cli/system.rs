//! What the machine can do to a run, and what a served folder gives out.

#![cfg(unix)]

use std::io::{Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use burunner_compiler::plan::Channel;
use burunner_runtime::browser::{Launch, locate};

use crate::support::{Outcome, Project, Reply};

/// The binary with `args`, started by a shell that has first run `setup`.
fn after_shell(project: &Project, setup: &str, args: &str) -> Command {
    let burunner = project.command(args);
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{setup}; exec \"$@\""), "sh"]).arg(burunner.get_program()).args(burunner.get_args());
    shell.env_clear().envs(burunner.get_envs().filter_map(|(name, value)| Some((name, value?))));
    shell.current_dir(project.path(""));
    shell
}

/// Starts a run, and waits until it asks for `path`.
fn start(project: &Project, command: &mut Command, path: &str) -> Child {
    let mut run = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    while project.site.requests(path).is_empty() {
        assert!(run.try_wait().unwrap().is_none(), "the run ended early");
        thread::sleep(Duration::from_millis(20));
    }
    run
}

pub fn signal(name: &str, process: &str) {
    assert!(Command::new("kill").args(["-s", name, "--", process]).status().unwrap().success());
}

fn finish(project: &Project, run: Child) -> Outcome {
    Outcome::new(run.wait_with_output().unwrap(), &project.path("allure-results"))
}

#[test]
fn a_run_needs_no_more_stack_than_windows_gives() {
    let project = Project::on_page("<h1>Tea</h1>", "- assert: { role: heading, equals: Tea }");
    project.finish(&mut after_shell(&project, "ulimit -S -s 1024", "run suite.yaml")).exits(0);
}

#[test]
fn a_run_under_nohup_outlives_its_terminal() {
    let project = Project::on_page("", "- assert: { role: heading, equals: Late }");
    project.site.reply("/", [Reply::html("<h1>Late</h1>").after_ms(500)]);
    let run = start(&project, &mut after_shell(&project, "trap '' HUP", "run suite.yaml"), "/");
    signal("HUP", &run.id().to_string());
    finish(&project, run).exits(0);
}

#[test]
fn a_write_that_fails_half_way_leaves_the_old_file_and_no_draft() {
    let project = Project::new();
    let suite = format!("[{{ name: c, skip: later, descripton: {}, steps: [assert: 1 < 2] }}]", "long".repeat(1000));
    project.file("typo.yaml", &suite).file("suite.yaml", &suite.replace("descripton", "description"));
    project.file("plan.json", "the old plan");
    // A limit on the size of files makes a write fail just as a full disk does.
    for (args, code) in [("compile suite.yaml", 2), ("check typo.yaml --fix", 2), ("run suite.yaml", 1)] {
        project.finish(&mut after_shell(&project, "trap '' XFSZ; ulimit -f 4", args)).exits(code).says("cannot write");
    }
    assert_eq!([project.read("plan.json"), project.read("typo.yaml")], ["the old plan".into(), suite]);
    let files = ["", "allure-results"].iter().flat_map(|folder| fs::read_dir(project.path(folder)).unwrap());
    let names: Vec<_> = files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    assert!(!names.iter().any(|name| name.contains("tmp") || name.contains("-result.")), "{names:?}");
}

#[test]
fn a_served_folder_gives_out_only_its_own_visible_files_to_loopback_names() {
    let project = Project::new();
    for name in ["site/a.txt", "site/.env", "site/.git/config", "site/.well-known/b", "site/in/c", "outside.txt"] {
        project.file(name, "content");
    }
    let links =
        [("a.txt", "alias"), (".env", "env"), ("../outside.txt", "out"), ("../../outside.txt", "in/index.html")];
    links.iter().for_each(|(to, link)| symlink(to, project.path("site").join(link)).unwrap());
    project.file("site/index.html", "<script>new Image().src = '{site}/port?' + location.port</script>");
    project
        .file("suite.yaml", "config: { serve: site }\ncases: [{ name: c, steps: [navigate: /, wait: { ms: 60000 }] }]");
    let run = start(&project, &mut project.command("run suite.yaml"), "/port");
    let port = project.site.requests("/port")[0].uri.query().unwrap().to_owned();
    let is_given = |host: &str, path: &str| {
        let (mut stream, mut reply) = (TcpStream::connect(format!("127.0.0.1:{port}")).unwrap(), String::new());
        write!(stream, "GET {path} HTTP/1.1\r\nHost: {host}:{port}\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_string(&mut reply).unwrap();
        reply.ends_with("content")
    };
    let public = ["/a.txt", "/alias", "/.well-known/b", "/in/c"].map(|path| is_given("localhost", path));
    let private = ["/.env", "/%2Eenv", "/.git/config", "/env", "/out", "/in/"].map(|path| is_given("127.0.0.1", path));
    let to_another_name = is_given("shop.test", "/a.txt");
    signal("TERM", &run.id().to_string());
    finish(&project, run).exits(143);
    assert_eq!((public, private, to_another_name), ([true; 4], [false; 6], false));
}

/// Writes a shell script to start in place of the browser. `$REAL` is the real one.
pub fn wrap_browser(project: &Project, script: &str) {
    let path = std::env::var_os("BURUNNER_BROWSER_PATH").map(Into::into);
    let launch = Launch {
        channel: Channel::Chromium,
        headless: true,
        path,
        cdp_url: None,
        user_data_dir: None,
        keep_open: false,
    };
    project.file("browser", &format!("#!/bin/sh\nREAL='{}'\n{script}\n", locate(&launch).unwrap().display()));
    fs::set_permissions(project.path("browser"), fs::Permissions::from_mode(0o755)).unwrap();
}

fn two_cases(first: &str) -> Project {
    let project = Project::new();
    project.site.page("/", "<h1>Home</h1>");
    project.file(
        "suite.yaml",
        &format!(
            "config: {{ base_url: '{{site}}' }}\ncases:\n- {{ name: a, {first} }}\n\
             - {{ name: b, steps: [assert: {{ role: heading, equals: Home }}] }}"
        ),
    );
    project
}

#[test]
fn a_browser_that_refuses_to_start_ends_the_run_with_the_remedy() {
    let project = two_cases("steps: [navigate: /]");
    for (script, remedy) in [
        (
            "echo '[FATAL] No usable sandbox! Update your kernel' >&2; exit 133",
            "--no-sandbox or set BURUNNER_NO_SANDBOX",
        ),
        ("echo 'DevTools remote debugging requires a non-default data directory.' >&2; sleep 99", "`user_data_dir`"),
    ] {
        wrap_browser(&project, script);
        let outcome = project.run("run suite.yaml --browser-path ./browser --retry 2").exits(2).says(remedy);
        assert_eq!(outcome.statuses(), ["skipped", "skipped"]);
        project.run("doctor --browser-path ./browser").exits(2).says(remedy);
    }
}

#[test]
fn the_sandbox_is_turned_off_by_a_flag_or_a_variable() {
    let project = two_cases("steps: [navigate: /]");
    wrap_browser(&project, r#"echo "$@" >flags; exec "$REAL" "$@""#);
    for (flag, variable) in [("--no-sandbox", ""), ("", "true")] {
        let mut run = project.command(&format!("run suite.yaml --browser-path ./browser {flag}"));
        project.finish(run.env("BURUNNER_NO_SANDBOX", variable)).exits(0);
        assert!(project.read("flags").contains("--no-sandbox"));
    }
    project.finish(project.command("run suite.yaml").env("BURUNNER_NO_SANDBOX", "perhaps")).exits(2);
}

#[test]
fn a_browser_that_hangs_is_replaced() {
    let project = two_cases("config: { step_timeout: 1 }, steps: [navigate: /, navigate: /slow]");
    project.site.reply("/slow", [Reply::html("").after_ms(60_000)]);
    wrap_browser(&project, r#"echo $$ >>started; exec "$REAL" "$@""#);
    let run = start(&project, &mut project.command("run suite.yaml --browser-path ./browser"), "/slow");
    signal("STOP", &format!("-{}", project.read("started").trim()));
    assert_eq!(finish(&project, run).exits(1).says("the browser hangs").statuses(), ["broken", "passed"]);
    assert_eq!(project.read("started").lines().count(), 2);
}

#[test]
fn the_full_browser_starts_under_a_long_tmpdir() {
    // A profile is what makes it the full browser, and not the headless shell.
    let project = two_cases("config: { user_data_dir: profile }, steps: [navigate: /]");
    let folder = project.path("long".repeat(25));
    fs::create_dir(&folder).unwrap();
    project.finish(project.command("run suite.yaml -k a").env("TMPDIR", &folder)).exits(0);
}

#[cfg(target_os = "linux")]
#[test]
fn doctor_finds_a_font_without_fontconfigs_tools() {
    let project = Project::new();
    project.file(".fonts/wqy-microhei.ttc", "");
    let mut doctor = project.command("doctor --browser-path ./none");
    project.finish(doctor.env("PATH", project.path("")).env("HOME", project.path(""))).says("Chinese can be drawn");
}
