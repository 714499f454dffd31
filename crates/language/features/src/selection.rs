use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use crate::FeatureError;
use crate::families::{FAMILIES, Family, Reads};

/// A family, and the sizes of it that are in use.
#[derive(Clone, Debug)]
pub struct Selection {
    pub(crate) family: &'static Family,
    sizes: Vec<usize>,
}

impl PartialEq for Selection {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name() && self.sizes == other.sizes
    }
}

impl Selection {
    /// Reads entries such as `words:1-2`. Those of one family are merged, and their order is lost.
    pub(crate) fn parse_all(entries: &[String]) -> Result<Vec<Self>, FeatureError> {
        let mut chosen: BTreeMap<usize, BTreeSet<usize>> = BTreeMap::new();
        for entry in entries {
            let (family, sizes) = parse(entry)?;
            chosen.entry(family).or_default().extend(sizes);
        }
        let select =
            |(family, sizes)| Self { family: FAMILIES[family], sizes: Vec::from_iter(sizes) };
        Ok(chosen.into_iter().map(select).collect())
    }

    pub fn name(&self) -> &'static str {
        self.family.name
    }

    /// Whether the terms depend on the word lists, and so on the training rows.
    pub fn reads_lexicon(&self) -> bool {
        matches!(self.family.reads, Reads::Lexicon(_))
    }

    pub(crate) fn reads_roles(&self) -> bool {
        matches!(self.family.reads, Reads::Roles(_))
    }

    /// The smallest selections that share no term and together make this one.
    pub fn parts(&self) -> Vec<Self> {
        if self.family.sizes_share_terms {
            return vec![self.clone()];
        }
        self.sizes.iter().map(|&size| Self { family: self.family, sizes: vec![size] }).collect()
    }

    pub(crate) fn each_size(&self, read: impl FnMut(usize)) {
        self.sizes.iter().copied().for_each(read);
    }
}

/// The family's position in `FAMILIES`, and the sizes asked for.
fn parse(entry: &str) -> Result<(usize, RangeInclusive<usize>), FeatureError> {
    let (name, sizes) = entry.split_once(':').unwrap_or((entry, ""));
    let Some(position) = FAMILIES.iter().position(|family| family.name == name) else {
        let known = FAMILIES.iter().map(|family| family.name).collect::<Vec<_>>().join(", ");
        return Err(FeatureError::UnknownFamily { entry: entry.to_owned(), known });
    };
    let Family { name, sizes: allowed, .. } = FAMILIES[position];
    let size = |digits: &str| digits.parse().ok().filter(|size| allowed.contains(size));
    let (from, to) = sizes.split_once('-').unwrap_or((sizes, sizes));
    match (size(from), size(to)) {
        (Some(from), Some(to)) if from <= to => Ok((position, from..=to)),
        _ => {
            let (least, most) = allowed.clone().into_inner();
            Err(FeatureError::Sizes { entry: entry.to_owned(), name, least, most })
        }
    }
}
