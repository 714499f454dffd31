//! Initial values, drawn as Keras draws them.

use bronca_compute::{Cpu, Limit};
use rand::Rng;
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

#[derive(Clone, Copy)]
pub enum Initial {
    Constant(f32),
    /// Uniform within `±sqrt(6 / fans)`, where `fans` is the fan-in plus the fan-out.
    Glorot {
        fans: usize,
    },
    /// Orthonormal columns, over all the gates together.
    Orthogonal,
    /// An LSTM's bias: one for the second of its four gates, and zero for the rest.
    OpenForgetGate,
}

impl Initial {
    pub fn draw(self, rows: usize, columns: usize, random: &mut ChaCha8Rng) -> Vec<f32> {
        let count = rows * columns;
        match self {
            Self::Constant(value) => vec![value; count],
            Self::Glorot { fans } => {
                let limit = (6.0 / fans as f32).sqrt();
                (0..count).map(|_| limit * (2.0 * random.random::<f32>() - 1.0)).collect()
            }
            Self::Orthogonal => {
                // Gram-Schmidt on normal draws is Keras's QR decomposition with its signs fixed.
                let mut transposed: Vec<f32> =
                    random.sample_iter(StandardNormal).take(count).collect();
                Cpu::new(Limit::F32).orthonormalise(&mut transposed, rows);
                let mut values = Vec::with_capacity(count);
                for row in 0..rows {
                    values.extend(transposed[row..].iter().step_by(rows));
                }
                values
            }
            Self::OpenForgetGate => (0..count).map(|at| f32::from(4 * at / count == 1)).collect(),
        }
    }
}
