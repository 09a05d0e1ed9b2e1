//! Each kind of file that the README of burunner 0.1.0 shows, held to what its text promises.

use burunner_compiler::plan::{Case, Plan, Provider};

use super::listed;
use crate::support::Project;

fn cases(suite: &str, environment: Option<&str>) -> Vec<Case> {
    let project = Project::new();
    project.file("suite.yaml", suite).run("compile suite.yaml").exits(0);
    Plan::from_json(&project.read("plan.json")).unwrap().cases(environment).unwrap()
}

fn cookies(case: &Case) -> Vec<String> {
    case.script.cookies.iter().map(|cookie| format!("{}={}", cookie.name, cookie.value)).collect()
}

#[test]
fn a_case_overrides_the_config_of_its_file() {
    let suite = "
config:
  llm_provider: openai
  llm_model: gpt-4o
  parallel: 2
cases:
  - name: 下单（必填）
    description: 简述
    tags: [smoke, order]    # 用于过滤
    steps:
      - 第一步：打开购物车
    config:                 # 单用例覆盖
      headless: false
";
    let config = &cases(suite, None)[0].script.config;
    assert_eq!((config.llm_provider, config.parallel, config.headless), (Some(Provider::OpenAi), Some(2), Some(false)));
}

#[test]
fn tags_are_alternatives_in_any_letter_case_and_combine_with_a_name() {
    let project = Project::new();
    project
        .file("s.yaml", "- { name: 登录, tags: [p1, smoke], steps: [甲] }\n- { name: 搜索, tags: [p2], steps: [乙] }");
    assert_eq!(listed(&project, "s.yaml -t P1,p2"), ["登录: 甲", "搜索: 乙"]);
    assert_eq!(listed(&project, "s.yaml -t p1,p2 -k 搜"), ["搜索: 乙"]);
}

#[test]
fn presets_variables_functions_and_every_kind_of_data() {
    let suite = r#"
variables:
  base_url: "https://example.com"
  today: "${today()}"
presets:
  已登录:
    steps: ["访问 ${env.base_url}/login"]
cases:
  - { name: 日期, preset: 已登录, steps: ["验证日期：${today} ${now()} ${now_iso()} ${uuid()} ${random_int(1, 9)}"] }
  - { name: CSV, data_driven: { source: data/a.csv }, steps: ["${keyword}"] }
  - { name: JSON, data_driven: { source: data/a.json }, steps: ["${username} ${password}"] }
  - { name: YAML, data_driven: { source: data/a.yaml }, steps: ["${id}"] }
  - name: 内联
    data_driven:
      data:
        - { email: a@example.com, expect: 成功 }
        - { email: "", expect: 失败 }
    steps: ["<${email}> ${expect}"]
"#;
    let project = Project::new();
    project.file("s.yaml", suite).file("data/a.csv", "keyword,expected\n茶,绿茶\n").file("data/a.yaml", "- id: 7");
    project.file("data/a.json", r#"[{ "username": "ann", "password": "123" }]"#);
    let date =
        "日期: 访问 https://example.com/login | 验证日期：${today} ${now()} ${now_iso()} ${uuid()} ${random_int(1, 9)}";
    let rows =
        ["CSV [0]: 茶", "JSON [0]: ann 123", "YAML [0]: 7", "内联 [0]: <a@example.com> 成功", "内联 [1]: <> 失败"];
    assert_eq!(listed(&project, "s.yaml"), [&[date], &rows[..]].concat());
}

#[test]
fn cookies_add_up_and_environments_inherit_nothing() {
    let suite = r#"
config:
  cookies: [{ name: id, value: "1001", domain: .example.com }]
environments:
  dev:
    variables: { base_url: dev.example.com }
    config: { headless: false, max_steps: 50 }
    cookies: [{ name: env, value: dev, domain: .dev.example.com }]
  staging:
    variables: { base_url: staging.example.com }
cases:
  - name: 首页
    cookies: [{ name: session, value: xyz, domain: .example.com }]
    steps: ["访问 ${env.current.base_url}"]
"#;
    let [dev, staging] = ["dev", "staging"].map(|name| cases(suite, Some(name)).remove(0));
    assert_eq!(
        (cookies(&dev).join(" "), dev.script.config.max_steps),
        ("id=1001 env=dev session=xyz".into(), Some(50))
    );
    assert_eq!((cookies(&staging).join(" "), staging.script.config.max_steps), ("id=1001 session=xyz".into(), None));
}
