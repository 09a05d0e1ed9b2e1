//! `looks_like`: pictures and their baselines.

use std::fs;

use crate::support::{Outcome, Project};

fn quick(html: &str, check: &str) -> Project {
    let project = Project::on_page(html, &format!("- assert: {{ {check} }}"));
    project.file(
        "suite.yaml",
        &project.read("suite.yaml").replace("step_timeout: 3", "step_timeout: 1, viewport: 320x240"),
    );
    project
}

impl Project {
    fn showing(&self, html: &str, flags: &str) -> Outcome {
        self.site.page("/", html);
        self.run(&format!("run suite.yaml {flags}"))
    }

    fn baseline(&self) -> Vec<u8> {
        let mut files = fs::read_dir(self.path("suite.baselines")).unwrap();
        fs::read(files.next().unwrap().unwrap().path()).unwrap()
    }
}

fn card(colour: &str, content: &str) -> String {
    format!("<div id=c style='width:200px;height:100px;background:{colour}'>{content}</div>")
}

#[test]
fn a_baseline_is_written_compared_and_renewed() {
    let project = quick(&card("#fff", "9.50"), "selector: '#c', looks_like: a/b");
    let missing = format!("there is no baseline suite.baselines/a%2Fb-{}-", project.browser);
    project.run("run suite.yaml --frozen").exits(1).says(&missing);
    assert!(!project.path("suite.baselines").exists());
    project.run("run suite.yaml").exits(0).says("wrote the baseline").says("unverified");
    project.run("run suite.yaml --frozen").exits(0).never_says("unverified");

    let before = project.baseline();
    project.showing(&card("#f4f4f4", "9.50"), "").exits(1);
    let outcome = project.showing(&card("#fff", "8.50"), "").exits(1).says("pixels differ");
    let names: Vec<_> = outcome.results[0]["attachments"].as_array().unwrap().iter().map(|it| &it["name"]).collect();
    assert_eq!(names, ["Expected", "Actual", "Difference", "Failure screenshot"]);
    assert_eq!(project.baseline(), before);

    project.run("run suite.yaml --update").exits(0).says("wrote the baseline");
    project.run("run suite.yaml --frozen").exits(0);
}

#[test]
fn masks_and_a_tolerance_excuse_only_what_they_name() {
    let page = |time: &str, dot: u8| {
        card(
            "#06c",
            &format!(
                "<p id=t style=margin:0>{time}</p><div style='width:{dot}px;height:{dot}px;background:#f00'></div>"
            ),
        )
    };
    let project = quick(&page("10:01", 0), "selector: '#c', looks_like: card, mask: ['#t'], tolerance: 1%");
    project.run("run suite.yaml").exits(0);
    project.showing(&page("23:59", 10), "--frozen").exits(0);
    project.showing(&page("10:01", 20), "--frozen").exits(1).says("400 pixels differ");
    project.showing(&page("10:01", 0).replace("height:100px", "height:101px"), "--frozen").exits(1).says("200×101");

    quick(&page("10:01", 0), "selector: '#t', looks_like: card, mask: '#c'")
        .run("run suite.yaml")
        .exits(1)
        .says("proves nothing");
}

#[test]
fn what_is_beyond_the_viewport_counts_and_shows_no_secret() {
    let page = |end: &str, key: &str| {
        format!(
            "<meta name=viewport content='width=device-width'><main><div style=height:900px></div><p>{end}</p><p style=font-family:monospace>{key}</p></main>"
        )
    };
    for (check, config) in [
        ("looks_like: all", "color_scheme: light"),
        ("selector: main, looks_like: all", "device: Pixel 8, browser_channel: chromium"),
    ] {
        let project = quick(&page("End", "Kq7-11111"), check);
        project.configure(config);
        project
            .file("suite.yaml", &format!("secrets: {{ a: Kq7-11111, b: Zp3-22222 }}\n{}", project.read("suite.yaml")));
        project.run("run suite.yaml").exits(0);
        project.showing(&page("End", "Zp3-22222"), "--frozen").exits(0);
        project.showing(&page("Fin", "Kq7-11111"), "--frozen").exits(1).says("pixels differ");
    }
}

#[test]
fn a_spinner_and_a_caret_hold_still_but_a_counter_does_not() {
    let spinner = "<style>@keyframes s { to { rotate: 1turn } } b { display: inline-block; animation: s 1.3s infinite }</style><b>Wait</b><input autofocus>";
    let project = quick(spinner, "looks_like: page");
    project.run("run suite.yaml").exits(0);
    project.run("run suite.yaml --frozen").exits(0);
    project
        .showing("<p id=p>0</p><script>setInterval(() => p.textContent++, 10)</script>", "--update")
        .exits(1)
        .says("never held still");
}

#[test]
fn cases_that_share_a_baseline_cannot_renew_it_in_turn() {
    let project = quick(&card("#06c", ""), "selector: '#c', looks_like: card");
    let again = "      - script: c.style.background = 'red'\n      - assert: { selector: '#c', looks_like: card }\n";
    project.file("suite.yaml", &(project.read("suite.yaml") + again));
    project.run("run suite.yaml --update").exits(1).says("pixels differ").says("wrote the baseline");
}
