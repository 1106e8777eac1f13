//! The constant topics that a receiving function listens to.

use super::topics;
use crate::code::declarations::{Argument, Call, Expr};
use crate::code::program::{Func, Program, Scope};
use crate::code::vocabulary::is_topic_key;
use crate::words::regex;

/// Whether a subscription, in the function that has it, may be the one that is meant.
type Clue<'c, 'p> = &'c dyn Fn(&Call, Func<'p>) -> bool;

/// Those that a listener's attribute names.
pub fn of_listener<'p>(program: &Program<'p>, arguments: &'p [Argument], function: Func<'p>) -> Vec<String> {
    let mut topics = Vec::new();
    gather_arguments(program, arguments, program.scope_of(function), &mut topics);
    topics
}

/// Those of the subscription around the decoding call, or that names its function, or that is the only one near.
pub fn of_decoder<'p>(program: &Program<'p>, decoder: &'p Call, function: Func<'p>) -> Vec<String> {
    let mut all: Vec<(&Call, Func<'p>, Vec<String>)> = Vec::new();
    for holder in Program::functions_in(function.source) {
        let subscribes = |call: &&Call| regex!("(?i-u)subscri|consume|reader|listen|bind|^on$").is_match(&call.name);
        for call in holder.own.calls().into_iter().filter(subscribes) {
            let topics = of_listener(program, &call.arguments, holder);
            // `NewReader(ReaderConfig{...})` is one subscription.
            if !topics.is_empty() && all.last().is_none_or(|(outer, ..)| !outer.at.0.contains(call.at.0)) {
                all.push((call, holder, topics));
            }
        }
    }
    let hands_over = |call: &Call| {
        let mut found = false;
        call.arguments.iter().for_each(|own| own.value.for_each_word(&mut |word| found |= word == function.name));
        found
    };
    let clues: [Clue<'_, 'p>; 4] = [
        &|call, _| call.at.0.contains(decoder.at.0),
        &|call, _| hands_over(call),
        &|_, holder| holder == function,
        &|_, _| true,
    ];
    let fitting = |clue: Clue<'_, 'p>| {
        let found = all.iter().filter(|(call, holder, _)| clue(call, *holder)).flat_map(|(.., topics)| topics);
        Some(found.cloned().collect::<Vec<_>>()).filter(|found| !found.is_empty())
    };
    clues.into_iter().find_map(fitting).unwrap_or_default()
}

/// The first positional argument, and those that are named like a topic.
fn gather_arguments<'p>(program: &Program<'p>, arguments: &'p [Argument], scope: Scope<'p>, topics: &mut Vec<String>) {
    let before = topics.len();
    for Argument { name, value } in arguments {
        if name.as_deref().map_or(topics.len() == before, names_topics) {
            gather(program, value, scope, topics);
        }
    }
}

fn gather<'p>(program: &Program<'p>, value: &'p Expr, scope: Scope<'p>, topics: &mut Vec<String>) {
    match value {
        Expr::List(values) => values.iter().for_each(|value| gather(program, value, scope, topics)),
        Expr::Object(entries, _) => {
            let named =
                entries.iter().filter(|entry| entry.key.as_ref().and_then(Expr::as_text).is_some_and(names_topics));
            named.for_each(|entry| gather(program, &entry.value, scope, topics));
        }
        Expr::Call(call)
            if call.constructs.is_some() || regex!("(?i-u)list|^(array)?of$|singleton").is_match(&call.name) =>
        {
            gather_arguments(program, &call.arguments, scope, topics);
        }
        _ => topics.extend(topics::constant(program, value, scope)),
    }
}

fn names_topics(key: &str) -> bool {
    is_topic_key(key.trim_end_matches('s')) || key == "value"
}
