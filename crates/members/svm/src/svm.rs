use bronca_table::{RowBuffer, RowSource, Stored, Table, TableError};
use bronca_task::{Margins, Task};
use serde::{Deserialize, Serialize};

use crate::Plane;

#[derive(Clone, Debug, PartialEq)]
pub struct Svm {
    pub task: Task,
    /// One for each head.
    pub planes: Vec<Plane>,
}

impl Svm {
    /// Those of the given rows. Panics if a row is wider than the weights.
    pub fn margins(&self, features: &dyn RowSource, rows: &[usize]) -> Margins {
        let mut margins = Margins::zeros((rows.len(), self.planes.len()));
        let mut buffer = RowBuffer::default();
        for (&row, mut margins) in rows.iter().zip(margins.rows_mut()) {
            let row = features.read(row, &mut buffer);
            margins.iter_mut().zip(&self.planes).for_each(|(to, plane)| *to = plane.margin(row));
        }
        margins
    }
}

#[derive(Serialize, Deserialize)]
struct Header {
    task: Task,
    biases: Vec<f32>,
}

/// A row for each row of the vocabulary, in its order, and a column of weights for each head.
impl Stored for Svm {
    const KIND: &'static str = "svm";

    fn to_table(&self) -> Table {
        let biases = self.planes.iter().map(|plane| plane.bias).collect();
        let mut table = Table::new().with_header(&Header { task: self.task.clone(), biases });
        for (head, Plane { weights, .. }) in self.planes.iter().enumerate() {
            table = table.with_column(&self.task.column("weight", head), weights.iter().copied());
        }
        table
    }

    fn from_table(table: &Table) -> Result<Self, TableError> {
        let Header { task, biases } = table.header()?;
        if biases.len() != task.width() {
            return Err(TableError::Invalid("it lacks a bias for each head".to_owned()));
        }
        let plane = |(head, bias): (usize, f32)| {
            let weights: Vec<f32> = table.column(&task.column("weight", head))?;
            match weights.iter().copied().chain([bias]).find(|weight| !weight.is_finite()) {
                Some(weight) => Err(TableError::Invalid(format!("it holds the weight {weight}"))),
                None => Ok(Plane { weights, bias }),
            }
        };
        let planes = biases.into_iter().enumerate().map(plane).collect::<Result<_, _>>()?;
        Ok(Self { task, planes })
    }
}
