//! From a check of a reply to a typed check that fails when the claim is false.

use burunner_compiler::expr::{Expr, PageField, Template};
use burunner_compiler::language::cues::Cue;
use burunner_compiler::language::{numbers, roles, text};
use burunner_compiler::lock::ClaimKind;
use burunner_compiler::plan::{Action, Check, Order, Target, count_range};

use super::{Lowering, Usage, incomplete};
use crate::agent::reply::Proposal;
use crate::agent::step::Subject;
use crate::agent::vet::gives;
use crate::agent::{Objection, Proposed, Refusal};
use crate::page::{By, Node, Page, Purpose};

/// In bytes. A text of this length says what it is about, wherever it stands: "Your cart is empty".
const SELF_EXPLANATORY: usize = 13;

impl<'a, P: Page> Lowering<'a, P> {
    pub(super) async fn check(&mut self, it: &Proposal) -> Result<Proposed, Objection> {
        let given = it.value.as_deref().map(str::trim).unwrap_or_default();
        let is_aimed = it.element.is_some();
        // Its target would still find a green light that has turned red.
        let reads_text =
            it.attribute().is_some() || (matches!(&*it.verb, "assert_contains" | "assert_absent") && !given.is_empty());
        if !reads_text && self.node(it).is_ok_and(Node::is_figure) {
            return Err(Refusal::ChecksFigure.into());
        }
        match it.verb.as_str() {
            "assert" => Ok(self.compare(it)?),
            "assert_title" => Ok(self.page_has(it, PageField::Title, true)?),
            "assert_url" => Ok(self.page_has(it, PageField::Url, true)?),
            "assert_contains" | "assert_visible" if !is_aimed => self.somewhere(it).await,
            "assert_absent" if !is_aimed => Ok(self.page_has(it, PageField::Text, false)?),
            "assert_absent" if !given.is_empty() => self.absent_within(it).await,
            "assert_absent" => self.state(it, Check::Visible(false)).await,
            "assert_visible" => self.visible(it).await,
            "assert_contains" => self.text_check(it, Check::Contains).await,
            "assert_equals" => self.text_check(it, Check::Equals).await,
            "assert_matches" => self.text_check(it, Check::Matches).await,
            "assert_value" => self.text_check(it, Check::Value).await,
            "assert_count" => self.count(it).await,
            "assert_sorted" => self.sorted(it, given).await,
            "assert_checked" => self.state(it, Check::Checked(given != "false")).await,
            "assert_unchecked" => self.state(it, Check::Checked(false)).await,
            "assert_enabled" => self.state(it, Check::Enabled(given != "false")).await,
            "assert_disabled" => self.state(it, Check::Enabled(false)).await,
            unknown => Err(Refusal::UnknownVerb(unknown.into()).into()),
        }
    }

    fn check_on(&self, mut target: Target, check: Check, subject: Subject) -> Proposed {
        // A check is never repaired.
        target.beside.clear();
        let expected = check.expected().map(|text| (text.clone(), self.scene.render(text)));
        Proposed { expected, ..self.step_on(Action::Check { target, check }, subject) }
    }

    async fn state(&mut self, it: &Proposal, check: Check) -> Result<Proposed, Objection> {
        let (mut target, subject) = self.control(it).await?;
        // A check holds an element to its name. Of the tab "Issues 4", the claim may be about "Issues" alone.
        target.also.retain(|other| other.name_like.is_none() || other.name_like != target.name);
        let claimed = self.claimed_values();
        let is_claimed = |name: &Template| claimed.contains(&self.scene.render(name));
        if let Some(steady) = target.also.iter().find(|other| other.name_like.as_ref().is_some_and(is_claimed)) {
            target = Target { frame: target.frame.clone(), ..steady.clone() };
        }
        let is_of_each = subject.by == By::All && check != Check::Visible(false);
        Ok(self.check_on(target, if is_of_each { Check::Every(Box::new(check)) } else { check }, subject))
    }

    async fn text_check(&mut self, it: &Proposal, check: fn(Template) -> Check) -> Result<Proposed, Objection> {
        let (node, expected) = (self.node(it)?, self.value(it)?);
        if let Some(name) = it.attribute() {
            let check = if it.verb == "assert_value" { Check::Equals(expected) } else { check(expected) };
            return self.state(it, Check::Attribute { name: Template::text(name), check: Box::new(check) }).await;
        }
        let is_field = node.value.is_some() || roles::FIELDS.contains(&node.role.as_str());
        match check(expected) {
            Check::Equals(expected) if is_field => self.state(it, Check::Value(expected)).await,
            check if is_field => self.state(it, check).await,
            check => self.of_text(it, check).await,
        }
    }

    async fn of_text(&mut self, it: &Proposal, check: Check) -> Result<Proposed, Objection> {
        let node = self.node(it)?;
        let expected = check.expected().map(|text| self.scene.render(text)).unwrap_or_default();
        let (mut target, mut subject) = self.read(it, Some(&expected)).await?;
        let mut over_set: fn(Check) -> Check = |check| check;
        let (mut like_items, mut as_sole) = (None, None);
        let has_role = |role: &str| target.role.as_ref().and_then(Template::as_literal) == Some(role);
        let is_one_of_many = it.by() == By::Name
            && (has_role("tag") || has_role("notice"))
            && self.may_stand_anywhere(has_role("tag"), &expected);
        if it.by() == By::All {
            over_set = |check| Check::Every(Box::new(check));
            // "Every issue has the label…": each item must have such a tag, among whatever others.
            if has_role("tag") && self.may_stand_anywhere(true, &expected) && matches!(check, Check::Equals(_)) {
                (target.text, target.nth, target.from_end) = (check.expected().cloned(), Some(0), None);
            }
        } else if is_one_of_many && (has_role("tag") || subject.by == By::Name) {
            (target.nth, target.from_end) = (None, None);
            over_set = |check| Check::Any(Box::new(check));
        } else if subject.by != By::Name
            && let Ok(all) = self.describe(node, Purpose::Read, By::All, Some(&expected)).await
        {
            let text =
                check.expected().filter(|_| self.scene.task.says(Cue::Sole) && !matches!(check, Check::Matches(_)));
            as_sole =
                text.map(|text| Action::Check { target: all.target.clone(), check: Check::Texts(vec![text.clone()]) });
            let is_item = self.scene.outline.is_in_item(node);
            if it.by() == By::Name && self.may_stand_anywhere(is_item, &expected) {
                (target, subject.by) = (all.target, By::Name);
                over_set = |check| Check::Any(Box::new(check));
            } else {
                like_items = Some(all.target);
            }
        }
        let whole = self.whole_text(&check, &subject, &expected);
        let stricter = as_sole.or(whole.map(|whole| Action::Check { target: target.clone(), check: over_set(whole) }));
        Ok(Proposed { stricter, like_items, ..self.check_on(target, over_set(check), subject) })
    }

    /// Whether the sentence says only that one of a set has the text. In doubt the check keeps the element's place:
    /// that can fail a right page, but it passes no wrong one.
    fn may_stand_anywhere(&self, is_item: bool, expected: &str) -> bool {
        let task = self.scene.task;
        let is_ordered = self.reading.iter().flat_map(|it| &it.claims).any(|claim| claim.of == ClaimKind::Order);
        let is_telling = task.says(Cue::Presence) || (!is_item && expected.len() >= SELF_EXPLANATORY);
        is_telling
            && !numbers::is_number(expected)
            && !is_ordered
            && !task.says(Cue::Position)
            && !task.says(Cue::Order)
    }

    /// `equals` in place of `contains`, since 未通过 contains 通过. It is recorded if it turns out to hold.
    fn whole_text(&mut self, check: &Check, subject: &Subject, expected: &str) -> Option<Check> {
        let Check::Contains(part) = check else { return None };
        if self.scene.task.says(Cue::Part) || subject.lines.len() > 1 {
            return None;
        }
        let name = &subject.node().name;
        let label = name.strip_suffix(expected).map(str::trim_end).and_then(|rest| rest.strip_suffix([':', '：']));
        let is_labelled = label.is_some_and(|label| !label.contains(|c: char| c.is_ascii_digit()));
        Some(Check::Equals(match is_labelled && !numbers::is_number(expected) {
            true => self.holes.restore(&Template::text(name), Usage::Value),
            false => part.clone(),
        }))
    }

    /// An element that is found by its own text is always visible, so a text is checked as a text.
    async fn visible(&mut self, it: &Proposal) -> Result<Proposed, Objection> {
        let subject = self.subject(self.node(it)?, it.by());
        let (node, text) = (subject.node(), subject.text());
        let is_picked_by_place = it.by() != By::Name || self.scene.task.says(Cue::Position);
        let value = self.claimed_values().into_iter().find(|value| text::mentions(&text, value));
        let is_text = !roles::is_control(&node.role) || (is_picked_by_place && value.is_some());
        let expected = value.or_else(|| (subject.lines.len() == 1).then(|| node.name.clone()));
        match expected.filter(|expected| is_text && !expected.is_empty() && !node.role.ends_with("dialog")) {
            Some(expected) => {
                let expected = self.holes.restore(&Template::text(&expected), Usage::Value);
                self.of_text(it, Check::Contains(expected)).await
            }
            None => self.state(it, Check::Visible(true)).await,
        }
    }

    /// What the reading expects, and then what the sentence gives, the last first: a value follows its name.
    fn claimed_values(&self) -> Vec<String> {
        let task = self.scene.task;
        let expects = self.reading.iter().flat_map(|it| &it.claims).flat_map(|claim| &claim.expects);
        expects.map(|value| task.fill(value)).chain(task.given().into_iter().rev()).collect()
    }

    /// A text with no element. That is enough where the sentence says only that it is there.
    async fn somewhere(&mut self, it: &Proposal) -> Result<Proposed, Objection> {
        let step = self.page_has(it, PageField::Text, true)?;
        let (task, expected) = (self.scene.task, step.expected_text().unwrap_or_default());
        let is_placed = task.says(Cue::Position) || it.by() != By::Name;
        if it.role.is_some() || (!is_placed && (self.has_acted || task.says(Cue::Presence))) {
            return Ok(step);
        }
        let holders: Vec<&Node> = self.scene.outline.nodes.iter().filter(|node| gives(&node.name, expected)).collect();
        match holders.as_slice() {
            [] if !is_placed => Ok(step),
            [node] if !self.has_acted => {
                let aimed = Proposal { element: Some(node.number.to_string()), ..it.clone() };
                self.text_check(&aimed, Check::Contains).await
            }
            _ => Err(Refusal::NeedsElement(expected.into()).into()),
        }
    }

    async fn absent_within(&mut self, it: &Proposal) -> Result<Proposed, Objection> {
        let (node, value) = (self.node(it)?, self.value(it)?);
        let expected = self.scene.render(&value);
        let mut found = self.describe(node, Purpose::Region, By::Name, Some(&expected)).await?;
        let mut region = node;
        // One item among its like stands for its list, unless the sentence picks that item.
        let is_picked = matches!(it.by(), By::First | By::Last | By::Position);

        if is_picked {
            found = self.describe(node, Purpose::Region, it.by(), Some(&expected)).await?;
        } else if node.is_item() && found.target.near.is_none() && !self.scene.task.says(Cue::Position) {
            let Some(list) = self.scene.outline.containers(node).find(|it| !it.is_item()) else {
                return Ok(self.page_has(it, PageField::Text, false)?);
            };
            (region, found) = (list, self.describe(list, Purpose::Region, By::Name, Some(&expected)).await?);
        }
        let frame = found.target.frame.take();
        let target =
            Target { text: Some(value.clone()), within: Some(Box::new(found.target)), frame, ..Target::default() };
        let step = self.check_on(target, Check::Visible(false), self.subject(region, By::Name));
        Ok(Proposed { expected: Some((value, expected)), ..step })
    }

    /// Counts the like items; where the one given has a text that the sentence gives, those that have it.
    async fn count(&mut self, it: &Proposal) -> Result<Proposed, Objection> {
        let (node, count) = (self.node(it)?, self.value(it)?);
        let mut target = self.describe(node, Purpose::Read, By::All, None).await?.target;
        let subject = self.subject(node, By::All);
        let is_list = !node.is_item() && subject.lines.iter().any(|it| it.depth == node.depth + 1 && it.is_item());
        // In `The only result is "Jug"`, all results are counted.
        let task = self.scene.task;
        let claims = self.reading.iter().flat_map(|it| &it.claims).filter(|claim| claim.of != ClaimKind::Count);
        let of_other_claims: Vec<String> = claims.flat_map(|it| &it.expects).map(|value| task.fill(value)).collect();
        let is_shared = |value: &String| {
            !numbers::is_number(value)
                && text::mentions(&subject.text(), value)
                && !(task.says(Cue::Sole) && of_other_claims.contains(value))
        };
        if let Some(value) = self.claimed_values().into_iter().find(is_shared)
            && !(is_list && text::mentions(&node.name, &value))
        {
            target.has_text = Some(self.holes.restore(&Template::text(&value), Usage::Value));
        }
        // `near` takes a whole text, so that "Tea" is not counted in "Tea bags".
        let is_keyed = target.column.is_some() || target.role.as_ref().and_then(Template::as_literal) == Some("item");
        let key = target.has_text.clone().filter(|_| is_keyed && target.near.is_none() && !task.says(Cue::Part));
        let is_exact =
            count_range(&self.scene.render(&count)).is_some_and(|it| it.start() == it.end() && *it.end() > 0);
        let stricter = key.filter(|_| is_exact).map(|key| Action::Check {
            target: Target { near: Some(key), ..target.clone() },
            check: Check::Count(count.clone()),
        });
        Ok(Proposed { stricter, ..self.check_on(target, Check::Count(count), subject) })
    }

    async fn sorted(&mut self, it: &Proposal, given: &str) -> Result<Proposed, Objection> {
        let order = match given.to_lowercase().as_str() {
            "ascending" | "asc" => Order::Ascending,
            "descending" | "desc" => Order::Descending,
            _ => return Err(incomplete(it, "the value `ascending` or `descending`").into()),
        };
        let node = self.node(it)?;
        let target = self.describe(node, Purpose::Read, By::All, None).await?.target;
        Ok(self.check_on(target, Check::Sorted(order), self.subject(node, By::All)))
    }

    fn compare(&mut self, it: &Proposal) -> Result<Proposed, Refusal> {
        let (expr, filled) = self.comparison(it)?;
        let is_about_list = expr.variables().iter().any(|used| self.lists.iter().any(|list| list == used.name));
        // The names in an expression are no text of the page, so only its numbers can be constants.
        let constants: Vec<String> = numbers::in_text(expr.source()).iter().map(ToString::to_string).collect();
        let expected = Some((Template::text(&constants.join(" ")), filled));
        Ok(Proposed { expected, is_about_list, ..self.step(Action::Assert(expr)) })
    }

    fn page_has(&mut self, it: &Proposal, field: PageField, wanted: bool) -> Result<Proposed, Refusal> {
        let needle = if field == PageField::Url { self.url(it)? } else { self.value(it)? };
        let text = self.scene.render(&needle);
        if text.trim_matches([' ', '/']).is_empty() {
            return Err(incomplete(it, "a text that could be missing"));
        }
        let expr = Expr::page_contains(field, &needle, wanted).ok_or_else(|| incomplete(it, "a shorter text"))?;
        Ok(Proposed { expected: Some((needle, text)), ..self.step(Action::Assert(expr)) })
    }
}
