//! The versions and fields of an event that are on their way out.

use std::sync::Arc;

use jiff::civil::Date;

use super::current::current;
use crate::contract::Contract;
use crate::events::Major;
use crate::model::Version;
use crate::schema::{FieldInfo, TypeGraph};

/// A major, or a field of one, that is deprecated, has a sunset, or has been superseded.
#[derive(Debug, Clone)]
pub struct Retiring<'a> {
    pub contract: &'a Arc<Contract>,
    pub version: &'a Version,
    pub field: Option<FieldInfo>,
    pub sunset: Option<Date>,
    pub successors: Vec<String>,
    /// False for a major that merely has a newer one.
    pub is_announced: bool,
}

impl<'a> Retiring<'a> {
    /// `versions` are one event's, oldest first.
    pub fn all(versions: &'a [Arc<Contract>], types: &TypeGraph) -> Vec<Self> {
        let majors = Major::published(versions);
        let mut parts = Vec::new();
        let current = current(versions).filter(|current| !current.is_draft()).map(|current| &current.version);
        for major in &majors {
            let newer = current.filter(|current| *current > major.version && !current.same_major(major.version));
            parts.extend(Self::of_major(major, newer));
            if !major.only_declared {
                parts.extend(
                    major.contract.retiring_fields(types).into_iter().filter_map(|field| Self::of_field(major, field)),
                );
            }
        }
        parts
    }

    fn of_major(major: &Major<'a>, newer: Option<&Version>) -> Option<Self> {
        let named = &major.contract.lifecycle.replaced_by;
        let successors = if major.only_declared || named.is_empty() {
            Vec::from_iter(newer.map(Version::spoken))
        } else {
            named.iter().map(|name| name.value.clone()).collect()
        };
        let sunset = major.sunset.map(|sunset| sunset.value);
        let is_announced = sunset.is_some() || major.is_deprecated() || !major.only_declared && !named.is_empty();
        if !is_announced && successors.is_empty() {
            return None;
        }
        Some(Self { contract: major.contract, version: major.version, field: None, sunset, successors, is_announced })
    }

    fn of_field(major: &Major<'a>, field: FieldInfo) -> Option<Self> {
        let retirement = field.retirement.as_ref()?;
        let (sunset, successors) = (retirement.date(), Vec::from_iter(retirement.replaced_by.clone()));
        let (contract, version) = (major.contract, major.version);
        Some(Self { contract, version, field: Some(field), sunset, successors, is_announced: true })
    }
}
