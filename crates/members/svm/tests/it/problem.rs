use bronca_svm::{ClassWeight, Plane, Settings};
use bronca_table::SparseRows;
use serde::Deserialize;

/// Random word counts, with the minimum that scikit-learn found for each case.
#[derive(Deserialize)]
pub struct Problem {
    width: usize,
    counts: Vec<Vec<(u32, f32)>>,
    pub labels: Vec<bool>,
    pub cases: Vec<Case>,
}

#[derive(Debug, Deserialize)]
pub struct Case {
    pub scaling: Scaling,
    pub settings: Settings,
    pub objective: f64,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scaling {
    Unit,
    Shares,
    Counts,
}

impl Problem {
    pub fn load() -> Self {
        serde_json::from_str(include_str!("../fixtures/sklearn.json")).unwrap()
    }

    pub fn features(&self, scaling: Scaling) -> SparseRows {
        let mut features = SparseRows::new(self.width);
        for row in &self.counts {
            let counts = row.iter().map(|&(_, count)| count);
            let divisor = match scaling {
                Scaling::Unit => counts.map(|count| count * count).sum::<f32>().sqrt(),
                Scaling::Shares => counts.sum(),
                Scaling::Counts => 1.0,
            };
            features.push(row.iter().map(|&(column, count)| (column, count / divisor)));
        }
        features
    }

    pub fn rows(&self) -> Vec<usize> {
        (0..self.labels.len()).collect()
    }

    pub fn groups(&self) -> Vec<u32> {
        (0..self.labels.len() as u32).collect()
    }

    pub fn objective(&self, settings: &Settings, features: &SparseRows, svm: &Plane) -> f64 {
        let squares = svm.weights.iter().chain([&svm.bias]).map(|&w| f64::from(w).powi(2));
        let mut objective = squares.sum::<f64>() / 2.0;
        for (row, &label) in features.iter().zip(&self.labels) {
            let members = self.labels.iter().filter(|&&other| other == label).count();
            let weight = match settings.class_weight {
                ClassWeight::None => 1.0,
                ClassWeight::Balanced => self.labels.len() as f64 / (2 * members) as f64,
            };
            let margin = f64::from(if label { svm.margin(row) } else { -svm.margin(row) });
            objective += settings.c * weight * (1.0 - margin).max(0.0).powi(2);
        }
        objective
    }
}
