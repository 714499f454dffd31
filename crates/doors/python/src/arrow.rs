//! Borrows a column through Arrow's PyCapsule interface, without a copy.
#![allow(unsafe_code, reason = "Arrow's C interface is the only way to share a column")]

use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi};
use arrow_array::ffi_stream::ArrayStreamReader;
use arrow_array::{ArrayRef, make_array};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::value_error;

/// The chunks of `column`, if it offers itself as Arrow.
pub fn chunks_of(column: &Bound<'_, PyAny>) -> PyResult<Option<Vec<ArrayRef>>> {
    let chunks = if let Some(export) = column.getattr_opt("__arrow_c_array__")? {
        let (schema, array) = export.call0()?.extract()?;
        vec![array_in(&schema, &array)?]
    } else if let Some(export) = column.getattr_opt("__arrow_c_stream__")? {
        stream_in(export.call0()?.cast()?)?
    } else {
        return Ok(None);
    };
    // Importing checks neither offsets nor UTF-8, and `&str` relies on both.
    let validate = || chunks.iter().try_for_each(|chunk| chunk.to_data().validate_full());
    column.py().detach(validate).map_err(value_error)?;
    Ok(Some(chunks))
}

fn array_in(schema: &Bound<'_, PyCapsule>, array: &Bound<'_, PyCapsule>) -> PyResult<ArrayRef> {
    let schema = schema.pointer_checked(Some(c"arrow_schema"))?.cast::<FFI_ArrowSchema>();
    let array = array.pointer_checked(Some(c"arrow_array"))?.cast::<FFI_ArrowArray>();
    // SAFETY: by the interface, capsules of these names hold these structs while they live, which
    // is past this call. `from_raw` leaves the array marked as released, so only we release it.
    let data = unsafe { from_ffi(FFI_ArrowArray::from_raw(array.as_ptr()), schema.as_ref()) };
    data.map(make_array).map_err(value_error)
}

fn stream_in(capsule: &Bound<'_, PyCapsule>) -> PyResult<Vec<ArrayRef>> {
    let stream = capsule.pointer_checked(Some(c"arrow_array_stream"))?;
    // SAFETY: as for an array.
    let reader = unsafe { ArrayStreamReader::from_raw(stream.cast().as_ptr()) };
    reader.and_then(Iterator::collect).map_err(value_error)
}
