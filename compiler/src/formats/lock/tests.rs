use std::collections::BTreeMap;
use std::path::Path;

use proptest::collection::{btree_map, vec};
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use super::path_for;
use crate::expr::{Expr, Part, Template};
use crate::ir::lock::{Claim, ClaimKind, Lock, Reading, Recording, RecordingScope, SentenceKey};
use crate::ir::{Action, Answer, Check, Edge, Order, Owner, TabMatch, Target, VERBS, Verb};
use crate::tests::seeded;

/// Text that means something to YAML, to templates or to a step.
fn text() -> impl Strategy<Value = String> {
    let words = [
        "null", "~", "top", "accept", "007", "true", "<<", "x-a", "${", ": ", " #", "- ", "\n", "\r", "\t", "\u{feff}",
        "\u{85}", "\u{2028}", "'", "\"", "\\", " ", "登录", "😀", "\0",
    ];
    vec(
        prop_oneof![4 => select(words.to_vec()).prop_map(String::from), 1 => any::<char>().prop_map(String::from)],
        0..4,
    )
    .prop_map(|pieces| pieces.concat())
}

fn template() -> impl Strategy<Value = Template> {
    let hole = select(vec!["user", "data.a", "a + ': #'"]).prop_map(|source| Part::Hole(Expr::parse(source).unwrap()));
    vec(prop_oneof![2 => text().prop_map(Part::Text), 1 => hole], 0..3).prop_map(Template::from_parts)
}

fn target() -> impl Strategy<Value = Target> {
    let flat = (proptest::array::uniform11(option::weighted(0.3, template())), option::of(-2..3i32))
        .prop_map(
            |([selector, role, name, name_like, label, placeholder, text, test_id, has_text, column, near], index)| {
                Target {
                    selector,
                    role,
                    name,
                    label,
                    placeholder,
                    text,
                    test_id,
                    has_text,
                    near,
                    name_like,
                    column,
                    nth: index.and_then(|index| index.try_into().ok()),
                    from_end: index.filter(|index| *index < 0).map(i32::unsigned_abs),
                    ..Target::default()
                }
            },
        )
        .boxed();
    let inner = || option::weighted(0.2, flat.clone().prop_map(Box::new));
    (flat.clone(), inner(), inner(), vec(flat.clone(), 0..2), vec(flat.clone(), 0..2), vec(template(), 0..2))
        .prop_map(|(own, within, frame, any_of, also, beside)| Target { within, frame, any_of, also, beside, ..own })
}

fn actions() -> impl Strategy<Value = Vec<Action>> {
    (target(), template(), any::<bool>()).prop_map(|(target, text, flag)| {
        let text = || text.clone();
        let at = |point: &str| Target { at: point.parse().ok(), ..target.clone() };
        let verbs = VERBS.iter().map(|verb| verb.try_map(&mut |()| Ok::<_, ()>(text())).unwrap());
        let checks = [
            Check::Equals(text()),
            Check::Contains(text()),
            Check::Matches(text()),
            Check::Value(text()),
            Check::Count(text()),
            Check::Visible(flag),
            Check::Checked(flag),
            Check::Enabled(flag),
            Check::Texts(vec![text(), text()]),
            Check::Sorted(if flag { Order::Ascending } else { Order::Descending }),
            Check::Any(Box::new(Check::Checked(flag))),
            Check::Every(Box::new(Check::Attribute { name: text(), check: Box::new(Check::Equals(text())) })),
        ];
        let others = [
            Action::Navigate(text()),
            Action::Back,
            Action::Reload,
            Action::Press(text()),
            Action::PressTimes { key: text(), times: 3 },
            Action::TypeText(text()),
            Action::Drag { from: target.clone(), to: target.clone(), via: Vec::new() },
            Action::Drag { from: at("0 12.5%"), to: at("-40 250%"), via: vec!["1% 2".parse().unwrap()] },
            Action::On {
                verb: Verb::Click,
                target: Target { holding: Some("Control+Shift".into()), fragile: flag, ..at("3 4") },
                optional: false,
            },
            Action::ScrollTo(Edge::Top),
            Action::ScrollTo(Edge::Bottom),
            Action::Dialog(Answer::Accept),
            Action::Dialog(Answer::Dismiss),
            Action::Dialog(Answer::Text(text())),
            Action::Tab(TabMatch::Title(text())),
            Action::Tab(TabMatch::Url(text())),
            Action::Pause { ms: 500 },
            Action::Extract {
                target: target.clone(),
                save_as: "总价".into(),
                all: flag,
                pattern: flag.then(text),
                attribute: Some(text()),
            },
            Action::If(Box::new(Action::Check { target: target.clone(), check: Check::Visible(flag) })),
            Action::Until(Box::new(Action::Assert(Expr::parse("total > 3").unwrap()))),
            Action::Assert(Expr::parse("\"a: #\" not in page.text").unwrap()),
        ];
        (verbs.map(|verb| Action::On { verb, target: target.clone(), optional: flag }))
            .chain(checks.map(|check| Action::Check { target: target.clone(), check }))
            .chain(others)
            .collect()
    })
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn every_action_comes_back_as_it_was_written(
        steps in actions(),
        [name, sentence] in [text(), text()],
        (when, environment, row) in (btree_map("[a-z]{1,2}|null|a \\+ ': #'", text(), 0..3), option::of(text()), option::of(text())),
        occurrence in 1..3u32,
        after in vec(text(), 0..3),
        reading in option::of((any::<bool>(), vec(vec(template(), 0..3), 0..3))),
    ) {
        let mut lock = Lock::default();
        let key = SentenceKey { owner: Owner::Case(name), sentence, occurrence };
        let claim = |expects| Claim { of: ClaimKind::None, expects };
        let reading = reading.map(|(acts, claims)| Reading { acts, claims: claims.into_iter().map(claim).collect() });
        lock.insert(key, Recording { scope: RecordingScope { when, environment, row, after }, reading, steps });
        prop_assert!(serde_yaml::from_str::<serde_yaml::Value>(&lock.to_yaml()).is_ok(), "another reader takes it");
        prop_assert_eq!(Lock::parse(&lock.to_yaml()).map_err(|error| error.to_string()), Ok(lock));
    }
}

#[test]
fn the_most_specific_recording_that_applies_is_found() {
    let key = SentenceKey { owner: Owner::Case("c".into()), sentence: "Act ${mood}".into(), occurrence: 1 };
    let scopes = [
        RecordingScope { row: Some("c [1]".into()), ..RecordingScope::default() },
        RecordingScope { environment: Some("dev".into()), ..RecordingScope::default() },
        RecordingScope { when: BTreeMap::from([("mood".into(), "kind".into())]), ..RecordingScope::default() },
        RecordingScope::default(),
    ];
    let mut lock = Lock::default();
    for scope in scopes.iter().chain(&scopes) {
        lock.insert(key.clone(), Recording { scope: scope.clone(), reading: None, steps: Vec::new() });
    }
    assert_eq!(lock.entries[&key].len(), 4);
    let find = |environment, row, mood: &str| &lock.find(&key, environment, row, &|_| Some(mood.into())).unwrap().scope;
    let found = [
        find(Some("dev"), Some("c [1]"), "kind"),
        find(Some("dev"), Some("c [0]"), "kind"),
        find(None, None, "kind"),
        find(Some("live"), None, "stern"),
    ];
    assert_eq!(found, scopes.each_ref());
    scopes.iter().for_each(|scope| lock.remove(&key, scope));
    assert_eq!((Lock::parse(&lock.to_yaml()).unwrap(), lock), (Lock::default(), Lock::default()));
}

#[test]
fn a_recording_of_a_constant_applies_only_after_the_steps_that_gave_it() {
    let key = SentenceKey { owner: Owner::Case("c".into()), sentence: "Verify the total".into(), occurrence: 1 };
    let scope = RecordingScope { after: vec!["Add 2 teas".into()], ..RecordingScope::default() };
    let mut lock = Lock::default();
    lock.insert(key.clone(), Recording { scope, reading: None, steps: Vec::new() });
    let applies = |earlier: &str| !lock.find_all(&[earlier.into()], &key, None, None, &|_| None).is_empty();
    assert_eq!([applies("Add 2 teas"), applies("Add 3 teas")], [true, false]);
    assert_eq!(lock.find(&key, None, None, &|_| None), None);
}

#[test]
fn a_lock_is_named_after_its_suite() {
    let names = ["a/shop.yaml", "shop.v2.yml", "shop.json"].map(|suite| path_for(Path::new(suite)));
    assert_eq!(names, ["a/shop.lock", "shop.v2.lock", "shop.json.lock"].map(Path::new));
}
