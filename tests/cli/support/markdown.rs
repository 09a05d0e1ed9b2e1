//! The pages of the manual, and their fenced blocks.

use std::fs;
use std::path::{Path, PathBuf};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn pages() -> Vec<PathBuf> {
    let folders = ["", "docs", "editors", "editors/vscode", "examples", "benches/eval"];
    let files = folders.into_iter().flat_map(|folder| fs::read_dir(root().join(folder)).unwrap());
    files.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "md")).collect()
}

pub struct Block {
    pub line: usize,
    /// What follows the opening fence: the language, and words that tell the tests what the block is.
    pub words: Vec<String>,
    pub text: String,
}

impl Block {
    pub fn says(&self, word: &str) -> bool {
        self.words.iter().any(|own| own == word)
    }

    /// The value of the word `key=value`.
    pub fn value(&self, key: &str) -> Option<&str> {
        self.words.iter().find_map(|word| word.strip_prefix(key)?.strip_prefix('='))
    }
}

pub fn blocks(page: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut lines = page.lines().enumerate();
    while let Some((index, line)) = lines.next() {
        let Some((margin, info)) = line.split_once("```").filter(|(margin, _)| margin.trim().is_empty()) else {
            continue;
        };
        let body = lines.by_ref().map(|(_, line)| line).take_while(|line| line.trim() != "```");
        let text = body.map(|line| format!("{}\n", line.strip_prefix(margin).unwrap_or(line))).collect();
        blocks.push(Block { line: index + 1, words: info.split_whitespace().map(Into::into).collect(), text });
    }
    blocks
}
