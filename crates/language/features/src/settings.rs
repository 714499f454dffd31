use serde::{Deserialize, Serialize};

use crate::{FeatureError, Selection, Weighting};

/// The `[featurize]` section of a recipe.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Families with their sizes, such as `words:1-2` or `characters:5`.
    pub families: Vec<String>,
    /// How counts become values.
    pub weighting: Weighting,
    /// Scale each family of a post on its own, rather than the post as a whole.
    pub scale_by_family: bool,
    /// Drop terms found in this many posts or fewer; below 1, this share of the posts.
    pub drop_rare: f64,
    /// Drop terms found in this many posts or more; up to 1, this share of the posts. 0 drops none.
    pub drop_common: f64,
    /// Keep at most this many terms, the most frequent. 0 sets no limit.
    pub max_terms: usize,
    /// A word in this many aggressive training posts may join the insults. 0 mines none.
    pub mine_min_posts: u32,
    /// It joins them if at least this share of the posts that hold it are aggressive.
    pub mine_min_share: f64,
    /// Spell out every term, and not only those that three groups of posts share. A vocabulary
    /// then gives away parts of its posts.
    pub spell_rare_terms: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            families: vec!["words:1-2".to_owned(), "word-characters:2-5".to_owned()],
            weighting: Weighting::SublinearTfIdf,
            scale_by_family: false,
            drop_rare: 0.0,
            drop_common: 0.0,
            max_terms: 0,
            mine_min_posts: 5,
            mine_min_share: 0.75,
            spell_rare_terms: false,
        }
    }
}

impl Settings {
    /// Checks the settings, and gives the families that they select.
    pub fn selections(&self) -> Result<Vec<Selection>, FeatureError> {
        for (key, value) in [("drop_rare", self.drop_rare), ("drop_common", self.drop_common)] {
            if !(value.is_finite() && value >= 0.0) {
                let expected = "a number of posts or a share of them, 0 or more";
                return Err(FeatureError::OutOfRange { key, value, expected });
            }
        }
        if !(0.0..=1.0).contains(&self.mine_min_share) {
            let (key, value) = ("mine_min_share", self.mine_min_share);
            return Err(FeatureError::OutOfRange { key, value, expected: "between 0 and 1" });
        }
        if self.families.is_empty() {
            return Err(FeatureError::NoFamily);
        }
        Selection::parse_all(&self.families)
    }
}
