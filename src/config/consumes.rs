//! `[[consumes]]`.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};
use toml::Spanned;

use crate::model::Version;

/// An event that this repository reads. It is checked against the repository that publishes it, and the reverse.
#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Consumes {
    /// The event's name, with or without its version.
    #[schemars(with = "String")]
    pub event: Spanned<String>,
    /// A major, such as "v1". "1.2" means 1.2 or a later minor. Default: the one in the name, else any.
    #[serde(default, deserialize_with = "version")]
    #[schemars(with = "Option<VersionText>")]
    pub version: Option<Version>,
    /// The fields that are read. A field covers what is inside it. Default: all.
    #[schemars(with = "Option<Vec<String>>")]
    pub fields: Option<Vec<Spanned<String>>>,
    /// Who reads it, in a repository of several services.
    pub service: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "write the version in quotes, such as \"v1\" or \"1.2\"")]
#[schemars(inline)]
enum VersionText {
    Text(String),
    Major(u32),
}

impl Consumes {
    /// Without a version.
    pub fn name(&self) -> String {
        Version::split_name(self.event.get_ref().trim()).0
    }

    pub fn wanted_version(&self) -> Option<Version> {
        self.version.clone().or_else(|| self.version_in_name())
    }

    fn version_in_name(&self) -> Option<Version> {
        Version::split_name(self.event.get_ref().trim()).1
    }

    pub(super) fn mistake(&self) -> Option<String> {
        if self.name().is_empty() {
            return Some("`event` needs a name".to_owned());
        }
        if self.fields.iter().flatten().any(|field| field.get_ref().trim().is_empty()) {
            return Some("a name in `fields` is empty".to_owned());
        }
        let (named, stated) = self.version_in_name().zip(self.version.as_ref())?;
        (!named.same_major(stated)).then(|| format!("`event` says {named}, and `version` says {stated}"))
    }
}

fn version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Version>, D::Error> {
    let text = match VersionText::deserialize(deserializer)? {
        VersionText::Text(text) => text,
        VersionText::Major(number) => number.to_string(),
    };
    let wrong = || de::Error::custom(format!("`{text}` is not a version like \"v1\" or \"1.2\""));
    Version::parse(&text).map(Some).ok_or_else(wrong)
}
