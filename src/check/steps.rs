//! Takes two inventories, and gives their events with each step compared as the policy of its old contract says.

use std::cmp::Reverse;
use std::sync::Arc;

use crate::contract::Contract;
use crate::error::{Error, Result};
use crate::events::{Inventory, Lineage, Method, lineages};
use crate::rules::Rules;

/// What the two inventories were read from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Inputs {
    Trees,
    /// One schema on each side is one event, whatever its name.
    TwoFiles,
}

pub fn compare(rules: Rules<'_>, base: &Inventory, head: &Inventory, inputs: Inputs) -> Result<Vec<Lineage>> {
    let method_of = |contract: &Contract| {
        let policy = rules.policy(Some(contract));
        Method { semantics: policy.semantics, transitive: policy.transitive }
    };
    let all_events = |method: &dyn Fn(&Contract) -> Method| {
        lineages(base, head, inputs == Inputs::TwoFiles, method).map_err(Error::new)
    };
    let mut events = all_events(&method_of)?;
    // `lineages` takes one method for a whole event. Where overrides give its versions several, it is run with each.
    let (mut mixed, mut methods) = (Vec::new(), Vec::new());
    for (index, event) in events.iter().enumerate().filter(|(_, event)| !event.steps.is_empty()) {
        let own: Vec<Method> = event.old.iter().chain(&event.new).map(|contract| method_of(contract)).collect();
        if own.iter().any(|method| !is_same(method, &own[0])) {
            mixed.push(index);
            for method in own {
                if !methods.iter().any(|known| is_same(known, &method)) {
                    methods.push(method);
                }
            }
        }
    }
    mixed.iter().for_each(|index| events[*index].steps.clear());
    for method in &methods {
        let mut compared = all_events(&|_| Method { ..*method })?;
        for &index in &mixed {
            let steps = compared[index].steps.drain(..);
            events[index].steps.extend(steps.filter(|step| is_same(&method_of(&step.old), method)));
        }
    }
    mixed.iter().for_each(|index| sort_steps(&mut events[*index]));
    Ok(events)
}

fn is_same(a: &Method, b: &Method) -> bool {
    a.semantics == b.semantics && a.transitive == b.transitive
}

/// Those that end in one contract come together, the one from the nearest version first.
fn sort_steps(event: &mut Lineage) {
    let Lineage { steps, new, .. } = event;
    steps.sort_by_cached_key(|step| {
        let end = new.iter().position(|contract| Arc::ptr_eq(contract, &step.new));
        (end, step.old.version > step.new.version, Reverse(step.old.version.clone()))
    });
}
