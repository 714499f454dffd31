/// What a report shows of a model's insides. A list stays empty where no member has one.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    /// Only those that may be read: see `bronca_split::LEAST_READABLE_GROUPS`.
    pub terms: Vec<WeighedTerm>,
    pub epochs: Vec<EpochLosses>,
}

#[derive(Clone, Debug)]
pub struct WeighedTerm {
    pub family: &'static str,
    pub term: String,
    /// One for each head, positive towards it.
    pub weights: Vec<f32>,
}

#[derive(Clone, Copy, Debug)]
pub struct EpochLosses {
    pub training: f64,
    pub validation: f64,
}
