//! What the headless shell and the full browsers would each do in their own way.

use std::collections::BTreeSet;

use burunner_compiler::plan::Channel;
use burunner_runtime::browser::{Launch, locate};

use crate::support::{Project, Reply};

/// The command line for the build that a headless run prefers, and for the one that has windows if that is another.
fn in_each_build(project: &Project) -> BTreeSet<String> {
    BTreeSet::from([true, false].map(|headless| {
        let channel = project.browser;
        let launch = Launch { channel, headless, path: None, cdp_url: None, user_data_dir: None, keep_open: false };
        format!("run suite.yaml --browser-path {}", locate(&launch).unwrap().display())
    }))
}

fn with_export(project: Project) -> Project {
    project.site.reply("/rows.csv", [Reply::new(200, "a,b").header("content-disposition", "attachment")]);
    project
}

#[test]
fn a_tab_that_opens_for_a_download_closes_again() {
    let page = "<button onclick=\"window.open('/rows.csv')\">Open</button><a href=/rows.csv target=_blank>Link</a>
        <button onclick=\"window.open(window.URL.createObjectURL(new Blob(['%PDF-1.4'], { type: 'application/pdf' })))\">PDF</button>
        <button onclick=\"const tab = window.open(); setTimeout(() => tab.location = '/rows.csv', 200)\">Later</button>
        <button onclick=hit('home')>Next</button>";
    let steps = ["Open", "Link", "PDF", "Later"]
        .map(|name| format!("- click: {{ text: {name} }}\n- click: {{ text: Next }}\n"));
    let project = with_export(Project::on_page(page, &steps.concat()));
    project.file(
        "suite.yaml",
        &(project.read("suite.yaml") + "    expect: [{ kind: artifact_exists, path: rows.csv }]\n"),
    );
    for command in in_each_build(&project) {
        project.run(&command).exits(0);
        assert_eq!(project.site.hits(), ["home"; 4]);
    }
}

#[test]
fn an_absence_is_judged_on_the_page_that_asked_for_the_download() {
    let page =
        "<button onclick=\"window.open('/rows.csv'); p.textContent = 'Export error'\">Export</button><p id=p></p>";
    let project =
        with_export(Project::on_page(page, "- Click \"Export\"\n- Verify the page does not contain \"Export error\""));
    for command in in_each_build(&project) {
        project.run(&format!("{command} --step-timeout 2")).exits(1).never_says("blank");
    }
}

#[test]
fn a_tab_in_use_stays_when_it_downloads() {
    let page = "<button onclick=\"const tab = window.open().document;
        tab.write('<a href={site}/rows.csv>Get</a><p>Still here'); tab.close()\">Open</button>";
    let steps = "- click: { text: Open }\n- click: { text: Get }\n- wait: { ms: 200 }\n- click: { text: Still here }";
    // Firefox itself empties a tab that was only written into.
    with_export(Project::on_page(page, steps)).always_in(Channel::Chromium).passes_with(&[]);
}

#[test]
fn a_page_may_write_to_the_clipboard_and_not_read_it() {
    let page = "<button onclick=\"navigator.clipboard.writeText('A-17').then(() => navigator.clipboard.readText()
        .catch(() => p.textContent = 'Copied'))\">Copy</button><p id=p></p><input aria-label=Code>";
    let steps = "
        - click: { text: Copy }
        - wait: { text: Copied }
        - click: { label: Code }
        - press: ControlOrMeta+V
        - assert: { label: Code, value: A-17 }";
    // Firefox lets a site read what it has copied itself.
    let project = Project::on_page(page, steps).always_in(Channel::Chromium);
    for command in in_each_build(&project) {
        project.run(&command).exits(0);
    }
}
