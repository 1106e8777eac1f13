//! Versions as teams write them: `v2`, `1.10`, `1-0-0`, `v1beta1`.

use std::cmp::Ordering;
use std::fmt::{self, Display};

use crate::words::regex;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scheme {
    /// `v1` or `1`.
    Major,
    /// `1.0` or `1.0.0`.
    Dotted,
    /// `1-0-0`.
    Dashed,
}

#[derive(Debug, Clone)]
pub struct Version {
    text: String,
    pub scheme: Scheme,
    numbers: [u64; 3],
    /// `beta1` in `v1beta1`, `rc.1` in `1.0.0-rc.1`.
    stage: Option<String>,
}

impl Version {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let lower = text.to_ascii_lowercase();
        let bare = Some(lower.strip_prefix('v').unwrap_or(&lower)).filter(|bare| bare.starts_with(char::is_numeric))?;
        let (scheme, numbers, stage) = if let Some(found) =
            regex!(r"^([0-9]+)((?:p[0-9]+)?(?:alpha|beta)[0-9]*)?$").captures(bare)
        {
            (Scheme::Major, found.get(1)?, found.get(2))
        } else if let Some(found) = regex!(r"^[0-9]+-[0-9]+-[0-9]+$").find(bare) {
            (Scheme::Dashed, found, None)
        } else {
            let found = regex!(r"^([0-9]+(?:\.[0-9]+){1,2})(?:-([0-9a-z.-]+))?(?:\+[0-9a-z.-]+)?$").captures(bare)?;
            (Scheme::Dotted, found.get(1)?, found.get(2))
        };
        let mut parts = [0; 3];
        for (part, digits) in parts.iter_mut().zip(numbers.as_str().split(['.', '-'])) {
            *part = digits.parse::<u32>().ok()?.into();
        }
        Some(Self { text: text.to_owned(), scheme, numbers: parts, stage: stage.map(|s| s.as_str().to_owned()) })
    }

    /// What a contract that states no version counts as.
    pub fn first() -> Self {
        Self { text: "v1".to_owned(), scheme: Scheme::Major, numbers: [1, 0, 0], stage: None }
    }

    /// One part of a name, topic or package, if it is `vN`.
    pub fn from_segment(segment: &str) -> Option<Self> {
        let numbered = segment.strip_prefix(['v', 'V'])?.starts_with(|c: char| c.is_ascii_digit());
        if numbered { Self::parse(segment) } else { None }
    }

    /// Splits `billing.order.v2` into `billing.order` and `v2`. An `x.y.z` at the end counts, else the last `vN`.
    pub fn split_name(name: &str) -> (String, Option<Self>) {
        let numbered = regex!(r"^(.*[^0-9.]|.*[[:alpha:]][0-9]+)[./:@]([0-9]+\.[0-9]+\.[0-9]+(?:-[0-9A-Za-z.-]+)?)$");
        if name.matches('.').count() >= 2
            && let Some(found) = numbered.captures(name)
            && !regex!(r"(^|[._/:-])[vV][0-9]+$").is_match(&found[1])
        {
            return (found[1].to_owned(), Self::parse(&found[2]));
        }
        if !name.contains(['v', 'V']) {
            return (name.to_owned(), None);
        }
        let pattern = regex!(r"(?:^|[._/:-])([vV][0-9]+(?:\.[0-9]+){0,2}(?:(?:p[0-9]+)?(?:alpha|beta)[0-9]*)?)");
        let ends_part = |end: usize| name[end..].chars().next().is_none_or(|c| "._/:-".contains(c));
        let found = pattern.captures_iter(name).filter_map(|found| found.get(1)).filter(|m| ends_part(m.end())).last();
        match found.filter(|found| found.len() < name.len()) {
            Some(found) if found.start() == 0 => (name[found.end() + 1..].to_owned(), Self::parse(found.as_str())),
            Some(found) => ([&name[..found.start() - 1], &name[found.end()..]].concat(), Self::parse(found.as_str())),
            None => (name.to_owned(), None),
        }
    }

    /// Splits `OrderCreatedV2` into `OrderCreated` and `v2`.
    pub fn split_suffix(name: &str) -> (&str, Option<Self>) {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let rest = stem.strip_suffix("_v").or(stem.strip_suffix("_V")).or(stem.strip_suffix('V'));
        match rest.filter(|rest| stem.len() < name.len() && !regex!("(^|IP|UUID|TLS|SSL|SNMP)$").is_match(rest)) {
            Some(rest) => (rest, Self::parse(&format!("v{}", &name[stem.len()..]))),
            None => (name, None),
        }
    }

    pub fn major(&self) -> u64 {
        self.numbers[0]
    }

    pub fn minor(&self) -> u64 {
        self.numbers[1]
    }

    pub fn is_prerelease(&self) -> bool {
        self.stage.is_some()
    }

    /// `0.y`, where a break needs only a higher `y`.
    pub fn is_initial(&self) -> bool {
        self.scheme == Scheme::Dotted && self.major() == 0
    }

    /// Whether a consumer of one can expect to read the other. `v1beta1` and `v1` are separate majors.
    pub fn same_major(&self, other: &Self) -> bool {
        let staged = self.scheme == Scheme::Major && other.scheme == Scheme::Major;
        self.major() == other.major() && (!staged || self.stage == other.stage)
    }

    /// The version that a minor change needs, spelled like this one.
    pub fn next_minor(&self) -> Self {
        let [major, minor, patch] = self.numbers;
        match self.scheme {
            Scheme::Major => self.clone(),
            Scheme::Dotted => self.respell([major, minor + 1, 0]),
            Scheme::Dashed => self.respell([major, minor, patch + 1]),
        }
    }

    /// The version that a major change needs, spelled like this one.
    pub fn next_major(&self) -> Self {
        if self.is_initial() { self.next_minor() } else { self.respell([self.major() + 1, 0, 0]) }
    }

    /// `v1` for any version of major 2.
    pub fn previous_major(&self) -> Option<Self> {
        (self.major() > 1).then(|| self.respell([self.major() - 1, 0, 0]))
    }

    /// For a sentence, where a bare `1` would not read as a version.
    pub fn spoken(&self) -> String {
        if self.scheme == Scheme::Major { format!("v{}", self.digits()) } else { self.to_string() }
    }

    /// The numbers as written, without `v`.
    pub fn digits(&self) -> &str {
        self.text.trim_start_matches(['v', 'V'])
    }

    fn respell(&self, numbers: [u64; 3]) -> Self {
        let prefix = &self.text[..self.text.len() - self.digits().len()];
        let (separator, length) = match self.scheme {
            Scheme::Major => (".", 1),
            Scheme::Dashed => ("-", 3),
            Scheme::Dotted => (".", self.text.split(['-', '+']).next().map_or(2, |core| core.split('.').count())),
        };
        let digits: Vec<String> = numbers[..length].iter().map(u64::to_string).collect();
        Self { text: format!("{prefix}{}", digits.join(separator)), scheme: self.scheme, numbers, stage: None }
    }

    /// `text` with each mention of this version turned into `next`: in full, or as `vN`.
    pub fn replace_in(&self, text: &str, next: &Self) -> String {
        if self.scheme == Scheme::Dotted && self.is_prerelease() && text.contains(self.digits()) {
            return text.replace(self.digits(), next.digits());
        }
        let whole = text.trim_matches(['"', '\'', '`', '*', ' ']);
        let pattern = regex!(r"([vV]?)([0-9]+(?:-[0-9]+-[0-9]+|(?:\.[0-9]+)*)(?:(?:p[0-9]+)?(?:alpha|beta)[0-9]*)?)");
        let replaced = pattern.replace_all(text, |found: &regex::Captures<'_>| {
            let (all, prefix, digits) = (found.get_match(), &found[1], &found[2]);
            let inside_word = !prefix.starts_with('V') && text[..all.start()].ends_with(char::is_alphanumeric);
            let stands_alone = !prefix.is_empty() || self.scheme != Scheme::Major || whole == digits;
            if inside_word {
                all.as_str().to_owned()
            } else if digits == self.digits() && stands_alone {
                format!("{prefix}{}", next.digits())
            } else if digits == self.major().to_string() && (!prefix.is_empty() || whole == digits) {
                format!("{prefix}{}", next.major())
            } else {
                all.as_str().to_owned()
            }
        });
        replaced.into_owned()
    }

    /// The topic that the major `next` gets in place of one that this version has.
    pub fn next_topic(&self, topic: &str, next: &Self) -> String {
        match self.replace_in(topic, next) {
            raised if raised != topic => raised,
            _ => format!("{topic}{}v{}", if topic.contains('/') { '/' } else { '.' }, next.major()),
        }
    }

    fn order(&self) -> impl Ord {
        let stage = self.stage.as_deref().map(|stage| {
            let word = stage.trim_end_matches(|c: char| c.is_ascii_digit());
            (word, stage.len(), stage)
        });
        (self.numbers, stage.is_none(), stage)
    }
}

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        self.order() == other.order()
    }
}

impl Eq for Version {}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Version {
    fn cmp(&self, other: &Self) -> Ordering {
        self.order().cmp(&other.order())
    }
}

impl Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn version(text: &str) -> Version {
        Version::parse(text).unwrap()
    }

    #[test]
    fn versions_order_by_number_then_stage() {
        let ascending = ["0.9", "v1alpha", "v1beta2", "v1beta10", "v1", "1.9", "1.10", "2.0.0-rc.1", "2-0-0"];
        assert!(ascending.map(version).is_sorted_by(|a, b| a < b));
        assert_eq!(version("1"), version("V1.0.0"));
    }

    #[test]
    fn each_spelling_has_its_scheme() {
        for (text, scheme, major, prerelease) in [
            (" V3 ", Scheme::Major, 3, false),
            ("v1p1beta1", Scheme::Major, 1, true),
            ("2.10.0+build.5", Scheme::Dotted, 2, false),
            ("1.0.0-rc.1", Scheme::Dotted, 1, true),
            ("4-0-1", Scheme::Dashed, 4, false),
        ] {
            let found = version(text);
            assert_eq!((found.scheme, found.major(), found.is_prerelease()), (scheme, major, prerelease), "{text}");
        }
    }

    #[test]
    fn other_text_is_no_version() {
        for text in ["", "v", "latest", "1.", "1-0", "1.2.3.4", "99999999999"] {
            assert_eq!(Version::parse(text), None, "{text}");
        }
    }

    #[test]
    fn the_next_version_keeps_the_spelling() {
        for (now, minor, major) in [
            ("v1", "v1", "v2"),
            ("1.9", "1.10", "2.0"),
            ("1.2.3", "1.3.0", "2.0.0"),
            ("1-0-0", "1-0-1", "2-0-0"),
            ("0.3", "0.4", "0.4"),
        ] {
            assert_eq!(version(now).next_minor().to_string(), minor);
            assert_eq!(version(now).next_major().to_string(), major);
        }
    }

    #[test]
    fn names_lose_their_version() {
        for (written, name, found) in [
            ("a.b.v2", "a.b", Some("v2")),
            ("a.v1.b", "a.b", Some("v1")),
            ("v3/orders", "orders", Some("v3")),
            ("a.v1x.b", "a.v1x.b", None),
            ("net.ipv4", "net.ipv4", None),
        ] {
            assert_eq!(Version::split_name(written), (name.to_owned(), found.map(version)));
        }
        assert_eq!(Version::split_suffix("PaidV2"), ("Paid", Some(version("2"))));
        assert_eq!(Version::split_suffix("SendSMSV2"), ("SendSMS", Some(version("2"))));
        assert_eq!(Version::split_suffix("AddressIPV4"), ("AddressIPV4", None));
    }

    #[test]
    fn only_mentions_of_the_version_are_replaced() {
        assert_eq!(version("1").replace_in("s3.ipv1.step1.v1", &version("2")), "s3.ipv1.step1.v2");
        assert_eq!(version("1.4").replace_in("\"1.4\"", &version("2.0")), "\"2.0\"");
        assert_eq!(version("1.4").replace_in("orders.v1", &version("2.0")), "orders.v2");
        assert_eq!(version("v1").replace_in("PaidV1", &version("v2")), "PaidV2");
    }
}
