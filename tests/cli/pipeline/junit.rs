use super::*;

#[test]
fn a_report_reads_like_this() {
    let project = mixed();
    project.run("run suite.yaml -p 2 --junit reports/junit.xml").exits(1);
    insta::assert_snapshot!(steady(&project.read("reports/junit.xml")));
}

#[test]
fn a_flaky_case_is_one_test_with_its_earlier_attempt() {
    let project = flaky();
    project.run("run suite.yaml --retry 1 --junit junit.xml").exits(0);
    let xml = project.read("junit.xml");
    assert_eq!(["<testcase ", "<flakyError ", "<error "].map(|tag| xml.matches(tag).count()), [1, 1, 0], "{xml}");
}
