//! `evcompat show`.

use jiff::civil::Date;

use super::args::{ShowArgs, ShowFormat};
use super::checks::{self, Outcome};
use super::console;
use crate::error::{Error, Result};
use crate::peers::Scope;
use crate::show::{self, EventView, Query};

pub fn run(args: &ShowArgs, today: Date) -> Result<Outcome> {
    if args.field.is_some() && args.format == ShowFormat::JsonSchema {
        return Err(Error::new("a JSON Schema describes a whole event, so it takes no --field"));
    }
    let mut loaded = checks::load(&args.side, today)?;
    let organisation = loaded.organisation(&args.reach, Scope::WithConsumers)?;
    let members = organisation.members()?;
    let roster = organisation.roster(&members);
    let query = Query { name: &args.event, version: args.version.as_deref(), file: args.file.as_deref() };
    let found = show::find(&members, &query)?;
    let views = |found| EventView::all(found, args.field.as_deref(), &roster, organisation.options);
    let text = match args.format {
        ShowFormat::Text => show::text(&views(found)?),
        ShowFormat::Json => show::json(&views(found)?),
        ShowFormat::JsonSchema => {
            let export = show::json_schema(&found, &roster)?;
            export.losses.iter().for_each(|loss| console::remark("note", loss));
            export.text
        }
    };
    console::print(&text).map(|()| Outcome::Passes)
}
