//! A field that was added, removed or kept.

use super::{ProtobufComparer, constraints, remarks, types, words_differ};
use crate::model::{Change, ChangeKind, Departure, Location, Sides};
use crate::schema::protobuf::validation::CheckedField;
use crate::schema::protobuf::{LinkedField, Target};
use crate::schema::walk::PairStep;
use crate::syntax::protobuf::{Declaration, OptionValue, Scalar};

impl ProtobufComparer<'_> {
    pub(super) fn removed(&self, field: CheckedField<'_>, message: &Declaration, at: &Location) -> Change {
        let was = field.linked;
        let unreserved =
            Some(was.field.number).filter(|number| was.extension_scope.is_none() && !message.reserves(*number));
        let departure = Departure { retirement: was.retirement(), required: Some(field.is_demanded()), unreserved };
        let change = Change::new(ChangeKind::FieldRemoved, at, "was removed").of(&was.field.name);
        let change = change.was(&was.at()).departing(departure);
        match field.rules.needs_value() {
            Some(refusal) if refusal.is_certain => {
                change.effect("old consumers reject every new event, since they require it")
            }
            Some(_) => change.effect("old consumers hold its rules against a zero, and may reject every new event"),
            None if !self.on_wire() => {
                change.effect(format!("old consumers read {} from every new event, with no error", types::unset(was)))
            }
            None if message.reserves(was.field.number) => change.breaking(Sides::NONE),
            None => change.effect(format!(
                "without `reserved {};`, a later field can take its number and be misread",
                was.field.number
            )),
        }
    }

    pub(super) fn field(&self, before: CheckedField<'_>, after: CheckedField<'_>, step: &mut PairStep<Self>) {
        let (old, new) = (before.linked, after.linked);
        let (was, now, at) = (old.field, new.field, new.at());
        let own = |change: Change| change.of(&was.name).was(&old.at());
        step.found_all(self.identity(old, new).map(own));
        let closed = Sides::when(|side| side.reader(before, after).rules.closes_enum());
        self.field_types(old, new, closed, step);
        // What a rule accepts depends on the type, so mending that would seem to change the rules.
        let is_mended = matches!(old.target, Target::Undefined(_)) && old.target != new.target;
        let has_same_rules =
            || was.options.iter().map(stated).eq(now.options.iter().map(stated)) && was.label == now.label;
        let constraints = if is_mended && has_same_rules() {
            Vec::new()
        } else {
            constraints::of_field(before.rules, after.rules, "", &at)
        };
        let presence = if constraints.is_empty() { presence(before, after) } else { None };
        step.found_all(constraints.into_iter().chain(presence).chain(utf8(old, new)).map(own));
        if let Some((before, after)) = self.changed_default(old, new) {
            let detail = format!("changed its default from {before} to {after}");
            let effect = format!("where an event lacks it, old code reads {before} and new code {after}");
            step.found(own(Change::new(ChangeKind::DefaultChanged, &at, detail).effect(effect)));
        }
        let reworded = words_differ(old.file, &was.comments, new.file, &now.comments);
        let retirement = Change::of_retirement(old.retirement().as_ref(), new.retirement().as_ref(), &at);
        let remarks = retirement.into_iter().chain(remarks(&was.options, &now.options, reworded, &at));
        step.found_all(remarks.map(|change| change.of(&was.name)));
    }

    /// A change to the number or the name by which the field is found.
    fn identity(&self, old: LinkedField<'_>, new: LinkedField<'_>) -> Option<Change> {
        let (was, now) = (old.field, new.field);
        if was.number != now.number {
            let detail = format!("moved from number {} to {}", was.number, now.number);
            let moved = Change::new(ChangeKind::FieldNumberChanged, &new.at(), detail);
            return Some(moved.effect("each side looks for it under a number that the other does not use for it"));
        }
        let is_plain = |linked: LinkedField<'_>| linked.field.options.is_empty() && linked.extension_scope.is_none();
        let detail = if was.name != now.name {
            format!("was renamed to `{}`", now.name)
        } else if is_plain(old) && is_plain(new) || old.json_name() == new.json_name() {
            return None;
        } else {
            format!("changed its JSON name from `{}` to `{}`", old.json_name(), new.json_name())
        };
        let renamed = Change::new(ChangeKind::FieldRenamed, &new.at(), detail)
            .effect("the binary form still decodes, but JSON and generated code lose the field");
        Some(self.or_on_wire(renamed, Sides::NONE))
    }
}

fn stated(option: &OptionValue) -> (&str, &str) {
    (&option.name, &option.value)
}

pub fn added(field: CheckedField<'_>) -> Change {
    let at = field.linked.at();
    let change = match field.rules.needs_value() {
        Some(refusal) if refusal.is_certain => {
            Change::new(ChangeKind::RequiredFieldAdded, &at, "was added, and is required")
                .effect("new code rejects every stored event, since none has it")
        }
        Some(_) => Change::new(ChangeKind::Undecided, &at, "was added, with a rule that may reject its zero")
            .breaking(Sides::REPLAY)
            .effect("no stored event has it; with `optional` or `IGNORE_IF_ZERO_VALUE`, those are not checked"),
        None => Change::new(ChangeKind::FieldAdded, &at, "was added"),
    };
    change.of(&field.linked.field.name)
}

/// Presence that was gained or lost, where the field's own rules do not mind.
fn presence(old: CheckedField<'_>, new: CheckedField<'_>) -> Option<Change> {
    let is_single_value = |field: CheckedField<'_>| {
        field.rules.parts.is_empty() && matches!(field.linked.target, Target::Scalar(_) | Target::Enum(_))
    };
    if old.rules.has_presence == new.rules.has_presence || !is_single_value(old) || !is_single_value(new) {
        return None;
    }
    let (at, detail) = (new.linked.at(), constraints::presence(new.rules));
    let is_tested = Sides::when(|side| {
        let reader = side.reader(old, new);
        reader.message.rules.tests_presence_of(&reader.linked.field.name)
    });
    if !is_tested.is_empty() {
        let change = Change::new(ChangeKind::Undecided, &at, detail).breaking(is_tested);
        return Some(change.effect("a CEL rule of the message asks whether it is set"));
    }
    // Entering or leaving a oneof is a change of its own.
    let stays_outside = old.linked.field.oneof.is_none() && new.linked.field.oneof.is_none();
    stays_outside.then(|| Change::new(ChangeKind::ConstraintChanged, &at, detail).breaking(Sides::NONE))
}

fn utf8(old: LinkedField<'_>, new: LinkedField<'_>) -> Option<Change> {
    let has_text = |linked: LinkedField<'_>| {
        *linked.target == Target::Scalar(Scalar::String) || linked.field.map_key == Some(Scalar::String)
    };
    if !has_text(old) || !has_text(new) || old.field.checks_utf8 == new.field.checks_utf8 {
        return None;
    }
    let (kind, detail) = if new.field.checks_utf8 {
        (ChangeKind::ConstraintTightened, "must now be valid UTF-8")
    } else {
        (ChangeKind::ConstraintLoosened, "is no longer checked for UTF-8")
    };
    Some(Change::new(kind, &new.at(), detail).effect("a parser that checks it fails on the whole event"))
}
