//! Who reads each major of an event. A consumer's own word outweighs the publisher's.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::versions::{ShownVersion, label_of};
use crate::consumers::{DeclaredConsumer, Readers};
use crate::contract::Contract;
use crate::events::Major;
use crate::words::fold;

/// A service that consumes one version.
#[derive(Serialize)]
pub struct ShownConsumer {
    pub service: String,
    pub version: String,
    /// `None` if only the publisher's contract lists the service.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub declaration: Option<ShownDeclaration>,
}

/// A consumer's own word on what it reads.
#[derive(Serialize)]
pub struct ShownDeclaration {
    pub repository: Option<String>,
    pub path: String,
    /// `None` for all.
    pub fields: Option<Vec<String>>,
}

/// By service. Of one major, a service's own word outweighs the publisher's, and a newer contract an older one.
pub fn of(
    peer: Option<&str>,
    oldest_first: &[Arc<Contract>],
    versions: &[ShownVersion],
    declared: &Readers<'_>,
) -> Vec<ShownConsumer> {
    let majors = Major::published(oldest_first);
    let (mut readers, mut known) = (Vec::new(), FxHashSet::default());
    for (place, major) in majors.iter().enumerate().rev() {
        for consumer in declared.of(peer, &majors, major.version) {
            known.insert((place, fold(&consumer.service)));
            let (service, version) = (consumer.service.clone(), label_of(versions, major.version));
            readers.push(ShownConsumer { service, version, declaration: Some(declaration(consumer)) });
        }
    }
    for contract in oldest_first.iter().rev().filter(|contract| contract.is_published()) {
        let Some(place) = majors.iter().position(|major| major.version.same_major(&contract.version)) else { continue };
        for service in contract.parties.consumers.iter().filter(|service| known.insert((place, fold(service)))) {
            let version = label_of(versions, &contract.version);
            readers.push(ShownConsumer { service: service.clone(), version, declaration: None });
        }
    }
    readers.sort_by(|a, b| a.service.cmp(&b.service));
    readers
}

fn declaration(consumer: &DeclaredConsumer) -> ShownDeclaration {
    ShownDeclaration {
        repository: consumer.repository.clone(),
        path: consumer.file.clone(),
        fields: consumer.fields.clone(),
    }
}
