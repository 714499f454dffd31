use bronca_compute::Tensor;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::blueprint::{Blueprint, DropoutRates, TensorPlan};
use crate::{Architecture, NetworkError};

/// An architecture and the values of its tensors.
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    architecture: Architecture,
    tensors: Vec<Tensor>,
}

impl Network {
    /// An untrained network. Tensor `i` draws from stream `i` of the seed.
    pub fn initial(architecture: Architecture, seed: u64) -> Result<Self, NetworkError> {
        architecture.check()?;
        let draw = |(stream, plan): (usize, &TensorPlan)| {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            random.set_stream(stream as u64);
            plan.initial.draw(plan.rows, plan.columns, &mut random)
        };
        let values = plans(&architecture).par_iter().enumerate().map(draw).collect();
        Self::with_values(architecture, values)
    }

    /// A network of these row-major values, in the order of [`Network::names`].
    pub fn with_values(
        architecture: Architecture,
        values: Vec<Vec<f32>>,
    ) -> Result<Self, NetworkError> {
        architecture.check()?;
        let plans = plans(&architecture);
        if plans.len() != values.len() {
            let (found, expected) = (values.len(), plans.len());
            let fault = format!("the network has {found} tensors where {expected} are needed");
            return Err(NetworkError::Tensors(fault));
        }
        let tensor = |(plan, values): (TensorPlan, Vec<f32>)| {
            let TensorPlan { name, role, rows, columns, .. } = plan;
            check_numbers(&name, &values, rows * columns)?;
            Ok(Tensor { role, rows, columns, values })
        };
        let tensors =
            plans.into_iter().zip(values).map(tensor).collect::<Result<_, NetworkError>>()?;
        Ok(Self { architecture, tensors })
    }

    pub fn architecture(&self) -> Architecture {
        self.architecture
    }

    pub fn tensors(&self) -> &[Tensor] {
        &self.tensors
    }

    /// Each tensor's name, such as `lstm.forward.state_weights`.
    pub fn names(&self) -> Vec<String> {
        plans(&self.architecture).into_iter().map(|plan| plan.name).collect()
    }
}

fn plans(architecture: &Architecture) -> Vec<TensorPlan> {
    Blueprint::new(architecture, DropoutRates::default()).tensors
}

pub fn check_numbers(name: &str, values: &[f32], expected: usize) -> Result<(), NetworkError> {
    // With no early exit the loop vectorises.
    let finite = values.iter().fold(true, |finite, value| finite & value.is_finite());
    let fault = match values.len() {
        found if found != expected => format!("has {found} numbers where {expected} are needed"),
        _ if !finite => "holds a number that is not finite".to_owned(),
        _ => return Ok(()),
    };
    Err(NetworkError::Tensors(format!("the tensor {name} {fault}")))
}
