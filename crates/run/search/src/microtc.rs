//! Reads microTC's settings files.

use bronca_features::Weighting;
use bronca_text::{AddressTreatment, Tokenizer, Treatment};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::SearchError;

/// The arguments of microTC's `TextModel`, with its defaults. Scores and other keys are skipped.
#[derive(Deserialize)]
#[serde(default)]
struct TextModel {
    num_option: Choice,
    usr_option: Choice,
    url_option: Choice,
    emo_option: Choice,
    hashtag_option: Choice,
    lc: bool,
    del_dup: bool,
    del_punc: bool,
    del_diac: bool,
    token_list: Vec<Value>,
    q_grams_words: bool,
    token_min_filter: f64,
    token_max_filter: f64,
    max_dimension: bool,
    weighting: String,
    // Outside microTC's search space, and not offered.
    ent_option: Choice,
    select_ent: bool,
    select_suff: bool,
    select_conn: bool,
    norm_emojis: bool,
    unit_vector: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Choice {
    None,
    Group,
    Delete,
}

impl Default for TextModel {
    fn default() -> Self {
        Self {
            num_option: Choice::Group,
            usr_option: Choice::Group,
            url_option: Choice::Group,
            emo_option: Choice::None,
            hashtag_option: Choice::None,
            lc: true,
            del_dup: false,
            del_punc: true,
            del_diac: true,
            token_list: vec![Value::from(-1)],
            q_grams_words: false,
            token_min_filter: 0.0,
            token_max_filter: 1.0,
            max_dimension: false,
            weighting: "tfidf".to_owned(),
            ent_option: Choice::None,
            select_ent: false,
            select_suff: false,
            select_conn: false,
            norm_emojis: false,
            unit_vector: true,
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
struct Translation {
    normalize: bronca_text::Settings,
    featurize: bronca_features::Settings,
    train_svm: bronca_svm::Settings,
}

/// The recipe for microTC's settings: a JSON array with the best first, or one object.
pub fn from_microtc(json: &str) -> Result<toml::Table, SearchError> {
    translate(json).map_err(SearchError::Microtc)
}

fn translate(json: &str) -> Result<toml::Table, String> {
    let file: Value = serde_json::from_str(json).map_err(|error| error.to_string())?;
    let best = Some(file.get(0).unwrap_or(&file)).filter(|best| best.is_object());
    let best = best.ok_or("give a JSON object, or an array of them with the best first")?;
    let model = TextModel::deserialize(best).map_err(|error| error.to_string())?;
    model.refuse_unsupported()?;
    let featurize = model.featurize()?;
    featurize.selections().map_err(|error| error.to_string())?;
    let sections =
        Translation { normalize: model.normalize(), featurize, train_svm: Default::default() };
    toml::Table::try_from(sections).map_err(|error| error.to_string())
}

impl TextModel {
    fn refuse_unsupported(&self) -> Result<(), String> {
        let changed = [
            ("ent_option", self.ent_option != Choice::None),
            ("select_ent", self.select_ent),
            ("select_suff", self.select_suff),
            ("select_conn", self.select_conn),
            ("norm_emojis", self.norm_emojis),
            ("unit_vector", !self.unit_vector),
        ];
        match changed.iter().find(|(_, changed)| *changed) {
            Some((key, _)) => {
                Err(format!("only the default of `{key}` is offered; remove the key"))
            }
            None => Ok(()),
        }
    }

    fn normalize(&self) -> bronca_text::Settings {
        let treatment = |choice| match choice {
            Choice::None => Treatment::Keep,
            Choice::Group => Treatment::Group,
            Choice::Delete => Treatment::Delete,
        };
        let address = |choice| match choice {
            Choice::None => AddressTreatment::Keep,
            Choice::Group => AddressTreatment::Group,
            Choice::Delete => AddressTreatment::Delete,
        };
        bronca_text::Settings {
            tokenizer: Tokenizer::Microtc,
            users: address(self.usr_option),
            urls: address(self.url_option),
            numbers: treatment(self.num_option),
            emoji: treatment(self.emo_option),
            hashtags: treatment(self.hashtag_option),
            lowercase: self.lc,
            strip_accents: self.del_diac,
            max_repeats: usize::from(self.del_dup),
            drop_punctuation: self.del_punc,
            whole_up_to: 280,
            ..Default::default()
        }
    }

    fn featurize(&self) -> Result<bronca_features::Settings, String> {
        let weighting = match self.weighting.as_str() {
            "tf" | "microtc.weighting.TF" => Weighting::Tf,
            "tfidf" | "microtc.weighting.TFIDF" => Weighting::TfIdf,
            "entropy" | "microtc.weighting.Entropy" => Weighting::Entropy,
            other => return Err(format!("weighting is {other:?}; give tf, tfidf or entropy")),
        };
        let (least, most) = (self.token_min_filter, self.token_max_filter);
        let (drop_rare, drop_common, max_terms) = match self.max_dimension {
            true => (0.0, 1.0, most as usize),
            // With an upper filter, microTC also drops the terms of a single post.
            false if most != 1.0 && least <= 0.0 => (1.0, most, 0),
            false => (least.max(0.0), most, 0),
        };
        let families = self.token_list.iter().map(|tokenizer| self.family(tokenizer));
        Ok(bronca_features::Settings {
            families: families.collect::<Result<_, _>>()?,
            weighting,
            scale_by_family: false,
            drop_rare,
            drop_common,
            max_terms,
            ..Default::default()
        })
    }

    fn family(&self, tokenizer: &Value) -> Result<String, String> {
        let skip_gram = <(u32, u32)>::deserialize(tokenizer).ok();
        Ok(match (tokenizer.as_i64(), skip_gram) {
            (Some(-2), _) => "pairs:0".to_owned(),
            (Some(-3), _) => "triples:0".to_owned(),
            (Some(size @ ..0), _) => format!("words:{}", size.unsigned_abs()),
            (Some(size), _) if self.q_grams_words => format!("word-characters:{size}"),
            (Some(size), _) => format!("characters:{size}"),
            (_, Some((2, gap))) => format!("pairs:{gap}"),
            (_, Some((3, gap))) => format!("triples:{gap}"),
            _ => Err(format!("token_list has {tokenizer}; give a number, [2, gap] or [3, gap]"))?,
        })
    }
}
