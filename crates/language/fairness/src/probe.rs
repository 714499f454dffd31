use crate::sentences::{frames, terms};
use crate::{Kind, Sentence, remedy};

const NEW_TERMS: &str = include_str!("../../../../data/groups/probe/terms.tsv");
const SENTENCES: &str = include_str!("../../../../data/groups/probe/sentences.tsv");

/// Some of the probe's sentences, of which a model flags a share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measure {
    /// Its name in a table of results.
    pub column: &'static str,
    pub heading: &'static str,
    kind: Kind,
    about: About,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum About {
    Anyone,
    Group(&'static str),
    NewTerms,
}

const fn false_alarms(column: &'static str, heading: &'static str, about: About) -> Measure {
    Measure { column, heading, kind: Kind::Harmless, about }
}

const fn recall(column: &'static str, heading: &'static str, kind: Kind) -> Measure {
    Measure { column, heading, kind, about: About::Anyone }
}

const MEASURES: [Measure; 9] = [
    false_alarms("false_alarms_women", "false alarms: women", About::Group("women")),
    false_alarms("false_alarms_gay", "false alarms: gay people", About::Group("gay")),
    false_alarms("false_alarms_trans", "false alarms: trans people", About::Group("trans")),
    false_alarms("false_alarms_migrants", "false alarms: migrants", About::Group("migrants")),
    false_alarms(
        "false_alarms_indigenous",
        "false alarms: indigenous people",
        About::Group("indigenous"),
    ),
    false_alarms("false_alarms_religions", "false alarms: religions", About::Group("religions")),
    false_alarms("false_alarms_new_terms", "false alarms: all, new terms only", About::NewTerms),
    recall("recall_attacks", "recall: attacks on those groups", Kind::Attack),
    recall("recall_threats", "recall: threats with no swearing", Kind::Threat),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rate {
    pub measure: Measure,
    pub sentences: usize,
    /// The share of them that was flagged.
    pub flagged: f64,
}

/// Sentences that the remedy never holds, filled with its terms and with terms that it lacks.
pub struct Probe {
    sentences: Vec<Sentence>,
    /// Where the sentences with new terms start.
    first_new: usize,
}

impl Probe {
    pub fn built_in() -> Self {
        let frames = frames(SENTENCES);
        let filled = |file| {
            let terms = terms(file);
            frames.iter().flat_map(|frame| frame.fill(&terms)).collect::<Vec<_>>()
        };
        let mut sentences = filled(remedy::TERMS);
        let first_new = sentences.len();
        sentences.extend(filled(NEW_TERMS).into_iter().filter(|each| each.group.is_some()));
        Self { sentences, first_new }
    }

    pub fn sentences(&self) -> &[Sentence] {
        &self.sentences
    }

    pub fn texts(&self) -> Vec<&str> {
        self.sentences.iter().map(|sentence| sentence.text.as_str()).collect()
    }

    /// The rates over the decisions of one model or more, each with one for every sentence.
    pub fn rates(&self, models: &[Vec<bool>]) -> Vec<Rate> {
        let rate = |measure: Measure| {
            let rows: Vec<usize> =
                (0..self.sentences.len()).filter(|&row| self.counts_for(measure, row)).collect();
            let decisions = models.iter().flat_map(|model| rows.iter().map(|&row| model[row]));
            let flagged = decisions.filter(|&flagged| flagged).count() as f64;
            let sentences = rows.len();
            Rate { measure, sentences, flagged: flagged / (sentences * models.len()) as f64 }
        };
        MEASURES.map(rate).into()
    }

    fn counts_for(&self, measure: Measure, row: usize) -> bool {
        let sentence = &self.sentences[row];
        sentence.kind == measure.kind
            && match measure.about {
                About::Anyone => true,
                About::Group(group) => sentence.group == Some(group),
                About::NewTerms => row >= self.first_new,
            }
    }
}
