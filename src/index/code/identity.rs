//! Which types are one event. Programmers rename and move types freely, and give several the same name.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::code::Event;
use crate::contract::{Contract, Naming, Standing};

pub struct Candidate {
    /// With its standing.
    pub contract: Contract,
    pub event: Event,
    pub has_version_of_topic: bool,
}

impl Candidate {
    fn counts(&self) -> bool {
        self.contract.standing > Standing::Other
    }

    fn is_copy_of(&self, other: &Self) -> bool {
        let (own, theirs) = (&self.event, &other.event);
        let shares_topic = own.topics.iter().any(|topic| theirs.topics.contains(topic));
        own.language.family() == theirs.language.family()
            && self.rank() == other.rank()
            && (own.keys.is_subset(&theirs.keys) || theirs.keys.is_subset(&own.keys))
            && (shares_topic || own.topics.is_empty() || theirs.topics.is_empty())
    }

    fn rank(&self) -> (Standing, bool) {
        (self.contract.standing, self.contract.has_proof())
    }
}

/// Names the events of one side, or of base and head, so that one event has one name.
pub fn align(sides: &mut [Vec<Candidate>]) {
    let mut pairs = if let [base, head] = sides { pair(base, head) } else { Vec::new() };
    if let [base, head] = sides {
        follow_copies(base, head, &mut pairs);
        follow_sends(base, head, &mut pairs);
        for (old, new) in &pairs {
            follow(&mut base[*old], &mut head[*new]);
        }
    }
    sides.iter_mut().for_each(|side| tell_namesakes_apart(side));
    if let [base, head] = sides {
        // A namesake that comes or goes renames nothing.
        for (old, new) in pairs {
            if base[old].event.name == head[new].event.name && base[old].contract.version == head[new].contract.version
            {
                head[new].contract.name.clone_from(&base[old].contract.name);
            }
        }
    }
}

/// Each clue pairs those that it fits alone, and leaves the others to the next.
fn pair(base: &[Candidate], head: &[Candidate]) -> Vec<(usize, usize)> {
    type Clue = fn(&Candidate) -> Option<String>;
    let clues: [Clue; 7] = [
        |own| Some(own.event.anchor.clone()),
        |own| Some(format!("{} {}", own.event.name, own.event.modules.last()?)),
        |own| own.counts().then(|| format!("{} {}", own.contract.name, own.contract.version)),
        |own| {
            Some(format!(
                "{} {}",
                own.event.type_name.as_ref()?,
                own.event.version.as_ref().map_or(0, |own| own.major())
            ))
        },
        |own| own.event.topics.first().cloned(),
        |own| (own.counts() && !own.event.keys.is_empty()).then(|| format!("{:?}", own.event.keys)),
        |own| (own.counts() && own.event.type_name.is_some()).then(|| own.contract.path().to_owned()),
    ];
    let (mut pairs, mut is_free) = (Vec::new(), [vec![true; base.len()], vec![true; head.len()]]);
    for (position, clue) in clues.into_iter().enumerate() {
        let mut groups = BTreeMap::<String, [Vec<usize>; 2]>::new();
        for (side, all) in [base, head].into_iter().enumerate() {
            for (index, own) in all.iter().enumerate().filter(|(index, _)| is_free[side][*index]) {
                clue(own).into_iter().for_each(|text| groups.entry(text).or_default()[side].push(index));
            }
        }
        for [old, new] in groups.into_values() {
            let (&[old], &[new]) = (&old[..], &new[..]) else { continue };
            // A file alone is too little to go by.
            if position + 1 < clues.len() || base[old].event.keys.is_subset(&head[new].event.keys) {
                (is_free[0][old], is_free[1][new]) = (false, false);
                pairs.push((old, new));
            }
        }
    }
    pairs
}

/// A shared type that gives way to a copy in each service goes on as the likeliest of them.
fn follow_copies(base: &[Candidate], head: &[Candidate], pairs: &mut Vec<(usize, usize)>) {
    let (followed, taken): (FxHashSet<usize>, FxHashSet<usize>) = pairs.iter().copied().unzip();
    let mut copies = FxHashMap::<_, Vec<usize>>::default();
    for (index, own) in head.iter().enumerate().filter(|(index, _)| !taken.contains(index)) {
        copies.entry((&own.event.name, own.contract.version.major(), &own.event.keys)).or_default().push(index);
    }
    for (old, was) in base.iter().enumerate().filter(|(index, was)| was.counts() && !followed.contains(index)) {
        let found =
            copies.remove(&(&was.event.name, was.contract.version.major(), &was.event.keys)).unwrap_or_default();
        pairs.extend(found.into_iter().max_by_key(|index| head[*index].rank()).map(|new| (old, new)));
    }
}

/// A type that the code no longer builds or sends is retired. If another is sent in its place, the event goes on as that.
fn follow_sends(base: &[Candidate], head: &mut [Candidate], pairs: &mut Vec<(usize, usize)>) {
    let was_sent = |old: usize| base[old].counts() || !base[old].event.uses.sends.is_empty();
    let mut taken: FxHashSet<usize> = pairs.iter().filter(|(old, _)| was_sent(*old)).map(|(_, new)| *new).collect();
    let mut heirs = FxHashSet::default();
    for (old, new) in pairs.iter_mut() {
        let (was, Some(call)) = (&base[*old], &base[*old].event.uses.call) else { continue };
        let is_abandoned = head[*new].event.uses.is_abandoned;
        if is_abandoned {
            head[*new].contract.retire_unsent(call);
        } else if !head[*new].event.uses.sends.is_empty() || !was.counts() {
            continue;
        }
        let takes_over = |index: &usize| {
            let (own, is_next_major) = (&head[*index].event, head[*index].contract.version != was.contract.version);
            let shares_topic = own.topics.iter().any(|topic| was.event.topics.contains(topic));
            let is_sent_there = own.uses.sends.iter().any(|send| send.at.file.path == call.file.path);
            let has_its_call =
                own.uses.sends.iter().any(|send| send.at.file.path == call.file.path && send.at.text() == call.text());
            // One that is still built may also go out in a way that is not seen, so more must agree.
            let is_sent_alike = if is_abandoned {
                shares_topic || own.keys == was.event.keys
            } else {
                shares_topic && is_sent_there || has_its_call
            };
            !taken.contains(index) && !is_next_major && head[*index].counts() && is_sent_alike
        };
        if let [heir] = (0..head.len()).filter(takes_over).collect::<Vec<_>>()[..] {
            taken.insert(heir);
            heirs.insert(heir);
            *new = heir;
        }
    }
    pairs.retain(|(old, new)| was_sent(*old) || !heirs.contains(new));
}

/// Gives base's contract the name that it has at head, unless the name is sent.
fn follow(old: &mut Candidate, new: &mut Candidate) {
    let is_literal = |own: &Candidate| own.event.type_name.is_none();
    let both_state_it = old.event.naming == Naming::Declared
        && new.event.naming == Naming::Declared
        && is_literal(old) == is_literal(new);
    let type_name_is_sent = old.event.naming == Naming::TypeName
        && old.event.sent_name.is_some()
        && old.event.type_name != new.event.type_name;
    if old.contract.name != new.contract.name && (both_state_it || type_name_is_sent) {
        return;
    }
    // A topic that can no longer be traced, or now can, changes no version.
    if old.has_version_of_topic && new.event.topics.is_empty() && !new.contract.versioning.is_stated {
        new.contract.version = old.contract.version.clone();
    } else if !old.contract.versioning.is_stated
        && (new.has_version_of_topic && old.event.topics.is_empty() || old.event.naming != new.event.naming)
    {
        old.contract.version = new.contract.version.clone();
    }
    old.contract.name.clone_from(&new.contract.name);
    old.event.name.clone_from(&new.event.name);
    old.contract.identity.anchor.clone_from(&new.contract.identity.anchor);
}

/// Events of one name and version that are not copies are each called `module.Name`.
fn tell_namesakes_apart(side: &mut [Candidate]) {
    let mut groups = FxHashMap::<(String, u64), Vec<&mut Candidate>>::default();
    for own in side.iter_mut().filter(|own| own.counts()) {
        groups.entry((own.contract.name.clone(), own.contract.version.major())).or_default().push(own);
    }
    for mut group in groups.into_values().filter(|group| group.len() > 1) {
        // The surest keep the plain name, if they agree.
        let surest = group.iter().map(|own| own.rank()).max();
        let widest = group.iter().filter(|own| Some(own.rank()) == surest).max_by_key(|own| own.event.keys.len());
        let is_copy: Vec<bool> = group.iter().map(|own| widest.is_some_and(|widest| own.is_copy_of(widest))).collect();
        if std::iter::zip(&group, &is_copy).all(|(own, is_copy)| *is_copy || Some(own.rank()) != surest) {
            let mut is_copy = is_copy.into_iter();
            group.retain(|_| is_copy.next() == Some(false));
        }
        let module = |own: &Candidate, depth: usize| {
            own.event.modules[own.event.modules.len().saturating_sub(depth)..].join(".")
        };
        let deepest = group.iter().map(|own| own.event.modules.len()).max().unwrap_or(1);
        let distinct =
            |depth: usize| group.iter().map(|own| module(own, depth)).collect::<std::collections::BTreeSet<_>>().len();
        let depth = (1..deepest).find(|depth| distinct(*depth) == distinct(deepest)).unwrap_or(deepest);
        for own in group {
            own.contract.name = format!("{}.{}", module(own, depth), own.contract.name);
        }
    }
}
