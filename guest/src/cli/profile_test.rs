//! `hostsense profile test`.

use serde::Serialize;
use serde_json::{Value, json};

use super::Outcome;
use super::output::{Exit, Output, Report, error_text, error_value, json_report};
use super::render::{Page, Tone};
use crate::api;
use crate::host::Host;
use crate::model::{Result, TestResult, TestedFile};

#[derive(Default, Serialize)]
struct Testing {
    passed: usize,
    failed: usize,
    files: Vec<TestedFile>,
    /// The files that could not be run.
    errors: Vec<Value>,
}

pub fn execute(host: &dyn Host, paths: &[String], output: &Output) -> Result<Outcome> {
    let mut testing = Testing::default();
    let mut errors = String::new();
    for (path, result) in paths.iter().zip(api::test_profiles(host, paths)?) {
        match result {
            Ok(file) => {
                let passed = file.tests.iter().filter(|test| test.passed).count();
                testing.passed += passed;
                testing.failed += file.tests.len() - passed;
                testing.files.push(file);
            }
            Err(error) => {
                errors += &error_text(&error);
                testing
                    .errors
                    .push(json!({"file": path, "error": error_value(&error)}));
            }
        }
    }
    let mut outcome = output.report(testing);
    outcome.stderr += &errors;
    Ok(outcome)
}

impl Report for Testing {
    fn exit(&self) -> Exit {
        match (self.errors.len(), self.failed) {
            (0, 0) => Exit::Success,
            (0, _) => Exit::Blocked,
            _ => Exit::WrongCall,
        }
    }

    fn write(&self, page: &mut Page, _explain: bool) {
        for file in &self.files {
            page.heading(&file.file);
            for test in &file.tests {
                write_test(page, test);
            }
        }
        if !self.files.is_empty() {
            page.gap();
            let summary = format!("{} passed, {} failed", self.passed, self.failed);
            page.line(&[(self.exit().into(), &summary)]);
        }
    }

    fn json(&self) -> String {
        json_report(self)
    }
}

fn write_test(page: &mut Page, test: &TestResult) {
    let mark = if test.passed {
        (Tone::Good, "  ok    ")
    } else {
        (Tone::Bad, "  FAIL  ")
    };
    page.line(&[
        mark,
        (Tone::Plain, &test.name),
        (Tone::Faint, &format!(" ({})", test.world)),
    ]);
    for it in &test.differences {
        let line = format!(
            "        line {}: {} is {}, not {}",
            it.line, it.key, it.actual, it.expected
        );
        page.line(&[(Tone::Plain, &line)]);
    }
    for finding in &test.findings {
        page.line(&[(Tone::Plain, "        "), (Tone::Faint, finding)]);
    }
}
