//! The values that a field may have, where a table or a column lists them.

use std::sync::Arc;

use indexmap::IndexMap;

use super::tables::{ContractTable, says_values};
use crate::formats::common::shorthand::Row;
use crate::model::{MAX_FIELDS, Problem, SourceFile};
use crate::prose::markdown::vocabulary::Caption;
use crate::syntax::markdown::Cell;
use crate::syntax::phrases::without_remark;
use crate::words::regex;

impl ContractTable<'_> {
    /// Whether its first column is one of values. A heading says so only of the first table below it.
    pub fn lists_values(&self, above: Option<&ContractTable<'_>>) -> bool {
        if self.lists_fields() {
            return false;
        }
        let header = &self.rows[self.header()];
        let by_heading = regex!(r"(?i)\b(values|codes|enum|значения|коды)\b").is_match(self.heading)
            && above.is_none_or(|above| above.heading != self.heading)
            && self.column(Caption::Consumer).or(self.column(Caption::DataClass)).is_none()
            && !header.iter().any(|cell| says_values(&cell.text));
        let only_some = regex!(r"(?i)\b(examples?|samples?|defaults?|пример\w*)\b").is_match(self.heading);
        (says_values(&header[0].text) || by_heading) && !only_some
    }

    /// In a table of fields, the column "Allowed values".
    pub fn column_of_values(&self) -> Option<usize> {
        let is_column = |cell: &Cell| says_values(&cell.text) && !regex!("(?i)^(value|значение)$").is_match(&cell.text);
        self.rows[self.header()].iter().position(is_column)
    }

    /// The rows that the first fitting word of the header or heading names, by their type or else their name.
    fn subjects(&self, rows: &[&mut Row]) -> Vec<usize> {
        let words = self.rows[self.header()][0].text.split_whitespace().chain(self.heading.split_whitespace());
        let words = words.take(12).map(|word| word.trim_matches([':', '(', ')', '[', ']']).to_lowercase());
        let names: Vec<String> = rows.iter().map(|row| row.name.trim_end_matches("[]").to_lowercase()).collect();
        let those = |fits: &dyn Fn(usize) -> bool| Vec::from_iter((0..rows.len()).filter(|index| fits(*index)));
        for word in words.filter(|word| !says_values(word)) {
            let nested = format!(".{word}");
            let found = [
                those(&|index| rows[index].type_name.uses(&word)),
                those(&|index| names[index] == word),
                those(&|index| names[index].ends_with(&nested)),
            ];
            if let Some(found) = found.into_iter().find(|found| !found.is_empty()) {
                return found;
            }
        }
        Vec::new()
    }
}

/// Gives each table of values to the fields that it names. Several tables for one field add up.
pub fn assign(tables: &[&ContractTable<'_>], mut rows: Vec<&mut Row>, file: &Arc<SourceFile>) -> Result<(), Problem> {
    let mut listed = IndexMap::<usize, Vec<&ContractTable<'_>>>::new();
    for table in tables {
        table.subjects(&rows).into_iter().for_each(|index| listed.entry(index).or_default().push(table));
    }
    let mut total = 0;
    for (index, tables) in listed {
        let cells = tables.iter().flat_map(|table| table.body()).map(|row| &row[0]);
        let values = cells.filter(|cell| !cell.text.is_empty()).flat_map(|cell| match cell.coded() {
            coded if coded.is_empty() => vec![without_remark(&cell.text).to_owned()],
            coded => coded,
        });
        let at = file.at(tables[0].rows[tables[0].header()][0].span);
        let values: Vec<String> = values.collect();
        total += values.len();
        if total > MAX_FIELDS {
            return Err(at.problem(format!("the contract's fields have more than the limit of {MAX_FIELDS} values")));
        }
        rows[index].values = Some(at.with(values));
    }
    Ok(())
}

/// The allowed values of one field. Ranges and sentences are words.
pub fn in_cell(cell: &Cell) -> Option<Vec<String>> {
    let values: Vec<String> = cell.text.split([',', '|']).map(|value| value.trim().to_owned()).collect();
    let is_word = |value: &String| regex!(r#"^["']?-?\w+([./:-]\w+)*["']?$"#).is_match(value);
    (values.len() > 1 && values.iter().all(is_word)).then_some(values)
}
