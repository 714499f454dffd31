//! The columns of several files as those of one table.

use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, StringArray, new_null_array};
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_schema::{DataType, Field, Schema, SchemaRef};

use super::Member;
use crate::columns::{Chooser, strings};
use crate::error::{Place, Problem};
use crate::labels::LabelParser;
use crate::options::ReadOptions;
use crate::posts::{holds_json, numbers_as_ids};
use crate::rows::RawRows;
use crate::{limits, names};

/// What a file's column may be for. Each has one column in the union, whatever the files call it.
const ROLES: [&str; 5] = ["text", "id", "label", "author", "time"];
const ID: usize = 1;

/// For each role, the column that has it.
pub type Roles = [Option<usize>; ROLES.len()];

pub fn roles(chooser: &Chooser, options: &ReadOptions) -> Result<Roles, Problem> {
    let text = chooser.text()?;
    let label = match &options.label_column {
        // Several labels keep their own names.
        Some(typed) if typed.contains(',') => Ok(None),
        Some(typed) => chooser.label_typed(typed),
        None => chooser.usual_label(text, || LabelParser::of_label(&options.positive, false)),
    };
    let label = label.unwrap_or_default();
    Ok([Some(text), chooser.id(text)?, label, chooser.author()?, chooser.time()?])
}

pub struct Union {
    schema: SchemaRef,
    role_names: [String; ROLES.len()],
    /// Whether it has the column `file`, which comes first.
    names_files: bool,
}

impl Union {
    pub fn of(
        members: &[Member],
        names_files: bool,
        options: &ReadOptions,
    ) -> Result<Self, Problem> {
        let ReadOptions {
            text_column, id_column, label_column, author_column, time_column, ..
        } = options;
        let typed = [text_column, id_column, label_column, author_column, time_column];
        let role_names = std::array::from_fn(|role| role_name(members, role, typed[role]));
        let mut union = Self { schema: Arc::new(Schema::empty()), role_names, names_files };
        let mut fields = Vec::from_iter(names_files.then(|| text_field("file")));
        for member in members {
            let own = member.schema.fields().iter().enumerate();
            let own = own.map(|(at, it)| it.as_ref().clone().with_name(union.name_of(member, at)));
            for field in own.chain(member.partition.iter().map(|(key, _)| text_field(key))) {
                match fields.iter_mut().find(|known| known.name() == field.name()) {
                    Some(known) => *known = holding_both(known, field),
                    None => fields.push(field.with_nullable(true)),
                }
            }
            if fields.len() > limits::COLUMNS {
                return Err(Problem::ManyColumns(Place::Line(1)).in_file(&member.supply.name()));
            }
        }
        if members.iter().any(|member| member.roles[ID].is_none()) {
            let ids = fields.iter_mut().filter(|field| *field.name() == union.role_names[ID]);
            ids.for_each(|field| *field = text_field(field.name()));
        }
        union.schema = Arc::new(Schema::new(fields));
        Ok(union)
    }

    pub fn text_column(&self) -> &str {
        &self.role_names[0]
    }

    pub fn empty(&self) -> RecordBatch {
        RecordBatch::new_empty(self.schema.clone())
    }

    /// A file without ids has the numbers of its rows in the whole.
    pub fn widen(&self, member: &Member, rows: &RawRows) -> Result<RecordBatch, Problem> {
        let count = rows.positions.len();
        let own = Vec::from_iter((0..rows.table.num_columns()).map(|at| self.name_of(member, at)));
        let repeated = |value: &str| Arc::new(StringArray::new_repeated(value, count)) as ArrayRef;
        let column = |field: &Arc<Field>| {
            let name = field.name();
            if let Some(at) = own.iter().position(|own| own == name) {
                let column = converted(rows.table.column(at), field.data_type())?;
                return Ok(match member.markup.filter(|_| member.roles[0] == Some(at)) {
                    Some(markup) => Arc::new(markup.undo_each(&strings(&column)?)),
                    None => column,
                });
            }
            Ok(match member.partition.iter().find(|(key, _)| key == name) {
                Some((_, value)) => repeated(value),
                None if self.names_files && name == "file" => repeated(&member.supply.name()),
                None if *name == self.role_names[ID] => {
                    Arc::new(numbers_as_ids(rows.positions.iter().map(|it| it.number)))
                }
                None => new_null_array(field.data_type(), count),
            })
        };
        let columns = self.schema.fields().iter().map(column).collect::<Result<_, Problem>>()?;
        Ok(RecordBatch::try_new(self.schema.clone(), columns)?)
    }

    fn name_of(&self, member: &Member, column: usize) -> String {
        if let Some(role) = member.roles.iter().position(|it| *it == Some(column)) {
            return self.role_names[role].clone();
        }
        let name = member.schema.field(column).name();
        let mut filled = self.role_names.iter().zip(member.roles);
        let is_taken = filled.any(|(role, column)| role == name && column.is_some());
        let is_file = self.names_files && name == "file";
        if is_taken || is_file { format!("input_{name}") } else { name.clone() }
    }
}

/// The name that the user typed, or that all files agree on, or else our own.
fn role_name(members: &[Member], role: usize, typed: &Option<String>) -> String {
    let names = members.iter().filter_map(|it| Some(it.schema.field(it.roles[role]?).name()));
    let named = names.clone().find(|name| typed.iter().any(|typed| names::is_among(name, typed)));
    let agreed = names.clone().next().filter(|first| names.clone().all(|name| name == *first));
    named.or(agreed).map_or(ROLES[role], String::as_str).to_owned()
}

fn text_field(name: &str) -> Field {
    Field::new(name, DataType::Utf8, true)
}

fn holding_both(known: &Field, new: Field) -> Field {
    match (known.data_type(), new.data_type()) {
        (one, other) if one == other && holds_json(known) == holds_json(&new) => known.clone(),
        (_, DataType::Null) => known.clone(),
        (DataType::Null, _) => new.with_nullable(true),
        _ => text_field(known.name()),
    }
}

/// To its own type, from nulls, or to text.
fn converted(column: &ArrayRef, wanted: &DataType) -> Result<ArrayRef, Problem> {
    Ok(match column.data_type() {
        own if own == wanted => column.clone(),
        DataType::Null => new_null_array(wanted, column.len()),
        own if own.is_nested() => {
            let cells = ArrayFormatter::try_new(column, &FormatOptions::new())?;
            let cells = (0..column.len()).map(|row| cells.value(row).to_string());
            Arc::new(StringArray::from_iter_values(cells))
        }
        _ => Arc::new(strings(column)?),
    })
}
