//! Dates as people type them.

use jiff::civil::Date;

use crate::words::regex;

const MONTHS: [(&str, &str); 12] = [
    ("january", "янв"),
    ("february", "фев"),
    ("march", "мар"),
    ("april", "апр"),
    ("may", "ма"),
    ("june", "июн"),
    ("july", "июл"),
    ("august", "авг"),
    ("september", "сен"),
    ("october", "окт"),
    ("november", "ноя"),
    ("december", "дек"),
];

/// Reads ISO dates, `01.09.2030` (day first) and dates with a month's name. Words around the date are allowed.
pub fn parse_date(text: &str) -> Result<Date, String> {
    let lower = text.to_lowercase();
    let parts = |pattern: &regex::Regex| {
        let (_, groups) = pattern.captures(&lower)?.extract::<3>();
        Some(groups)
    };
    let (year, month, day) =
        if let Some([year, month, day]) = parts(regex!(r"\b([0-9]{4})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})(?:\b|t)")) {
            (year, month.parse().ok(), day)
        } else if let Some([day, month, year]) = parts(regex!(r"\b([0-9]{1,2})\.([0-9]{1,2})\.([0-9]{4})\b")) {
            (year, month.parse().ok(), day)
        } else if regex!(r"\b[0-9]{1,2}[/-][0-9]{1,2}[/-][0-9]{2,4}\b").is_match(&lower) {
            return Err(format!("the date `{text}` is ambiguous: day or month first? Write it as YYYY-MM-DD"));
        } else if let Some([day, month, year]) =
            parts(regex!(r"\b([0-9]{1,2})(?:st|nd|rd|th)?[\s-]+(?:of\s+)?(\p{L}{3,})\.?,?[\s-]+([0-9]{4})"))
        {
            (year, month_number(month), day)
        } else if let Some([month, day, year]) =
            parts(regex!(r"(\p{L}{3,})\.?\s+([0-9]{1,2})(?:st|nd|rd|th)?,?\s+([0-9]{4})"))
        {
            (year, month_number(month), day)
        } else {
            ("", None, "")
        };
    let date = || Date::new(year.parse().ok()?, month?, day.parse().ok()?).ok();
    date().ok_or_else(|| format!("`{text}` is not a date; write it as YYYY-MM-DD"))
}

fn month_number(word: &str) -> Option<i8> {
    let (number, _) =
        (1..).zip(MONTHS).find(|(_, (english, russian))| english.starts_with(word) || word.starts_with(russian))?;
    Some(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_one_date() {
        for text in [
            "2030-09-01",
            "2030/9/1",
            "2030-09-01T00:00:00Z",
            "01.09.2030",
            "1 September 2030",
            "Sept. 1st, 2030",
            "01-Sep-2030",
            "1 сентября 2030 г.",
            "1\u{a0}Sep\u{a0}2030",
        ] {
            assert_eq!(parse_date(text), Ok(jiff::civil::date(2030, 9, 1)), "{text}");
        }
    }

    #[test]
    fn doubtful_dates_are_refused() {
        assert!(parse_date("01/09/2030").unwrap_err().contains("ambiguous"));
        assert!(parse_date("2030-02-30").unwrap_err().contains("not a date"));
        assert!(parse_date("Q3 2030").unwrap_err().contains("not a date"));
    }
}
