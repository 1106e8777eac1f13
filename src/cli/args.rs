//! The command line. The doc comments here are its `--help`.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use jiff::civil::Date;

use crate::config::Compatibility;
use crate::init::Preset;
use crate::model::parse_date;
use crate::report::OutputFormat;
use crate::schema::Semantics;

/// Fails the pull request that breaks an event contract
#[derive(Parser)]
#[command(name = "evcompat", version, after_help = "Exit codes: 0 passes, 1 a violation, 2 could not check.")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Run as if started in DIR
    #[arg(short = 'C', global = true, value_name = "DIR", help_heading = "Global options")]
    pub directory: Option<PathBuf>,
    /// The date that sunsets are held against [default: today, in UTC]
    #[arg(long, global = true, env = "EVCOMPAT_TODAY", value_name = "DATE", help_heading = "Global options")]
    pub today: Option<String>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Check what a change does to the event contracts
    Diff(DiffArgs),
    /// Raise versions and dual-publish in the working tree, so that `diff` passes
    Fix(FixArgs),
    /// Check a release's number against the changes since the last release
    Release(ReleaseArgs),
    /// Show which past commits the check would have failed, and under which settings
    History(HistoryArgs),
    /// Hold every event to the house standards
    Lint(LintArgs),
    /// Check captured events against the contracts
    Validate(ValidateArgs),
    /// List every event that is checked
    List(ListArgs),
    /// Show one event, say who reads one of its fields, or write it as a JSON Schema
    Show(ShowArgs),
    /// Show the migrations under way: what is deprecated, who still reads it, and what may go
    Status(StatusArgs),
    /// Fetch the peers that have a URL; no other command reaches out
    Sync(OneSide),
    /// Write the event registry, as Markdown or as one HTML page
    Registry(RegistryArgs),
    /// Write an evcompat.toml for this repository
    Init(InitArgs),
    /// Explain a rule or a kind of change
    Explain {
        /// Such as major-bump-required or field-removed [default: list them all]
        id: Option<String>,
        /// Print the whole reference as Markdown
        #[arg(long, conflicts_with = "id")]
        markdown: bool,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct DiffArgs {
    /// A commit, or BASE...HEAD [default: the default branch]
    pub base: Option<String>,
    /// A commit [default: the working tree]
    pub head: Option<String>,
    /// Report on these files and folders only
    #[arg(last = true, value_name = "PATH")]
    pub paths: Vec<String>,
    /// Compare the two tips, not from where HEAD left BASE
    #[arg(long)]
    pub no_merge_base: bool,
    /// BASE and HEAD are two folders or two files, not commits
    #[arg(long, requires_all = ["base", "head"])]
    pub no_index: bool,
    /// Check the staged files, not the working tree
    #[arg(long, conflicts_with_all = ["head", "no_index"])]
    pub staged: bool,
    /// Pass over the peers that the change adds, as a gate must that fetches only those of BASE
    #[arg(long)]
    pub skip_new_peers: bool,
    #[command(flatten)]
    pub peers: GivenPeers,
    #[command(flatten)]
    pub policy: PolicyArgs,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct FixArgs {
    /// A commit [default: the default branch]
    pub base: Option<String>,
    /// When a superseded major stops being published [default: three times notice-days ahead]
    #[arg(long, value_name = "DATE", value_parser = parse_date)]
    pub sunset: Option<Date>,
    /// Print a patch for `git apply`, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Compare with the tip of BASE, not from where HEAD left it
    #[arg(long)]
    pub no_merge_base: bool,
    #[command(flatten)]
    pub peers: GivenPeers,
    #[command(flatten)]
    pub policy: PolicyArgs,
}

#[derive(Args)]
pub struct ReleaseArgs {
    /// The version to release [default: HEAD's own tag; else say what it should be]
    #[arg(id = "release", value_name = "VERSION")]
    pub version: Option<String>,
    /// The last release [default: the highest semver tag below VERSION that HEAD reaches]
    #[arg(long, value_name = "TAG")]
    pub from: Option<String>,
    /// What stands before the version in release tags, such as contracts/v
    #[arg(long, value_name = "PREFIX")]
    pub tag_prefix: Option<String>,
    #[command(flatten)]
    pub policy: PolicyArgs,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct HistoryArgs {
    /// A branch or commit to go back from, or OLD..NEW [default: the default branch]
    pub range: Option<String>,
    /// Check at most the last NUMBER commits [default: 200, unless OLD or --since says where to stop]
    #[arg(short = 'n', long = "max-count", value_name = "NUMBER", value_parser = clap::value_parser!(u32).range(1..1 << 31))]
    pub most: Option<u32>,
    /// Check the commits from this day on, in UTC
    #[arg(long, value_name = "DATE", value_parser = parse_date)]
    pub since: Option<Date>,
    #[arg(long, value_enum, default_value = "text")]
    pub format: StatusFormat,
    #[command(flatten)]
    pub source: ConfigSource,
}

#[derive(Args)]
pub struct LintArgs {
    #[command(flatten)]
    pub side: OneSide,
    #[command(flatten)]
    pub floor: FloorArgs,
    #[command(flatten)]
    pub peers: GivenPeers,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct ValidateArgs {
    /// Files or folders of JSON, or from kcat -J, rpk topic consume or nats sub --dump [default: the standard input]
    #[arg(value_name = "CAPTURE")]
    pub captures: Vec<PathBuf>,
    /// Take the contracts from this commit [default: the working tree]
    #[arg(long, value_name = "REF")]
    pub at: Option<String>,
    /// Take every captured event for this one; plain JSON may then be bare payloads
    #[arg(long, value_name = "NAME")]
    pub event: Option<String>,
    /// The captures cover every topic, so a major that they lack was not published
    #[arg(long)]
    pub complete: bool,
    /// Print the offending values, which may be personal data
    #[arg(long)]
    pub show_values: bool,
    #[command(flatten)]
    pub source: ConfigSource,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct ListArgs {
    #[command(flatten)]
    pub side: OneSide,
    #[arg(long, value_enum, default_value = "text")]
    pub format: ListFormat,
    /// List the files instead, each with what became of it and why
    #[arg(long, conflicts_with = "all")]
    pub files: bool,
    #[command(flatten)]
    pub reach: ScopeArgs,
}

#[derive(Args)]
pub struct ShowArgs {
    /// Its name, with or without a `.vN`; or its type's name, or its topic
    pub event: String,
    #[command(flatten)]
    pub side: OneSide,
    /// Say who reads this field, such as total.cents, and what removing it would take
    #[arg(long, value_name = "PATH")]
    pub field: Option<String>,
    /// Such as v1 or 1.2 [default: the current one]
    #[arg(long, value_name = "VERSION")]
    pub version: Option<String>,
    /// Of several contracts with that name, take the one in this file
    #[arg(long, value_name = "PATH")]
    pub file: Option<String>,
    #[arg(long, value_enum, default_value = "text")]
    pub format: ShowFormat,
    #[command(flatten)]
    pub reach: ScopeArgs,
}

#[derive(Args)]
pub struct StatusArgs {
    #[command(flatten)]
    pub side: OneSide,
    #[arg(long, value_enum, default_value = "text")]
    pub format: StatusFormat,
    #[command(flatten)]
    pub reach: ScopeArgs,
}

#[derive(Args)]
pub struct RegistryArgs {
    #[command(flatten)]
    pub side: OneSide,
    /// [default: html if --output ends in .html, else markdown]
    #[arg(long, value_enum)]
    pub format: Option<RegistryFormat>,
    /// Write to this file, not to the standard output
    #[arg(long, short, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// Write nothing, and exit with 1 if the file at --output is out of date
    #[arg(long, requires = "output")]
    pub check: bool,
    #[command(flatten)]
    pub reach: ScopeArgs,
}

#[derive(Args)]
pub struct InitArgs {
    /// Start from a house standard
    #[arg(long, value_enum)]
    pub preset: Option<Preset>,
    /// Also write a GitHub workflow that uses the Action from this repository and ref
    #[arg(long, value_name = "OWNER/REPO@REF")]
    pub workflow: Option<String>,
    /// Write nothing, and print the JSON Schema of evcompat.toml, for editors
    #[arg(long, conflicts_with_all = ["preset", "workflow"])]
    pub schema: bool,
}

#[derive(Args)]
pub struct OneSide {
    /// A commit [default: the working tree]
    #[arg(value_name = "REF")]
    pub revision: Option<String>,
    #[command(flatten)]
    pub source: ConfigSource,
}

#[derive(Args, Default)]
pub struct ConfigSource {
    /// Take the whole configuration from this file
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Take the whole configuration from evcompat.toml at this commit
    #[arg(long, value_name = "REF", conflicts_with = "config")]
    pub config_ref: Option<String>,
}

#[derive(Args)]
pub struct GivenPeers {
    /// Add this repository or folder as a peer, as it is on disk; may be repeated
    #[arg(long = "peer", value_name = "PATH")]
    pub folders: Vec<PathBuf>,
}

#[derive(Args)]
pub struct ScopeArgs {
    /// Take in the events of the peers too
    #[arg(long)]
    pub all: bool,
    #[command(flatten)]
    pub peers: GivenPeers,
}

#[derive(Args)]
pub struct FloorArgs {
    /// A floor: what is an error under this file stays one, whatever evcompat.toml says
    #[arg(long = "policy", value_name = "FILE")]
    pub file: Option<PathBuf>,
}

#[derive(Args)]
pub struct PolicyArgs {
    /// Who is guarded [default: full]
    #[arg(long, value_enum)]
    pub compatibility: Option<Compatibility>,
    /// What counts as a break [default: contract]
    #[arg(long, value_enum)]
    pub semantics: Option<Semantics>,
    #[command(flatten)]
    pub floor: FloorArgs,
    #[command(flatten)]
    pub source: ConfigSource,
}

#[derive(Args)]
pub struct Output {
    /// What is printed
    #[arg(long, value_enum, default_value = "text", help_heading = "Output")]
    pub format: OutputFormat,
    /// Also write a report to a file, as in sarif=out.sarif; may be repeated
    #[arg(long = "output", value_name = "FORMAT=PATH", value_parser = parse_file, help_heading = "Output")]
    pub files: Vec<(OutputFormat, PathBuf)>,
    /// Which findings give exit code 1
    #[arg(long, value_enum, default_value = "error", help_heading = "Output")]
    pub fail_on: FailOn,
    /// List every change that needs no action, where many are otherwise only counted
    #[arg(long, short, help_heading = "Output")]
    pub verbose: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum FailOn {
    Error,
    Warning,
    Never,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ListFormat {
    Text,
    Json,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ShowFormat {
    Text,
    Json,
    JsonSchema,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum StatusFormat {
    Text,
    Markdown,
    Json,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum RegistryFormat {
    Markdown,
    Html,
}

fn parse_file(text: &str) -> Result<(OutputFormat, PathBuf), String> {
    let (format, path) = text
        .split_once('=')
        .filter(|(_, path)| !matches!(*path, "" | "-"))
        .ok_or("write it as FORMAT=PATH, as in json=report.json; --format chooses what is printed")?;
    Ok((OutputFormat::from_str(format, true).map_err(|_| format!("`{format}` is no format; see --help"))?, path.into()))
}
