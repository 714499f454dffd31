//! `bronca._native`: the Python package's calls into Rust. python/bronca holds what users see.

mod arrow;
mod model;
mod running;
mod texts;
mod training;
mod words;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// Our errors are all about what was passed in, and name their own remedy.
fn value_error(error: impl Into<anyhow::Error>) -> PyErr {
    PyValueError::new_err(format!("{:#}", error.into()))
}

#[pymodule(name = "_native")]
mod native {
    use std::ffi::OsString;
    use std::io::{self, Write};

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::model::{Model, ready_checksum, ready_files, ready_name};
    #[pymodule_export]
    use crate::training::train;
    #[pymodule_export]
    use crate::words::{lemmatize, normalize};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const DEFAULT_RECIPE: &str = bronca_recipe::DEFAULT;

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        bronca_cuda::set_python_prefix(module.py().import("sys")?.getattr("prefix")?.extract()?);
        Ok(())
    }

    /// The whole command line. Returns its exit code.
    #[pyfunction]
    fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        let code = py.detach(|| bronca::run(arguments));
        // Only a Rust `main` does this by itself. A closed pipe is no error.
        let _ = io::stdout().flush();
        code
    }
}
