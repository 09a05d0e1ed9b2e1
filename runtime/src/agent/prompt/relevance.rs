//! Which lines of a long outline a step is about.

use std::collections::{BTreeSet, HashMap};

use burunner_compiler::language::text;

use crate::agent::tree::parents;
use crate::page::Node;

/// From this many lines of one kind on, they are the rows of a list.
const CROWD: usize = 30;
/// A text that more lines than this have picks none of them out.
const RARE: usize = 5;
const COMMON: usize = 40;
/// How many lines around an interesting one share in its interest.
const REACH: usize = 6;
const LARGEST_ROW: usize = 40;

const PHRASE: u32 = 4000;
const NOTICE: u32 = 1000;
const WORD: u32 = 600;
const CHANGED: u32 = 200;
const ONE_OF_A_KIND: u32 = 50;

pub struct Relevance {
    /// One for each node. A line with 0 is one more row that nothing points to.
    pub scores: Vec<u32>,
    /// The step names a row of a long list, so the other rows can go.
    pub names_a_row: bool,
}

/// The texts of the page that a part of the sentence spells out, longest first.
pub fn named_in<'a>(sentence: &str, nodes: &'a [Node]) -> Vec<&'a str> {
    let sentence = text::fold_ignoring_case(sentence);
    let is_named = |name: &&str| {
        (2..sentence.len()).contains(&name.len())
            && text::find(&sentence, &text::fold_ignoring_case(name)).next().is_some()
    };
    let names: BTreeSet<&str> = nodes.iter().map(|node| node.name.as_str()).filter(is_named).collect();
    let mut names = Vec::from_iter(names);
    names.sort_by_key(|name| std::cmp::Reverse(name.len()));
    names
}

/// `phrases` are the texts that the step gives exactly.
pub fn weigh(nodes: &[Node], sentence: &str, phrases: &[String]) -> Relevance {
    let parents = parents(nodes);
    let kind =
        |index: usize| (nodes[index].depth, &nodes[index].role, parents[index].map(|parent| &nodes[parent].role));
    let mut crowds = HashMap::new();
    (0..nodes.len()).for_each(|index| *crowds.entry(kind(index)).or_insert(0) += 1);
    let is_in_crowd = |index: usize| crowds[&kind(index)] >= CROWD;
    let is_news = nodes.iter().filter(|node| node.changed).count() <= COMMON;

    let base = nodes.iter().enumerate().map(|(index, node)| match node.role.as_str() {
        _ if node.vanished => NOTICE,
        "alert" | "alertdialog" | "dialog" | "status" => NOTICE,
        _ if node.changed && is_news => CHANGED,
        _ if !is_in_crowd(index) || index == 0 || index + 1 == nodes.len() => ONE_OF_A_KIND,
        _ => 0,
    });
    let mut own: Vec<u32> = base.collect();

    let texts: Vec<String> = (nodes.iter())
        .map(|node| text::fold_ignoring_case(&format!("{} {}", node.name, node.value.as_deref().unwrap_or_default())))
        .collect();
    let lines_with =
        |fits: &dyn Fn(&str) -> bool| Vec::from_iter((0..nodes.len()).filter(|&index| fits(&texts[index])));
    let mut names_a_row = false;
    for phrase in phrases.iter().map(|phrase| text::fold_ignoring_case(phrase)) {
        let mut hits = lines_with(&|text| text == phrase);
        if hits.is_empty() {
            hits = lines_with(&|text| text::find(text, &phrase).next().is_some());
        }
        // A short number is as likely a quantity as a name.
        names_a_row |= phrase.len() >= 3 && hits.len() <= RARE && hits.iter().any(|&index| is_in_crowd(index));
        reward(&mut own, &hits, PHRASE);
    }
    for term in terms(sentence) {
        reward(&mut own, &lines_with(&|text| text::find(text, &term).next().is_some()), WORD);
    }
    Relevance { scores: spread(&own, nodes, &parents), names_a_row }
}

fn reward(scores: &mut [u32], hits: &[usize], weight: u32) {
    if hits.len() <= COMMON {
        hits.iter().for_each(|&index| scores[index] += weight / hits.len() as u32);
    }
}

/// A line is of little use without its neighbours and the rest of its row.
fn spread(own: &[u32], nodes: &[Node], parents: &[Option<usize>]) -> Vec<u32> {
    let mut scores = own.to_vec();
    for (index, &score) in own.iter().enumerate().filter(|(_, score)| **score > 0) {
        let around = scores.iter_mut().enumerate().take(index + REACH + 1).skip(index.saturating_sub(REACH));
        around.for_each(|(other, shared)| *shared = (*shared).max(score / (1 + index.abs_diff(other) as u32)));
        let ancestors = std::iter::successors(parents[index], |&inner| parents[inner]);
        let rows = ancestors.map_while(|outer| {
            let inside = nodes[outer + 1..].iter().take(LARGEST_ROW + 1).take_while(|it| it.depth > nodes[outer].depth);
            Some(inside.count()).filter(|size| *size <= LARGEST_ROW).map(|size| outer..=outer + size)
        });
        for other in rows.last().into_iter().flatten() {
            scores[other] = scores[other].max(score / 2);
        }
    }
    scores
}

/// Words and numbers, and each pair of Chinese characters.
pub fn terms(sentence: &str) -> BTreeSet<String> {
    let sentence = text::fold_ignoring_case(sentence);
    let latin = sentence.split(|c: char| !c.is_alphanumeric() || text::is_han(c));
    let latin = latin.filter(|word| word.len() >= 3 || word.starts_with(|c: char| c.is_ascii_digit()));
    let pairs = sentence.chars().zip(sentence.chars().skip(1)).filter(|&(a, b)| text::is_han(a) && text::is_han(b));
    latin.map(String::from).chain(pairs.map(|(a, b)| String::from_iter([a, b]))).collect()
}
