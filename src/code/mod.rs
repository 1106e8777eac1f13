//! Events that are types in source code.
#![allow(dead_code)]

pub mod brokers;
mod language;
