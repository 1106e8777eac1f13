//! Mending a keyword is no change: what one side says in the place of the other's flaw is set aside, and the keywords
//! beside it are still compared.

use super::pair::ViewPair;
use super::view::View;
use crate::schema::json::Assertion;
use crate::schema::json::solver::SchemaNode;

/// These bring in whole schemas. A node that is no schema at all counts as an `allOf`.
const APPLICATORS: [&str; 4] = ["$ref", "$dynamicRef", "$recursiveRef", "allOf"];

pub(super) fn set_aside(both: &mut ViewPair<'_>) {
    let (before, after) = (flawed_keywords(&both.old), flawed_keywords(&both.new));
    for keyword in before.iter().filter(|keyword| !after.contains(keyword)) {
        set_aside_one(keyword, &mut both.old, &mut both.new);
    }
    for keyword in after.iter().filter(|keyword| !before.contains(keyword)) {
        set_aside_one(keyword, &mut both.new, &mut both.old);
    }
}

fn flawed_keywords(view: &View<'_>) -> Vec<&'static str> {
    view.atoms.iter().filter(|atom| atom.assertion == Assertion::Unread).map(|atom| atom.keyword).collect()
}

fn set_aside_one<'a>(keyword: &str, flawed: &mut View<'a>, sound: &mut View<'a>) {
    flawed.retain(|atom| atom.assertion != Assertion::Unread || atom.keyword != keyword);
    let could_be_it = |atom: SchemaNode<'_>| APPLICATORS.contains(&keyword) || atom.keyword == keyword;
    sound.retain(|atom| !could_be_it(atom) || flawed.atoms.iter().any(|own| are_counterparts(*own, atom)));
    if APPLICATORS.contains(&keyword) {
        sound.words.retain(|word| flawed.words.contains(word));
        sound.defaults.retain(|default| flawed.defaults.contains(default));
        sound.ignored.retain(|entry| flawed.ignored.contains(entry));
    }
}

/// Whether two assertions speak of the same thing.
fn are_counterparts(a: SchemaNode<'_>, b: SchemaNode<'_>) -> bool {
    match a.assertion {
        Assertion::Property(_) | Assertion::Required { .. } | Assertion::PatternProperty(_) => {
            a.assertion == b.assertion
        }
        _ => a.keyword == b.keyword,
    }
}
