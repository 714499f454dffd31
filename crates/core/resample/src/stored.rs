use bronca_table::{Stored, Table, TableError};

use crate::Synthetic;

/// Synthetic rows as a table. Whoever trains on them checks their parents against its corpus.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Synthetics(pub Vec<Synthetic>);

impl Stored for Synthetics {
    const KIND: &'static str = "synthetic";

    fn to_table(&self) -> Table {
        Table::new()
            .with_column("first", self.0.iter().map(|row| row.first as u32))
            .with_column("second", self.0.iter().map(|row| row.second as u32))
            .with_column("weight", self.0.iter().map(|row| row.weight))
    }

    fn from_table(table: &Table) -> Result<Self, TableError> {
        let (first, second) = (table.column::<u32>("first")?, table.column::<u32>("second")?);
        let weights = table.column::<f32>("weight")?;
        let synthetic = |(row, weight): (usize, f32)| {
            if !(0.0..=1.0).contains(&weight) {
                return Err(TableError::Invalid(format!(
                    "its weight {weight} is not within 0 to 1"
                )));
            }
            Ok(Synthetic { first: first[row] as usize, second: second[row] as usize, weight })
        };
        weights.into_iter().enumerate().map(synthetic).collect::<Result<_, _>>().map(Self)
    }
}
