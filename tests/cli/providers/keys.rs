//! Which key goes to which provider. These only resolve settings, and contact nobody.

use burunner_compiler::plan::Provider;

use super::*;

/// From words such as `provider=grok url=https://a.example key=KEY`.
fn choice(words: &str) -> ModelChoice {
    let get = |name: &str| words.split_whitespace().find_map(|word| word.strip_prefix(name)?.strip_prefix('='));
    ModelChoice {
        provider: get("provider").map(|name| Provider::from_name(name).unwrap()),
        model: get("model").map(String::from),
        temperature: None,
        base_url: get("url").map(String::from),
        api_key: get("key").map(Into::into),
    }
}

/// From words such as `OPENAI_API_KEY=KEY`, with `_` short for `BURUNNER_LLM_`.
fn vars(words: &str) -> Vars {
    let pairs = words.split_whitespace().map(|word| word.split_once('=').unwrap());
    pairs
        .map(|(name, value)| (name.strip_prefix('_').map_or(name.into(), |end| format!("BURUNNER_LLM_{end}")), value))
        .collect()
}

fn settings(flags: &str, variables: &str, file: &str, case: &str) -> Result<ModelSettings, ModelError> {
    let (flags, vars) = (choice(flags), vars(variables));
    ModelSettings::resolve(&flags, &choice(file), &vars)?.for_case(&flags, &choice(&format!("{case} {file}")), &vars)
}

#[test]
fn a_key_goes_only_to_the_provider_and_address_that_it_is_for() {
    // Flags, variables, the file's config, the case's config, and the key that is sent.
    for (flags, variables, file, case, key) in [
        ("", "OPENAI_API_KEY=openais-key", "", "", "openais-key"),
        ("", "OPENAI_API_KEY=openais-key _API_KEY=shared-key", "", "", "shared-key"),
        ("key=flags-key", "_API_KEY=shared-key", "key=files-key", "", "flags-key"),
        ("", "_API_KEY=shared-key", "key=files-key", "", "files-key"),
        ("provider=google", "GEMINI_API_KEY=geminis-key", "", "", "geminis-key"),
        // Another provider.
        ("provider=grok", "OPENAI_API_KEY=openais-key", "", "", ""),
        ("provider=grok", "_API_KEY=shared-key", "", "", "shared-key"),
        ("provider=grok", "_API_KEY=shared-key XAI_API_KEY=groks-key", "", "", "groks-key"),
        ("provider=grok", "_API_KEY=shared-key _PROVIDER=openai", "", "", ""),
        ("provider=grok", "", "provider=openai key=files-key", "", ""),
        ("", "_API_KEY=shared-key", "provider=grok", "", "shared-key"),
        ("", "_API_KEY=shared-key", "", "provider=grok", ""),
        ("key=flags-key", "", "", "provider=grok", ""),
        ("", "", "key=files-key", "provider=grok", ""),
        ("key=flags-key", "", "key=files-key", "provider=grok", ""),
        ("", "", "key=files-key", "provider=grok key=cases-key", "cases-key"),
        ("", "_API_KEY=shared-key _BASE_URL=https://gate.example", "", "provider=grok", "shared-key"),
        // Another address.
        ("url=https://gate.example", "OPENAI_API_KEY=openais-key", "", "", "openais-key"),
        ("", "OPENAI_API_KEY=openais-key OPENAI_BASE_URL=https://gate.example", "", "", "openais-key"),
        ("", "OPENAI_API_KEY=openais-key", "url=https://gate.example", "", ""),
        ("", "MOONSHOT_API_KEY=kimis-key", "provider=moonshot url=https://api.moonshot.ai/v1", "", "kimis-key"),
        ("", "_API_KEY=shared-key", "url=https://gate.example", "", "shared-key"),
        ("", "_API_KEY=shared-key", "", "url=https://gate.example", ""),
        ("", "_API_KEY=shared-key _BASE_URL=https://gate.example", "url=https://gate.example/v2", "", "shared-key"),
        ("", "_API_KEY=shared-key _BASE_URL=https://gate.example", "url=https://other.example", "", ""),
    ] {
        let sent = settings(flags, variables, file, case).unwrap().secrets().concat();
        assert_eq!(sent, key, "{flags} | {variables} | {file} | {case}");
    }
}

#[test]
fn a_model_named_for_one_provider_is_not_asked_of_another() {
    let model = |flags| settings(flags, "_PROVIDER=openai _MODEL=gpt-5", "", "").unwrap().model().to_owned();
    assert_eq!([model(""), model("provider=alibaba"), model("model=o3")], ["gpt-5", "qwen-plus", "o3"]);
}

#[test]
fn what_is_missing_or_wrong_is_named() {
    for (variables, case, says) in [
        ("", "", "set BURUNNER_LLM_API_KEY or OPENAI_API_KEY"),
        ("_API_KEY=k", "provider=deepseek", "is for another provider or address; set DEEPSEEK_API_KEY"),
        ("_API_KEY=k _PROVIDER=azure_openai", "", "set BURUNNER_LLM_BASE_URL"),
        ("_API_KEY=k _PROVIDER=ibm", "", "set BURUNNER_IBM_PROJECT_ID"),
        ("_PROVIDER=opnai", "", r#"BURUNNER_LLM_PROVIDER is "opnai"; expected one of openai,"#),
        ("_TEMPERATURE=warm", "", "BURUNNER_LLM_TEMPERATURE"),
        ("_TIMEOUT=0", "", "BURUNNER_LLM_TIMEOUT"),
        ("_BASE_URL=localhost:8000", "", "is not an http(s):// URL"),
    ] {
        let error = settings("", variables, "", case).and_then(|settings| settings.ready()).unwrap_err();
        assert!(error.is_final() && error.to_string().contains(says), "{error}");
    }
}

#[test]
fn ollama_needs_no_key_and_is_found_through_its_own_variable() {
    let site = Site::start();
    site.reply("/api/chat", [Reply::new(200, json!({ "message": { "content": "OK" } }))]);
    let host = site.fill("{site}").replace("http://", "");
    let bench =
        Bench::with("ollama", &[("BURUNNER_LLM_BASE_URL", ""), ("BURUNNER_LLM_API_KEY", ""), ("OLLAMA_HOST", &host)]);
    assert_eq!(bench.ask(&question()).unwrap().text, "OK");
    assert!(!site.requests("/api/chat")[0].headers.contains_key("authorization"));
}
