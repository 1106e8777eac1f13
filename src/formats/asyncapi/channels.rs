//! Where a channel's messages go: its address, topics, parameters and settings.

use std::sync::Arc;

use super::reader::{Merged, Reader, SpecVersion};
use super::settings::SpecObject;
use crate::contract::{Bearing, Setting, TopicParameter};
use crate::formats::common::split_path;
use crate::model::{Located, Problem};
use crate::source::file_name;
use crate::syntax::document::Doc;
use crate::words::parameters;

pub struct Channel {
    /// Its address, else its key.
    pub name: Located<String>,
    pub topics: Vec<Located<String>>,
    pub parameters: Vec<TopicParameter>,
    pub partitions: Option<Located<usize>>,
    pub settings: Vec<Setting>,
}

impl<'a> Reader<'_, 'a> {
    /// `entry` is the channel as it is listed, and `channel` what that leads to.
    pub(super) fn channel(&self, entry: Doc<'a>, channel: Doc<'a>) -> Result<Channel, Problem> {
        let key = entry.key_at().with(entry.key().map_or_else(|| file_stem(entry), str::to_owned));
        let address = self.address(channel, &key)?;
        let bound = |keys| self.follow(channel, keys)?.map(Doc::located_text).transpose();
        let topic = bound(&["bindings", "kafka", "topic"])?.or_else(|| address.clone());
        let topics = Vec::from_iter(topic.into_iter().chain(bound(&["bindings", "amqp", "exchange", "name"])?));
        let partitions = self.follow(channel, &["bindings", "kafka", "partitions"])?;
        let partitions = partitions.and_then(|number| Some(number.at().with(number.count().ok()?)));

        let name = address.unwrap_or(key);
        let mut found = Channel { name, topics, parameters: Vec::new(), partitions, settings: Vec::new() };
        self.add_settings(channel, &mut found)?;
        self.add_parameters(channel, &mut found)?;
        Ok(found)
    }

    /// In version 3, a channel without an address has an unknown one, and its key is only an id. A key that is
    /// written like an address is still taken for one, since many documents mean it so.
    fn address(&self, channel: Doc<'a>, key: &Located<String>) -> Result<Option<Located<String>>, Problem> {
        match channel.get("address") {
            Some(address) if address.is_null() => Ok(None),
            Some(address) => address.located_text().map(Some),
            None if self.dialect == SpecVersion::Two || key.value.contains(['.', '/', '{']) => Ok(Some(key.clone())),
            None => Ok(None),
        }
    }

    fn add_settings(&self, channel: Doc<'a>, found: &mut Channel) -> Result<(), Problem> {
        found.settings = self.settings(SpecObject::Channel, &Merged::of(channel))?;
        // Behind an exchange, a queue is one consumer's own.
        let amqp = self.follow(channel, &["bindings", "amqp"])?;
        if amqp.is_some_and(|amqp| amqp.text_of("is").map_or(amqp.get("exchange").is_none(), |is| is == "queue")) {
            let queues = found.settings.iter_mut().filter(|setting| setting.name.ends_with("amqp.queue.name"));
            queues.for_each(|queue| queue.bearing = Bearing::Address);
        }
        if found.topics.is_empty() {
            let (name, value) = ("channel".to_owned(), found.name.clone());
            found.settings.push(Setting { topic: None, name, value, bearing: Bearing::Operations });
        }
        Ok(())
    }

    /// Parameters are known by their position, since they may be renamed.
    fn add_parameters(&self, channel: Doc<'a>, found: &mut Channel) -> Result<(), Problem> {
        let address = &found.name.value;
        for (position, name) in parameters(address).enumerate() {
            let Ok(Some(parameter)) = self.follow(channel, &["parameters", name]) else { continue };
            // Version 2 has under `schema` what version 3 has on the parameter.
            let schema = self.follow(parameter, &["schema"]).ok().flatten();
            let parameter = Merged { layers: [parameter].into_iter().chain(schema).collect() };
            if let Some(stated) = parameter.find("enum").or_else(|| parameter.find("const")) {
                let values = stated.one_or_many().into_iter().filter_map(Doc::text).map(str::to_owned).collect();
                let values = stated.key_at().with(Arc::new(values));
                let (topic, name) = (address.clone(), name.to_owned());
                found.parameters.push(TopicParameter { topic, position, name, values });
            }
            for mut setting in self.settings(SpecObject::Parameter, &parameter)? {
                setting.name = setting.name.replacen("parameter", &format!("parameter {}", position + 1), 1);
                found.settings.push(setting);
            }
        }
        Ok(())
    }
}

pub fn file_stem(doc: Doc<'_>) -> String {
    split_path(file_name(&doc.file.path)).0
}
