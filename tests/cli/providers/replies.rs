//! What each wire format's replies are read as.

use burunner_runtime::event::Tokens;

use super::*;

fn replying(provider: &str, reply: Value) -> Bench {
    Bench::new(provider).answers([Reply::new(200, reply)])
}

#[test]
fn the_text_comes_without_thinking_and_all_tokens_count() {
    let chat =
        |content: Value, usage: Value| json!({ "choices": [{ "message": { "content": content } }], "usage": usage });
    let usage = json!({ "prompt_tokens": 100, "completion_tokens": 30, "total_tokens": 130 });
    for (provider, reply) in [
        ("openai", chat(json!("yes"), usage.clone())),
        ("azure_openai", chat(json!(" yes\n"), usage.clone())),
        ("ibm", chat(json!("<think>no {or}</think>\nyes"), usage.clone())),
        ("modelscope", chat(json!("no, wait</think>yes"), usage.clone())),
        ("mistral", chat(json!([{ "type": "thinking", "text": "no" }, { "type": "text", "text": "yes" }]), usage)),
        ("grok", chat(json!("yes"), json!({ "prompt_tokens": 100, "completion_tokens": 5, "total_tokens": 130 }))),
        (
            "anthropic",
            json!({
                "content": [{ "type": "thinking", "thinking": "no" }, { "type": "text", "text": "yes" }],
                "stop_reason": "end_turn",
                "usage": { "input_tokens": 10, "cache_read_input_tokens": 70, "cache_creation_input_tokens": 20, "output_tokens": 30 },
            }),
        ),
        (
            "google",
            json!({
                "candidates": [{ "content": { "parts": [{ "text": "no", "thought": true }, { "text": "yes" }] } }],
                "usageMetadata": { "promptTokenCount": 100, "candidatesTokenCount": 5, "thoughtsTokenCount": 25 },
            }),
        ),
        (
            "ollama",
            json!({ "message": { "content": "yes", "thinking": "no" }, "prompt_eval_count": 100, "eval_count": 30 }),
        ),
    ] {
        let answer = replying(provider, reply).ask(&question()).unwrap();
        assert_eq!((&*answer.text, answer.tokens), ("yes", Tokens { input: 100, output: 30 }), "{provider}");
    }
}

#[test]
fn a_thinking_tag_inside_the_answer_is_the_users_text() {
    let text = r#"{"value": "</think> is a tag"}"#;
    assert_eq!(Bench::new("openai").answers([chat_reply(text)]).ask(&question()).unwrap().text, text);
}

#[test]
fn a_reply_that_did_not_end_well_is_named_and_not_asked_for_again() {
    let chat = |why: &str, message: Value| json!({ "choices": [{ "finish_reason": why, "message": message }] });
    let claude = |why: &str| json!({ "content": [{ "type": "text", "text": "{}" }], "stop_reason": why });
    let gemini = |why: &str| json!({ "candidates": [{ "finishReason": why }] });
    for (provider, reply, says) in [
        ("openai", chat("length", json!({ "content": "{}" })), "truncated"),
        ("mistral", chat("model_length", json!({ "content": "{}" })), "truncated"),
        ("openai", chat("stop", json!({ "content": null, "refusal": "I cannot" })), "refused to answer (I cannot)"),
        ("azure_openai", chat("content_filter", json!({})), "content filter"),
        ("ibm", chat("time_limit", json!({ "content": "{}" })), "ended early (time_limit)"),
        ("openai", chat("stop", json!({ "content": "<think>on and on" })), "empty"),
        ("anthropic", claude("max_tokens"), "truncated"),
        ("anthropic", claude("model_context_window_exceeded"), "truncated"),
        ("anthropic", claude("refusal"), "refused"),
        ("anthropic", claude("schema_enforcement_failed"), "ended early (schema_enforcement_failed)"),
        ("google", gemini("MAX_TOKENS"), "truncated"),
        ("google", gemini("SAFETY"), "content filter"),
        ("google", gemini("MALFORMED_RESPONSE"), "ended early"),
        ("google", json!({ "promptFeedback": { "blockReason": "PROHIBITED_CONTENT" } }), "content filter"),
        ("ollama", json!({ "message": { "content": "{" }, "done_reason": "length" }), "truncated"),
    ] {
        let bench = replying(provider, reply);
        assert!(!bench.fails_saying(says).is_final());
        assert_eq!(bench.requests().len(), 1, "{provider}: {says}");
    }
}

#[test]
fn a_truncated_reply_is_paid_for() {
    let reply =
        json!({ "message": { "content": "{" }, "done_reason": "length", "prompt_eval_count": 7, "eval_count": 9 });
    assert_eq!(replying("ollama", reply).fails_saying("truncated").tokens(), Tokens { input: 7, output: 9 });
}

#[test]
fn no_call_starts_once_the_cap_is_spent() {
    let bench = Bench { models: Models::new(Some(200)), ..Bench::new("openai") }.answers([chat_reply("{}")]);
    bench.ask(&question()).unwrap();
    bench.ask(&question()).unwrap();
    assert!(bench.fails_saying("spent 220 tokens, and --max-tokens is 200").is_final());
    assert_eq!(bench.requests().len(), 2);
}

#[test]
fn the_cap_holds_with_a_server_that_reports_no_usage() {
    let reply = json!({ "choices": [{ "message": { "content": "{}" } }] });
    let bench = Bench { models: Models::new(Some(200)), ..replying("openai", reply) };
    assert_eq!(bench.ask(&Question { user: "word ".repeat(200), ..question() }).unwrap().tokens.total(), 0);
    bench.fails_saying("--max-tokens");
}
