//! The one place where signs are weighed, for every format.

use crate::contract::{Authority, Contract, Sign, Standing, Weight};

pub fn add_signs(contract: &mut Contract, signs: impl IntoIterator<Item = Sign>) {
    contract.signs.extend(signs);
    contract.standing = weigh(contract.authority, &contract.signs);
}

pub fn weigh(authority: Authority, signs: &[Sign]) -> Standing {
    let count = |weight| signs.iter().filter(|sign| sign.weight == weight).count();
    let (is_strong, against) = (count(Weight::Strong) > 0, count(Weight::Against));
    let is_other_kind = count(Weight::OtherKind) > 0;
    if count(Weight::Proof) > 0 {
        Standing::Event
    } else if is_other_kind && !(is_strong && authority == Authority::Schema) {
        Standing::Other
    } else if is_strong {
        // Signs against never silence a strong one.
        if against > 0 || is_other_kind { Standing::Unsure } else { Standing::Event }
    } else {
        // Somebody took the trouble to write a schema, so it starts higher. Each sign against is one step down.
        match (authority, count(Weight::Weak), against) {
            (Authority::Schema, _, 0) => Standing::Event,
            (Authority::Schema, _, 1) | (_, 1.., 0) => Standing::Unsure,
            _ => Standing::Other,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Standing::{Event, Other, Unsure};
    use Weight::{Against, OtherKind, Proof, Strong, Weak};

    #[test]
    fn schemas_and_pages_are_weighed_by_one_table() {
        for (weights, schema, page) in [
            (&[][..], Event, Other),
            (&[Weak], Event, Unsure),
            (&[Against], Unsure, Other),
            (&[Against, Against], Other, Other),
            (&[Weak, Against], Unsure, Other),
            (&[Strong], Event, Event),
            (&[Strong, Against, Against], Unsure, Unsure),
            (&[OtherKind], Other, Other),
            (&[Strong, OtherKind], Unsure, Other),
            (&[Proof, OtherKind], Event, Event),
        ] {
            let signs: Vec<Sign> = weights.iter().map(|weight| Sign::new(*weight, "")).collect();
            assert_eq!(
                [Authority::Schema, Authority::Prose].map(|own| weigh(own, &signs)),
                [schema, page],
                "{weights:?}"
            );
        }
    }
}
