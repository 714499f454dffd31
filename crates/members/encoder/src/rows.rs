use bronca_text::Normalizer;

/// What [`fit`](crate::fit) learns from. All texts are normalised already.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub texts: &'a [&'a str],
    pub labels: &'a [bool],
    pub groups: &'a [u32],
    pub extras: &'a Extras,
}

/// Labelled texts that every fold learns from, and none is tested on.
#[derive(Default)]
pub struct Extras {
    /// Learnt before the corpus.
    pub primer: Vec<(String, bool)>,
    /// Learnt among the corpus's rows. In these, naming a group says nothing about the label.
    pub counterexamples: Vec<(String, bool)>,
}

impl Extras {
    pub fn built_in(normalizer: &Normalizer) -> Self {
        let row = |text: &str, label| (normalizer.normalize(text).text().to_owned(), label);
        let primer = bronca_primer::posts().map(|(text, label)| row(text, label));
        let sentences = bronca_fairness::counterexamples();
        let counterexamples = sentences.iter().map(|each| row(&each.text, each.is_aggressive()));
        Self { primer: primer.collect(), counterexamples: counterexamples.collect() }
    }
}
