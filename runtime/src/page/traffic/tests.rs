use super::*;

fn on_a_shop() -> Traffic {
    let mut traffic = Traffic::default();
    send(&mut traffic, "page", "GET https://www.shop.test/", RequestKind::Document);
    traffic.forget_frame("tab");
    traffic.begin_action();
    traffic
}

fn send(traffic: &mut Traffic, id: &str, line: &str, kind: RequestKind) -> Cause {
    let (method, url) = line.split_once(' ').unwrap();
    let (method, url) = (method.into(), url.into());
    traffic.sent(Request { id: id.into(), frame: "tab".into(), method, url, kind, sends_json: false }, true);
    traffic.open[id].cause
}

#[test]
fn a_beacon_to_another_site_is_owed_no_answer() {
    let mut traffic = on_a_shop();
    send(&mut traffic, "1", "POST https://stats.test/collect", RequestKind::Data);
    send(&mut traffic, "2", "GET https://www.shop.test/logo.png", RequestKind::Other);
    assert!(traffic.activity().unanswered.is_empty());
    send(&mut traffic, "3", "POST https://api.shop.test/save?draft=1", RequestKind::Data);
    let save = Unanswered { line: "POST https://api.shop.test/save".into(), writes: true };
    assert_eq!(traffic.activity().unanswered, [save]);
}

#[test]
fn to_read_the_same_address_again_is_to_poll() {
    let mut traffic = on_a_shop();
    assert!(send(&mut traffic, "1", "GET https://www.shop.test/job?t=1", RequestKind::Data) == Cause::Action);
    traffic.ended("1", &RequestEnd::Complete, false);
    send(&mut traffic, "2", "GET https://www.shop.test/job?t=2", RequestKind::Data);
    assert_eq!(traffic.requests(), Requests::None);
}

#[test]
fn a_long_poll_that_an_action_wakes_is_not_that_actions() {
    let mut traffic = on_a_shop();
    send(&mut traffic, "page", "GET https://www.shop.test/chat", RequestKind::Document);
    traffic.forget_frame("tab");
    assert!(send(&mut traffic, "1", "POST https://www.shop.test/poll", RequestKind::Data) == Cause::PageLoad);
    traffic.begin_action();
    traffic.ended("1", &RequestEnd::Complete, false);
    send(&mut traffic, "2", "POST https://www.shop.test/poll", RequestKind::Data);
    assert_eq!(traffic.requests(), Requests::None);
}
