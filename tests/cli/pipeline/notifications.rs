use super::*;

const HOOK: &str = "/hook/t0ken-in-path";

/// A project whose cases of these names fail at once.
fn failing(names: &[String]) -> Project {
    let case = |name| json!({ "name": name, "variables": { "n": 1 }, "steps": [{ "assert": "n == 2" }] });
    let project = Project::new();
    project.file("suite.yaml", &json!({ "cases": names.iter().map(case).collect::<Value>() }).to_string());
    project
}

fn notify(project: &Project, channel: &str, reply: Reply) -> Outcome {
    project.site.reply(HOOK, [reply]);
    let webhook = format!("{{site}}{HOOK}?key=t0ken-in-query");
    let variables = [
        ("BURUNNER_NOTIFY_CHANNEL", channel),
        ("BURUNNER_NOTIFY_WEBHOOK", &webhook),
        ("BURUNNER_NOTIFY_SECRET", "SECt0ken"),
    ];
    run_with(project, "run suite.yaml", &variables).never_says("t0ken")
}

#[test]
fn each_channel_gets_its_own_message_in_which_a_name_is_only_text() {
    let project = failing(&["<@all> <!channel> [a](b) *c*\n# d".into()]);
    let changing = regex::Regex::new(r#""\d{10}"|"[\w+/]{43}="|\d{13}&sign=[\w%]+|\d+s\\n"#).unwrap();
    let receipts =
        [("WeCom", r#"{"errcode":0}"#), ("feishu", r#"{"code":0}"#), ("dingtalk", r#"{"errcode":0}"#), ("slack", "ok")];
    let posts = receipts.map(|(channel, receipt)| {
        notify(&project, channel, Reply::new(200, receipt)).exits(1).never_says("notification");
        let [post] = &project.site.requests(HOOK)[..] else { panic!("{channel} was not called once") };
        changing.replace_all(&format!("{}\n{}\n", post.uri, post.body), "…").into_owned()
    });
    insta::assert_snapshot!(posts.join("\n"));
}

#[test]
fn a_refusal_is_logged_without_the_url_and_changes_no_exit_code() {
    let project = Project::on_page("", "- press: Enter");
    for (channel, status, reply, says) in [
        ("wecom", 200, r#"{"errcode":93000,"errmsg":"invalid webhook url, key t0ken-in-query"}"#, "93000"),
        ("feishu", 200, r#"{"code":19021,"msg":"sign match fail for t0ken-in-path"}"#, "19021"),
        ("dingtalk", 200, "<h1>Sign in to the proxy</h1>", "Sign in"),
        ("slack", 404, "no_service", "HTTP 404: no_service"),
        ("teams", 200, "", "expected wecom, feishu, dingtalk or slack"),
    ] {
        notify(&project, channel, Reply::new(status, reply)).exits(0).says("notification").says(says);
    }
}

#[test]
fn many_long_names_fit_the_smallest_limit() {
    let project = failing(&(0..12).map(|number| format!("{number}{}", "<长😀".repeat(300))).collect::<Vec<_>>());
    notify(&project, "wecom", Reply::new(200, r#"{"errcode":0}"#)).exits(1);
    let message = project.site.requests(HOOK)[0].json();
    let content = message["markdown"]["content"].as_str().unwrap();
    assert!(content.len() <= 4096 && content.contains("失败: 12") && content.ends_with("(+2)"), "{content}");
}
