//! Whether a sentence claims something, asks for an action as well, or holds only under a condition.
//!
//! Words between quotation marks never count: `Click "Verify"` claims nothing.

use super::clauses::{CLICKING, acts, clauses, has_any, places, starts_with, strip_any};
use super::skeleton::{HOLE, QUOTATION, Skeleton, Stretch};
pub use super::statement::{claimed_phrase, is_statement, predicate};
use crate::expr::Template;

/// A clause that opens with one of these is a claim. So it was in lock format 1.
const FIRM_VERBS: &[&str] = &["verify", "assert", "check that", "验证", "断言", "校验"];
/// So is one that opens with one of these.
const CHECKING_VERBS: &[&str] =
    &["make sure", "ensure", "confirm that", "validate that", "check if", "check whether", "检查", "确保", "核实"];
/// And one that opens with what is seen or expected. An action's verb after these describes the page: 提示输入密码.
#[rustfmt::skip]
const OBSERVING_VERBS: &[&str] = &[
    "expect", "expected", "see that", "i see", "we see", "you see", "i can see", "i do not see", "i don't see",
    "预期", "期望", "提示", "可以看到", "能看到", "看到", "页面显示", "页面出现",
];
/// These claim only at the start of a literal phrase: "Confirm the order" asks for an action.
const PHRASE_VERBS: &[&str] = &["check", "confirm", "ensure", "make sure", "检查", "确认", "确保"];
/// What is claimed surrounds one of these, wherever it stands.
const FIRM_MODALS: &[&str] = &["should", "shouldn", "应该"];
const OTHER_MODALS: &[&str] = &["应当", "应显示", "应提示", "应出现", "应包含", "应跳转", "应为"];
/// 应 ends these words, and is no modal there.
const BEFORE_NO_MODAL: &str = "对响相供适反回效感";
/// Nouns that merely begin with a claim's verb.
const NOT_CLAIMS: &[&str] = &["验证码", "校验码", "提示框", "提示窗", "提示词", "expected date", "期望薪资"];
/// What may stand in a clause before the word that opens it.
const SUBJECTS: &[&str] = &["i", "we", "you", "given", "when", "我", "系统", "就"];
/// How a clause begins that says where to look, or what at.
#[rustfmt::skip]
const SCENE_SETTERS: &[&str] = &["the", "on", "in", "at", "under", "within", "for", "both", "if", "在", "此时", "这时", "现在", "如果"];
/// Chinese needs no comma after a place or time: 在列表中验证.
const SCENE_ENDINGS: &[&str] = &["页面", "页", "中", "里", "上", "时"];

const CONDITIONS: &[&str] =
    &["if", "in case", "unless", "如果", "假如", "若有", "若是", "若出现", "若存在", "如有", "要是"];
/// Before "if" these ask a question, which has to be answered.
const QUESTIONS: &[&str] = &["check", "see", "test", "confirm", "determine", "tell", "as", "even", "sure", "ensure"];

/// The words that a literal claim may open with.
pub(super) fn claim_verbs() -> impl Iterator<Item = &'static str> {
    FIRM_VERBS.iter().chain(PHRASE_VERBS).copied()
}

/// Whether the sentence has to end in a check.
pub fn is_claim(sentence: &Template) -> bool {
    // `check` asks this of every sentence, and most can be cleared without folding their quotations.
    let source = sentence.source().to_ascii_lowercase();
    let words = [FIRM_VERBS, CHECKING_VERBS, OBSERVING_VERBS, FIRM_MODALS, OTHER_MODALS];
    words.into_iter().flatten().any(|word| source.contains(word))
        && Claim::find(Skeleton::of(sentence).whole()).is_some()
}

/// Whether even a recording of lock format 1, which knew fewer words of claim, has to end in a check.
pub fn is_firm_claim(sentence: &Template) -> bool {
    Claim::find(Skeleton::of(sentence).whole())
        .is_some_and(|claim| starts_with(claim.from_word, FIRM_VERBS) || starts_with(claim.from_word, FIRM_MODALS))
}

/// Whether the sentence claims something and asks for no action.
pub fn is_pure_claim(sentence: &Template) -> bool {
    Claim::find(Skeleton::of(sentence).whole()).is_some_and(|claim| claim.is_pure())
}

/// The part of the sentence that claims: of "Click Save and verify…", from "verify" on.
pub fn claimed(sentence: &Template) -> Option<Template> {
    let skeleton = Skeleton::of(sentence);
    let claim = Claim::find(skeleton.whole())?;
    let start = claim.before.text().len() - last_clause(claim.before).text().len();
    Some(if claim.is_pure() { sentence.clone() } else { skeleton.whole().after(start).trim().template() })
}

/// Whether there may be nothing to do: "If a banner is shown, close it".
pub fn is_conditional(sentence: &Template) -> bool {
    let skeleton = Skeleton::of(sentence);
    let whole = skeleton.whole().without_fillers();
    let opens_with_one = whole.strip("若").is_some() && whole.strip("若干").is_none();
    opens_with_one
        || places(whole)
            .find(|(_, rest)| starts_with(*rest, CONDITIONS))
            .is_some_and(|(before, _)| Claim::find(before).is_none() && !has_any(before, QUESTIONS))
}

/// The sentence's own words, with `"` in place of each quotation and `${…}`.
pub fn unquoted(sentence: &Template) -> String {
    Skeleton::of(sentence).whole().text().replace([HOLE, QUOTATION], "\"")
}

/// The quotations that name something to click: the first of each clause that opens with a verb of clicking.
pub fn clicked_names(sentence: &Template) -> Vec<Template> {
    let skeleton = Skeleton::of(sentence);
    let clicked = clauses(skeleton.whole()).into_iter().filter_map(|it| strip_any(it.without_fillers(), CLICKING));
    clicked
        .filter_map(|rest| rest.after(rest.text().find(QUOTATION)?).until(QUOTATION.len_utf8()).quotation())
        .collect()
}

pub fn clause_count(sentence: &Template) -> usize {
    let skeleton = Skeleton::of(sentence);
    let filled = clauses(skeleton.whole()).into_iter().filter(|clause| !clause.trim().text().is_empty());
    filled.map(|clause| 1 + clause.text().matches('、').count()).sum()
}

/// A sentence, cut at its first word of claim.
struct Claim<'a> {
    before: Stretch<'a>,
    from_word: Stretch<'a>,
    after: Stretch<'a>,
    kind: Word,
}

#[derive(Clone, Copy, PartialEq)]
enum Word {
    Checking,
    Observing,
    Modal,
}

impl<'a> Claim<'a> {
    fn find(sentence: Stretch<'a>) -> Option<Self> {
        let lists = [
            (FIRM_VERBS, Word::Checking),
            (CHECKING_VERBS, Word::Checking),
            (OBSERVING_VERBS, Word::Observing),
            (FIRM_MODALS, Word::Modal),
            (OTHER_MODALS, Word::Modal),
        ];
        places(sentence).find_map(|(before, from_word)| {
            let (after, kind) = lists.iter().find_map(|(words, kind)| Some((strip_any(from_word, words)?, *kind)))?;
            let counts = match kind {
                Word::Modal => !from_word.previous().is_some_and(|c| BEFORE_NO_MODAL.contains(c)),
                _ => !starts_with(from_word, NOT_CLAIMS) && is_preamble(last_clause(before)),
            };
            counts.then_some(Self { before, from_word, after, kind })
        })
    }

    fn is_pure(&self) -> bool {
        let mut leading = clauses(self.before);
        let subject = leading.pop().filter(|_| self.kind == Word::Modal);
        let sets_scene = |clause: Stretch| {
            let clause = clause.without_fillers();
            clause.text().is_empty() || (starts_with(clause, SCENE_SETTERS) && !has_action(clause))
        };
        // What directly follows "should" is expected of the page: "should go to the cart".
        let following = clauses(self.after).into_iter().skip((self.kind != Word::Checking).into());
        let mut others = subject.into_iter().chain(following).map(Stretch::without_fillers);
        leading.into_iter().all(sets_scene) && !others.any(|clause| acts(clause.strip("that").unwrap_or(clause).trim()))
    }
}

fn last_clause(text: Stretch) -> Stretch {
    clauses(text).pop().unwrap_or(text)
}

/// Whether a word that follows `start` opens its clause. Inside a name it does not: 点击发送验证邮件.
fn is_preamble(start: Stretch) -> bool {
    if start.text().is_empty() {
        return true;
    }
    let start = start.without_fillers();
    let rest = std::iter::successors(Some(start), |rest| Some(strip_any(*rest, SUBJECTS)?.trim())).last();
    let is_scene = SCENE_ENDINGS.iter().any(|ending| start.text().ends_with(ending)) && !has_action(start);
    is_scene || !rest.unwrap_or(start).text().contains(char::is_alphabetic) && !start.text().contains([HOLE, QUOTATION])
}

fn has_action(text: Stretch) -> bool {
    places(text).any(|(_, rest)| acts(rest))
}
