//! Networks, checkpoints and logs as tables.

use bronca_compute::Role;
use bronca_table::{Stored, Table, TableError};
use serde::{Deserialize, Serialize};

use crate::network::check_numbers;
use crate::snapshot::{Midway, Moments, Snapshot};
use crate::{Architecture, Epoch, EpochLog, Network, NetworkError};

fn invalid(error: NetworkError) -> TableError {
    TableError::Invalid(error.to_string())
}

fn shapes(network: &Network) -> impl Iterator<Item = Vec<i64>> {
    network.tensors().iter().map(|tensor| vec![tensor.rows as i64, tensor.columns as i64])
}

fn read_network(table: &Table, architecture: Architecture) -> Result<Network, TableError> {
    let network = Network::with_values(architecture, table.column("values")?).map_err(invalid)?;
    let same_shapes = shapes(&network).eq(table.column::<Vec<i64>>("shape")?);
    if !same_shapes || table.column::<String>("name")? != network.names() {
        return Err(TableError::Invalid(
            "its tensors' names or shapes do not fit its header".into(),
        ));
    }
    Ok(network)
}

/// A row for each tensor: `name`, `shape` and its row-major `values`.
impl Stored for Network {
    const KIND: &'static str = "network";

    fn to_table(&self) -> Table {
        Table::new()
            .with_header(&self.architecture())
            .with_column("name", self.names())
            .with_column("shape", shapes(self))
            .with_number_lists("values", self.tensors().iter().map(|tensor| &tensor.values[..]))
    }

    fn from_table(table: &Table) -> Result<Self, TableError> {
        read_network(table, table.header()?)
    }
}

#[derive(Serialize, Deserialize)]
struct SnapshotHeader {
    run: u64,
    folds: Vec<Vec<f32>>,
    architecture: Architecture,
    epochs: Vec<Epoch>,
}

/// A network's table, with Adam's two moments beside the values.
impl Stored for Snapshot {
    const KIND: &'static str = "checkpoint";

    fn to_table(&self) -> Table {
        let Midway { network, moments, log } = &self.midway;
        let (architecture, epochs) = (network.architecture(), log.epochs.clone());
        network
            .to_table()
            .with_header(&SnapshotHeader {
                run: self.run,
                folds: self.folds.clone(),
                architecture,
                epochs,
            })
            .with_number_lists("first_moment", moments.first.iter().map(Vec::as_slice))
            .with_number_lists("second_moment", moments.second.iter().map(Vec::as_slice))
    }

    fn from_table(table: &Table) -> Result<Self, TableError> {
        let SnapshotHeader { run, folds, architecture, epochs } = table.header()?;
        let network = read_network(table, architecture)?;
        let moment = |column| -> Result<_, TableError> {
            let moment: Vec<Vec<f32>> = table.column(column)?;
            for ((name, tensor), values) in
                network.names().iter().zip(network.tensors()).zip(&moment)
            {
                let expected = if tensor.role == Role::Statistic { 0 } else { tensor.values.len() };
                check_numbers(&format!("{name}'s {column}"), values, expected).map_err(invalid)?;
            }
            Ok(moment)
        };
        let moments = Moments { first: moment("first_moment")?, second: moment("second_moment")? };
        Ok(Self { run, folds, midway: Midway { network, moments, log: EpochLog { epochs } } })
    }
}

impl Stored for EpochLog {
    const KIND: &'static str = "epochs";

    fn to_table(&self) -> Table {
        let epochs = || self.epochs.iter();
        Table::new()
            .with_column("epoch", epochs().map(|epoch| epoch.epoch as u32))
            .with_column("loss", epochs().map(|epoch| epoch.loss))
            .with_column("validation_loss", epochs().map(|epoch| epoch.validation_loss))
            .with_column("validation_f1", epochs().map(|epoch| epoch.validation_f1))
    }

    fn from_table(table: &Table) -> Result<Self, TableError> {
        let numbers: Vec<u32> = table.column("epoch")?;
        let losses: Vec<f64> = table.column("loss")?;
        let validation_losses: Vec<f64> = table.column("validation_loss")?;
        let validation_f1s: Vec<f64> = table.column("validation_f1")?;
        let epoch = |row: usize| Epoch {
            epoch: numbers[row] as usize,
            loss: losses[row],
            validation_loss: validation_losses[row],
            validation_f1: validation_f1s[row],
        };
        Ok(Self { epochs: (0..numbers.len()).map(epoch).collect() })
    }
}
