//! A message as an event: its name, version and lifecycle, from comments and options.

use std::ops::Range;

use crate::contract::{Contract, FormatInfo, Layout, MessageKind, Naming, Status};
use crate::formats::common::metadata;
use crate::model::{Located, Problem, Version};
use crate::schema::TypeRef;
use crate::schema::protobuf::{TypeId, tag_of};
use crate::syntax::protobuf::{Declaration, File, setting};
use crate::syntax::tags::tags_in;
use crate::words::regex;

pub static FORMAT: FormatInfo = FormatInfo {
    layout: Layout::Free,
    id: "protobuf",
    state: "write `// @{key} ...` above the message",
    set_name: Some("write `// @event {name}` above the message"),
    set_version: "write `// @version {version}` above the message",
    add_major: "add a second message for {version}, in a new package or with a `V{major}` suffix",
    set_sunset: "write `// @deprecated` and `// @sunset {date}` above the message",
    dual_publish: None,
};

/// Tags in their folded spelling, each with its value.
struct Tags(Vec<(String, Located<String>)>);

impl Tags {
    fn of(file: &File, message: &Declaration) -> Self {
        let comment = &file.source.text[message.comment.range()];
        let place = |value: Range<usize>| {
            let start = message.comment.start();
            file.source.at(start + value.start..start + value.end).with(comment[value].to_owned())
        };
        let mut tags: Vec<_> = tags_in(comment).into_iter().map(|tag| (tag.name, place(tag.value))).collect();
        let pattern = regex!(r"(?i-u:canonical[ _-]?name)\s*:\s*`?([\w./-]*\w)");
        let canonical = comment.contains(':').then(|| pattern.captures(comment)).flatten();
        tags.extend(canonical.and_then(|found| found.get(1)).map(|name| ("event".to_owned(), place(name.range()))));
        for option in &message.options {
            tags.extend(
                tag_of(option).map(|tag| (tag.to_owned(), file.source.at(option.span).with(option.value.clone()))),
            );
        }
        Self(tags)
    }

    fn all<'a>(&'a self, names: &[&str]) -> impl Iterator<Item = &'a Located<String>> {
        self.0.iter().filter(|(tag, _)| names.contains(&tag.as_str())).map(|(_, value)| value)
    }

    fn get(&self, names: &[&str]) -> Option<&Located<String>> {
        self.all(names).next()
    }

    /// The first word of a tag's value: a remark may follow it.
    fn word(&self, names: &[&str]) -> Option<Located<String>> {
        let tag = self.get(names)?;
        let word = tag.value.split_whitespace().next()?.trim_end_matches(['.', ',', ';', '`']);
        let start = tag.at.span.start() + tag.at.text().find(word).unwrap_or(0);
        Some(tag.at.file.at(start..start + word.len()).with(word.to_owned()))
    }
}

/// A package's name without its version, and that version.
pub struct Package {
    name: String,
    version: Option<Version>,
}

impl Package {
    pub fn of(file: &File) -> Self {
        let parts: Vec<&str> = file.package.split('.').filter(|part| Version::from_segment(part).is_none()).collect();
        Self { name: parts.join("."), version: file.package.rsplit('.').find_map(Version::from_segment) }
    }
}

/// Whether nothing on the message speaks of an event, so that it has no declared name, no key and no flaw.
pub fn are_absent(file: &File, message: &Declaration) -> bool {
    Tags::of(file, message).0.is_empty()
}

/// The contract that a message is if it turns out to be an event, and what is wrong with its annotations.
pub fn contract(file: &File, package: &Package, id: TypeId) -> (Contract, Option<Problem>) {
    let message = &file.messages[id.index].declaration;
    let tags = Tags::of(file, message);
    let at = file.source.at(message.name_span);
    let start = if message.comment.range().is_empty() { message.span } else { message.comment };
    let extent = file.source.at(start.to(message.span));
    let (stem, suffix) = Version::split_suffix(message.name());

    let mut contract = match tags.word(&["event", "command"]) {
        Some(name) => Contract { at: at.clone(), ..Contract::new(&name.value, name.at, extent, &FORMAT) },
        None => {
            let outer = &message.full_name[file.package.len()..message.full_name.len() - message.name().len()];
            let name = [&package.name, outer, stem].concat().trim_start_matches('.').to_owned();

            let mut contract = Contract { name, ..Contract::new("", at.clone(), extent, &FORMAT) };
            contract.identity.written_name.clone_from(&message.full_name);
            contract.named_by(Naming::TypeName)
        }
    };
    contract.mention_version(
        suffix
            .filter(|suffix| !contract.versioning.is_stated || suffix.same_major(&contract.version))
            .map(|v| at.with(v)),
    );
    contract.assume_version(package.version.clone());
    contract.identity.anchor = Some(message.full_name.clone());
    contract.schemas.payload = Some(TypeRef::Protobuf(id));
    let problem = annotate(&mut contract, message, &tags).err();
    if contract.identity.naming == Naming::Declared {
        contract.notes.description = file.prose(&[message.comment]);
    }
    (contract, problem)
}

fn annotate(contract: &mut Contract, message: &Declaration, tags: &Tags) -> Result<(), Problem> {
    if let Some(version) = tags.word(&["version"]) {
        contract.declare_version(metadata::version(&version.value, &version.at)?);
    }
    contract.add_topics(
        tags.all(&["topic", "topics"]).flat_map(|tag| metadata::topics(&tag.value).map(|name| tag.at.with(name))),
    );
    if tags.get(&["command"]).is_some() {
        contract.kind = MessageKind::Command;
    }
    let deprecated = tags.get(&["deprecated"]).is_some() || setting(&message.options, "deprecated") == Some("true");
    let marks = [
        tags.get(&["status"]).map(|status| metadata::status(&status.value)),
        tags.get(&["draft"]).map(|_| Status::Draft),
        deprecated.then_some(Status::Deprecated),
    ];
    contract.lifecycle.status = marks.into_iter().flatten().max().unwrap_or_default();
    if let Some(sunset) = tags.get(&["sunset"]) {
        contract.lifecycle.sunset = metadata::sunset(&sunset.value, &sunset.at)?;
    }
    for declared in tags.all(&["dualpublish"]) {
        contract.lifecycle.dual_publish.extend(metadata::dual_publish(
            &declared.value,
            &declared.at,
            &contract.version,
        )?);
    }
    metadata::assign_sunset(contract);
    contract.lifecycle.replaced_by =
        tags.all(&["replacedby", "supersededby"]).flat_map(|tag| metadata::successors(&tag.value, &tag.at)).collect();
    contract.parties.states_consumers = tags.get(&["consumers", "consumer"]).is_some();
    contract.parties.consumers =
        tags.all(&["consumers", "consumer"]).flat_map(|names| metadata::names(&names.value)).collect();
    contract.parties.publishers =
        tags.all(&["producer", "publisher"]).flat_map(|names| metadata::names(&names.value)).collect();
    contract.parties.owner = tags.get(&["owner", "producer"]).map(|owner| owner.value.clone());
    contract.routing.key = tags.get(&["key"]).cloned();
    Ok(())
}
