//! A report in each output format. Users' text passes through `escape` on its way into any of them.

mod content;
pub mod escape;
pub mod explain;
pub mod files;
mod github;
mod gitlab;
pub mod history;
mod json;
mod junit;
pub mod list;
mod markdown;
mod outline;
pub mod parties;
mod sarif;
pub mod status;
mod text;

use clap::ValueEnum;

pub use content::{Labels, PeerCommit, Release, Report};

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum OutputFormat {
    /// For a terminal
    Text,
    /// For programs
    Json,
    /// For a pull request comment, a job summary or release notes
    Markdown,
    /// GitHub Actions annotations
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// GitLab Code Quality
    Gitlab,
    /// JUnit XML
    Junit,
}

/// Text comes with colours, which the command layer strips where they are not wanted.
pub fn render(report: &Report, format: OutputFormat) -> String {
    match format {
        OutputFormat::Text => text::render(report),
        OutputFormat::Json => json::render(report),
        OutputFormat::Markdown => markdown::render(report),
        OutputFormat::Github => github::render(report),
        OutputFormat::Sarif => sarif::render(report),
        OutputFormat::Gitlab => gitlab::render(report),
        OutputFormat::Junit => junit::render(report),
    }
}
