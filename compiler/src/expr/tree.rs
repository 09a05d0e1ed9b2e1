//! The tree of an expression.

use std::ops::Range;

use super::{PageField, Problem, Value};

#[derive(Debug)]
pub(super) struct Node {
    pub kind: Kind,
    pub span: Range<usize>,
    /// Counted as the tree is built, so that one too deep to walk can be refused without walking it.
    pub depth: usize,
}

#[derive(Debug)]
pub(super) enum Kind {
    Constant(Value),
    Variable(Name),
    Column(Name),
    Page(PageField),
    Env {
        name: String,
        default: Option<String>,
    },
    List(Vec<Node>),
    Field(Box<Node>, Name),
    Index(Box<Node>, Box<Node>),
    Slice(Box<Node>, Option<Box<Node>>, Option<Box<Node>>),
    /// A method's first argument is the text that it is called on.
    Call {
        name: Name,
        arguments: Vec<Node>,
        is_method: bool,
    },
    Negate(Box<Node>),
    Not(Box<Node>),
    Arithmetic(Box<Node>, Operator, Box<Node>),
    /// `a < b <= c`.
    Compare(Box<Node>, Vec<(Comparison, Node)>),
    And(Box<Node>, Box<Node>),
    Or(Box<Node>, Box<Node>),
    /// Well-formed but meaningless. It never leaves the parser.
    Invalid(Box<Problem>),
}

#[derive(Debug, Clone)]
pub(super) struct Name {
    pub text: String,
    pub span: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
    Power,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    NotIn,
}

impl Node {
    pub fn new(kind: Kind, span: Range<usize>) -> Self {
        let mut depth = 1;
        kind.each_child(|child| depth = depth.max(child.depth + 1));
        Self { kind, span, depth }
    }

    /// Visits this node and all below it, in the order that they are written.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        self.kind.each_child(|child| child.walk(visit));
    }

    pub fn any(&self, test: &impl Fn(&Node) -> bool) -> bool {
        let mut is_found = false;
        self.walk(&mut |node| is_found = is_found || test(node));
        is_found
    }
}

impl Kind {
    fn each_child<'a>(&'a self, visit: impl FnMut(&'a Node)) {
        match self {
            Self::Constant(_) | Self::Variable(_) | Self::Column(_) => {}
            Self::Page(_) | Self::Env { .. } | Self::Invalid(_) => {}
            Self::List(items) | Self::Call { arguments: items, .. } => items.iter().for_each(visit),
            Self::Field(inner, _) | Self::Negate(inner) | Self::Not(inner) => [&**inner].into_iter().for_each(visit),
            Self::Index(a, b) | Self::Arithmetic(a, _, b) | Self::And(a, b) | Self::Or(a, b) => {
                [&**a, &**b].into_iter().for_each(visit);
            }
            Self::Slice(whole, start, end) => {
                [whole].into_iter().chain(start).chain(end).map(Box::as_ref).for_each(visit);
            }
            Self::Compare(first, rest) => {
                [&**first].into_iter().chain(rest.iter().map(|(_, node)| node)).for_each(visit);
            }
        }
    }
}

/// The neighbours in a chain of comparisons: `a < b <= c` gives `a < b` and `b <= c`.
pub(super) fn links<'a>(
    first: &'a Node,
    rest: &'a [(Comparison, Node)],
) -> impl Iterator<Item = (&'a Node, Comparison, &'a Node)> {
    let lefts = [first].into_iter().chain(rest.iter().map(|(_, node)| node));
    lefts.zip(rest).map(|(left, (comparison, right))| (left, *comparison, right))
}
