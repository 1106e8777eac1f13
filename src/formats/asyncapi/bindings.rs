//! What each key of a protocol's bindings decides, and so whether changing it can break anybody.

use crate::contract::Bearing::{self, Address, Encoding, Key, Operations, Promise, Unknown};

/// Keys of each protocol's bindings, with blanks between them. A key stands for all below it, unless one of those is
/// listed too. Generators put keys on the wrong object so often that the object is not asked for.
const KNOWN: [(&str, Bearing, &str); 39] = [
    ("amqp", Address, "exchange.type exchange.vhost queue.vhost cc bcc"),
    ("amqp", Encoding, "contentEncoding"),
    ("amqp", Promise, "is messageType replyTo"),
    ("amqp", Operations, "exchange queue expiration userId priority deliveryMode mandatory timestamp ack"),
    ("anypointmq", Address, "destination destinationType"),
    ("anypointmq", Promise, "headers"),
    ("googlepubsub", Address, "topic"),
    ("googlepubsub", Encoding, "schemaSettings.encoding"),
    ("googlepubsub", Key, "orderingKey"),
    ("googlepubsub", Promise, "attributes schema schemaSettings.name"),
    ("googlepubsub", Operations, "labels messageRetentionDuration messageStoragePolicy schemaSettings"),
    ("http", Address, "method"),
    ("http", Promise, "headers query statusCode type"),
    ("ibmmq", Address, "destinationType queue.objectName topic.string topic.objectName"),
    ("ibmmq", Encoding, "type"),
    ("ibmmq", Promise, "headers"),
    ("ibmmq", Operations, "queue topic maxMsgLength expiry"),
    ("jms", Address, "destination destinationType"),
    ("jms", Promise, "headers"),
    ("kafka", Encoding, "schemaIdLocation schemaIdPayloadEncoding"),
    ("kafka", Promise, "schemaLookupStrategy"),
    ("kafka", Operations, "partitions replicas topicConfiguration groupId clientId"),
    ("mqtt", Encoding, "payloadFormatIndicator contentType"),
    ("mqtt", Promise, "correlationData responseTopic"),
    ("mqtt", Operations, "qos retain messageExpiryInterval"),
    ("nats", Operations, "queue"),
    ("pulsar", Address, "namespace persistence"),
    ("pulsar", Operations, "compaction geo-replication retention ttl deduplication"),
    ("ros2", Promise, "qosPolicies role"),
    ("ros2", Operations, "node"),
    ("sns", Address, "name topic"),
    ("sns", Promise, "ordering"),
    ("sns", Operations, "policy tags consumers deliveryPolicy"),
    ("solace", Promise, "destinations"),
    ("solace", Operations, "timeToLive priority dmqEligible"),
    ("sqs", Address, "queue.name"),
    ("sqs", Promise, "queue.fifoQueue"),
    ("sqs", Operations, "queue queues deadLetterQueue"),
    ("ws", Promise, "method query headers"),
];

/// `keys` is as in `kafka.topicConfiguration.retention.ms`.
pub fn bearing(keys: &str) -> Bearing {
    let (protocol, keys) = keys.split_once('.').unwrap_or((keys, ""));
    let own = KNOWN.iter().filter(|(known, ..)| *known == protocol);
    let listed = own.flat_map(|(_, bearing, listed)| listed.split(' ').map(move |key| (key, *bearing)));
    let nearest = listed.filter(|(key, _)| is_within(keys, key)).max_by_key(|(key, _)| key.len());
    nearest.map_or(Unknown, |(_, bearing)| bearing)
}

/// These become the event's topics and key, or only say which edition of the binding is used.
pub fn is_no_setting(keys: &str) -> bool {
    keys.ends_with("bindingVersion")
        || ["kafka.topic", "kafka.key", "amqp.exchange.name"].iter().any(|read| is_within(keys, read))
}

fn is_within(keys: &str, outer: &str) -> bool {
    keys.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}
