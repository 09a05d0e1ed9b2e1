use super::*;

#[test]
fn failures_are_annotated_and_summarised() {
    let project = mixed();
    project.file("summary.md", "An earlier step\n");
    let workspace = project.path("").canonicalize().unwrap();
    let (repository, folder) = (workspace.parent().unwrap(), workspace.file_name().unwrap());
    let variables = [
        ("GITHUB_ACTIONS", "true"),
        ("GITHUB_STEP_SUMMARY", "summary.md"),
        ("GITHUB_WORKSPACE", repository.to_str().unwrap()),
    ];
    let output =
        run_with(&project, "run suite.yaml", &variables).exits(1).stdout.replace(folder.to_str().unwrap(), "e2e");
    let commands: Vec<_> = output.lines().filter(|line| line.starts_with("::")).collect();
    insta::assert_snapshot!(steady(&format!("{}\n\n{}", commands.join("\n"), project.read("summary.md"))));
}
