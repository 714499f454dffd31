use bronca_table::{Stored, Table, TableError};

use crate::Analyser;
use crate::source::Sources;

/// A row for each line of each data file: `file` and `line`.
impl Stored for Analyser {
    const KIND: &'static str = "analyser";

    fn to_table(&self) -> Table {
        let files = self.sources().0.iter();
        let rows = files.flat_map(|(file, text)| text.lines().map(move |line| (file, line)));
        Table::new()
            .with_column("file", rows.clone().map(|(file, _)| file.clone()))
            .with_column("line", rows.map(|(_, line)| line.to_owned()))
    }

    fn from_table(table: &Table) -> Result<Self, TableError> {
        let rows = table.column::<String>("file")?.into_iter().zip(table.column::<String>("line")?);
        let mut sources = Sources::default();
        for (file, line) in rows {
            let text = sources.0.entry(file).or_default().to_mut();
            text.push_str(&line);
            text.push('\n');
        }
        Self::load(sources).map_err(|error| TableError::Invalid(error.to_string()))
    }
}
