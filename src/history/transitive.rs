//! `transitive` for contracts that are edited in place, whose earlier versions only git has. A change is held to each
//! revision in base's first parents, and answers only for the breaks that base did not have against that revision.

use std::cell::LazyCell;
use std::sync::Arc;

use super::revisions::{Earlier, Lookup, PastRevision, RevisionReader};
use super::trail::{Found, RevisionIndex, Trail};
use crate::contract::{Authority, Contract};
use crate::error::Result;
use crate::events::{Comparison, EarlierBreak, Inventory, Lineage, Step};
use crate::model::{Change, ChangeKind, FieldPath, Sides, grouped};
use crate::resolve::FileGraph;
use crate::rules::Context;
use crate::source::short_id;

/// A step that alters a major of base's.
struct Subject {
    /// Its position among the events, and among that one's steps.
    event: usize,
    step: usize,
    trail: Trail,
}

/// Gives each event its `earlier_breaks`. `start` is base's commit.
pub fn add_breaks(
    context: Context<'_>,
    events: &mut [Lineage],
    [base, head]: [&Inventory; 2],
    start: &str,
    reader: &RevisionReader<'_>,
) -> Result<()> {
    let mut subjects = subjects(context, events, base);
    let (mut start, mut later) = (start.to_owned(), None::<Arc<PastRevision>>);
    while !subjects.is_empty() {
        let paths = subjects.iter().flat_map(|subject| &subject.trail.paths).cloned().collect();
        let needs_code = subjects.iter().any(|own| events[own.event].steps[own.step].old.authority == Authority::Code);
        let earlier = match reader.before(Lookup { start, paths, needs_code })? {
            Earlier::Revision(earlier) => earlier,
            Earlier::Nothing => break,
            Earlier::CutOff => {
                let command = reader.repository.deepening()?;
                let unfinished = subjects.iter().filter(|subject| !subject.trail.is_missing);
                unfinished.for_each(|subject| events[subject.event].deepening = Some(command.clone()));
                break;
            }
        };
        let index = RevisionIndex::new(&earlier, later.as_ref().map_or(base, |later| &later.inventory));
        let mut comparisons = [base, head].map(|side| Comparison::new(&earlier.inventory, side));
        subjects.retain_mut(|Subject { event, step, trail }| {
            // The commit may have edited only another subject's files.
            let differs = !trail.paths.is_disjoint(&earlier.edited);
            let found = match trail.follow(&index) {
                Found::Contracts(found) if differs => found,
                Found::Contracts(_) | Found::Gap => return true,
                Found::Beginning => return false,
            };
            for old in found {
                for mut brought in brought_against(context, old, &events[*event], *step, &mut comparisons) {
                    brought.change.detail += &format!(" since commit {}", short_id(&earlier.commit));
                    events[*event].earlier_breaks.push(brought);
                }
            }
            true
        });
        drop((index, comparisons));
        (start, later) = (earlier.commit.clone(), Some(earlier));
    }
    Ok(())
}

/// Whether any step needs earlier revisions, which costs nothing to ask.
pub fn is_needed(context: Context<'_>, events: &[Lineage]) -> bool {
    events.iter().any(|event| positions(context, event).next().is_some())
}

/// For each contract at head, its step from the nearest version of its major at base, if that alters more than words.
fn positions(context: Context<'_>, event: &Lineage) -> impl Iterator<Item = usize> {
    let is_from_base = |step: &Step| step.old.version.same_major(&step.new.version) && !event.is_at_head(&step.old);
    let is_nearest = move |position: usize| {
        let alike = event.steps[..position].iter().rev();
        !alike.take_while(|other| Arc::ptr_eq(&other.new, &event.steps[position].new)).any(is_from_base)
    };
    (0..event.steps.len()).filter(move |position| {
        let step @ Step { old, new, changes } = &event.steps[*position];
        changes.iter().any(|change| change.kind != ChangeKind::DocsChanged)
            && context.policy(Some(old)).transitive
            && is_from_base(step)
            && is_nearest(*position)
            && new.is_published()
            && old.authority == new.authority
            && (!old.version.is_initial() || old.version.minor() == new.version.minor())
    })
}

fn subjects(context: Context<'_>, events: &[Lineage], base: &Inventory) -> Vec<Subject> {
    let uses = FileGraph::to_used(&base.dependencies);
    // Pairing gives a renamed event its new name on both sides.
    let by_place = grouped(base.contracts.iter().map(|own| (own.at.key(), own)));
    let mut subjects = Vec::new();
    for (event, lineage) in events.iter().enumerate() {
        for step in positions(context, lineage) {
            let old = &lineage.steps[step].old;
            let there = by_place.get(&old.at.key()).map_or(&[][..], Vec::as_slice);
            let origin = there.iter().find(|own| own.name == old.name).or(there.first()).copied().unwrap_or(old);
            subjects.push(Subject { event, step, trail: Trail::new(origin, &lineage.old, &uses) });
        }
    }
    subjects
}

/// `comparisons` lead from the revision of `old` to base and to head.
fn brought_against(
    context: Context<'_>,
    old: &Contract,
    event: &Lineage,
    position: usize,
    [to_base, to_head]: &mut [Comparison<'_>; 2],
) -> Vec<EarlierBreak> {
    let step = &event.steps[position];
    // Nobody was promised a draft, once it has become more than that.
    if !old.is_published() || old.is_draft() && !step.old.is_draft() {
        return Vec::new();
    }
    let semantics = context.policy(Some(&step.old)).semantics;
    let at_base = LazyCell::new(|| to_base.changes(old, &step.old, semantics));
    let own_steps = event.steps.iter().filter(|other| Arc::ptr_eq(&other.new, &step.new));
    let later = event.earlier_breaks.iter().filter(|later| later.step == position);
    let reported = (own_steps.flat_map(|other| &other.changes).map(|change| (change, change.breaks)))
        .chain(later.map(|later| (&later.change, later.newly)));
    let brought = |change: Change| {
        let again = reported.clone().filter(|(known, _)| (known.kind, &known.path) == (change.kind, &change.path));
        let unreported =
            Some(without(change.breaks, again.map(|(_, sides)| sides))).filter(|sides| !sides.is_empty())?;
        let place = FieldPath::new(&change.path);
        let is_touched = step.changes.iter().any(|own| place.overlaps(&own.path));
        // Within a field that base had broken, the two comparisons need not go equally deep.
        let merged =
            at_base.iter().filter(|known| accounts_for(known, &change) || !is_touched && is_inside(&change, known));
        let newly = without(unreported, merged.map(|known| known.breaks));
        (!newly.is_empty()).then_some(EarlierBreak { step: position, change, newly })
    };
    to_head.changes(old, &step.new, semantics).into_iter().filter_map(brought).collect()
}

fn without(sides: Sides, others: impl Iterator<Item = Sides>) -> Sides {
    let broken = others.fold(Sides::NONE, |all, other| all | other);
    Sides::when(|side| sides.has(side) && !broken.has(side))
}

/// Whether those whom `known` broke, between an earlier revision and base, lose nothing more by `change`, which is
/// between that revision and head. What was removed and comes back as something else is a new break.
fn accounts_for(known: &Change, change: &Change) -> bool {
    use ChangeKind::{EnumValueRemoved, FieldMadeOptional, FieldRemoved, VariantRemoved};
    let is_same_place = known.path == change.path
        || known.was.as_ref().zip(change.was.as_ref()).is_some_and(|(own, other)| own.key() == other.key());

    match known.kind {
        FieldRemoved => {
            matches!(change.kind, FieldRemoved | FieldMadeOptional) && (is_same_place || is_inside(change, known))
        }
        EnumValueRemoved | VariantRemoved => is_same_place && change.kind == known.kind,
        _ => is_same_place,
    }
}

fn is_inside(inner: &Change, outer: &Change) -> bool {
    inner.path.strip_prefix(&outer.path).is_some_and(|rest| rest.starts_with(['.', '[']))
}
