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
        let depth = 1 + kind.children().iter().map(|child| child.depth).max().unwrap_or(0);
        Self { kind, span, depth }
    }

    /// Visits this node and all below it, in the order that they are written.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        for child in self.kind.children() {
            child.walk(visit);
        }
    }

    pub fn any(&self, test: &impl Fn(&Node) -> bool) -> bool {
        test(self) || self.kind.children().into_iter().any(|child| child.any(test))
    }
}

impl Kind {
    fn children(&self) -> Vec<&Node> {
        match self {
            Self::Constant(_) | Self::Variable(_) | Self::Column(_) => Vec::new(),
            Self::Page(_) | Self::Env { .. } | Self::Invalid(_) => Vec::new(),
            Self::List(items) | Self::Call { arguments: items, .. } => items.iter().collect(),
            Self::Field(inner, _) | Self::Negate(inner) | Self::Not(inner) => vec![inner],
            Self::Index(a, b) | Self::Arithmetic(a, _, b) | Self::And(a, b) | Self::Or(a, b) => vec![a, b],
            Self::Slice(whole, start, end) => [whole].into_iter().chain(start).chain(end).map(Box::as_ref).collect(),
            Self::Compare(first, rest) => [&**first].into_iter().chain(rest.iter().map(|(_, node)| node)).collect(),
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
