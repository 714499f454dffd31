//! The columns `feature_NAME`, as features of a linear model.

use std::collections::{BTreeMap, HashMap};

use arrow_array::{RecordBatch, StringArray};
use bronca_artifact::{Artifact, ArtifactError, Cells, FEATURE_PREFIX, Labelled};
use bronca_split::Sharers;
use bronca_table::{SparseRows, Table, TableError};
use bronca_task::{Margins, Observer};

/// The features of one column lie side by side.
#[derive(Default)]
pub struct FurtherFeatures(Vec<Feature>);

struct Feature {
    column: String,
    /// For a column of categories, the one for which this feature is 1.
    category: Option<String>,
    /// For a column of numbers, those of its training rows, by which it is standardised.
    mean: f64,
    deviation: f64,
    /// One for each head.
    weights: Vec<f32>,
}

impl FurtherFeatures {
    /// Learns the scales and categories of the training rows, and also returns those rows' features.
    pub fn fit(posts: &Artifact, training: &Labelled) -> Result<(Self, SparseRows), ArtifactError> {
        let names = Vec::from_iter(posts.columns().filter(|name| name.starts_with(FEATURE_PREFIX)));
        if names.is_empty() {
            return Ok((Self::default(), SparseRows::new(0)));
        }
        let fit = |table: &Table| {
            let (rows, mut all) = (table.to_batch(), Self::default());
            for cells in Cells::all(&rows) {
                all.0.extend(features_of(cells, training)?);
            }
            let features = all.apply(&rows)?.select(&training.rows);
            Ok((all, features))
        };
        let table = posts.table(&names)?;
        fit(&table).map_err(|reason: TableError| ArtifactError::unfit(posts.path(), reason))
    }

    /// For a member that cannot learn from them. It says so if `posts` has any.
    pub fn unread(posts: &Artifact, observer: &dyn Observer) -> Self {
        for name in posts.columns().filter(|name| name.starts_with(FEATURE_PREFIX)) {
            observer.note(&format!("leaving out {name}: only train-svm learns from such columns"));
        }
        Self::default()
    }

    /// `by_head` has a weight for each feature.
    pub fn with_weights(mut self, by_head: &[Vec<f32>]) -> Self {
        for (place, feature) in self.0.iter_mut().enumerate() {
            feature.weights = by_head.iter().map(|weights| weights[place]).collect();
        }
        self
    }

    pub(crate) fn columns(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|feature| feature.column.as_str())
    }

    pub(crate) fn add_to(
        &self,
        margins: &mut Margins,
        rows: &RecordBatch,
    ) -> Result<(), TableError> {
        for (mut margins, row) in margins.rows_mut().into_iter().zip(self.apply(rows)?.iter()) {
            for (place, value) in row.iter() {
                let pairs = margins.iter_mut().zip(&self.0[place as usize].weights);
                pairs.for_each(|(margin, weight)| *margin += weight * value);
            }
        }
        Ok(())
    }

    /// An empty cell counts as the mean, and a category that was not learned as none.
    fn apply(&self, rows: &RecordBatch) -> Result<SparseRows, TableError> {
        let mut entries = vec![Vec::new(); rows.num_rows()];
        let mut first = 0;
        for features in self.0.chunk_by(|one, other| one.column == other.column) {
            let Feature { column, category, mean, deviation, .. } = &features[0];
            let cells = Cells::of(rows, column)?;
            let places = features.iter().map(|it| it.category.as_deref()).zip(first..);
            let places: HashMap<_, _> = places.collect();
            let texts = cells.optional_texts()?;
            for (row, cell) in
                (0..rows.num_rows()).filter_map(|row| Some((row, cell(&texts, row)?)))
            {
                entries[row].extend(match category {
                    Some(_) => places.get(&Some(cell)).map(|&place| (place, 1.0)),
                    None => {
                        let no_number = || {
                            TableError::Invalid(format!(
                                "`{column}` holds `{cell}`, which is no number"
                            ))
                        };
                        let value = number(cell).ok_or_else(no_number)?;
                        Some((first, ((value - mean) / deviation) as f32))
                    }
                });
            }
            first += features.len() as u32;
        }
        let mut features = SparseRows::new(self.0.len());
        entries.into_iter().for_each(|row| features.push(row));
        Ok(features)
    }

    pub(crate) fn to_table(&self) -> Table {
        Table::new()
            .with_texts("column", self.columns())
            .with_column("category", self.0.iter().map(|it| it.category.clone()))
            .with_column("mean", self.0.iter().map(|it| it.mean))
            .with_column("deviation", self.0.iter().map(|it| it.deviation))
            .with_column("weights", self.0.iter().map(|it| it.weights.clone()))
    }

    pub(crate) fn from_table(table: &Table) -> Result<Self, TableError> {
        let names = table.column("column")?.into_iter().zip(table.column("category")?);
        let scales = table.column("mean")?.into_iter().zip(table.column("deviation")?);
        let features = names.zip(scales).zip(table.column("weights")?);
        let feature = |(((column, category), (mean, deviation)), weights)| Feature {
            column,
            category,
            mean,
            deviation,
            weights,
        };
        Ok(Self(features.map(feature).collect()))
    }
}

/// One feature if all of the training rows' cells are numbers, and else one for each category.
fn features_of(cells: Cells, training: &Labelled) -> Result<Vec<Feature>, TableError> {
    let texts = cells.optional_texts()?;
    let rows = training.rows.iter().zip(&training.groups);
    let full = Vec::from_iter(rows.filter_map(|(&row, &group)| Some((cell(&texts, row)?, group))));
    let feature = |category, mean, deviation| Feature {
        column: cells.name.to_owned(),
        category,
        mean,
        deviation,
        weights: Vec::new(),
    };
    let useless = |why| Err(TableError::Invalid(format!("`{}` {why}: drop it", cells.name)));

    if let Some(numbers) = full.iter().map(|(cell, _)| number(cell)).collect::<Option<Vec<_>>>() {
        let mean = numbers.iter().sum::<f64>() / numbers.len() as f64;
        let squares: f64 = numbers.iter().map(|number| (number - mean).powi(2)).sum();
        let deviation = (squares / numbers.len() as f64).sqrt();
        return match deviation.is_normal() {
            true => Ok(vec![feature(None, mean, deviation)]),
            false => useless("does not vary among the training rows"),
        };
    }
    if !cells.is_text() {
        return useless("holds a number that is not finite");
    }
    // A rare category may be someone's name, which a model must not spell out.
    let mut sharers = BTreeMap::<&str, Sharers>::new();
    full.iter().for_each(|&(cell, group)| sharers.entry(cell).or_default().add(group));
    sharers.retain(|_, sharers| sharers.is_readable());
    if sharers.is_empty() {
        return useless("has no value that three training posts share");
    }
    Ok(sharers.into_keys().map(|category| feature(Some(category.to_owned()), 0.0, 1.0)).collect())
}

fn cell(texts: &StringArray, row: usize) -> Option<&str> {
    let is_full = |cell: &&str| !(cell.is_empty() || cell.eq_ignore_ascii_case("nan"));
    arrow_array::Array::is_valid(texts, row).then(|| texts.value(row).trim()).filter(is_full)
}

fn number(cell: &str) -> Option<f64> {
    let truth = || cell.to_ascii_lowercase().parse::<bool>().ok().map(f64::from);
    cell.parse().ok().filter(|number: &f64| number.is_finite()).or_else(truth)
}
