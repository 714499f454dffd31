//! The trial log as a table: a row a trial, and a column of its own type for each setting.

use bronca_table::{Cell, Stored, Table, TableError};
use serde::{Deserialize, Serialize};
use toml::Value;

use crate::{Phase, Trial, TrialLog};

#[derive(Serialize, Deserialize)]
struct Header {
    fingerprint: String,
    keys: Vec<String>,
    out_of_time: bool,
}

impl Stored for TrialLog {
    const KIND: &'static str = "trials";

    fn to_table(&self) -> Table {
        let trials = || self.trials.iter();
        let (fingerprint, keys) = (self.fingerprint.clone(), self.keys.clone());
        let mut table = Table::new()
            .with_header(&Header { fingerprint, keys, out_of_time: self.out_of_time })
            .with_column("trial", 1..=self.trials.len() as u32)
            .with_column("phase", trials().map(|trial| trial.phase.to_string()))
            .with_column("score", trials().map(|trial| trial.score.clone().ok()))
            .with_column("error", trials().map(|trial| trial.score.clone().err()));
        for (position, key) in self.keys.iter().enumerate() {
            let values: Vec<&Value> = trials().map(|trial| &trial.values[position]).collect();
            table = with_setting(table, key, &values);
        }
        table
    }

    fn from_table(table: &Table) -> Result<Self, TableError> {
        let Header { fingerprint, keys, out_of_time } = table.header()?;
        let settings: Vec<_> =
            keys.iter().map(|key| setting(table, key)).collect::<Result<_, _>>()?;
        let scores = table.column::<Option<f64>>("score")?;
        let errors = table.column::<Option<String>>("error")?;
        let mut trials = Vec::new();
        for (row, name) in table.column::<String>("phase")?.iter().enumerate() {
            let fault = |fault| TableError::Invalid(format!("trial {} {fault}", row + 1));
            let phase = Phase::ALL.into_iter().find(|phase| phase.to_string() == *name);
            let score = match (scores[row], &errors[row]) {
                (Some(score), None) if (0.0..=1.0).contains(&score) => Ok(score),
                (None, Some(error)) => Err(error.clone()),
                _ => return Err(fault("needs either a score from 0 to 1 or an error")),
            };
            trials.push(Trial {
                phase: phase.ok_or_else(|| fault("has an unknown phase"))?,
                values: settings.iter().map(|column| column[row].clone()).collect(),
                score,
            });
        }
        Ok(Self { fingerprint, keys, trials, out_of_time })
    }
}

fn with_setting(table: Table, key: &str, values: &[&Value]) -> Table {
    fn all<T>(values: &[&Value], read: impl Fn(&Value) -> Option<T>) -> Option<Vec<T>> {
        values.iter().map(|value| read(value)).collect()
    }
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let texts = |value: &Value| Some(value.as_array()?.iter().map(text).collect::<Vec<_>>());
    if let Some(cells) = all(values, Value::as_bool) {
        table.with_column(key, cells)
    } else if let Some(cells) = all(values, Value::as_integer) {
        table.with_column(key, cells)
    } else if let Some(cells) = all(values, Value::as_float) {
        table.with_column(key, cells)
    } else if let Some(cells) = all(values, texts) {
        table.with_column(key, cells)
    } else {
        table.with_column(key, values.iter().map(|value| text(value)))
    }
}

fn setting(table: &Table, key: &str) -> Result<Vec<Value>, TableError> {
    fn read<T: Cell + Into<Value>>(table: &Table, key: &str) -> Result<Vec<Value>, TableError> {
        Ok(table.column::<T>(key)?.into_iter().map(Into::into).collect())
    }
    read::<bool>(table, key)
        .or_else(|_| read::<i64>(table, key))
        .or_else(|_| read::<f64>(table, key))
        .or_else(|_| read::<Vec<String>>(table, key))
        .or_else(|_| read::<String>(table, key))
}
