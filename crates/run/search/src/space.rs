//! The recipes that a search may try.

use rand::Rng;
use toml::{Table, Value};

use crate::candidate::{SECTIONS, candidate};
use crate::dimension::{Choice, Dimension, Kind};
use crate::{Added, SearchError, Settings};

/// A choice for each dimension.
pub(crate) type Point = Vec<Choice>;

const FAMILIES: (&str, &str) = ("featurize", "families");
const ADDED_FAMILIES: &str = "added_families";

pub(crate) struct Space {
    /// The recipe without its `[search]`.
    base: Table,
    /// `(section, key)` for each dimension but that of the added families, which comes last.
    targets: Vec<(String, String)>,
    dimensions: Vec<Dimension>,
    /// The families that the added ones join, if the space does not choose them.
    base_families: Vec<Value>,
}

impl Space {
    /// Checks every declared value, so that no misspelling waits for its trial to show.
    pub fn new(base: Table, settings: &Settings) -> Result<Self, SearchError> {
        let families = candidate(&base)?.featurize.families;
        let base_families = families.into_iter().map(Value::String).collect();
        let mut space = Self { base, targets: Vec::new(), dimensions: Vec::new(), base_families };
        for (section, keys) in &settings.space {
            let Some(keys) = keys.as_table().filter(|_| SECTIONS.contains(&section.as_str()))
            else {
                let sections = SECTIONS.join(", ");
                let reason = format!("write [search.space.SECTION], with one of {sections}");
                return Err(SearchError::Dimension { key: format!("space.{section}"), reason });
            };
            for (key, declared) in keys {
                let refuse = |reason| SearchError::Dimension {
                    key: format!("space.{section}.{key}"),
                    reason,
                };
                let dimension = Dimension::parse(declared).map_err(refuse)?;
                space.check(&dimension, (section, key)).map_err(refuse)?;
                space.targets.push((section.clone(), key.clone()));
                space.dimensions.push(dimension);
            }
        }
        space.add_families(settings)?;
        if space.dimensions.is_empty() {
            return Err(SearchError::EmptySpace);
        }
        Ok(space)
    }

    fn add_families(&mut self, settings: &Settings) -> Result<(), SearchError> {
        let mut options: Vec<_> =
            settings.added_families.iter().cloned().map(Value::from).collect();
        match settings.added {
            Added::Optimised => options.retain(|family| !self.chooses_among(family)),
            Added::Static => {}
            Added::None => options.clear(),
        }
        let dimension = Dimension { options, kind: Kind::Extras };
        self.check(&dimension, FAMILIES)
            .map_err(|reason| SearchError::Dimension { key: ADDED_FAMILIES.to_owned(), reason })?;
        self.dimensions.extend((!dimension.options.is_empty()).then_some(dimension));
        Ok(())
    }

    fn chooses_among(&self, option: &Value) -> bool {
        self.dimensions.iter().any(|dimension| dimension.options.contains(option))
    }

    fn check(&self, dimension: &Dimension, target: (&str, &str)) -> Result<(), String> {
        for option in 0..dimension.options.len() {
            let mut recipe = self.base.clone();
            section_of(&mut recipe, target.0)
                .insert(target.1.to_owned(), dimension.value(&[option]));
            if let Err(SearchError::Section { reason, .. }) = candidate(&recipe) {
                return Err(reason);
            }
        }
        Ok(())
    }

    /// A name for each dimension.
    pub fn keys(&self) -> Vec<String> {
        let declared = self.targets.iter().map(|(section, key)| format!("{section}.{key}"));
        declared.chain([ADDED_FAMILIES.to_owned()]).take(self.dimensions.len()).collect()
    }

    pub fn values(&self, point: &Point) -> Vec<Value> {
        self.dimensions
            .iter()
            .zip(point)
            .map(|(dimension, choice)| dimension.value(choice))
            .collect()
    }

    pub fn recipe(&self, point: &Point) -> Table {
        let mut recipe = self.base.clone();
        let mut values = self.values(point).into_iter();
        for ((section, key), value) in self.targets.iter().zip(&mut values) {
            section_of(&mut recipe, section).insert(key.clone(), value);
        }
        if let Some(Value::Array(mut added)) = values.next() {
            let families = section_of(&mut recipe, FAMILIES.0).entry(FAMILIES.1);
            let families = families.or_insert_with(|| Value::Array(self.base_families.clone()));
            let families = families.as_array_mut().expect("families were checked to be a list");
            added.retain(|family| !families.contains(family));
            families.extend(added);
        }
        recipe
    }

    pub fn sample(&self, generator: &mut impl Rng) -> Point {
        self.dimensions.iter().map(|dimension| dimension.sample(generator)).collect()
    }

    /// The points that differ from `point` by one of `moves`, in one dimension of these `kinds`.
    pub fn neighbours(
        &self,
        point: &Point,
        kinds: impl Fn(Kind) -> bool,
        moves: fn(&Dimension, &[usize]) -> Vec<Choice>,
    ) -> Vec<Point> {
        let mut neighbours = Vec::new();
        for (position, dimension) in self.dimensions.iter().enumerate() {
            for choice in moves(dimension, &point[position]) {
                let mut neighbour = point.clone();
                neighbour[position] = choice;
                neighbours.extend(kinds(dimension.kind).then_some(neighbour));
            }
        }
        neighbours
    }

    /// `point` with every added family.
    pub fn with_all_added(&self, point: &Point) -> Point {
        let widen = |(dimension, choice): (&Dimension, &Choice)| match dimension.kind {
            Kind::Extras => (0..dimension.options.len()).collect(),
            _ => choice.clone(),
        };
        self.dimensions.iter().zip(point).map(widen).collect()
    }
}

fn section_of<'a>(recipe: &'a mut Table, name: &str) -> &'a mut Table {
    let section = recipe.entry(name).or_insert_with(|| Table::new().into());
    section.as_table_mut().expect("sections were checked to be tables")
}
