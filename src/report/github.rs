//! GitHub Actions annotations.

use super::content::Report;
use super::{escape, outline};
use crate::model::Severity;
use crate::words::{count, shorten};

/// GitHub shows this many of each level for one step, and drops the rest in silence.
const MOST_PER_LEVEL: usize = 10;
const LONGEST_MESSAGE: usize = 4_000;

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(&escape::line(text)).replace(':', "%3A").replace(',', "%2C")
}

pub fn render(report: &Report) -> String {
    let groups = outline::groups(report);
    let mut lines = Vec::new();
    for (severity, command) in
        [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Waived, "notice")]
    {
        let own: Vec<_> = groups.iter().filter(|group| group.finding.severity == severity).collect();
        let shown = if own.len() > MOST_PER_LEVEL { MOST_PER_LEVEL - 1 } else { own.len() };
        for group in &own[..shown] {
            let finding = group.finding;
            let place =
                finding.first_edit().map(|at| format!("file={},line={},", property(&at.file.shown_path()), at.line()));
            let reach = group.remarks().into_iter().filter(|(label, _)| *label == "also reaches");
            let message = reach.fold(outline::plain(finding), |text, (_, events)| {
                format!("{text}\nAlso reaches: {}", escape::line(&events))
            });
            lines.push(format!(
                "::{command} {}title={}::{}",
                place.unwrap_or_default(),
                finding.rule.id,
                data(&shorten(&message, LONGEST_MESSAGE))
            ));
        }
        if shown < own.len() {
            lines.push(format!(
                "::{command} title=evcompat::{} not annotated; see the job summary",
                count(own.len() - shown, "more finding")
            ));
        }
    }
    lines.push(outline::summary(report));
    lines.join("\n") + "\n"
}
