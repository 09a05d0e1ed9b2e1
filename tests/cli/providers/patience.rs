//! Waiting for a busy server, and giving up on one. Only the least wait is asserted, so load cannot break these.

use std::time::{Duration, Instant};

use super::*;

#[test]
fn it_waits_as_long_as_the_server_asks() {
    let googles = json!({ "error": { "details": [{ "@type": "Help" }, { "retryDelay": "0.9s" }] } });
    for (busy, least) in [
        (Reply::new(429, "").header("retry-after", "1"), 1000),
        (Reply::new(503, "").header("retry-after-ms", "800").header("retry-after", "3000"), 800),
        (Reply::new(429, googles), 900),
        (Reply::new(529, "overloaded"), 300),
        (Reply::new(400, "").header("x-should-retry", "true"), 300),
    ] {
        let bench = Bench::new("openai").answers([busy, chat_reply("{}")]);
        let started = Instant::now();
        bench.ask(&question()).unwrap();
        assert!(started.elapsed() >= Duration::from_millis(least), "{least}");
        assert_eq!(bench.requests().len(), 2);
    }
}

#[test]
fn it_gives_up_after_five_tries() {
    let bench = Bench::new("openai").answers([rejection(500, "oops").header("retry-after", "0")]);
    assert!(!bench.fails_saying("HTTP 500: oops").is_final());
    assert_eq!(bench.requests().len(), 5);
}

#[test]
fn it_does_not_wait_for_long_or_against_advice() {
    for (reply, says) in [
        (Reply::new(429, "").header("retry-after", "3600"), "asks to wait 3600s"),
        (Reply::new(429, "").header("retry-after", "Fri, 01 Jan 2100 00:00:00 GMT"), "asks to wait"),
        (Reply::new(500, "").header("x-should-retry", "false"), "HTTP 500"),
    ] {
        let bench = Bench::new("openai").answers([reply]);
        bench.fails_saying(says);
        assert_eq!(bench.requests().len(), 1);
    }
}

#[test]
fn a_server_that_does_not_answer_times_out() {
    let bench = Bench::with("openai", &[("BURUNNER_LLM_TIMEOUT", "0.2")]).answers([chat_reply("{}").after_ms(60_000)]);
    assert!(!bench.fails_saying("timed out after 200ms").is_final());
}
