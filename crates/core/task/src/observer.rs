use bronca_table::{Stored, Table};

/// An error from the far side of a trait, in that side's own words.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Hears of all long work: every fit, fold, search and download. An error from it stops the work.
pub trait Observer: Sync {
    /// From here on, the work is that of this part of the recipe.
    fn begin(&self, _part: &str) {}

    /// Called often, and on any thread. `total` is `None` where the end is not known.
    fn progress(&self, _work: &str, _done: u64, _total: Option<u64>) -> Result<(), Failure> {
        Ok(())
    }

    /// Something to tell the user once.
    fn note(&self, _message: &str) {}

    /// Keeps the state to go on from. Fits call it through `checkpoint`.
    fn save(
        &self,
        _kind: &'static str,
        _state: &dyn Fn() -> Result<Table, Failure>,
    ) -> Result<(), Failure> {
        Ok(())
    }

    /// What an interrupted run of this same work last saved. Fits call it through `resume`.
    fn saved(&self, _kind: &'static str) -> Option<Table> {
        None
    }
}

impl dyn Observer + '_ {
    /// `state` is not called by an observer that keeps nothing.
    pub fn checkpoint<T: Stored>(
        &self,
        state: impl Fn() -> Result<T, Failure>,
    ) -> Result<(), Failure> {
        self.save(T::KIND, &|| Ok(state()?.to_table()))
    }

    pub fn resume<T: Stored>(&self) -> Option<T> {
        T::from_table(&self.saved(T::KIND)?).ok()
    }
}

pub struct Unobserved;

impl Observer for Unobserved {}
