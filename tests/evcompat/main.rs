//! Tests of the program as users run it. They are one binary, so that they link once.

mod docs;
mod examples;
mod export;
mod fixtures;
mod limits;
mod manual;
mod other_tools;
mod outputs;
mod parties;
mod properties;
mod registry;
mod repositories;
mod saved_files;
mod serializers;
mod show;
mod skipped_work;
mod support;
mod sync;
mod unknown_asyncapi;
