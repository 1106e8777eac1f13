//! A message as an event: its name, version and lifecycle, from comments and options.

use crate::contract::{Contract, FormatInfo, Layout, Naming};
use crate::formats::common::tags::Tags;
use crate::model::{Problem, Version};
use crate::schema::TypeRef;
use crate::schema::protobuf::{TypeId, tag_of};
use crate::syntax::protobuf::{Declaration, File, setting};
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

fn tags(file: &File, message: &Declaration) -> Tags {
    let comment = file.source.at(message.comment);
    let Tags(mut tags) = Tags::in_comment(&comment);
    let pattern = regex!(r"(?i-u:canonical[ _-]?name)\s*:\s*`?([\w./-]*\w)");
    let canonical = comment.text().contains(':').then(|| pattern.captures(comment.text())).flatten();
    if let Some(name) = canonical.and_then(|found| found.get(1)) {
        let start = message.comment.start();
        let at = file.source.at(start + name.start()..start + name.end());
        tags.push(("event".to_owned(), at.with(name.as_str().to_owned())));
    }
    for option in &message.options {
        tags.extend(tag_of(option).map(|tag| (tag.to_owned(), file.source.at(option.span).with(option.value.clone()))));
    }
    Tags(tags)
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
    tags(file, message).0.is_empty()
}

/// The contract that a message is if it turns out to be an event, and what is wrong with its annotations.
pub fn contract(file: &File, package: &Package, id: TypeId) -> (Contract, Option<Problem>) {
    let message = &file.messages[id.index].declaration;
    let tags = tags(file, message);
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
    let suffix = suffix.filter(|suffix| !contract.versioning.is_stated || suffix.same_major(&contract.version));
    contract.mention_version(suffix.map(|version| at.with(version)));
    contract.assume_version(package.version.clone());
    contract.identity.anchor = Some(message.full_name.clone());
    contract.schemas.payload = Some(TypeRef::Protobuf(id));
    let problem = tags.annotate(&mut contract, setting(&message.options, "deprecated") == Some("true")).err();
    if contract.identity.naming == Naming::Declared {
        contract.notes.description = file.prose(&[message.comment]);
    }
    (contract, problem)
}
