//! Splits a stream into JSON values. An array at the top is split into its items, so that it streams too.

use std::fmt::{self, Display};
use std::io::BufRead;

use super::message::CaptureResult;
use crate::model::{MAX_DEPTH, Value, too_deep};
use crate::schema::json::parse;

/// The largest event in a capture, in bytes.
const MAX_EVENT_SIZE: usize = 16 << 20;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const GZIP_START: u8 = 0x1f;

pub struct ValueStream<'c, R> {
    input: R,
    text: Vec<u8>,
    /// Of the last value, or of the error.
    pub place: Position<'c>,
    line: usize,
    started_on_line: usize,
    in_array: bool,
}

pub enum Item<'t> {
    Parsed(Value),
    /// It may turn out to be no JSON.
    Text(&'t [u8]),
}

/// How far one value has been read.
#[derive(Default)]
struct Scan {
    depth: usize,
    in_string: bool,
    is_escaped: bool,
    lines: usize,
}

impl Scan {
    /// Where in these bytes the value ends, if it does.
    fn end_in(&mut self, bytes: &[u8]) -> CaptureResult<Option<usize>> {
        for (index, byte) in bytes.iter().enumerate() {
            match (self.in_string, byte) {
                (true, b'\n') => return Err("it is cut off".to_owned()),
                (true, _) if self.is_escaped => self.is_escaped = false,
                (true, b'\\') => self.is_escaped = true,
                (true, b'"') if self.depth == 0 => return Ok(Some(index + 1)),
                (_, b'"') => self.in_string = !self.in_string,
                (true, _) => {}
                (false, b'{' | b'[') if self.depth == MAX_DEPTH => return Err(too_deep()),
                (false, b'{' | b'[') => self.depth += 1,
                (false, b'}' | b']' | b',' | 0..=b' ') if self.depth == 0 => return Ok(Some(index)),
                (false, b'}' | b']') if self.depth == 1 => return Ok(Some(index + 1)),
                (false, b'}' | b']') => self.depth -= 1,
                (false, b'\n') => self.lines += 1,
                (false, _) => {}
            }
        }
        Ok(None)
    }
}

impl<'c, R: BufRead> ValueStream<'c, R> {
    pub fn new(capture: &'c str, input: R) -> Self {
        let place = Position { capture, line: 1, earlier: 0 };
        Self { input, text: Vec::new(), place, line: 1, started_on_line: 0, in_array: false }
    }

    pub fn next(&mut self) -> CaptureResult<Option<Item<'_>>> {
        let has_value = self.skip_to_value();
        self.place = Position { line: self.line, earlier: self.started_on_line, ..self.place };
        if !has_value? {
            return if self.in_array { Err("its array is cut off".to_owned()) } else { Ok(None) };
        }
        self.started_on_line += 1;
        if let Some(value) = self.whole_line() {
            return Ok(Some(Item::Parsed(value)));
        }
        self.scan().map(|text| Some(Item::Text(text)))
    }

    /// Most captures have one value on each line, which can be parsed where it lies.
    fn whole_line(&mut self) -> Option<Value> {
        if self.in_array || self.started_on_line > 1 {
            return None;
        }
        let bytes = self.input.fill_buf().ok()?;
        let line = bytes[..{ bytes }.skip_until(b'\n').ok()?].strip_suffix(b"\n")?;
        let (value, length) = (parse(line).ok()?, line.len());
        self.input.consume(length);
        Some(value)
    }

    fn scan(&mut self) -> CaptureResult<&[u8]> {
        self.text.clear();
        let mut scan = Scan::default();
        loop {
            let bytes = self.input.fill_buf().map_err(|error| error.to_string())?;
            if bytes.is_empty() && (scan.depth > 0 || scan.in_string) {
                return Err("it is cut off".to_owned());
            }
            let end = scan.end_in(bytes)?;
            let length = end.unwrap_or(bytes.len());
            self.text.extend_from_slice(&bytes[..length]);
            self.input.consume(length);
            if self.text.len() > MAX_EVENT_SIZE {
                return Err(format!("it is larger than the limit of {} MiB", MAX_EVENT_SIZE >> 20));
            }
            if end.is_some() || length == 0 {
                self.pass_lines(scan.lines);
                return Ok(&self.text);
            }
        }
    }

    fn pass_lines(&mut self, lines: usize) {
        if lines > 0 {
            (self.line, self.started_on_line) = (self.line + lines, 0);
        }
    }

    /// False at the end of the input. The NATS CLI ends each value with a NUL.
    fn skip_to_value(&mut self) -> CaptureResult<bool> {
        loop {
            match self.input.fill_buf().map_err(|error| error.to_string())?.first() {
                None => return Ok(false),
                Some(b'\n') => self.pass_lines(1),
                Some(b' ' | b'\t' | b'\r' | 0) => {}
                Some(byte) if BYTE_ORDER_MARK.contains(byte) => {}
                Some(0xfe | 0xff) => return Err("the capture is UTF-16; save it as UTF-8".to_owned()),
                Some(&GZIP_START) => return Err("the capture is compressed; pipe it through `gunzip`".to_owned()),
                Some(b'%') => return Err("it is a log line of kcat; capture the standard output alone".to_owned()),
                Some(b'[') if !self.in_array => self.in_array = true,
                Some(b']') if self.in_array => self.in_array = false,
                Some(b',') if self.in_array => {}
                Some(_) => return Ok(true),
            }
            self.input.consume(1);
        }
    }
}

/// Where an event starts.
#[derive(Clone, Copy)]
pub struct Position<'c> {
    capture: &'c str,
    pub(super) line: usize,
    /// How many events start before it on that line.
    earlier: usize,
}

impl Display for Position<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.capture, self.line)?;
        if self.earlier > 0 { write!(f, " (event {} of that line)", self.earlier + 1) } else { Ok(()) }
    }
}
