//! One JSON object a row, with numbers, lists and objects kept as such.

use std::io::{self, BufWriter, Write};

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, RecordBatch};
use arrow_buffer::NullBuffer;
use arrow_schema::{DataType, Field, Fields, SchemaRef};
use bronca_input::holds_json;

use crate::cells::{ColumnText, in_utc};
use crate::destination::Destination;
use crate::error::Setback;
use crate::writer::TableSink;

type Out = BufWriter<Destination>;

pub struct JsonLines(Out);

impl JsonLines {
    pub fn open(destination: Destination, _: &SchemaRef) -> Result<Box<dyn TableSink>, Setback> {
        Ok(Box::new(Self(BufWriter::with_capacity(256 << 10, destination))))
    }
}

impl TableSink for JsonLines {
    fn write(&mut self, table: &RecordBatch) -> Result<(), Setback> {
        let columns = in_utc(table)?;
        let mut object = JsonShape::object(table.schema_ref().fields(), &columns)?;
        for row in 0..table.num_rows() {
            object.write(row, &mut self.0)?;
            self.0.write_all(b"\n")?;
        }
        Ok(())
    }

    fn close(self: Box<Self>) -> Result<Destination, Setback> {
        Ok(self.0.into_inner().map_err(io::IntoInnerError::into_error)?)
    }
}

struct Column<'a> {
    nulls: Option<NullBuffer>,
    shape: JsonShape<'a>,
}

enum JsonShape<'a> {
    Quoted(ColumnText<'a>),
    /// Numbers and booleans.
    Bare(ColumnText<'a>),
    /// Text that is JSON already.
    Json(ColumnText<'a>),
    List {
        offsets: Vec<usize>,
        items: Box<Column<'a>>,
    },
    /// Each member with its quoted key and colon.
    Object(Vec<(String, Column<'a>)>),
}

impl<'a> Column<'a> {
    fn new(field: &Field, values: &'a ArrayRef) -> Result<Self, Setback> {
        let shape = match values.data_type() {
            _ if holds_json(field) => JsonShape::Json(ColumnText::new(values)?),
            DataType::List(item) => {
                let list = values.as_list::<i32>();
                JsonShape::list(list.offsets().iter().map(|at| *at as usize), item, list.values())?
            }
            DataType::LargeList(item) => {
                let list = values.as_list::<i64>();
                JsonShape::list(list.offsets().iter().map(|at| *at as usize), item, list.values())?
            }
            DataType::Struct(fields) => JsonShape::object(fields, values.as_struct().columns())?,
            DataType::Boolean => JsonShape::Bare(ColumnText::new(values)?),
            other if other.is_numeric() => JsonShape::Bare(ColumnText::new(values)?),
            _ => JsonShape::Quoted(ColumnText::new(values)?),
        };
        Ok(Self { nulls: values.logical_nulls(), shape })
    }

    fn write(&mut self, row: usize, out: &mut Out) -> Result<(), Setback> {
        match &self.nulls {
            Some(nulls) if nulls.is_null(row) => Ok(out.write_all(b"null")?),
            _ => self.shape.write(row, out),
        }
    }
}

impl<'a> JsonShape<'a> {
    fn object(fields: &Fields, columns: &'a [ArrayRef]) -> Result<Self, Setback> {
        let mut members = Vec::new();
        for (field, column) in fields.iter().zip(columns) {
            let key = serde_json::Value::from(field.name().as_str());
            members.push((format!("{key}:"), Column::new(field, column)?));
        }
        Ok(Self::Object(members))
    }

    fn list(
        offsets: impl Iterator<Item = usize>,
        item: &Field,
        items: &'a ArrayRef,
    ) -> Result<Self, Setback> {
        Ok(Self::List { offsets: offsets.collect(), items: Box::new(Column::new(item, items)?) })
    }

    fn write(&mut self, row: usize, out: &mut Out) -> Result<(), Setback> {
        match self {
            Self::Quoted(cells) => {
                serde_json::to_writer(out, cells.get(row)?).map_err(io::Error::from)?;
            }
            Self::Bare(cells) => match cells.get(row)? {
                "NaN" | "inf" | "-inf" => out.write_all(b"null")?,
                value => out.write_all(value.as_bytes())?,
            },
            // JSON can hold a line break only between its tokens, where it means nothing.
            Self::Json(cells) => {
                for piece in cells.get(row)?.split(['\n', '\r']) {
                    out.write_all(piece.trim_start().as_bytes())?;
                }
            }
            Self::List { offsets, items } => {
                out.write_all(b"[")?;
                for item in offsets[row]..offsets[row + 1] {
                    out.write_all(if item > offsets[row] { b"," } else { b"" })?;
                    items.write(item, out)?;
                }
                out.write_all(b"]")?;
            }
            Self::Object(members) => {
                out.write_all(b"{")?;
                for (index, (key, column)) in members.iter_mut().enumerate() {
                    out.write_all(if index > 0 { b"," } else { b"" })?;
                    out.write_all(key.as_bytes())?;
                    column.write(row, out)?;
                }
                out.write_all(b"}")?;
            }
        }
        Ok(())
    }
}
