use bronca_table::{Stored, Table, TableError};
use serde::{Deserialize, Serialize};

use crate::{Calibration, Platt};

#[derive(Serialize, Deserialize)]
struct Header {
    slope: f64,
    intercept: f64,
    threshold: f64,
}

/// A row for each held-out post: its `margin` and `label`.
impl Stored for Calibration {
    const KIND: &'static str = "calibration";

    fn to_table(&self) -> Table {
        let Platt { slope, intercept } = self.platt;
        Table::new()
            .with_header(&Header { slope, intercept, threshold: self.threshold })
            .with_column("margin", self.margins.iter().copied())
            .with_column("label", self.labels.iter().copied())
    }

    fn from_table(table: &Table) -> Result<Self, TableError> {
        let Header { slope, intercept, threshold } = table.header()?;
        let (margins, labels) = (table.column::<f32>("margin")?, table.column::<bool>("label")?);
        let fault = if slope <= 0.0 {
            format!("its slope cannot be {slope}")
        } else if !(0.0..=1.0).contains(&threshold) {
            format!("its threshold cannot be {threshold}")
        } else if !margins.iter().all(|margin| margin.is_finite()) {
            "it holds a margin that is not finite".to_owned()
        } else if !(labels.contains(&true) && labels.contains(&false)) {
            "its rows are not of both classes".to_owned()
        } else {
            return Ok(Self::new(Platt { slope, intercept }, threshold, margins, labels));
        };
        Err(TableError::Invalid(fault))
    }
}
