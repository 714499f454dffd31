use foldhash::HashMap;

use crate::characters::fold;
use crate::inflection::inflect;
use crate::lists;

/// Offensive words in all their regular forms.
#[derive(Default)]
pub struct Insults {
    /// Each lemma with its class.
    pub(crate) listed: Vec<(String, String)>,
    /// Each folded form, with its lemma's position in `listed`.
    forms: HashMap<String, usize>,
}

impl Insults {
    pub fn built_in() -> Self {
        Self::new(lists::INSULTS.rows(false).collect())
    }

    pub(crate) fn new(listed: Vec<(String, String)>) -> Self {
        let lemmas = || listed.iter().map(|(lemma, _)| fold(lemma)).zip(0..);
        let mut forms = HashMap::default();
        for (lemma, position) in lemmas() {
            for form in inflect(&lemma) {
                forms.entry(form).or_insert(position);
            }
        }
        // A listed word stands for itself, even where it is also a form of another.
        forms.extend(lemmas().map(|(lemma, position)| (lemma.into_owned(), position)));
        Self { listed, forms }
    }

    /// Every folded form, with its lemma and its class.
    pub fn forms(&self) -> impl Iterator<Item = (&str, &str, &str)> {
        self.forms.iter().map(|(form, &position)| {
            let (lemma, class) = &self.listed[position];
            (form.as_str(), lemma.as_str(), class.as_str())
        })
    }

    pub(crate) fn lemma_of(&self, folded: &str) -> Option<&str> {
        self.forms.get(folded).map(|&position| self.listed[position].0.as_str())
    }
}
