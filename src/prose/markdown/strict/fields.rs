//! The payload of a Markdown contract, from its tables of fields.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::tables::ContractTable;
use super::values;
use crate::contract::Contract;
use crate::formats::common::Reading;
use crate::formats::common::shorthand::{Builder, Row};
use crate::model::{Problem, SourceFile};
use crate::prose::markdown::retirement::MarkColumns;
use crate::prose::markdown::vocabulary::{Caption, mark_in};
use crate::schema::json::{Assertion, Note, Schemas};
use crate::schema::{BrokenType, TypeRef};
use crate::syntax::markdown::Cell;
use crate::syntax::phrases;
use crate::syntax::phrases::without_remark;
use crate::words::regex;

const MOST_TABLES: usize = 256;

impl ContractTable<'_> {
    /// How to read the cells of a column of yes and no. An `x` or a blank means the opposite of the column's other marks.
    fn flags(&self, term: Caption, file: &Arc<SourceFile>) -> impl Fn(&[Cell]) -> Result<Option<bool>, Problem> {
        let column = self.column(term);
        let texts = || self.body().filter_map(|row| Some(row[column?].text.as_str()));
        let has = |answer| texts().any(|text| self.vocabulary.yes_or_no(text) == Some(answer));
        let cross = if has(true) { Some(false) } else { (has(false) || texts().any(str::is_empty)).then_some(true) };
        let ticked = texts().any(|text| phrases::is_tick(text) || text.eq_ignore_ascii_case("x"));
        let header = column.map_or("", |column| self.rows[self.header()][column].text.as_str());
        let legend: Vec<_> = self.vocabulary.legend(header).filter(|(_, mark)| !mark.is_empty()).collect();
        move |row| {
            let Some(column) = column else { return Ok(None) };
            let cell = &row[column];
            if let Some((meaning, _)) = legend.iter().find(|(_, mark)| *mark == mark_in(&cell.text)) {
                return Ok(Some(*meaning == term));
            }
            let answer = match cell.text.as_str() {
                "" => return Ok(ticked.then_some(false)),
                "x" | "X" => cross,
                text if term == Caption::Required => {
                    phrases::qualified_requirement(text).or(self.vocabulary.yes_or_no(text))
                }
                text => self.vocabulary.yes_or_no(text),
            };
            let unclear =
                || file.at(cell.span).problem(format!("the {header} column says `{}`; write yes or no", cell.text));
            answer.map(Some).ok_or_else(unclear)
        }
    }

    /// A cell that cannot be read is added to `flaws`, and says nothing.
    fn fields(
        &self,
        schemas: &mut Schemas,
        file: &Arc<SourceFile>,
        flaws: &mut Vec<Problem>,
    ) -> Result<Vec<Row>, Problem> {
        let [optional, required, nullable] =
            [Caption::Optional, Caption::Required, Caption::Nullable].map(|term| self.flags(term, file));
        let marked = MarkColumns::of(&self.rows[self.header()], |text| self.vocabulary.column_term(text));
        let (mut rows, of_values) = (Vec::new(), self.column_of_values());
        for cells in self.body() {
            let cell = |term| self.column(term).map(|column| &cells[column]);
            let (Some(name), Some(type_name)) = (cell(Caption::Field), cell(Caption::Type)) else { continue };
            // A row with one cell is a caption, or a sentence right below the table.
            if cells.iter().filter(|cell| !cell.text.is_empty()).count() == 1 && name.code.is_empty() {
                continue;
            }
            // A name that is struck out is deprecated; with its type, it is gone.
            if name.struck && type_name.struck {
                continue;
            }
            if name.text.is_empty() {
                flaws.push(file.at(type_name.span).problem("this row has no field name"));
                continue;
            }
            let mut row = Row::new(without_remark(&name.text), file.at(name.span));
            row.set_type(&type_name.text, file.at(type_name.span))?;
            let mut answer = |flag: Result<Option<bool>, Problem>, note| {
                flag.unwrap_or_else(|flaw| {
                    row.constraints.push(schemas.leaf(Assertion::Note(note), "cell", flaw.at.clone()));
                    flaws.push(flaw);
                    None
                })
            };
            let [required, optional] =
                [required(cells), optional(cells)].map(|flag| answer(flag, Note::UnclearRequirement));
            let nullable = answer(nullable(cells), Note::UnclearNull);
            row.required = required.or(optional.map(|optional| !optional)).or(row.required);
            row.type_name.nullable |= nullable == Some(true);
            let words: Vec<&str> =
                self.columns(Caption::Description).map(|column| cells[column].text.as_str()).collect();
            row.description = words.join(" ").trim().to_owned();
            row.retirement = marked.read(name, cells, file);
            row.values =
                of_values.and_then(|column| Some(file.at(cells[column].span).with(values::in_cell(&cells[column])?)));
            let mark = cell(Caption::Compatibility).map_or("", |mark| &mark.text);
            let immutable = regex!(r"(?i)^\W*(immutable|неизменя)").is_match(mark);
            // In `sum(net)` and `total - tax`, nothing is a remark.
            let source = cell(Caption::Source)
                .and_then(|source| regex!(r"\s\(|\s[–—]\s").split(&source.text).next())
                .unwrap_or_default();
            if immutable || !source.is_empty() {
                let note = Assertion::Note(Note::Source { from: source.to_owned(), immutable });
                row.constraints.push(schemas.leaf(note, "source", file.at(cell(Caption::Source).unwrap_or(name).span)));
            }
            rows.push(row);
        }
        Ok(rows)
    }
}

/// The first table of fields is the payload. A later one defines the type or the field that its heading names,
/// or else adds to the payload.
pub fn read(tables: &[ContractTable<'_>], contract: &mut Contract, reading: &mut Reading<'_>) -> Result<(), Problem> {
    let (file, schemas) = (&contract.at.file, &mut reading.types.json.schemas);
    let with_above = tables.iter().zip([None].into_iter().chain(tables.iter().map(Some)));
    let of_values = Vec::from_iter(with_above.filter_map(|(table, above)| table.lists_values(above).then_some(table)));
    let tables: Vec<&ContractTable<'_>> = tables.iter().filter(|table| table.lists_fields()).collect();
    if let Some(table) = tables.iter().chain(&of_values).nth(MOST_TABLES) {
        return Err(table.at(file).problem(format!("the contract has more than the limit of {MOST_TABLES} tables")));
    }
    let (mut parsed, mut flaws) = (Vec::new(), Vec::new());
    for table in &tables {
        parsed.push(table.fields(schemas, file, &mut flaws)?);
    }
    values::assign(&of_values, parsed.iter_mut().flatten().collect(), file)?;
    let words = |table: &ContractTable<'_>| {
        let first = table.heading.split_whitespace().take(12);
        Vec::from_iter(first.map(|word| word.trim_matches([':', '(', ')']).to_owned()))
    };
    let used = |word: &String| parsed.iter().flatten().any(|row| row.type_name.uses(&word.to_lowercase()));
    let type_names: Vec<Option<String>> = tables.iter().map(|table| words(table).into_iter().find(used)).collect();
    let (mut root, mut definitions, mut defined) = (Vec::<Row>::new(), Vec::new(), FxHashMap::default());
    let mut headers = Vec::new();
    for ((table, mut rows), type_name) in tables.iter().zip(parsed).zip(type_names) {
        let field =
            words(table).into_iter().find(|word| root.iter().any(|row| row.name == word.trim_end_matches("[]")));
        if !root.is_empty()
            && let Some(name) = type_name
        {
            let id = schemas.all(Vec::new(), table.at(file));
            defined.insert(name.to_lowercase(), id);
            definitions.push((id, rows, table.at(file)));
        } else if field.is_none() && table.lists_headers() {
            headers.extend(rows);
        } else if field.is_some()
            || !table.is_aside && (!table.is_vague() || tables.iter().all(|other| other.is_vague()))
        {
            let taken: FxHashSet<&String> = root.iter().map(|row| &row.name).collect();
            let clashes = rows.iter().any(|row| taken.contains(&row.name));
            if let Some(parent) = field.or(clashes.then(|| table.heading.replace('.', " "))) {
                rows.iter_mut().for_each(|row| row.name = format!("{parent}.{}", row.name));
            }
            root.extend(rows);
        }
    }
    let mut builder = Builder { schemas, defined: &defined };
    for (id, rows, at) in definitions {
        builder.schemas[id].parts = vec![builder.object(rows, &at)?];
    }
    let at = tables.first().map_or(file.start(), |table| table.at(file));
    let headers = if headers.is_empty() { None } else { Some(builder.object(headers, &at)?) };
    let payload = TypeRef::Json(builder.object(root, &at)?);
    flaws.into_iter().for_each(|problem| reading.mark_broken(BrokenType { payload, problem }));
    (contract.schemas.payload, contract.schemas.headers) = (Some(payload), headers.map(TypeRef::Json));
    Ok(())
}
