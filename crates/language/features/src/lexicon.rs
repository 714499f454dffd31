//! The word lists that families read.

use std::sync::{Arc, LazyLock};

use bronca_split::Sharers;
use bronca_table::{Counts, SparseRow};
use bronca_task::Labels;
use bronca_text::{Document, Insults, fold, lists};
use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use crate::frequencies::Holders;
use crate::terms::Terms;
use crate::{Selection, Settings};

/// Insults and stop words. They match whole tokens, whatever their case and accents.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "SortedLists", into = "SortedLists")]
pub struct Lexicon {
    listed: Arc<Listed>,
    /// Words that the training rows showed to go with a label.
    mined: HashSet<String>,
}

#[derive(Debug, Default, PartialEq)]
struct Listed {
    /// Each inflected form, with its lemma.
    insults: HashMap<String, String>,
    stop_words: HashSet<String>,
}

static BUILT_IN: LazyLock<Arc<Listed>> = LazyLock::new(|| {
    let insults = Insults::built_in();
    let insults = insults.forms().map(|(form, lemma, _)| (form.into(), lemma.into())).collect();
    let stop_words = lists::stop_words().iter().map(|word| fold(word).into_owned()).collect();
    Arc::new(Listed { insults, stop_words })
});

impl Lexicon {
    /// The built-in lists and the insults mined from these rows; nothing, if no family reads them.
    pub fn fit(
        settings: &Settings,
        selections: &[Selection],
        training: &[&Document],
        labels: &Labels,
        groups: &[u32],
    ) -> Self {
        if !selections.iter().any(Selection::reads_lexicon) {
            return Self::default();
        }
        let mut lexicon = Self { listed: BUILT_IN.clone(), mined: HashSet::default() };
        if settings.mine_min_posts > 0 {
            lexicon.mine(settings, training, labels, groups);
        }
        lexicon
    }

    /// The lemma of a token that is an insult.
    pub fn insult(&self, token: &str) -> Option<&str> {
        let word = fold(token);
        let listed = self.listed.insults.get(word.as_ref());
        listed.or_else(|| self.mined.get(word.as_ref())).map(String::as_str)
    }

    pub fn stop_word(&self, token: &str) -> Option<&str> {
        self.listed.stop_words.get(fold(token).as_ref()).map(String::as_str)
    }

    fn mine(
        &mut self,
        settings: &Settings,
        training: &[&Document],
        labels: &Labels,
        groups: &[u32],
    ) {
        let (mut words, mut sharers) = (Terms::default(), Vec::new());
        let (mut in_posts, mut in_post) = (Counts::new(u32::MAX as usize), Vec::new());
        for (post, &group) in training.iter().zip(groups) {
            in_post.extend(post.tokens().map(|token| words.insert(&fold(token))));
            in_post.sort_unstable();
            in_post.dedup();
            sharers.resize(words.len(), Sharers::default());
            in_post.iter().for_each(|&word| sharers[word as usize].add(group));
            in_posts.copy_row(SparseRow { columns: &in_post, values: &[] });
            in_post.clear();
        }
        let holders = Holders::count(&in_posts, words.len(), labels, (0..training.len()).zip(0..));
        // Most words go with a class that most posts have, and say nothing of it.
        let is_usual =
            |&[others, members]: &[u32; 2]| labels.task().is_classes() && members > others;
        let is_usual = Vec::from_iter(labels.counts(0..labels.len()).iter().map(is_usual));
        let tells = |(&[others, members], &is_usual): (&[u32; 2], &bool)| {
            let least = settings.mine_min_share * f64::from(others + members);
            !is_usual && members >= settings.mine_min_posts && f64::from(members) >= least
        };
        for (number, held) in holders.iter().enumerate() {
            let word = words.get(number);
            // The list is stored as it is spelt.
            let is_telling = held.iter().zip(&is_usual).any(tells) && sharers[number].is_readable();
            if is_telling && word.chars().all(char::is_alphabetic) && self.stop_word(word).is_none()
            {
                self.mined.insert(word.to_owned());
            }
        }
    }
}

/// The lexicon as it is saved.
#[derive(Serialize, Deserialize)]
struct SortedLists {
    insults: Vec<(String, String)>,
    mined: Vec<String>,
    stop_words: Vec<String>,
}

impl From<Lexicon> for SortedLists {
    fn from(lexicon: Lexicon) -> Self {
        fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
            let mut items = Vec::from_iter(items);
            items.sort_unstable();
            items
        }
        Self {
            insults: sorted(lexicon.listed.insults.clone()),
            mined: sorted(lexicon.mined),
            stop_words: sorted(lexicon.listed.stop_words.clone()),
        }
    }
}

impl From<SortedLists> for Lexicon {
    fn from(lists: SortedLists) -> Self {
        let insults = lists.insults.into_iter().collect();
        let listed = Listed { insults, stop_words: lists.stop_words.into_iter().collect() };
        Self { listed: Arc::new(listed), mined: lists.mined.into_iter().collect() }
    }
}
