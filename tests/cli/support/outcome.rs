//! What one run of the binary left behind.

use std::fs;
use std::path::Path;
use std::process::Output;

use serde_json::Value;

pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// The Allure results, oldest first.
    pub results: Vec<Value>,
}

impl Outcome {
    pub fn new(output: Output, results_dir: &Path) -> Self {
        let files = fs::read_dir(results_dir).into_iter().flatten().map(|entry| entry.unwrap().path());
        let mut results: Vec<Value> = files
            .filter(|path| path.to_string_lossy().ends_with("-result.json"))
            .map(|path| serde_json::from_slice(&fs::read(path).unwrap()).unwrap())
            .collect();
        results.sort_by_key(|result| result["start"].as_u64());
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr), results }
    }

    pub fn said(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "it said:\n{}", self.said());
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.said().contains(text), "expected {text:?} in:\n{}", self.said());
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.said().contains(text), "did not expect {text:?} in:\n{}", self.said());
        self
    }

    /// The status of each attempt.
    pub fn statuses(&self) -> Vec<&str> {
        self.results.iter().map(|result| result["status"].as_str().unwrap()).collect()
    }
}
