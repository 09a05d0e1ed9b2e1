//! The examples run as their README says.

mod changes;

use std::fs;
use std::path::Path;

use burunner_compiler::plan::Channel;

use crate::support::Project;

/// A project with a copy of the shop in `shop/`, so that no test can write to the repository.
fn shop() -> Project {
    let project = Project::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/shop"), &project.path("shop"));
    project
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

#[test]
fn the_examples_have_no_warning_and_need_no_model() {
    let project = Project::new();
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples");
    project.finish(project.command("check --strict --frozen").arg(examples)).exits(0);
}

#[test]
fn every_case_passes_with_evidence_and_without_a_key() {
    let project = shop();
    let mut command = project.command("run shop --frozen --require-evidence");
    let outcome = project.finish(command.env_remove("BURUNNER_LLM_API_KEY")).exits(0).never_says("kettle-42");
    assert_eq!(outcome.statuses(), ["passed"; 16]);
}

#[test]
fn what_was_recorded_in_chromium_passes_in_firefox() {
    let outcome = shop().always_in(Channel::Firefox).run("run shop --frozen --require-evidence --html report.html");
    assert_eq!(outcome.exits(0).says("Browser=firefox").statuses(), ["passed"; 16]);
}

#[test]
fn no_planted_fault_survives() {
    shop().run("challenge shop -p 2").exits(0).says("Score: 100%").never_says("warning").never_says("no score");
}

#[test]
fn the_flow_is_verified_by_its_mock_and_by_the_browser() {
    let project = shop();
    project.run("dryrun shop/flow.json --mock shop/flow.mock.json").exits(0).says("clicks: 2");
    project.run("verify shop/flow.json --mock shop/flow.mock.json").exits(0).says("\nVERIFIED");
    project.run("verify shop/flow.json").exits(0).says("\nVERIFIED");
}

#[test]
fn the_feature_file_and_the_sheet_import_and_pass() {
    let project = shop();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/import"), &project.path("import"));
    project.run("import import/shop.feature --include import/english.yaml -o new/en.yaml").exits(0).says("0 warnings");
    project.run("import import/cases.csv --include import/chinese.yaml -o new/zh.yaml").exits(0).says("0 warnings");
    project.run("check new --strict --frozen").exits(0);
    assert_eq!(project.run("run new --frozen --require-evidence").exits(0).statuses(), ["passed"; 5]);
}
