//! What binary encodings need, since their bytes name neither their fields nor their schema.

use std::sync::Arc;

use indexmap::IndexSet;

use super::evidence::VersionChange;
use super::{Checker, Rule, Superseded, Timing, Violation};
use crate::contract::Contract;
use crate::events::Major;
use crate::model::{Change, Side};
use crate::schema::TypeRef;
use crate::words::some_of;

const MOST_NUMBERS_SHOWN: usize = 20;

pub static NUMBER_NOT_RESERVED: Rule = Rule {
    id: "number-not-reserved",
    what: "A protobuf field or enum value goes, and its number is not reserved. Drafts are exempt, and so is a removal that fails the change anyway.",
    why: "A later field could take the number as a minor change, and be misread in stored events and by old consumers.",
    example: "  message OrderPaid {\n-   int64 cents = 2;\n  }",
    fix: "Write `reserved 2;` in its place.",
    timing: Timing::EachChange,
    superseded_by: Superseded::ErrorsOnItsChanges,
    checks: &[Checker::Version(not_reserved)],
    ..Rule::ERROR
};

fn not_reserved(change: &VersionChange<'_>) -> Option<Violation> {
    // What only an earlier version had was removed by an earlier change.
    let step = change.steps.iter().max_by_key(|step| &step.old.version)?;
    if !step.old.version.same_major(&step.new.version) || change.event.least_draft(&step.old).is_draft() {
        return None;
    }
    let removals: Vec<Change> = step.changes.iter().filter(|change| change.unreserved().is_some()).cloned().collect();
    let at = removals.first()?.at.clone();
    let lines = removals
        .iter()
        .filter_map(|change| Some(format!("`reserved {};` in {}", change.unreserved()?, change.at.text())));
    let help = format!("write {}", some_of(lines.collect::<IndexSet<_>>(), MOST_NUMBERS_SHOWN));
    let (name, version) = (&step.new.name, step.new.version.spoken());
    let message = format!("{name} {version} does not reserve the number of what it removes");
    let violation = Violation::new(message, help).caused_by(step, removals);
    Some(violation.at(&at).on(&step.new).about(format!("{version} {}", step.new.path())))
}

pub static TOPIC_SHARED: Rule = Rule {
    id: "topic-shared",
    what: "A new major breaks the old one's consumers and shares its topic, and one of the two is Avro or protobuf.",
    why: "The bytes do not say which major they are, so the old one's consumers fail on the new events or misread them.",
    example: "  paid.avsc:    \"topic\": \"payments\"\n+ paid.v2.avsc: \"topic\": \"payments\"",
    fix: "Give the new major a topic of its own, such as `payments.v2`. If every consumer skips the other major by a header or a schema id, switch the rule off.",
    checks: &[Checker::Version(shared_topic)],
    ..Rule::WARNING
};

fn shared_topic(change: &VersionChange<'_>) -> Option<Violation> {
    let published = Major::published(&change.event.new);
    change.steps.iter().filter(|step| step.is_new_major()).find_map(|step| {
        let (old, new) = (&step.old, &step.new);
        let kept = Major::find(&published, &old.version)?;
        let is_binary = |contract: &Arc<Contract>| contract.schemas.payload.is_some_and(TypeRef::is_binary);
        let breaks_consumers = step.changes.iter().any(|change| change.breaks.has(Side::Consumers));
        let is_added = Major::find(change.old_majors, &new.version).is_none();
        if !(is_added && breaks_consumers && (is_binary(old) || is_binary(new))) {
            return None;
        }
        let old_topics = if kept.only_declared { &old.routing.topics } else { &kept.contract.routing.topics };
        let topic =
            new.routing.topics.iter().find(|topic| old_topics.iter().any(|other| other.value == topic.value))?;
        let [before, after] = [old, new].map(|contract| contract.version.spoken());
        let message = format!(
            "{} {after} shares the topic `{}` with {before}, whose consumers cannot read it",
            new.name, topic.value
        );
        let help = format!(
            "give {after} a topic of its own, such as `{}`",
            old.version.next_topic(&topic.value, &new.version)
        );
        Some(Violation::new(message, help).at(&topic.at).on(new).about(&new.version))
    })
}
