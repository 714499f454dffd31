use bronca_table::{Stored, Table, TableError};
use serde::{Deserialize, Serialize};

use crate::Svm;

#[derive(Serialize, Deserialize)]
struct Header {
    bias: f32,
}

/// A row for each row of the vocabulary, in its order.
impl Stored for Svm {
    const KIND: &'static str = "svm";

    fn to_table(&self) -> Table {
        let header = Header { bias: self.bias };
        Table::new().with_header(&header).with_column("weight", self.weights.iter().copied())
    }

    fn from_table(table: &Table) -> Result<Self, TableError> {
        let Header { bias } = table.header()?;
        let weights: Vec<f32> = table.column("weight")?;
        if let Some(weight) = weights.iter().chain([&bias]).find(|weight| !weight.is_finite()) {
            return Err(TableError::Invalid(format!("it holds the weight {weight}")));
        }
        Ok(Self { weights, bias })
    }
}
