//! The table of keys as the page `docs/keys.md`.

use super::{Key, Kind, Shape, shapes};

pub fn reference() -> String {
    let shapes = shapes();
    let head = "# Keys\n\n<!-- Generated from compiler/src/keys. -->\n\n\
                Every key of a suite. [Writing a suite](language.md) says how they work together. A file is a \
                [suite](#suite), a [flow](#flow) or a list of [cases](#case).\nKeys in bold are required, and keys \
                that start with `x-` are free. A template is text that may hold `${…}`.\n";
    shapes.iter().fold(head.to_owned(), |page, shape| page + &section(shape, &shapes))
}

fn section(shape: &'static Shape, listed: &[&Shape]) -> String {
    let base = shape.base.filter(|base| listed.iter().any(|other| other.name == base.name));
    let keys: Vec<&Key> = shape.keys().filter(|key| base.is_none_or(|base| base.key(key.name).is_none())).collect();
    let rows: String = keys.into_iter().map(row).collect();
    let more = base.map(|base| format!("\nAlso the keys of {}.\n", link(base))).unwrap_or_default();
    format!("\n## {}\n\n| Key | Value | Meaning |\n|---|---|---|\n{rows}{more}", shape.title())
}

fn row(key: &Key) -> String {
    let names = key.spellings().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
    let stress = if key.required { "**" } else { "" };
    format!("| {stress}{names}{stress} | {} | {} |\n", value(&key.kind), key.doc)
}

fn value(kind: &Kind) -> String {
    match kind {
        Kind::Template | Kind::Setting => "a template".into(),
        Kind::Map(shape) => link(shape),
        Kind::List(item) => format!("a list, each {}", value(item)),
        Kind::Named(item) => format!("names, each with {}", value(item)),
        Kind::Either(kinds) => kinds.iter().map(value).collect::<Vec<_>>().join(", or "),
        _ => kind.describe(),
    }
}

fn link(shape: &Shape) -> String {
    format!("[{}](#{})", shape.name, shape.title().replace('\'', "").replace(' ', "-"))
}
