//! A safetensors file's tensors, whichever way its writer named and stored them.

use std::collections::HashMap;

use half::{bf16, f16};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

pub struct TensorFile<'a>(HashMap<String, TensorView<'a>>);

/// The name that a bare `BertModel` of today gives.
fn plain_name(name: &str) -> String {
    let name =
        ["bert.", "roberta."].iter().find_map(|task| name.strip_prefix(task)).unwrap_or(name);
    name.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias")
}

impl<'a> TensorFile<'a> {
    /// The library checks every declared size against the bytes that are there.
    pub fn new(bytes: &'a [u8]) -> Result<Self, String> {
        let file = SafeTensors::deserialize(bytes).map_err(|error| error.to_string())?;
        Ok(Self(file.iter().map(|(name, view)| (plain_name(name), view)).collect()))
    }

    /// A vector counts as one row.
    pub fn exactly(&self, name: &str, rows: usize, columns: usize) -> Result<Vec<f32>, String> {
        let values = self.at_least(name, rows, columns)?;
        if values.len() != rows * columns {
            return Err(format!("`{name}` has more than the {rows} rows of config.json"));
        }
        Ok(values)
    }

    pub fn at_least(&self, name: &str, rows: usize, columns: usize) -> Result<Vec<f32>, String> {
        let view = self.0.get(name).ok_or_else(|| format!("it has no tensor `{name}`"))?;
        let fits = match *view.shape() {
            [length] => rows == 1 && length == columns,
            [height, width] => height >= rows && width == columns,
            _ => false,
        };
        if !fits {
            let shape = view.shape();
            return Err(format!(
                "`{name}` is {shape:?}, and config.json asks for {rows} by {columns}"
            ));
        }
        let values = match view.dtype() {
            Dtype::F32 => numbers(view, f32::from_le_bytes),
            Dtype::F16 => numbers(view, |bytes| f16::from_le_bytes(bytes).to_f32()),
            Dtype::BF16 => numbers(view, |bytes| bf16::from_le_bytes(bytes).to_f32()),
            other => return Err(format!("`{name}` holds {other}, not F32, F16 or BF16")),
        };
        if values.iter().any(|value| !value.is_finite()) {
            return Err(format!("`{name}` holds a number that is not finite"));
        }
        Ok(values)
    }
}

fn numbers<const BYTES: usize>(view: &TensorView, read: impl Fn([u8; BYTES]) -> f32) -> Vec<f32> {
    view.data().as_chunks().0.iter().map(|&bytes| read(bytes)).collect()
}
