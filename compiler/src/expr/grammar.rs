//! The grammar, from the tightest binding to the loosest. Its precedence is Python's.

use std::ops::Range;

use chumsky::prelude::*;

use super::tree::{Comparison, Kind, Name, Node, Operator};
use super::{PageField, Problem, Value, loose};

/// An error is just a place: the words for it are ours.
type Extra = extra::Err<Cheap>;
type Rule<'a> = Boxed<'a, 'a, &'a str, Node, Extra>;

pub(crate) const KEYWORDS: [&str; 10] = ["and", "or", "not", "in", "true", "True", "false", "False", "none", "None"];

fn starts_name(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

pub(crate) fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub(super) fn is_word(text: &str) -> bool {
    text.starts_with(starts_name) && text.chars().all(is_name_character)
}

/// The name that fills a hole which ends at `end`. There it may be written as a header or a YAML key is, which is how
/// 0.1.0 took it: `${Unit price}`, `${first-name}`, `${data.价格(元)}`. `${n-1}` and `${a - b}` subtract.
pub(super) fn bare_name(written: &str, end: usize) -> Option<Kind> {
    let column = written.strip_prefix("data.");
    let name = column.unwrap_or(written);
    let is_allowed = |c: char| is_name_character(c) || (column.is_some() && !".,[]+*/%<>=\"'".contains(c));
    let is_piece = |word: &str| !word.is_empty() && word.chars().all(is_allowed) && !KEYWORDS.contains(&word);
    let is_name = (column.is_some() || name.starts_with(starts_name))
        && name.split([' ', '-']).all(is_piece)
        && name.split('-').skip(1).all(|rest| rest.starts_with(starts_name));
    let kind = if column.is_some() { Kind::Column } else { Kind::Variable };
    is_name.then(|| kind(Name { text: name.into(), span: end - name.len()..end }))
}

pub(super) fn expression<'a>() -> impl Parser<'a, &'a str, Node, Extra> {
    recursive(|inner| {
        let inner = inner.padded().boxed();
        logic(comparison(arithmetic(postfix(atom(inner.clone()), inner))))
    })
    .padded()
}

fn word<'a>() -> impl Parser<'a, &'a str, Name, Extra> + Clone {
    (any().filter(|&c| starts_name(c)).then(any().filter(|&c| is_name_character(c)).repeated()).to_slice())
        .map_with(|text: &str, e| Name { text: text.into(), span: SimpleSpan::into_range(e.span()) })
}

fn keyword<'a>(text: &'static str) -> impl Parser<'a, &'a str, (), Extra> + Clone {
    let letters = any().filter(|&c| is_name_character(c)).repeated().to_slice();
    letters.try_map(move |found, span| if found == text { Ok(()) } else { Err(Cheap::new(span)) })
}

fn string<'a>() -> impl Parser<'a, &'a str, String, Extra> + Clone {
    let escape = just('\\').ignore_then(choice((just('n').to('\n'), just('t').to('\t'), one_of("\\'\"$"))));
    let between = |quote| escape.or(none_of(quote)).repeated().collect().delimited_by(just(quote), just(quote));
    between('"').or(between('\''))
}

fn items<'a>(inner: Rule<'a>, open: char, close: char) -> impl Parser<'a, &'a str, Vec<Node>, Extra> + Clone {
    inner.separated_by(just(',')).allow_trailing().collect().padded().delimited_by(just(open), just(close))
}

fn atom(inner: Rule<'_>) -> Rule<'_> {
    let digits = text::digits(10);
    let mantissa = digits.then(just('.').then(digits).or_not()).ignored().or(just('.').then(digits).ignored());
    let number = (mantissa.then(one_of("eE").then(one_of("+-").or_not()).then(digits).or_not()).to_slice())
        .map_with(|text, e| number_constant(text, SimpleSpan::into_range(e.span())));
    let text = string().map_with(|text, e| text_constant(text, e.slice(), SimpleSpan::into_range(e.span())));

    let bare = |stop| none_of(stop).repeated().to_slice().map(|text: &str| text.trim().to_string());
    let env = (keyword("env").then(just('(').padded()))
        .ignore_then(string().padded().or(bare(",()").filter(|name| !name.is_empty())))
        .then(just(',').ignore_then(string().padded().or(bare("()"))).or_not())
        .then_ignore(just(')'))
        .map(|(name, default)| Kind::Env { name, default });

    let named = word().then(items(inner.clone(), '(', ')').or_not()).try_map(|(name, arguments), span| {
        Ok(match (name.text.as_str(), arguments) {
            ("and" | "or" | "not" | "in", _) => return Err(Cheap::new(span)),
            (_, Some(arguments)) => Kind::Call { name, arguments, is_method: false },
            ("true" | "True", None) => Kind::Constant(Value::Bool(true)),
            ("false" | "False", None) => Kind::Constant(Value::Bool(false)),
            ("none" | "None", None) => Kind::Constant(Value::None),
            (_, None) => Kind::Variable(name),
        })
    });
    // One item in round brackets is that item, and several are a list, as Python's tuple.
    let round = items(inner.clone(), '(', ')')
        .map(|items| <[Node; 1]>::try_from(items).map_or_else(Kind::List, |[only]| only.kind));
    let square = items(inner.clone(), '[', ']').map(Kind::List);
    let hole = (none_of("${}").repeated().to_slice())
        .try_map(|text, span: SimpleSpan| bare_name(text, span.end).ok_or(Cheap::new(span)))
        .or(inner.map(|node| node.kind))
        .delimited_by(just("${"), just('}'));

    choice((number, text, env, named, round, square, hole))
        .map_with(|kind, e| Node::new(kind, SimpleSpan::into_range(e.span())))
        .boxed()
}

fn number_constant(text: &str, span: Range<usize>) -> Kind {
    let too_large = || Kind::Invalid(Problem::syntax(span, "a number has at most 28 digits").into());
    loose::plain_number(text).map_or_else(too_large, |number| Kind::Constant(Value::Number(number)))
}

/// `"${name}" not in page.text` would always be true.
fn text_constant(text: String, written: &str, span: Range<usize>) -> Kind {
    if !written.replace("\\${", "").contains("${") {
        return Kind::Constant(Value::Text(text));
    }
    let problem =
        Problem::syntax(span, "`${…}` is not filled in between quotes: write the name alone, or join with `+`");
    let name = text.strip_prefix("${").and_then(|rest| rest.strip_suffix('}')).filter(|name| !name.contains('}'));
    Kind::Invalid(Problem { fix: name.map(Into::into), ..problem }.into())
}

enum Suffix {
    Field(Name),
    Method(Name, Vec<Node>),
    Index(Node),
    Slice(Option<Node>, Option<Node>),
}

fn postfix<'a>(atom: Rule<'a>, inner: Rule<'a>) -> Rule<'a> {
    let member = just('.').ignore_then(word()).then(items(inner.clone(), '(', ')').or_not()).map(|it| match it {
        (name, Some(arguments)) => Suffix::Method(name, arguments),
        (name, None) => Suffix::Field(name),
    });
    let bound = inner.or_not().padded();
    let subscript = (bound.clone().then(just(':').ignore_then(bound).or_not()).delimited_by(just('['), just(']')))
        .try_map(|bounds, span| match bounds {
            (start, Some(end)) => Ok(Suffix::Slice(start, end)),
            (key, None) => key.map(Suffix::Index).ok_or(Cheap::new(span)),
        });
    atom.foldl_with(member.or(subscript).repeated(), |owner, suffix, e| {
        let span = SimpleSpan::into_range(e.span());
        Node::new(apply(owner, suffix, e.slice()), span)
    })
    .boxed()
}

/// `env`, `data` and `page` are ordinary variables until something is taken from them.
fn apply(owner: Node, suffix: Suffix, written: &str) -> Kind {
    let prefix = if let Kind::Variable(_) = owner.kind { written.get(..owner.span.len()) } else { None };
    match (prefix, suffix) {
        (Some("env" | "env.current"), Suffix::Field(name)) => Kind::Variable(name),
        (Some("data"), Suffix::Field(name)) => Kind::Column(name),
        (Some("data"), Suffix::Index(Node { kind: Kind::Constant(Value::Text(text)), span, .. })) => {
            Kind::Column(Name { text, span: span.start + 1..span.end - 1 })
        }
        (Some("page"), Suffix::Field(name)) => page_field(name),
        (_, Suffix::Field(name)) => Kind::Field(owner.into(), name),
        (_, Suffix::Method(name, rest)) => {
            Kind::Call { name, arguments: [owner].into_iter().chain(rest).collect(), is_method: true }
        }
        (_, Suffix::Index(key)) => Kind::Index(owner.into(), key.into()),
        (_, Suffix::Slice(start, end)) => Kind::Slice(owner.into(), start.map(Box::new), end.map(Box::new)),
    }
}

fn page_field(Name { text, span }: Name) -> Kind {
    match text.as_str() {
        "url" => Kind::Page(PageField::Url),
        "title" => Kind::Page(PageField::Title),
        "text" => Kind::Page(PageField::Text),
        _ => {
            let problem = Problem::syntax(span, format!("the page has no `{text}`"));
            Kind::Invalid(problem.suggesting(&text, &["url", "title", "text"]).into())
        }
    }
}

fn arithmetic(operand: Rule<'_>) -> Rule<'_> {
    // `-a ** -b ** c` is read as a flat list and folded from the right, so that a long one cannot recurse.
    let signs = just('-').to_span().padded().repeated().collect::<Vec<SimpleSpan>>();
    let power = signs.then(operand).separated_by(just("**").padded()).at_least(1).collect::<Vec<_>>();
    let power = power.try_map(|terms, span| fold_powers(terms).ok_or(Cheap::new(span))).boxed();

    let product = choice((
        just("*").to(Operator::Multiply),
        just("//").to(Operator::FloorDivide),
        just("/").to(Operator::Divide),
        just("%").to(Operator::Remainder),
    ));
    let sum = just('+').to(Operator::Add).or(just('-').to(Operator::Subtract));
    chain(chain(power, product, Kind::Arithmetic), sum, Kind::Arithmetic)
}

fn fold_powers(terms: Vec<(Vec<SimpleSpan>, Node)>) -> Option<Node> {
    terms.into_iter().rfold(None, |exponent, (signs, base)| {
        let power = match exponent {
            Some(exponent) => join(base, Operator::Power, exponent, Kind::Arithmetic),
            None => base,
        };
        Some(signs.into_iter().rfold(power, |inner, sign| prefixed(sign, inner, Kind::Negate)))
    })
}

fn comparison(operand: Rule<'_>) -> Rule<'_> {
    let operator = choice((
        just("==").to(Comparison::Equal),
        just("!=").to(Comparison::NotEqual),
        just("<=").to(Comparison::LessOrEqual),
        just(">=").to(Comparison::GreaterOrEqual),
        just("<").to(Comparison::Less),
        just(">").to(Comparison::Greater),
        keyword("in").to(Comparison::In),
        keyword("not").then(keyword("in").padded()).to(Comparison::NotIn),
    ));
    let rest = operator.padded().then(operand.clone()).repeated().collect::<Vec<_>>();
    (operand.then(rest))
        .map(|(first, rest)| match rest.last().map(|(_, last)| first.span.start..last.span.end) {
            Some(span) => Node::new(Kind::Compare(first.into(), rest), span),
            None => first,
        })
        .boxed()
}

fn logic(operand: Rule<'_>) -> Rule<'_> {
    let not = keyword("not").to_span().padded().repeated().foldr(operand, |not, inner| prefixed(not, inner, Kind::Not));
    let and = chain(not.boxed(), keyword("and"), |left, (), right| Kind::And(left, right));
    chain(and, keyword("or"), |left, (), right| Kind::Or(left, right))
}

type Binary<O> = fn(Box<Node>, O, Box<Node>) -> Kind;

/// Operands with an operator between them, grouped from the left.
fn chain<'a, O: 'a>(operand: Rule<'a>, operator: impl Parser<'a, &'a str, O, Extra> + 'a, kind: Binary<O>) -> Rule<'a> {
    let rest = operator.padded().then(operand.clone()).repeated();
    operand.foldl(rest, move |left, (operator, right)| join(left, operator, right, kind)).boxed()
}

fn join<O>(left: Node, operator: O, right: Node, kind: Binary<O>) -> Node {
    let span = left.span.start..right.span.end;
    Node::new(kind(left.into(), operator, right.into()), span)
}

fn prefixed(operator: SimpleSpan, inner: Node, kind: fn(Box<Node>) -> Kind) -> Node {
    let span = operator.start..inner.span.end;
    Node::new(kind(inner.into()), span)
}
