//! protovalidate's rules for a whole number, against a validator that tries every value.

use crate::properties::{Batch, Dice, SIDES, seeds};

#[derive(PartialEq)]
struct Field {
    has_presence: bool,
    required: bool,
    ignore: &'static str,
    lower: Option<(&'static str, i32)>,
    upper: Option<(&'static str, i32)>,
    list: Option<(&'static str, [i32; 2])>,
}

fn field(dice: &mut Dice) -> Field {
    let mut number = || dice.below(5) as i32 - 2;
    let [low, high, first, second] = [number(), number(), number(), number()];
    Field {
        has_presence: dice.one_in(2),
        required: dice.one_in(3),
        ignore: dice.pick(&["UNSPECIFIED", "UNSPECIFIED", "UNSPECIFIED", "IF_ZERO_VALUE", "ALWAYS"]),
        lower: dice.pick(&[None, Some(("gt", low)), Some(("gte", low))]),
        upper: dice.pick(&[None, Some(("lt", high)), Some(("lte", high))]),
        list: dice.pick(&[None, None, Some(("in", [first, second])), Some(("not_in", [first, second]))]),
    }
}

impl Field {
    fn file(&self, seed: usize) -> String {
        let bounds = self.lower.iter().chain(&self.upper).map(|(rule, limit)| format!("{rule}: {limit} "));
        let rules: String = bounds.chain(self.list.map(|(rule, values)| format!("{rule}: {values:?}"))).collect();
        let (label, required, ignore) = (if self.has_presence { "optional" } else { "" }, self.required, self.ignore);
        let option =
            format!("(buf.validate.field) = {{required: {required} ignore: IGNORE_{ignore} int32: {{{rules}}}}}");
        format!("syntax = \"proto3\";\npackage p{seed};\nmessage Event {{ {label} int32 n = 1 [{option}]; }}\n")
    }

    /// `None` is a field that is not sent.
    fn accepts(&self, sent: Option<i32>) -> bool {
        let is_set = sent.is_some_and(|value| self.has_presence || value != 0);
        if self.ignore == "ALWAYS" {
            return true;
        }
        if !is_set && (self.required || self.has_presence || self.ignore == "IF_ZERO_VALUE") {
            return !self.required;
        }
        let value = sent.unwrap_or(0);
        let above = self.lower.is_none_or(|(rule, limit)| value > limit || rule == "gte" && value == limit);
        let below = self.upper.is_none_or(|(rule, limit)| value < limit || rule == "lte" && value == limit);
        let reversed = self.lower.zip(self.upper).is_some_and(|(lower, upper)| lower.1 > upper.1);
        let listed = self.list.is_none_or(|(rule, values)| values.contains(&value) == (rule == "in"));
        listed && if reversed { above || below } else { above && below }
    }

    fn sends(&self, sent: Option<i32>) -> bool {
        self.accepts(sent) && (self.has_presence || sent != Some(0))
    }
}

#[test]
fn no_rejected_value_is_missed_and_few_alarms_are_false() {
    let pairs: Vec<[Field; 2]> = seeds(600).map(|seed| Dice::pair(seed, field)).collect();
    let files: Vec<_> =
        pairs.iter().enumerate().map(|(seed, pair)| pair.each_ref().map(|field| field.file(seed))).collect();
    let (mut breaks, mut false_alarms) = (0, 0);
    for (number, verdict) in Batch::new("event.proto", &files).judge("old new", "wire").iter().enumerate() {
        for (side, writer, reader) in SIDES {
            let (writer, reader) = (&pairs[number][writer], &pairs[number][reader]);
            let is_rejected = (-9..=9).map(Some).chain([None]).any(|sent| writer.sends(sent) && !reader.accepts(sent));
            assert!(verdict.breaks(side) || !is_rejected, "{side}: {}", files[number].concat());
            breaks += usize::from(is_rejected);
            false_alarms += usize::from(verdict.breaks(side) && !is_rejected);
        }
    }
    // A range that a list narrows further is taken at its full width.
    assert!(breaks > pairs.len() / 4 && false_alarms < breaks / 10, "{false_alarms} false, {breaks} true");
}
