use std::fs;
use std::path::Path;

use regex::Regex;

use crate::support::markdown::{pages, root};

/// The page without its fenced blocks, in which `#` is no heading.
fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

/// The anchors that GitHub gives to the headings.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|it| it.is_alphanumeric() || "-_".contains(*it)).collect()
    };
    prose(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

/// The links of a page into this repository.
fn links(page: &Path) -> Vec<String> {
    let (link, prose) = (Regex::new(r"\]\(([^):]+)\)").unwrap(), prose(page));
    link.captures_iter(&prose).map(|found| found[1].into()).collect()
}

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.into() } else { page.with_file_name(file) };
    target.exists() && (anchor.is_empty() || anchors(&target).iter().any(|it| it == anchor))
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for page in pages() {
        let links = links(&page).into_iter().filter(|link| !leads_somewhere(&page, link));
        broken.extend(links.map(|link| format!("{}: {link}", page.display())));
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

#[test]
fn the_index_names_every_page() {
    let index = root().join("docs/README.md");
    let named: Vec<_> = links(&index).iter().map(|link| index.with_file_name(link)).collect();
    let in_docs = pages().into_iter().filter(|page| page.parent() == index.parent() && *page != index);
    let missing: Vec<_> = in_docs.filter(|page| !named.contains(page)).collect();
    assert!(missing.is_empty(), "{missing:?}");
}
