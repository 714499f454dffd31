use std::ops::Range;

use bronca_table::{Table, TableError};

use crate::Task;

const STEM: &str = "label";

/// For each row and head, how far the head holds, from 0 to 1, or nothing if nobody said.
///
/// A row of classes has a value for every head, and they sum to 1; or it has none.
/// Classifiers learn from the values. Splits, calibration and metrics take [`holds`](Self::holds).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Labels {
    task: Task,
    /// Row by row.
    values: Vec<Option<f32>>,
    is_soft: bool,
}

/// Training rows. Those of one group stay on one side of every fold.
#[derive(Clone, Copy)]
pub struct LabelledPosts<'a> {
    pub texts: &'a [&'a str],
    pub labels: &'a Labels,
    pub groups: &'a [u32],
}

impl Labels {
    pub fn new(task: &Task) -> Self {
        Self { task: task.clone(), values: Vec::new(), is_soft: false }
    }

    pub fn unlabelled(task: &Task, rows: usize) -> Self {
        Self { values: vec![None; rows * task.width()], ..Self::new(task) }
    }

    /// One label, which every row has.
    pub fn from_bools(labels: &[bool]) -> Self {
        let values = labels.iter().map(|&label| Some(f32::from(label))).collect();
        Self { values, ..Self::default() }
    }

    /// Panics unless there is a value for each head.
    pub fn push(&mut self, row: &[Option<f32>]) {
        assert_eq!(row.len(), self.task.width(), "one value for each head");
        self.is_soft |= row.iter().flatten().any(|&value| value != 0.0 && value != 1.0);
        self.values.extend_from_slice(row);
    }

    /// A row of which this head holds and no other does, or an unlabelled one.
    pub fn push_class(&mut self, class: Option<usize>) {
        let value = |head| class.map(|class| f32::from(class == head));
        self.values.extend((0..self.task.width()).map(value));
    }

    /// Panics if the other's task differs.
    pub fn append(&mut self, other: &Self) {
        assert_eq!(self.task, other.task, "labels of one task");
        self.is_soft |= other.is_soft;
        self.values.extend_from_slice(&other.values);
    }

    /// The given rows, in the given order.
    pub fn select(&self, rows: &[usize]) -> Self {
        let mut selected = Self::new(&self.task);
        rows.iter().for_each(|&row| selected.push(self.row(row)));
        selected
    }

    #[inline]
    /// The same rows, of which only these keep their labels.
    pub fn only(&self, rows: &[usize]) -> Self {
        let (mut kept, width) = (Self::unlabelled(&self.task, self.len()), self.task.width());
        for &row in rows {
            kept.values[row * width..][..width].copy_from_slice(self.row(row));
        }
        Self { is_soft: self.is_soft, ..kept }
    }

    pub fn task(&self) -> &Task {
        &self.task
    }

    pub fn len(&self) -> usize {
        self.values.len() / self.task.width()
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[Option<f32>] {
        let width = self.task.width();
        &self.values[row * width..][..width]
    }

    /// Whether the row has a value for any head.
    pub fn is_labelled(&self, row: usize) -> bool {
        self.row(row).iter().any(Option::is_some)
    }

    /// A label holds from one half up, and a class if it is the row's likeliest.
    #[inline]
    pub fn holds(&self, row: usize, head: usize) -> Option<bool> {
        let value = self.row(row)[head]?;
        Some(if self.task.is_classes() { self.class(row) == Some(head) } else { value >= 0.5 })
    }

    /// The first head with the row's highest value.
    pub fn class(&self, row: usize) -> Option<usize> {
        let values = self.row(row).iter().enumerate();
        let known = values.filter_map(|(head, value)| Some((head, (*value)?)));
        known.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|(head, _)| head)
    }

    /// The rows that have a value for a head, and whether it holds of each.
    pub fn of_head(&self, head: usize) -> (Vec<usize>, Vec<bool>) {
        (0..self.len()).filter_map(|row| Some((row, self.holds(row, head)?))).unzip()
    }

    /// For each head, how many of the rows it does not hold of, and how many it does.
    pub fn counts(&self, rows: impl IntoIterator<Item = usize>) -> Vec<[u32; 2]> {
        let mut counts = vec![[0; 2]; self.task.width()];
        for row in rows {
            for (head, count) in counts.iter_mut().enumerate() {
                if let Some(holds) = self.holds(row, head) {
                    count[usize::from(holds)] += 1;
                }
            }
        }
        counts
    }

    /// All values, for a hash.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.values.iter().flat_map(|value| value.unwrap_or(-1.0).to_le_bytes()).collect()
    }

    /// `label`, which for classes holds their names; or `label_NAME` for each of several labels.
    pub fn column_names(task: &Task) -> Vec<String> {
        if task.is_classes() {
            return vec![STEM.to_owned()];
        }
        (0..task.width()).map(|head| task.column(STEM, head)).collect()
    }

    /// Labels are whole numbers unless any is soft.
    pub fn add_columns(&self, table: Table, rows: Range<usize>) -> Table {
        if self.task.is_classes() {
            let name = |row| self.class(row).map(|class| self.task.heads()[class].clone());
            return table.with_column(STEM, rows.map(name));
        }
        Self::column_names(&self.task).iter().enumerate().fold(table, |table, (head, name)| {
            let values = rows.clone().map(|row| self.row(row)[head]);
            match self.is_soft {
                true => table.with_column(name, values),
                false => table.with_column(name, values.map(|value| value.map(|it| it as i8))),
            }
        })
    }

    pub fn from_columns(task: &Task, table: &Table) -> Result<Self, TableError> {
        let mut labels = Self::new(task);
        if task.is_classes() {
            for name in table.column::<Option<String>>(STEM)? {
                let class = name.map(|name| task.head_named(&name)).transpose();
                labels.push_class(class.map_err(|error| TableError::Invalid(error.to_string()))?);
            }
            return Ok(labels);
        }
        let names = Self::column_names(task);
        let columns = names.iter().map(|name| values_of(table, name));
        let columns = columns.collect::<Result<Vec<_>, _>>()?;
        let mut values = Vec::new();
        for row in 0..table.rows() {
            values.clear();
            values.extend(columns.iter().map(|column| column[row]));
            labels.push(&values);
        }
        Ok(labels)
    }
}

fn values_of(table: &Table, name: &str) -> Result<Vec<Option<f32>>, TableError> {
    let values: Vec<_> = match table.column::<Option<i8>>(name) {
        Ok(whole) => whole.into_iter().map(|value| value.map(f32::from)).collect(),
        Err(_) => table.column(name)?,
    };
    match values.iter().flatten().find(|value| !(0.0..=1.0).contains(*value)) {
        Some(value) => Err(TableError::Invalid(format!("its column `{name}` holds {value}"))),
        None => Ok(values),
    }
}
