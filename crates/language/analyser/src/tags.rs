//! The fine tags that context rules speak of, each within one UPOS.

use foldhash::HashMap;

use crate::Upos;
use crate::source::{DataError, Sources, score};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tag(pub u8);

struct Definition {
    name: String,
    upos: Upos,
    prior: i8,
}

pub(crate) struct Tags {
    definitions: Vec<Definition>,
    by_name: HashMap<String, Tag>,
    groups: HashMap<String, Vec<Tag>>,
}

impl Tags {
    pub fn load(sources: &Sources) -> Result<Self, DataError> {
        let mut tags = Self {
            definitions: Vec::new(),
            by_name: HashMap::default(),
            groups: HashMap::default(),
        };
        sources.each_row("tags.tsv", |[name, upos, prior, groups]| {
            let index = u8::try_from(tags.definitions.len()).map_err(|_| "256 tags is the most")?;
            if tags.by_name.insert(name.to_owned(), Tag(index)).is_some() {
                return Err(format!("`{name}` is already defined; remove one"));
            }
            let (upos, prior) = (Upos::named(upos)?, score(prior)?);
            tags.definitions.push(Definition { name: name.to_owned(), upos, prior });
            for group in groups.split_whitespace() {
                tags.groups.entry(group.to_owned()).or_default().push(Tag(index));
            }
            Ok(())
        })?;
        Ok(tags)
    }

    pub fn named(&self, name: &str) -> Result<Tag, String> {
        self.by_name.get(name).copied().ok_or_else(|| format!("tags.tsv has no tag `{name}`"))
    }

    /// A tag that the code itself gives out.
    pub fn required(&self, name: &'static str) -> Result<Tag, DataError> {
        self.named(name).map_err(|_| DataError::MissingTag(name))
    }

    /// The tags that a list of tags and `@groups` covers, each once.
    pub fn select(&self, list: &str) -> Result<Vec<Tag>, String> {
        let mut selected = Vec::new();
        for name in list.split(' ') {
            match self.groups.get(name) {
                Some(members) => selected.extend(members),
                None => selected.push(self.named(name)?),
            }
        }
        selected.sort_by_key(|tag| tag.0);
        selected.dedup();
        Ok(selected)
    }

    /// Each tag `T` for which `T/role` is defined, paired with that tag.
    pub fn in_role(&self, role: &str) -> Vec<(Tag, Tag)> {
        let pair = |plain: &Definition| {
            let special = self.by_name.get(&format!("{}/{role}", plain.name))?;
            Some((self.by_name[&plain.name], *special))
        };
        self.definitions.iter().filter_map(pair).collect()
    }

    pub fn upos(&self, tag: Tag) -> Upos {
        self.definitions[usize::from(tag.0)].upos
    }

    pub fn prior(&self, tag: Tag) -> i32 {
        self.definitions[usize::from(tag.0)].prior.into()
    }
}
