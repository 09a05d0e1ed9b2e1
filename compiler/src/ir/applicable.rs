//! Finds the recordings that apply. A sentence may have one for each data row, so this never reads through them all:
//! they are sorted by scope, and each part of the scope narrows them down by a binary search.

use std::cmp::Ordering;

use super::lock::{Lock, NO_ENVIRONMENT, Recording, RecordingScope, SentenceKey};

/// What a `${…}` of the sentence stands for.
pub(crate) enum HoleValue {
    Known(String),
    /// Before the run, it may still turn out to be any value.
    Unknown,
    NoSuchHole,
}

/// Where a sentence is about to run.
pub(crate) struct Situation<'a> {
    pub environment: Option<&'a str>,
    pub row: Option<&'a str>,
    /// The steps before it. `None` before the run, when they may be any.
    pub earlier: Option<&'a [String]>,
    /// By the source of the `${…}`.
    pub value: &'a dyn Fn(&str) -> HoleValue,
}

impl Lock {
    /// The recording of exactly this scope.
    pub fn get(&self, key: &SentenceKey, scope: &RecordingScope) -> Option<&Recording> {
        narrow(self.entries.get(key)?, |it| it.cmp(scope)).first()
    }

    /// Where something is unknown, only the recordings for the first of its values that has any.
    pub(crate) fn applicable(&self, key: &SentenceKey, situation: &Situation) -> Vec<&Recording> {
        self.entries.get(key).map_or_else(Vec::new, |all| situation.search(all, 0))
    }
}

impl Situation<'_> {
    /// The first `matched` entries of `when` are the same in all of `recordings`, and hold.
    fn search<'r>(&self, recordings: &'r [Recording], matched: usize) -> Vec<&'r Recording> {
        let (complete, mut rest) = recordings.split_at(recordings.partition_point(|it| it.scope.when.len() <= matched));
        let mut found = self.for_this_case(complete);
        while let Some((hole, _)) = rest.first().and_then(|first| when_entry(&first.scope, matched)) {
            let of_hole = narrow(rest, |scope| when_entry(scope, matched).map(|it| it.0).cmp(&Some(hole)));
            rest = &rest[of_hole.len().max(1)..];
            found.extend(match (self.value)(hole) {
                HoleValue::Known(text) => {
                    let of_value = narrow(of_hole, |scope| when_entry(scope, matched).cmp(&Some((hole, &text))));
                    self.search(of_value, matched + 1)
                }
                HoleValue::Unknown => {
                    let by_value = of_hole
                        .chunk_by(|one, next| when_entry(&one.scope, matched) == when_entry(&next.scope, matched));
                    by_value.map(|same| self.search(same, matched + 1)).find(|it| !it.is_empty()).unwrap_or_default()
                }
                HoleValue::NoSuchHole => Vec::new(),
            });
        }
        found
    }

    /// Those of `recordings`, which have the same `when`, that are for this environment, row and earlier steps.
    fn for_this_case<'r>(&self, recordings: &'r [Recording]) -> Vec<&'r Recording> {
        let mut found = Vec::new();
        for environment in [None, self.environment.or(Some(NO_ENVIRONMENT))] {
            let of_environment = narrow(recordings, |scope| scope.environment.as_deref().cmp(&environment));
            for row in std::iter::once(None).chain(self.row.map(Some)) {
                let of_row = narrow(of_environment, |scope| scope.row.as_deref().cmp(&row));
                let after = |steps: &[String]| narrow(of_row, |scope| scope.after[..].cmp(steps)).first();
                match self.earlier {
                    None => found.extend(of_row.first()),
                    Some([]) => found.extend(after(&[])),
                    Some(earlier) => found.extend([&[], earlier].into_iter().filter_map(after)),
                }
            }
        }
        found
    }
}

/// The run of `sorted` whose scopes are equal by `compare`.
fn narrow(sorted: &[Recording], compare: impl Fn(&RecordingScope) -> Ordering) -> &[Recording] {
    let rest = &sorted[sorted.partition_point(|it| compare(&it.scope).is_lt())..];
    &rest[..rest.partition_point(|it| compare(&it.scope).is_eq())]
}

fn when_entry(scope: &RecordingScope, index: usize) -> Option<(&str, &str)> {
    scope.when.iter().nth(index).map(|(hole, text)| (&**hole, &**text))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::ir::Owner;

    fn scope() -> impl Strategy<Value = RecordingScope> {
        let (when, name) = (prop::collection::btree_map("[abc]", "[12]", 0..3), || prop::option::of("[xy]"));
        (when, name(), name(), prop::collection::vec("[st]", 0..2))
            .prop_map(|(when, environment, row, after)| RecordingScope { when, environment, row, after })
    }

    proptest! {
            #![proptest_config(crate::tests::seeded(200))]

            #[test]
            fn the_search_finds_what_reading_through_all_would(scopes in prop::collection::vec(scope(), 0..60), now in scope()) {
                let key = SentenceKey { owner: Owner::Case("c".into()), sentence: "s".into(), occurrence: 1 };
                let mut lock = Lock::default();
                for scope in scopes {
                    lock.insert(key.clone(), Recording { scope, reading: None, steps: Vec::new() });
                }
                let applies = |Recording { scope, .. }: &&Recording| {
                    scope.when.iter().all(|(hole, text)| now.when.get(hole) == Some(text))
                        && (scope.environment.is_none() || scope.environment == now.environment)
                        && (scope.row.is_none() || scope.row == now.row)
                        && (scope.after.is_empty() || scope.after == now.after)
                };
                let value = |hole: &str| now.when.get(hole).cloned();
                let mut found = lock.find_all(&now.after, &key, now.environment.as_deref(), now.row.as_deref(), &value);
                found.sort_by_key(|recording| &recording.scope);
    prop_assert_eq!(found, lock.entries.values().flatten().filter(applies).collect::<Vec<_>>());
            }
        }
}
