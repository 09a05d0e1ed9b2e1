use super::suite;
use crate::limits;

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

#[test]
fn a_suite_that_is_too_large() {
    assert_eq!(suite(vec![b' '; limits::SUITE_BYTES as usize + 1]).codes(), ["limit"]);
}

#[test]
fn nesting() {
    let nested = |depth: usize| suite(format!("x-a: {}{}", "[".repeat(depth - 1), "]".repeat(depth - 1))).codes();
    assert_eq!(
        (nested(limits::NESTING), nested(limits::NESTING + 1), nested(100_000)),
        (vec![], vec!["limit"], vec!["limit"])
    );
    assert_eq!(
        suite(format!("x-0: &a0 1\n{}", lines(99, |n| format!("x-{}: &a{0} [*a{n}]", n + 1)))).codes(),
        ["limit"]
    );
}

#[test]
fn aliases_that_multiply() {
    let levels = lines(30, |n| format!("x-{}: &a{0} [*a{n}, *a{n}]", n + 1));
    assert_eq!(suite(format!("x-0: &a0 text\n{levels}")).codes(), ["limit"]);
}

#[test]
fn chains_of_variables_presets_and_includes() {
    let variables = lines(1000, |n| format!("  v{n}: ${{v{}}}", n + 1));
    assert_eq!(suite(format!("variables:\n{variables}  v1000: end")).codes(), ["limit"]);
    let presets = lines(1000, |n| format!("  p{n}: {{ preset: p{} }}", n + 1));
    assert_eq!(suite(format!("presets:\n{presets}  p1000: {{}}")).codes(), ["limit"]);
    let link =
        |project: super::Project, n: usize| project.file(&format!("{n}.yaml"), format!("include: {}.yaml", n + 1));
    assert_eq!((0..100).fold(suite("include: 0.yaml"), link).codes(), ["limit"]);
}

#[test]
fn variables_that_double_are_not_filled_in() {
    let variables = lines(60, |n| format!("  v{}: ${{v{n}}}${{v{n}}}", n + 1));
    let project = suite(format!("variables:\n  v0: text\n{variables}cases: [{{ name: c, steps: ['${{v60}}'] }}]"));
    assert_eq!(project.listed(), ["c: ${v60}"]);
}

#[test]
fn too_many_cases() {
    let project = |cases| suite(lines(cases, |n| format!("- {{ name: c{n}, data: rows.csv, steps: [x] }}")));
    let codes = |cases| project(cases).file("rows.csv", lines(1001, |n| format!("r{n}"))).codes();
    assert_eq!((codes(1000), codes(1001)), (vec![], vec!["limit"]));
}

#[test]
fn a_list_that_is_too_long() {
    let items = limits::CASES + 1;
    let json = format!("[{}0]", "0,".repeat(items - 1));
    for text in [format!("cases:\n{}", "- a:\n  - b\n".repeat(items)), format!("{{\"cases\": {json}}}"), json] {
        assert_eq!(suite(text).codes(), ["limit"]);
    }
}

#[test]
fn a_list_that_is_read_in_batches_loses_nothing() {
    let case = |n| format!("- {{ name: c{n}, cookies: [{{ name: id, value: hush{n}, domain: a.test }}], steps: [x] }}");
    let cases = lines(1000, case);
    assert_eq!(suite(&cases).listed(), Vec::from_iter((0..1000).map(|n| format!("c{n}: x"))));
    assert!(!suite(&cases).compile().sources[0].public_text().contains("hush"));
    assert_eq!(suite(cases.replace("00, cookies", "00, cookie")).codes(), ["unknown-key"; 9]);
}
