//! Reads a record that was written before some fields were added.
//!
//! Binary Avro holds no names, and the writer's schema is not at hand. A reader can only do without a field that has a
//! default, so this looks for such fields whose absence makes the bytes decode exactly.

use super::binary::{self, Decoding};
use crate::schema::avro::{Field, TypeId, Types};

/// In how many places fields may be absent. With more, nearly any bytes would fit a record of optional fields.
const MOST_GAPS: usize = 3;
/// How many of the guesses that got furthest are taken on to the next gap.
const GUESSES_KEPT: usize = 4;
/// How many values the guesses for one event may decode, beyond `FREE_GUESSES` times the event's own.
const BUDGET: usize = 20_000;
const FREE_GUESSES: usize = 8;

pub fn read<'t>(types: &'t Types, id: TypeId, bytes: &[u8]) -> Option<Decoding<'t>> {
    if bytes.is_empty() {
        return None;
    }
    let mut guesses = vec![binary::read(types, id, bytes, Vec::new())];
    let mut budget = BUDGET + FREE_GUESSES * guesses[0].values;
    for _ in 0..MOST_GAPS {
        let mut failed = Vec::new();
        for guess in &guesses {
            for gap in gaps(guess) {
                let reading = binary::read(types, id, bytes, guess.absent.iter().copied().chain(gap).collect());
                if reading.value.is_some() {
                    return Some(reading);
                }
                budget = budget.checked_sub(reading.values)?;
                failed.push(reading);
            }
        }
        failed.sort_by_key(|reading| reading.bytes_left);
        failed.truncate(GUESSES_KEPT);
        guesses = failed;
    }
    None
}

/// Neighbouring fields that may be absent together, those nearest to the failure first.
fn gaps<'t>(failed: &Decoding<'t>) -> impl Iterator<Item = &'t [Field]> {
    failed.optional.iter().rev().flat_map(|onward| {
        let length = onward.iter().take_while(|field| field.default.is_some()).count();
        [&onward[..length]].into_iter().chain((length > 1).then(|| &onward[..1]))
    })
}
