//! Custom options that state an event's name, version or topic.

use crate::model::Version;
use crate::syntax::protobuf::OptionValue;
use crate::words::fold;

/// The comment tag that says the same: `version`, `event` or `topic`.
pub fn tag_of(option: &OptionValue) -> Option<&'static str> {
    let (whole_name, name) = (fold(&option.name), fold(option.name.rsplit('.').next().unwrap_or_default()));
    match name.as_str() {
        _ if option.is_empty_aggregate => None,
        "version" | "eventversion" | "schemaversion" | "contractversion" if Version::parse(&option.value).is_some() => {
            Some("version")
        }
        _ if whole_name.ends_with("eventtype") || whole_name.ends_with("eventname") => Some("event"),
        name if name.ends_with("topic") || name.ends_with("topicname") => Some("topic"),
        _ => None,
    }
}
