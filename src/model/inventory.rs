//! Everything that was read from one side.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexSet;

use super::{Contract, Location, Payload, Problem, SourceFile, avro, json, proto};

#[derive(Debug, Default)]
pub struct Inventory {
    pub contracts: Vec<Arc<Contract>>,
    /// Schemas that are only part of some event here, but may be events on the other side.
    pub latent: Vec<Arc<Contract>>,
    /// What could not be read, with the file of the contract that it spoils.
    pub problems: Vec<(Arc<SourceFile>, Problem)>,
    pub json: json::Schemas,
    pub proto: proto::Pool,
    pub avro: avro::Types,
}

impl Inventory {
    /// The types that `payload` uses directly.
    pub fn parts(&self, payload: Payload) -> Vec<Payload> {
        match payload {
            Payload::Json(id) => self.json[id].parts.iter().copied().map(Payload::Json).collect(),
            Payload::Avro(id) => self.avro[id].parts().into_iter().map(Payload::Avro).collect(),
            Payload::Protobuf(id) => {
                let used = self.proto.fields(id).filter_map(|field| match field.target {
                    proto::Target::Message(id) => Some(Payload::Protobuf(*id)),
                    _ => None,
                });
                used.collect()
            }
        }
    }

    /// Every type that the contract's payload and headers reach, nearest first.
    pub fn reach(&self, contract: &Contract) -> IndexSet<Payload, rustc_hash::FxBuildHasher> {
        let mut found: IndexSet<_, _> = contract.schemas().collect();
        let mut next = 0;
        while let Some(&payload) = found.get_index(next) {
            found.extend(self.parts(payload));
            next += 1;
        }
        found
    }

    /// The names that the contract uses and the repository does not define.
    pub fn unresolved(&self, contract: &Contract) -> BTreeMap<&str, Location> {
        let mut found = BTreeMap::new();
        for payload in self.reach(contract) {
            match payload {
                Payload::Json(id) => {
                    if let json::Assertion::External(name) = &self.json[id].assertion {
                        found.insert(name.as_str(), self.json[id].at.clone());
                    }
                }
                Payload::Avro(id) => {
                    if let avro::Shape::Unresolved(name) = &self.avro[id].shape {
                        found.insert(name, self.avro[id].at.clone());
                    }
                }
                Payload::Protobuf(id) => {
                    for field in self.proto.fields(id) {
                        if let proto::Target::Unresolved(name) = field.target {
                            found.insert(name, field.type_at());
                        }
                    }
                }
            }
        }
        found
    }

    /// The contracts of each event, oldest first.
    pub fn events(&self) -> BTreeMap<(&str, Option<&str>), Vec<&Arc<Contract>>> {
        let mut events = BTreeMap::<_, Vec<_>>::new();
        for contract in &self.contracts {
            events.entry((contract.name.as_str(), contract.document.as_deref())).or_default().push(contract);
        }
        events.values_mut().for_each(|versions| versions.sort_by(|a, b| a.version.cmp(&b.version)));
        events
    }
}
