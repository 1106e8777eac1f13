//! Events in source code, as contracts. `crate::code` does the reading.

use super::identity::Candidate;
use crate::code::{Event, Language, SentName};
use crate::contract::{Authority, Bearing, Contract, FormatInfo, Layout, Naming, Setting};
use crate::formats::common::tags::Tags;
use crate::model::{Gap, Version};
use crate::schema::TypeRef;

macro_rules! format_info {
    ($id:literal, $comment:literal) => {
        &FormatInfo {
            id: $id,
            layout: Layout::Free,
            state: concat!("write `@{key} ...` in ", $comment),
            set_name: Some(concat!("write `@event {name}` in ", $comment)),
            set_version: concat!("write `@version {version}` in ", $comment),
            add_major: "copy the type as `{type}V{major}`, make the change there, and publish both",
            set_sunset: concat!("write `@deprecated` and `@sunset {date}` in ", $comment),
            dual_publish: None,
        }
    };
}

fn format(language: Language) -> &'static FormatInfo {
    match language {
        Language::CSharp => format_info!("csharp", "the type's `///` comment"),
        Language::Java => format_info!("java", "the type's Javadoc"),
        Language::Kotlin => format_info!("kotlin", "the type's KDoc"),
        Language::Go => format_info!("go", "the comment above the type"),
        Language::TypeScript => format_info!("typescript", "the type's JSDoc"),
        Language::Python => format_info!("python", "the class's docstring"),
        Language::Rust => format_info!("rust", "the type's `///` comment"),
    }
}

/// A mistake in a tag goes to `gaps`, since code never stops a check.
pub fn candidate(event: Event, gaps: &mut Vec<Gap>) -> Candidate {
    let mut contract = Contract::new(&event.name, event.at.clone(), event.extent.clone(), format(event.language));
    let (stem, suffix) = Version::split_suffix(event.type_name.as_deref().unwrap_or_default());
    if event.naming == Naming::TypeName {
        stem.clone_into(&mut contract.name);
    }
    contract.identity.naming = event.naming;
    contract.identity.anchor = Some(event.anchor.clone());
    (contract.authority, contract.signs) = (Authority::Code, event.signs.clone());
    contract.schemas.payload = Some(TypeRef::Json(event.payload));
    contract.usage.sends.clone_from(&event.uses.sends);
    contract.assume_version(suffix.or(event.version.clone()));

    let tags = event.comment.as_ref().map(Tags::in_comment).unwrap_or_default();
    if let Err(problem) = tags.annotate(&mut contract, event.is_deprecated)
        && !event.signs.is_empty()
    {
        gaps.push(Gap::unchecked(problem.at, problem.message, "mend the tag"));
    }
    // A type that is sent to the topics of two versions is neither's alone.
    let mut versions = event.topics.iter().map(|topic| Version::split_name(topic).1);
    let of_topics = versions.next().flatten().filter(|first| versions.all(|other| other.as_ref() == Some(first)));
    let has_version_of_topic = !contract.versioning.is_stated && of_topics.is_some();
    contract.assume_version(of_topics);

    if let Some((how, name)) = &event.sent_name {
        contract.routing.delivery.settings.push(Setting {
            topic: None,
            name: if *how == SentName::Full { "full type name" } else { "type name" }.to_owned(),
            value: event.at.with(name.clone()),
            bearing: Bearing::TypeName,
        });
    }
    Candidate { contract, event, has_version_of_topic }
}
