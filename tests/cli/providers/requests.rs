//! The exact request of each wire format.

use super::*;

/// The request line, the headers that we set, and the body with its keys in the order sent.
fn transcript(request: &Request) -> String {
    let ours = ["authorization", "api-key", "x-api-key", "x-goog-api-key", "anthropic-version", "content-type"];
    let headers =
        ours.iter().filter_map(|name| Some(format!("{name}: {}\n", request.headers.get(*name)?.to_str().ok()?)));
    let body = serde_json::from_str::<Value>(&request.body).map_or(request.body.clone(), |json| format!("{json:#}"));
    format!("{}\n{}\n{body}\n", request.uri, headers.collect::<String>())
}

fn asked(provider: &str) -> Bench {
    let bench = Bench::new(provider);
    bench.ask(&question()).unwrap_err();
    bench
}

#[test]
fn each_format_sends_exactly_this() {
    for provider in ["openai", "azure_openai", "anthropic", "google", "ollama", "ibm", "deepseek"] {
        let bench = asked(provider);
        let requests = [bench.site.requests(IAM), bench.requests()].concat();
        insta::assert_snapshot!(provider, requests.iter().map(transcript).collect::<Vec<_>>().join("\n"));
    }
}

#[test]
fn the_other_providers_differ_from_openai_only_in_these_fields() {
    let differences = |provider| {
        let mut body = asked(provider).requests()[0].json();
        body["response_format"] = body["response_format"]["type"].take();
        body.as_object_mut().unwrap().retain(|name, _| name != "messages" && name != "model");
        format!("{provider} {body}\n")
    };
    let providers = ["grok", "mistral", "alibaba", "modelscope", "moonshot", "siliconflow", "unbound"];
    insta::assert_snapshot!(providers.map(differences).concat(), @r#"
    grok {"temperature":0.0,"response_format":"json_schema"}
    mistral {"temperature":0.0,"response_format":"json_schema"}
    alibaba {"temperature":0.0,"response_format":"json_object","enable_thinking":false}
    modelscope {"temperature":0.0,"response_format":"json_object","enable_thinking":false}
    moonshot {"response_format":"json_object"}
    siliconflow {"temperature":0.0,"response_format":"json_object","enable_thinking":false,"max_tokens":4096}
    unbound {"temperature":0.0,"response_format":"json_schema"}
    "#);
}

#[test]
fn a_free_text_question_asks_for_no_format() {
    let bench = Bench::new("openai").answers([chat_reply("Paris")]);
    assert_eq!(bench.ask(&Question { user: "Capital?".into(), ..Question::default() }).unwrap().text, "Paris");
    let expected = json!({ "model": "m", "messages": [{ "role": "user", "content": "Capital?" }], "temperature": 0.0 });
    assert_eq!(bench.requests()[0].json(), expected);
}

#[test]
fn a_base_url_works_as_people_paste_it() {
    for (provider, given, asked) in [
        ("openai", "/v1/", "/v1/chat/completions"),
        ("openai", "/v1/chat/completions", "/v1/chat/completions"),
        ("openai", "/v1?team=qa", "/v1/chat/completions?team=qa"),
        ("anthropic", "/v1", "/v1/messages"),
        ("anthropic", "/anthropic", "/anthropic/v1/messages"),
        ("google", "/v1beta/", "/v1beta/models/m:generateContent"),
        ("ollama", "/v1", "/api/chat"),
        ("azure_openai", "/openai/v1/", "/openai/v1/chat/completions"),
        ("azure_openai", "/openai", "/openai/deployments/m/chat/completions?api-version=2025-01"),
        (
            "azure_openai",
            "/openai/deployments/d/chat/completions?api-version=9",
            "/openai/deployments/d/chat/completions?api-version=9",
        ),
    ] {
        let url = format!("{{site}}{given}");
        let bench =
            Bench::with(provider, &[("BURUNNER_LLM_BASE_URL", &url), ("BURUNNER_AZURE_API_VERSION", "2025-01")]);
        bench.site.reply(asked.split('?').next().unwrap(), [rejection(400, "arrived")]);
        bench.fails_saying("arrived");
        assert_eq!(bench.site.requests(asked.split('?').next().unwrap())[0].uri, asked);
    }
}

#[test]
fn ollamas_context_grows_to_fit_the_prompt_and_never_shrinks() {
    let bench = Bench::new("ollama").answers([Reply::new(200, json!({ "message": { "content": "{}" } }))]);
    for characters in [10, 12_000, 10] {
        bench.ask(&Question { user: "字".repeat(characters), ..question() }).unwrap();
    }
    assert_eq!(bench.sent("/options/num_ctx"), json!([8192, 32768, 32768]));
}

#[test]
fn ibms_token_is_kept_until_half_its_life_is_over() {
    let bench = Bench::new("ibm").answers([chat_reply("{}")]);
    let token = |value: &str, seconds: u32| Reply::new(200, json!({ "access_token": value, "expires_in": seconds }));
    bench.site.reply(IAM, [token("first", 0), token("second", 3600), token("third", 3600)]);
    for _ in 0..3 {
        bench.ask(&question()).unwrap();
    }
    let sent: Vec<_> = bench.requests().iter().map(|request| request.headers["authorization"].clone()).collect();
    assert_eq!(sent, ["Bearer first", "Bearer second", "Bearer second"]);
}

#[test]
fn the_proxy_of_the_variables_carries_the_request() {
    let target = Site::start();
    target.reply("/chat/completions", [chat_reply("direct")]);
    let ask = |url: &str| {
        let bench = Bench::with("openai", &[("BURUNNER_LLM_BASE_URL", url)]).answers([chat_reply("proxied")]);
        bench.ask(&question()).unwrap().text
    };
    let url = target.fill("{site}");
    assert_eq!(ask(&url), "direct");
    // The same loopback address, in a spelling that is not exempt from the proxy.
    assert_eq!(ask(&url.replace("127.0.0.1", "[::ffff:7f00:1]")), "proxied");
}
