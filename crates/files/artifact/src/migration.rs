//! Brings a file of an earlier format up to today's as it is read. No other code knows of those.
//!
//! Format 1 had one label, and every term of its vocabularies was readable.

use bronca_table::{Table, TableError};
use bronca_task::Task;
use serde_json::{Value, json};

pub fn description(format: u32, mut description: Value) -> Value {
    if format == 1 {
        // A description that lacks these parts is refused as damaged by whoever reads it next.
        give_one_head(&mut description);
    }
    description
}

fn give_one_head(description: &mut Value) -> Option<()> {
    let origin = description.get_mut("origin")?.as_object_mut()?;
    origin.insert("task".into(), json!(Task::default()));
    origin.insert("unlabelled".into(), json!(0));

    let header = description.get("header")?;
    description["header"] = match description.get("kind")?.as_str()? {
        "model" => {
            let weights = header["weights"].as_array()?.iter().map(|weight| json!([weight]));
            json!({"members": header["members"], "weights": Value::from_iter(weights)})
        }
        "calibration" => json!({"task": Task::default(), "curves": [header]}),
        "svm" => json!({"task": Task::default(), "biases": [header["bias"]]}),
        "normalizer" => {
            // Only the papers' recipes had microTC's tokens, or lemmas without stop words.
            let (mut header, settings) = (header.clone(), header.get("settings")?.as_object()?);
            let is_on = |key: &str| settings.get(key) == Some(&json!(true));
            let is_a_papers = settings.get("tokenizer")? == "microtc"
                || (is_on("lemmatize") && is_on("drop_stop_words"));
            header["settings"]["whole_up_to"] = json!(if is_a_papers { 280 } else { 0 });
            header
        }
        "tokenizer" => json!({"emoji_names": {}}),
        "network" => {
            let mut architecture = header.as_object()?.clone();
            architecture.insert("heads".into(), json!({"labels": 1}));
            architecture.into()
        }
        "trials" => {
            json!({"fingerprint": header["fingerprint"], "keys": header["keys"], "out_of_time": false})
        }
        _ => return None,
    };
    Some(())
}

pub fn columns(format: u32, kind: &str, table: Table) -> Result<Table, TableError> {
    let rows = 0..table.rows();
    Ok(match (format, kind) {
        (1, "calibration") => Table::new()
            .with_header(table.raw_header())
            .with_columns_of(&table, &["margin"])?
            .with_column("label", table.column::<bool>("label")?.into_iter().map(i8::from)),
        (1, "synthetic") => table.with_column("head", rows.map(|_| 0_u32)),
        (1, "vocabulary") => table.with_column("fingerprint", rows.map(|_| None::<i64>)),
        _ => table,
    })
}
