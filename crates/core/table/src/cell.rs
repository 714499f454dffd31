use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type, Int8Type, Int64Type, UInt32Type};
use arrow_array::{
    Array, ArrayRef, ArrowPrimitiveType, BooleanArray, ListArray, PrimitiveArray, StringArray,
};
use arrow_buffer::{ArrowNativeType, OffsetBuffer};
use arrow_schema::Field;

/// A Rust value with one Arrow column type.
pub trait Cell: Sized {
    fn to_array(cells: impl Iterator<Item = Self>) -> ArrayRef;

    /// `None` if the column has another type, or a null that this type cannot hold.
    fn from_array(array: &dyn Array) -> Option<Vec<Self>>;
}

pub trait Number: ArrowNativeType {
    type Arrow: ArrowPrimitiveType<Native = Self>;
}

macro_rules! number_cell {
    ($number:ty, $arrow:ty) => {
        impl Number for $number {
            type Arrow = $arrow;
        }

        impl Cell for $number {
            fn to_array(cells: impl Iterator<Item = Self>) -> ArrayRef {
                Arc::new(PrimitiveArray::<$arrow>::from_iter_values(cells))
            }

            fn from_array(array: &dyn Array) -> Option<Vec<Self>> {
                let numbers = array.as_primitive_opt::<$arrow>()?;
                (numbers.null_count() == 0).then(|| numbers.values().to_vec())
            }
        }

        impl Cell for Option<$number> {
            fn to_array(cells: impl Iterator<Item = Self>) -> ArrayRef {
                Arc::new(cells.collect::<PrimitiveArray<$arrow>>())
            }

            fn from_array(array: &dyn Array) -> Option<Vec<Self>> {
                Some(array.as_primitive_opt::<$arrow>()?.iter().collect())
            }
        }
    };
}

number_cell!(i8, Int8Type);
number_cell!(u32, UInt32Type);
number_cell!(i64, Int64Type);
number_cell!(f32, Float32Type);
number_cell!(f64, Float64Type);

impl Cell for bool {
    fn to_array(cells: impl Iterator<Item = Self>) -> ArrayRef {
        Arc::new(cells.map(Some).collect::<BooleanArray>())
    }

    fn from_array(array: &dyn Array) -> Option<Vec<Self>> {
        array.as_boolean_opt()?.iter().collect()
    }
}

impl Cell for Option<String> {
    fn to_array(cells: impl Iterator<Item = Self>) -> ArrayRef {
        Arc::new(cells.collect::<StringArray>())
    }

    fn from_array(array: &dyn Array) -> Option<Vec<Self>> {
        Some(array.as_string_opt::<i32>()?.iter().map(|text| text.map(str::to_owned)).collect())
    }
}

impl Cell for String {
    fn to_array(cells: impl Iterator<Item = Self>) -> ArrayRef {
        Cell::to_array(cells.map(Some))
    }

    fn from_array(array: &dyn Array) -> Option<Vec<Self>> {
        Option::<String>::from_array(array)?.into_iter().collect()
    }
}

impl<T: Cell> Cell for Vec<T> {
    fn to_array(cells: impl Iterator<Item = Self>) -> ArrayRef {
        let mut lengths = Vec::new();
        let mut items = Vec::new();
        for list in cells {
            lengths.push(list.len());
            items.extend(list);
        }
        list_array(lengths, T::to_array(items.into_iter()))
    }

    fn from_array(array: &dyn Array) -> Option<Vec<Self>> {
        array.as_list_opt::<i32>()?.iter().map(|list| T::from_array(&list?)).collect()
    }
}

pub(crate) fn list_array(lengths: impl IntoIterator<Item = usize>, items: ArrayRef) -> ArrayRef {
    let field = Field::new_list_field(items.data_type().clone(), true);
    Arc::new(ListArray::new(field.into(), OffsetBuffer::from_lengths(lengths), items, None))
}
