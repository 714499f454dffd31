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
            .with_column("head", self.0.iter().map(|row| row.head as u32))
    }

    fn from_table(table: &Table) -> Result<Self, TableError> {
        let (first, second) = (table.column::<u32>("first")?, table.column::<u32>("second")?);
        let (weights, heads) = (table.column::<f32>("weight")?, table.column::<u32>("head")?);
        let synthetic = |(row, weight): (usize, f32)| {
            if !(0.0..=1.0).contains(&weight) {
                return Err(TableError::Invalid(format!(
                    "its weight {weight} is not within 0 to 1"
                )));
            }
            let [first, second, head] = [&first, &second, &heads].map(|cells| cells[row] as usize);
            Ok(Synthetic { first, second, weight, head })
        };
        weights.into_iter().enumerate().map(synthetic).collect::<Result<_, _>>().map(Self)
    }
}
