//! `burunner report`. These cases need no browser.

use std::fs;

use serde_json::Value;

use crate::support::Project;

fn sums(second: u32) -> Project {
    let project = Project::new();
    write_sums(&project, second);
    project
}

fn write_sums(project: &Project, second: u32) {
    let case = |name: &str, sum: u32| format!("  - {{ name: {name}, steps: [assert: 1 + 1 == {sum}] }}\n");
    project.file("suite.yaml", &format!("cases:\n{}{}{}", case("a", 2), case("it's b", second), case("c", 2)));
}

fn results(report: &Value) -> Vec<String> {
    let result = |case: &Value| format!("{} {}", case["name"].as_str().unwrap(), case["status"].as_str().unwrap());
    let mut results: Vec<_> = report["cases"].as_array().unwrap().iter().map(result).collect();
    results.sort();
    results
}

#[test]
fn shards_are_merged_and_a_case_shows_its_latest_result() {
    let project = sums(3);
    for shard in 1..=4 {
        project.run(&format!("run suite.yaml --shard {shard}/4 --results-dir r{shard}"));
    }
    project.run("report r1 r2 r3 r4 r1 -o report.html").exits(0).says("Report of 3 cases: report.html");
    let report = project.report();
    assert_eq!(results(&report), ["a passed", "c passed", "it's b failed"]);

    write_sums(&project, 2);
    let failed = report["cases"].as_array().unwrap().iter().find(|case| case["status"] == "failed").unwrap();
    assert_eq!(failed["command"], r"burunner run suite.yaml --case='it'\''s b'");
    project.finish(project.command("run suite.yaml --results-dir again").arg("--case=it's b")).exits(0);
    project.run("report again r1 r2 r3").exits(0);
    assert_eq!(results(&project.report()), ["a passed", "c passed", "it's b passed"]);
}

#[test]
fn the_report_of_a_run_is_the_one_that_its_folder_gives() {
    let project = sums(3);
    project.run("run suite.yaml --html out/own.html --results-dir r").exits(1).says("Report: out/own.html");
    project.run("report r").exits(0);
    assert!(project.read("out/own.html") == project.read("report.html"));
}

#[test]
fn a_killed_run_is_shown_as_incomplete_however_its_file_was_saved() {
    let project = sums(2);
    project.run("run suite.yaml --events all.jsonl").exits(0);
    let events = project.read("all.jsonl");
    let cut = &events[..events.rfind("\"full_name\"").unwrap()];
    project.file("cut.jsonl", &format!("\u{feff}{}", cut.replace('\n', "\r\n")));
    project.run("report cut.jsonl").exits(0);
    let report = project.report();
    assert_eq!(results(&report), ["a passed", "it's b passed"]);
    assert_eq!((&report["runs"][0]["missing"], &report["runs"][0]["seconds"]), (&1.into(), &Value::Null));
}

#[test]
fn what_holds_no_run_is_refused_and_nothing_is_overwritten() {
    let project = sums(2);
    project.run("run suite.yaml --events good.jsonl").exits(0);
    let (events, suite) = (project.read("good.jsonl"), project.read("suite.yaml"));
    fs::create_dir(project.path("empty")).unwrap();
    project.file("later.jsonl", &events.replace("\"version\":1", "\"version\":9"));
    project.file("torn.jsonl", &events.replacen("\"attempt_finished\"", "", 1));
    for (args, words) in [
        ("report good.jsonl empty", "empty holds no results"),
        ("report nowhere", "cannot read nowhere"),
        ("report later.jsonl", "line 1: events of version 9 need a later burunner"),
        ("report torn.jsonl", "torn.jsonl: line 4: this is not an event of a run"),
        ("report good.jsonl -o good.jsonl", "choose another file"),
        ("report good.jsonl -o suite.yaml", "suite.yaml is a suite"),
        ("run --html suite.yaml suite.yaml", "suite.yaml is a suite"),
        ("run --junit suite.yaml suite.yaml", "suite.yaml is a suite"),
        ("run --save-mock suite.yaml suite.yaml", "suite.yaml is a suite"),
        ("run suite.yaml --html empty", "cannot write empty"),
    ] {
        project.run(args).exits(2).says(words);
    }
    assert!(!project.path("report.html").exists());
    assert_eq!((project.read("good.jsonl"), project.read("suite.yaml")), (events, suite));
}
