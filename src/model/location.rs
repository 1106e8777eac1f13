//! Files, and places in them.

use std::fmt::{self, Display};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use encoding_rs::Encoding;

/// A file's text, decoded, with `\n` line ends.
#[derive(Debug)]
pub struct SourceFile {
    /// From the root of its tree, with `/`.
    pub path: String,
    /// What stands before `path` in output: the folder, when two folders are compared.
    pub prefix: Arc<str>,
    pub text: String,
    pub flaw: Option<Flaw>,
    pub saved: Saved,
    /// For a symlink, the path of the file whose text this is.
    pub link_target: Option<String>,
    /// Each key at the top with its value, once a format has glanced at the file.
    pub top_level_keys: OnceLock<Vec<[Span; 2]>>,
    offset: Offset,
    line_starts: OnceLock<Vec<usize>>,
}

/// What stands before a text that is embedded in the file at its path.
#[derive(Debug, Clone, Copy, Default)]
struct Offset {
    lines: usize,
    bytes: usize,
}

/// Why a file's text is not the whole truth.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    TooLarge,
    NotUnicode,
    LfsPointer,
    /// The repository lists the file and lacks its content.
    Absent,
}

/// How a file was saved, so that an edit can be written the same way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Saved {
    pub bom: Option<&'static Encoding>,
    /// Most of its lines end so.
    pub crlf: bool,
}

impl Saved {
    /// The bytes of a new file.
    pub fn encode(self, text: &str) -> Vec<u8> {
        self.with_mark(if self.crlf { text.replace('\n', "\r\n") } else { text.to_owned() })
    }

    /// The bytes of an edited file. Each line that stays keeps its own end, and a new one gets the usual one.
    pub fn encode_over(self, text: &str, original: &[u8]) -> Vec<u8> {
        let (original, ..) = encoding_rs::UTF_8.decode(original);
        let usual = if self.crlf { "\r\n" } else { "\n" };
        let lines = crate::words::regex!(r"([^\r\n]*)(\r\n|\r|\n)").captures_iter(&original);
        let (old, ends): (Vec<&str>, Vec<&str>) =
            lines.map(|found| found.extract().1).map(|[line, end]| (line, end)).unzip();
        if ends.iter().all(|end| *end == usual) {
            return self.encode(text);
        }
        let new: Vec<&str> = text.split('\n').collect();
        let mut new_ends = vec![usual; new.len()];
        for step in similar::capture_diff_slices(similar::Algorithm::Myers, &old, &new) {
            if let similar::DiffOp::Equal { old_index, new_index, len } = step {
                new_ends[new_index..][..len].copy_from_slice(&ends[old_index..][..len]);
            }
        }
        new_ends[new.len() - 1] = "";
        self.with_mark(new.iter().zip(new_ends).flat_map(|(line, end)| [*line, end]).collect())
    }

    fn with_mark(self, text: String) -> Vec<u8> {
        let text = if self.bom.is_some() { format!("\u{feff}{text}") } else { text };
        match self.bom {
            Some(encoding) if encoding == encoding_rs::UTF_16LE => {
                text.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            Some(encoding) if encoding == encoding_rs::UTF_16BE => {
                text.encode_utf16().flat_map(u16::to_be_bytes).collect()
            }
            _ => text.into_bytes(),
        }
    }
}

impl SourceFile {
    pub fn decode(path: &str, prefix: Arc<str>, bytes: &[u8]) -> Self {
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        let has_returns = memchr::memchr(b'\r', text.as_bytes()).is_some();
        let crlf = has_returns && 2 * text.matches("\r\n").count() > text.matches('\n').count();
        let saved = Saved { bom: Encoding::for_bom(bytes).map(|(encoding, _)| encoding), crlf };
        let text = if has_returns { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() };
        let flaw = if bytes.len() > super::MAX_FILE_SIZE {
            Some(Flaw::TooLarge)
        } else if text.starts_with("version https://git-lfs") {
            Some(Flaw::LfsPointer)
        } else {
            malformed.then_some(Flaw::NotUnicode)
        };
        let (path, offset) = (path.to_owned(), Offset::default());
        let (top_level_keys, line_starts) = Default::default();
        Self { path, prefix, text, flaw, saved, link_target: None, top_level_keys, offset, line_starts }
    }

    /// The text of a string, as a file of its own. Its places have the path of the string's file, and the lines there.
    pub fn embedded(text: &str, string: &Location) -> Self {
        let offset = Offset { lines: string.line() - 1, bytes: string.key().1.start() };
        Self { offset, ..Self::decode(&string.file.path, Arc::clone(&string.file.prefix), text.as_bytes()) }
    }

    pub fn absent(path: &str, prefix: Arc<str>) -> Self {
        Self { flaw: Some(Flaw::Absent), ..Self::decode(path, prefix, &[]) }
    }

    /// This file, as the symlink at `path` shows it.
    pub fn linked_from(&self, path: &str) -> Self {
        let (path, link_target) = (path.to_owned(), Some(self.path.clone()));
        let (prefix, text) = (Arc::clone(&self.prefix), self.text.clone());
        Self { path, link_target, prefix, text, top_level_keys: OnceLock::new(), line_starts: OnceLock::new(), ..*self }
    }

    /// A copy to quote from, for a file that may hold URLs with passwords.
    pub fn without_credentials(&self) -> Arc<Self> {
        let text = crate::words::without_credentials(&self.text);
        Arc::new(Self::decode(&self.path, Arc::clone(&self.prefix), text.as_bytes()))
    }

    pub fn shown_path(&self) -> String {
        format!("{}{}", self.prefix, self.path)
    }

    pub fn at(self: &Arc<Self>, span: impl Into<Span>) -> Location {
        Location { file: Arc::clone(self), span: span.into() }
    }

    pub fn start(self: &Arc<Self>) -> Location {
        self.at(0..0)
    }

    pub fn whole(self: &Arc<Self>) -> Location {
        self.at(0..self.text.len())
    }

    /// The line, from 1, that holds `offset`.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|start| *start <= offset)
    }

    /// The line that holds `offset`, without its line end.
    pub fn line_around(&self, offset: usize) -> Range<usize> {
        let (starts, line) = (self.line_starts(), self.line_of(offset));
        starts[line - 1]..starts.get(line).map_or(self.text.len(), |next| next - 1)
    }

    pub fn line_starts(&self) -> &[usize] {
        self.line_starts
            .get_or_init(|| [0].into_iter().chain(self.text.match_indices('\n').map(|(at, _)| at + 1)).collect())
    }

    pub fn same_text(self: &Arc<Self>, other: &Arc<Self>) -> bool {
        Arc::ptr_eq(self, other) || self.text == other.text
    }
}

impl Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge => write!(f, "the file is larger than the limit of {} MiB", super::MAX_FILE_SIZE >> 20),
            Self::NotUnicode => f.write_str("the file is not valid UTF-8; save it as UTF-8"),
            Self::LfsPointer => f.write_str("the file is a Git LFS pointer; store contracts in git itself"),
            Self::Absent => f.write_str("git does not have the file's content; fetch it, or clone without a filter"),
        }
    }
}

/// Byte offsets into a file's text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub fn start(self) -> usize {
        self.start as usize
    }

    pub fn end(self) -> usize {
        self.end as usize
    }

    pub fn range(self) -> Range<usize> {
        self.start()..self.end()
    }

    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end.max(self.start) }
    }

    pub fn contains(self, inner: Span) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        // Files past the size limit are never parsed, so offsets fit.
        Span { start: range.start as u32, end: range.end.max(range.start) as u32 }
    }
}

#[derive(Clone)]
pub struct Location {
    pub file: Arc<SourceFile>,
    pub span: Span,
}

impl Location {
    pub fn text(&self) -> &str {
        self.file.text.get(self.span.range()).unwrap_or_default()
    }

    pub fn line(&self) -> usize {
        self.file.offset.lines + self.file.line_of(self.span.start())
    }

    pub fn column(&self) -> usize {
        let line = self.file.line_around(self.span.start());
        self.file.text.get(line.start..self.span.start()).map_or(0, |before| before.chars().count()) + 1
    }

    /// Orders and identifies places, whichever side they are on.
    pub fn key(&self) -> (&str, Span) {
        let before = self.file.offset.bytes;
        (&self.file.path, (before + self.span.start()..before + self.span.end()).into())
    }

    pub fn contains(&self, inner: &Location) -> bool {
        self.file.path == inner.file.path && self.key().1.contains(inner.key().1)
    }

    pub fn with<T>(&self, value: T) -> Located<T> {
        Located { value, at: self.clone() }
    }

    pub fn problem(&self, message: impl Display) -> Problem {
        Problem { at: self.clone(), message: message.to_string() }
    }
}

impl Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.shown_path(), self.line())
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

#[derive(Debug, Clone)]
pub struct Located<T> {
    pub value: T,
    pub at: Location,
}

/// Why something could not be read.
#[derive(Debug, Clone)]
pub struct Problem {
    pub at: Location,
    pub message: String,
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.at, self.at.column(), self.message)
    }
}
