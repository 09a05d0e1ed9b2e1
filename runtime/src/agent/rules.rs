//! What a reply may do, and when it has done enough. Each error is told to the model, and at last to the user.

use std::sync::LazyLock;

use burunner_compiler::expr::{Expr, Part, Template, Value};
use burunner_compiler::literal;
use burunner_compiler::plan::{Action, Answer, Check, Verb};
use regex::Regex;

use super::Scene;
use super::task::operates;
use crate::variables::{Binding, Origin};
use crate::{address, patterns, words};

const SHOWS: &str = r"(?-u:\b)(show|display|contain|say|read|list|includ|appear|see|visible|present)|显示|包含|出现|存在|提示|看到|可见";
const DENIES: &str =
    r"(?-u:\b)(not|never|no longer|cannot)(?-u:\b)( be| to)? ?|n[’']t( be)? |(不|没有?|未)(再|应该?|会|能)?";
const LACKS: &str = r"(?-u:\b)(no|none|nothing|nowhere|neither|without|gone|absent|missing|hidden|empty|free|left|off|out|lack\w*|remov\w+|delet\w+|clear\w*|clos\w+|drop\w*|exclu\w+|stop\w*|vanish\w*|disappear\w*)(?-u:\b)|[无非空]|消失|删除|移除|隐藏|关闭|排除";

static SAYS_SHOWN: LazyLock<Regex> = LazyLock::new(|| patterns::built_in(SHOWS));
static SAYS_NOT_SHOWN: LazyLock<Regex> = LazyLock::new(|| patterns::built_in(&format!("({DENIES})({SHOWS})")));
static IS_NEGATIVE: LazyLock<Regex> = LazyLock::new(|| patterns::built_in(&format!("{DENIES}|{LACKS}")));
static NUMBER: LazyLock<Regex> = LazyLock::new(|| patterns::built_in(r"[0-9]+([.,][0-9]+)*"));

/// Whether `action` may follow the sentence's `earlier` ones.
pub fn permit(action: &Action, earlier: &[Action], scene: &Scene) -> Result<(), String> {
    let closes_alert = matches!(action, Action::Dialog(_)) && !scene.outline.nodes.is_empty();
    if operates(action) && scene.task.is_pure_claim() && !closes_alert {
        return Err(format!("the step only claims something, so it may not `{}`", action.name()));
    }
    match action {
        Action::Navigate(_) | Action::Back | Action::Reload if !scene.task.literal.is_empty() => {
            Err("the step names a control, and may not navigate round it".into())
        }
        Action::Navigate(url) => permit_address(&scene.render(url), scene),
        Action::On { verb: Verb::Upload(file), .. } if !words::mentions(&scene.task.spoken, &scene.render(file)) => {
            Err("only a file that the step names may be uploaded".into())
        }
        Action::Check { target, check } => {
            let copies = earlier.iter().rev().take_while(|earlier| !operates(earlier)).any(|earlier| {
                let is_expected = |name| check.expected().is_some_and(|text| text.source() == format!("${{{name}}}"));
                matches!(earlier, Action::Extract { target: read, save_as } if read == target && is_expected(save_as))
            });
            let filled = action.map(|text| scene.render(text));
            if copies || matches!(filled, Action::Check { check, .. } if patterns::cannot_fail(&check)) {
                return Err(format!("`{action}` cannot fail, so it proves nothing"));
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

/// A page's text can talk a model into anything, so a step that holds a secret stays on the sites that the test names.
fn permit_address(written: &str, scene: &Scene) -> Result<(), String> {
    let base = scene.settings.base_url.as_deref();
    let Some(url) = address::absolute(written, base) else { return Ok(()) };
    let host = address::host(&url).filter(|_| url.starts_with("http")).ok_or("only a web address may be opened")?;
    let is_known = [base, Some(&scene.outline.url)]
        .into_iter()
        .flatten()
        .any(|known| address::host(known).as_ref() == Some(&host));
    let holds_secret = scene.task.values.iter().any(|value| value.origin == Origin::Secret)
        || scene.variables.secrets().occur_in(&url);
    if holds_secret && !is_known && !words::mentions(&scene.task.spoken, &host) {
        return Err(format!("a step with a secret may not go to {host}, which it does not name"));
    }
    Ok(())
}

/// A known phrase comes to the model for its target alone: its verb and its value are not in doubt.
pub fn keep_to_the_phrase(actions: &[Action], scene: &Scene) -> Result<(), String> {
    let does = |said: &Action, action: &Action| match (said, action) {
        (Action::On { verb: Verb::Input(value), .. }, Action::On { verb: Verb::Input(typed), .. }) => {
            scene.render(value) == scene.render(typed)
        }
        // A list that a UI kit draws is operated by clicks.
        (Action::On { verb: Verb::Select(option), .. }, Action::On { verb: Verb::Click | Verb::Check, .. }) => {
            action.texts().into_iter().any(|text| words::mentions(&scene.render(text), &scene.render(option)))
        }
        (
            Action::On { verb: Verb::Click, .. },
            Action::Dialog(_) | Action::On { verb: Verb::Check | Verb::Select(_), .. },
        )
        | (Action::On { verb: Verb::Check | Verb::Uncheck, .. }, Action::On { verb: Verb::Click, .. }) => true,
        (Action::On { verb: Verb::Input(_), .. }, action) => matches!(action, Action::Dialog(Answer::Text(_))),
        _ => said.name() == action.name(),
    };
    match scene.task.literal.iter().find(|said| !actions.iter().any(|action| does(said, action))) {
        Some(said) => Err(format!("the step is to `{said}`, and the actions do not")),
        None => Ok(()),
    }
}

/// Whether `actions`, all that a sentence comes to, do justice to the values that it gives.
pub fn respect_values(actions: &[Action], scene: &Scene) -> Result<(), String> {
    if let Some(claim) = literal::claimed(scene.task.sentence) {
        check_the_claim(actions, &claim, scene)?;
    }
    match ignored(actions, scene.task.values, scene.settings.base_url.as_deref())
        .find(|it| it.origin != Origin::Written)
    {
        Some(value) if !actions.is_empty() => Err(format!("the actions do not use ${{{}}}", value.hole)),
        _ => Ok(()),
    }
}

/// The `values` that no action uses.
pub fn ignored<'a>(
    actions: &[Action],
    values: &'a [Binding],
    base_url: Option<&str>,
) -> impl Iterator<Item = &'a Binding> {
    let uses = |action: &Action, hole: &Expr| match action {
        Action::Assert(expr) => {
            let names = expr.variables();
            expr.source().contains(hole.source())
                && hole.variables().iter().all(|it| names.iter().any(|used| used.name == it.name))
        }
        action => action.texts().into_iter().flat_map(Template::holes).any(|used| used == hole),
    };
    let is_used = move |value: &Binding| actions.iter().any(|action| uses(action, &value.hole));
    values.iter().filter(move |value| {
        // A secret that is typed twice may go by one of its two names, and every case knows where it starts.
        let has_used_twin =
            value.origin != Origin::Written && values.iter().any(|it| it.text == value.text && is_used(it));
        !is_used(value) && !has_used_twin && base_url != Some(&address::with_scheme(&value.text))
    })
}

fn check_the_claim(actions: &[Action], claim: &Template, scene: &Scene) -> Result<(), String> {
    let is_number = |value: &&Binding| claim.holes().any(|hole| *hole == value.hole) && number(&value.text).is_some();
    let numbers = scene.task.values.iter().filter(is_number).map(|value| value.text.clone());
    let quotations = scene.task.quotations(claim);
    let wording =
        literal::quoted(claim).iter().fold(claim.to_string(), |rest, it| rest.replace(it.source(), "")).to_lowercase();
    for value in quotations.iter().cloned().chain(numbers).filter(|value| !value.trim().is_empty()) {
        let about: Vec<&Action> = actions.iter().filter(|action| is_about(action, &value, scene)).collect();
        if about.is_empty() {
            return Err(format!("no check holds \"{value}\", which the step gives"));
        }
        // A check the wrong way round is true exactly when the claim is false.
        if about.iter().all(|action| denies(action)) && SAYS_SHOWN.is_match(&wording) && !IS_NEGATIVE.is_match(&wording)
        {
            return Err(format!("the step says that \"{value}\" is there, and the check that it is not"));
        }
        if quotations.len() == 1 && SAYS_NOT_SHOWN.is_match(&wording) && !actions.iter().any(denies) {
            return Err("the step says that something is not there, and no check does".into());
        }
    }
    Ok(())
}

/// Whether `action` is a check, or reads for one, that cannot be true without `value`.
fn is_about(action: &Action, value: &str, scene: &Scene) -> bool {
    let texts: Vec<String> = match action {
        Action::Assert(expr) if expr.source().contains(" or ") && !value.contains(" or ") => Vec::new(),
        Action::Assert(expr) => {
            let whole = |part: Expr| scene.render(&Template::from_parts(vec![Part::Hole(part)]));
            let holes = scene
                .task
                .values
                .iter()
                .map(|it| it.hole.clone())
                .filter(|it| words::mentions(expr.source(), it.source()));
            holes.chain(expr.needles()).map(whole).chain([expr.source().replace('\\', "")]).collect()
        }
        Action::Check { check: Check::Matches(pattern), .. } if pattern.source().contains('|') => Vec::new(),
        Action::Check { .. } | Action::Extract { .. } => action
            .texts()
            .into_iter()
            .flat_map(|text| [scene.render(text), scene.render(text).replace('\\', "")])
            .collect(),
        _ => Vec::new(),
    };
    let is_same_number = |found: regex::Match| number(value).is_some() && number(found.as_str()) == number(value);
    texts.iter().any(|text| words::mentions(text, value) || NUMBER.find_iter(text).any(is_same_number))
}

fn denies(action: &Action) -> bool {
    match action {
        Action::Assert(expr) => expr.asserts_absence(),
        Action::Check { check: Check::Count(count), .. } => count.source() == "0",
        action => matches!(action, Action::Check { check: Check::Visible(false), .. }),
    }
}

fn number(text: &str) -> Option<Value> {
    Value::Loose(text.into()).as_number().map(Value::Number)
}
