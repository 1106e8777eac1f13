//! An event's name, version and lifecycle, from the tags in a comment.

use super::metadata;
use crate::contract::{Contract, MessageKind, Status};
use crate::model::{Located, Location, Problem};
use crate::syntax::tags::tags_in;

/// Tags in their folded spelling, each with its value.
#[derive(Default)]
pub struct Tags(pub Vec<(String, Located<String>)>);

impl Tags {
    pub fn in_comment(comment: &Location) -> Self {
        let (text, start) = (comment.text(), comment.span.start());
        let tags = tags_in(text).into_iter().map(|tag| {
            let at = comment.file.at(start + tag.value.start..start + tag.value.end);
            (tag.name, at.with(text[tag.value].to_owned()))
        });
        Self(tags.collect())
    }

    fn all<'a>(&'a self, names: &[&str]) -> impl Iterator<Item = &'a Located<String>> {
        self.0.iter().filter(|(tag, _)| names.contains(&tag.as_str())).map(|(_, value)| value)
    }

    fn get(&self, names: &[&str]) -> Option<&Located<String>> {
        self.all(names).next()
    }

    /// The first word of a tag's value: a remark may follow it.
    pub fn word(&self, names: &[&str]) -> Option<Located<String>> {
        let tag = self.get(names)?;
        let word = tag.value.split_whitespace().next()?.trim_end_matches(['.', ',', ';', '`']);
        let start = tag.at.span.start() + tag.at.text().find(word).unwrap_or(0);
        Some(tag.at.file.at(start..start + word.len()).with(word.to_owned()))
    }

    /// `is_deprecated` is what the language's own mark says.
    pub fn annotate(&self, contract: &mut Contract, is_deprecated: bool) -> Result<(), Problem> {
        if let Some(version) = self.word(&["version"]) {
            contract.declare_version(metadata::version(&version.value, &version.at)?);
        }
        let topics = self.all(&["topic", "topics"]);
        contract.add_topics(topics.flat_map(|tag| metadata::topics(&tag.value).map(|name| tag.at.with(name))));
        if self.get(&["command"]).is_some() {
            contract.kind = MessageKind::Command;
        }
        let deprecated = self.get(&["deprecated"]).is_some() || is_deprecated;
        let marks = [
            self.get(&["status"]).map(|status| metadata::status(&status.value)),
            self.get(&["draft"]).map(|_| Status::Draft),
            deprecated.then_some(Status::Deprecated),
        ];
        contract.lifecycle.status = marks.into_iter().flatten().max().unwrap_or_default();
        if let Some(sunset) = self.get(&["sunset"]) {
            contract.lifecycle.sunset = metadata::sunset(&sunset.value, &sunset.at)?;
        }
        for tag in self.all(&["dualpublish"]) {
            contract.lifecycle.dual_publish.extend(metadata::dual_publish(&tag.value, &tag.at, &contract.version)?);
        }
        metadata::assign_sunset(contract);
        let successors = self.all(&["replacedby", "supersededby"]);
        contract.lifecycle.replaced_by = successors.flat_map(|tag| metadata::successors(&tag.value, &tag.at)).collect();
        contract.parties.states_consumers = self.get(&["consumers", "consumer"]).is_some();
        contract.parties.consumers =
            self.all(&["consumers", "consumer"]).flat_map(|names| metadata::names(&names.value)).collect();
        contract.parties.publishers =
            self.all(&["producer", "publisher"]).flat_map(|names| metadata::names(&names.value)).collect();
        contract.parties.owner = self.get(&["owner", "producer"]).map(|owner| owner.value.clone());
        contract.routing.key = self.get(&["key"]).cloned();
        Ok(())
    }
}
