use toml::Table;

/// The way that a recipe takes through the stages. Its last stage decides it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Branch {
    Sparse,
    Sequence,
    Encoder,
    Stack,
    Distilled,
}

impl Branch {
    const ALL: [Self; 5] =
        [Self::Sparse, Self::Sequence, Self::Encoder, Self::Stack, Self::Distilled];

    pub fn sections(self) -> &'static [&'static str] {
        match self {
            Self::Sparse => &["search", "normalize", "featurize", "balance", "train-svm"],
            Self::Sequence => &["normalize", "embed", "balance", "train-rnn"],
            Self::Encoder => &["normalize", "train-encoder"],
            Self::Stack => &["stack"],
            Self::Distilled => &["distill"],
        }
    }

    /// Whether its trainer, and a model of it, can use a card.
    pub fn runs_network(self) -> bool {
        self == Self::Sequence
    }

    pub fn last_stage(self) -> &'static str {
        self.sections().last().expect("a branch has stages")
    }

    /// `None` unless exactly one branch ends in one of these sections.
    pub(crate) fn of(sections: &Table) -> Option<Self> {
        let mut found = Self::ALL.into_iter().filter(|it| sections.contains_key(it.last_stage()));
        found.next().filter(|_| found.next().is_none())
    }

    pub(crate) fn list() -> String {
        Self::ALL.map(|branch| format!("[{}]", branch.last_stage())).join(", ")
    }
}
