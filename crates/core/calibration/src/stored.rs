use bronca_table::{Stored, Table, TableError};
use bronca_task::{Labels, Margins, Task};
use ndarray::Array1;
use serde::{Deserialize, Serialize};

use crate::platt::Platt;
use crate::{Calibration, Curve, of_head};

#[derive(Serialize, Deserialize)]
struct Header {
    task: Task,
    curves: Vec<StoredCurve>,
}

#[derive(Serialize, Deserialize)]
struct StoredCurve {
    slope: f64,
    intercept: f64,
    threshold: f64,
    /// Where it is not given, it is that of the rows.
    prevalence: Option<f64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_adapted: bool,
}

/// A row for each held-out post, with its margins and labels.
impl Stored for Calibration {
    const KIND: &'static str = "calibration";

    fn to_table(&self) -> Table {
        let stored = |curve: &Curve| {
            let Platt { slope, intercept } = curve.platt;
            StoredCurve {
                slope,
                intercept,
                threshold: curve.threshold,
                prevalence: Some(curve.prevalence),
                is_adapted: curve.is_adapted,
            }
        };
        let task = self.task();
        let header =
            Header { task: task.clone(), curves: self.curves.iter().map(stored).collect() };
        let mut table = Table::new().with_header(&header);
        for (head, margins) in self.margins.columns().into_iter().enumerate() {
            table = table.with_column(&task.column("margin", head), margins.iter().copied());
        }
        self.labels.add_columns(table, 0..self.labels.len())
    }

    fn from_table(table: &Table) -> Result<Self, TableError> {
        let Header { task, curves } = table.header()?;
        let labels = Labels::from_columns(&task, table)?;
        let mut margins = Margins::zeros((labels.len(), task.width()));
        for (head, mut margins) in margins.columns_mut().into_iter().enumerate() {
            margins.assign(&Array1::from(table.column::<f32>(&task.column("margin", head))?));
        }
        let is_in_range = |curve: &StoredCurve| {
            let is_share = |share: f64| share > 0.0 && share < 1.0;
            (0.0..=1.0).contains(&curve.threshold) && curve.prevalence.is_none_or(is_share)
        };
        let fault = if curves.len() != task.width() {
            "it lacks a curve for each head"
        } else if curves.iter().any(|curve| curve.slope <= 0.0) {
            "it has a slope that is not above 0"
        } else if !curves.iter().all(is_in_range) {
            "it has a threshold or a prevalence that is no probability"
        } else if !margins.iter().all(|margin| margin.is_finite()) {
            "it holds a margin that is not finite"
        } else if bronca_split::require_each_class(&labels, 1).is_err() {
            "its rows are not of every class"
        } else {
            let curve = |(head, stored)| {
                let StoredCurve { slope, intercept, threshold, prevalence, is_adapted } = stored;
                let (margins, labels) = of_head(&margins, &labels, head);
                let mut curve = Curve::new(Platt { slope, intercept }, threshold, margins, labels);
                curve.prevalence = prevalence.unwrap_or(curve.prevalence);
                curve.is_adapted = is_adapted;
                curve
            };
            let curves = curves.into_iter().enumerate().map(curve).collect();
            return Ok(Self { curves, margins, labels });
        };
        Err(TableError::Invalid(fault.to_owned()))
    }
}
