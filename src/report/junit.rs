//! JUnit XML: a case for each finding, and a passing one if there is none.

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use rustc_hash::FxHashMap;

use super::content::Report;
use super::{escape, outline};
use crate::model::Severity;

pub fn render(report: &Report) -> String {
    let mut suite = TestSuite::new("evcompat");
    let mut seen = FxHashMap::<String, usize>::default();
    for finding in &report.findings {
        // GitLab drops cases that share a name.
        let name = escape::line(&format!("{} {}", finding.rule.id, finding.event().unwrap_or(&finding.subject)));
        let name = match seen.entry(name.clone()).and_modify(|times| *times += 1).or_insert(1) {
            1 => name,
            times => format!("{name} ({times})"),
        };
        let mut status = match finding.severity {
            Severity::Error => TestCaseStatus::non_success(NonSuccessKind::Failure),
            Severity::Warning if report.strict => TestCaseStatus::non_success(NonSuccessKind::Failure),
            Severity::Warning => TestCaseStatus::success(),
            Severity::Waived => TestCaseStatus::skipped(),
        };
        status
            .set_message(escape::line(&finding.message()))
            .set_type(finding.rule.id)
            .set_description(outline::plain(finding));
        let mut case = TestCase::new(name.trim(), status);
        case.set_classname(escape::line(&outline::place(finding).0));
        if finding.severity == Severity::Warning {
            case.set_system_out(format!("warning: {}", outline::plain(finding)));
        }
        suite.add_test_case(case);
    }
    if report.findings.is_empty() {
        let mut case = TestCase::new("event contracts", TestCaseStatus::success());
        case.set_classname("evcompat").set_system_out(outline::summary(report));
        suite.add_test_case(case);
    }
    quick_junit::Report::new("evcompat").add_test_suite(suite).to_string().expect("writing to memory cannot fail")
}
