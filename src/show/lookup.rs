//! Finds the events that a name means, and the version of each that is asked for.

use std::sync::Arc;

use crate::consumers::{current, current_of_major};
use crate::contract::Contract;
use crate::error::{Error, Result};
use crate::model::{Scheme, Version};
use crate::peers::MemberRepository;
use crate::words::{did_you_mean, same_word, some_of};

pub struct Query<'a> {
    /// It may end in a version, as `order.placed.v2` does.
    pub name: &'a str,
    pub version: Option<&'a str>,
    /// The end of a contract's path.
    pub file: Option<&'a str>,
}

pub struct Found<'a> {
    pub repository: MemberRepository<'a>,
    /// Oldest first.
    pub versions: Vec<Arc<Contract>>,
    pub shown: Arc<Contract>,
}

type IsMeant<'a> = &'a dyn Fn(&Contract) -> bool;

/// Several if they share the name, or the topic that is given for one.
pub fn find<'a>(members: &[MemberRepository<'a>], query: &Query<'_>) -> Result<Vec<Found<'a>>> {
    let events = members.iter().flat_map(|own| own.snapshot.inventory.events().into_values().map(|all| (*own, all)));
    let events = Vec::from_iter(events);
    let (name, (bare, in_name)) = (query.name, Version::split_name(query.name));
    let ways: [(IsMeant<'_>, _); 4] = [
        (&|own| own.name == name, None),
        (&|own| own.name == bare, in_name.clone()),
        (&|own| own.all_names().any(|other| same_word(other, name)), None),
        (&|own| own.known_topics().into_iter().any(|topic| topic == name), None),
    ];
    let leads_somewhere = |is_meant: IsMeant<'_>| events.iter().flat_map(|(_, all)| all).any(|own| is_meant(own));
    let Some((is_meant, in_name)) = ways.into_iter().find(|(is_meant, _)| leads_somewhere(is_meant)) else {
        return Err(no_such_event(members, name));
    };
    let parsed = |text| Version::parse(text).ok_or_else(|| Error::new(format!("`{text}` is not a version")));
    let wanted = query.version.map(parsed).transpose()?.or(in_name);

    let (mut found, mut places) = (Vec::new(), Vec::new());
    for (repository, versions) in events {
        let mut meant = Vec::from_iter(versions.iter().filter(|own| is_meant(own)).cloned());
        places.extend(meant.iter().map(|own| format!("{} in {}", own.version, own.path())));
        meant.retain(|own| query.file.is_none_or(|file| std::path::Path::new(own.path()).ends_with(file)));
        let shown = match &wanted {
            Some(major) if major.scheme == Scheme::Major => current_of_major(&meant, major).cloned(),
            Some(exact) => current(&Vec::from_iter(meant.into_iter().filter(|own| own.version == *exact))).cloned(),
            None => current(&meant).cloned(),
        };
        found.extend(shown.map(|shown| Found { repository, versions, shown }));
    }
    if found.is_empty() {
        return Err(Error::new(format!("{name} has no such contract; it has {}", some_of(places.iter().rev(), 10))));
    }
    Ok(found)
}

fn no_such_event(members: &[MemberRepository<'_>], name: &str) -> Error {
    let inventories = || members.iter().map(|member| &member.snapshot.inventory);
    let mut others = inventories().flat_map(|inventory| inventory.non_event_contracts());
    match others.find(|other| other.all_names().any(|own| own == name)) {
        Some(other) => Error::new(format!("{name} at {} is not taken for an event: {}", other.at, other.reasons()))
            .help("if it is one, add it to `declare` in evcompat.toml"),
        None => {
            let nearest = did_you_mean(name, inventories().flat_map(|inventory| inventory.event_names()));
            Error::new(format!("no event is called `{name}`{nearest}"))
                .help("`evcompat list` names them all, and `--all` takes in those of the peers")
        }
    }
}
