//! The report of `profile test`.

use serde::Serialize;
use serde_json::Value;

/// The tests of one file.
#[derive(Serialize)]
pub struct TestedFile {
    pub file: String,
    /// The name of the profile under test.
    pub profile: String,
    pub tests: Vec<TestResult>,
}

#[derive(Serialize)]
pub struct TestResult {
    pub name: String,
    pub world: String,
    pub passed: bool,
    pub differences: Vec<Difference>,
    /// What the checks that did not pass found, and the warnings, if the test failed.
    pub findings: Vec<String>,
}

/// A part of the answer that is not as a test expects it.
#[derive(Serialize)]
pub struct Difference {
    /// Its key below `expect`, such as `checks.git`.
    pub key: String,
    /// The line of the expectation.
    pub line: usize,
    pub expected: Value,
    pub actual: Value,
}
