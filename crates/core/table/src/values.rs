//! The ways in which a sparse matrix keeps its values.

/// What a [`Sparse`](crate::Sparse) matrix keeps beside each row's columns.
pub trait Value: Copy + Send + Sync {
    fn store(values: &[f32], stored: &mut Vec<Self>);

    /// The values of a row of so many columns.
    fn load<'a>(stored: &'a [Self], columns: usize, buffer: &'a mut Vec<f32>) -> &'a [f32];
}

impl Value for f32 {
    fn store(values: &[f32], stored: &mut Vec<Self>) {
        stored.extend_from_slice(values);
    }

    fn load<'a>(stored: &'a [Self], _: usize, _: &'a mut Vec<f32>) -> &'a [f32] {
        stored
    }
}

/// A count other than 1. Few terms repeat in a post, so keeping only these saves most of the room.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Repeat {
    /// Among its row's columns.
    pub position: u32,
    pub count: f32,
}

impl Value for Repeat {
    fn store(values: &[f32], stored: &mut Vec<Self>) {
        let mut length = stored.len();
        stored.resize(length + values.len(), Self::default());
        for (&count, position) in values.iter().zip(0..) {
            // Free of branches, since repeats come at random.
            stored[length] = Self { position, count };
            length += usize::from(count != 1.0);
        }
        stored.truncate(length);
    }

    fn load<'a>(stored: &'a [Self], columns: usize, buffer: &'a mut Vec<f32>) -> &'a [f32] {
        buffer.clear();
        buffer.resize(columns, 1.0);
        stored.iter().for_each(|repeat| buffer[repeat.position as usize] = repeat.count);
        buffer
    }
}
