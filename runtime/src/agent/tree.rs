//! An outline as the tree that it is: a line is inside the last one before it that is less deep.

use burunner_compiler::language::roles;

use crate::page::{Node, Outline};

impl Outline {
    /// The lines before `node`, and those after it.
    pub(crate) fn around(&self, node: &Node) -> (&[Node], &[Node]) {
        let index = self.nodes.iter().position(|it| it.number == node.number);
        index.map_or((&[], &[]), |index| (&self.nodes[..index], &self.nodes[index + 1..]))
    }

    /// The lines that `node` is in, from the inside out.
    pub(crate) fn containers(&self, node: &Node) -> impl Iterator<Item = &Node> + use<'_> {
        let mut depth = node.depth;
        self.around(node).0.iter().rev().filter(move |before| {
            let is_outer = before.depth < depth;
            depth = depth.min(before.depth);
            is_outer
        })
    }

    /// The lines inside `node`, at any depth.
    pub(crate) fn content(&self, node: &Node) -> impl Iterator<Item = &Node> + use<'_> {
        let depth = node.depth;
        self.around(node).1.iter().take_while(move |after| after.depth > depth)
    }

    /// Whether `node` is an item, or is inside one.
    pub(crate) fn is_in_item(&self, node: &Node) -> bool {
        node.is_item() || self.containers(node).any(Node::is_item)
    }
}

impl Node {
    /// Whether it is what a list or a table has many of.
    pub(crate) fn is_item(&self) -> bool {
        roles::ITEMS.contains(&self.role.as_str())
    }

    /// Whether its name is the label of a control, and no text of the page.
    pub(crate) fn has_label(&self) -> bool {
        [roles::FIELDS, roles::TICKABLE, roles::CLICKABLE].iter().any(|roles| roles.contains(&self.role.as_str()))
    }
}

/// The index of each line's innermost container, in one pass.
pub fn parents(nodes: &[Node]) -> Vec<Option<usize>> {
    let mut open: Vec<usize> = Vec::new();
    let parents = nodes.iter().enumerate().map(|(index, node)| {
        open.truncate(open.partition_point(|&outer| nodes[outer].depth < node.depth));
        let parent = open.last().copied();
        open.push(index);
        parent
    });
    parents.collect()
}
