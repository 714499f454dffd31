use std::ops::Range;

/// A token's role, such as `insult` with the detail `sexist`, or `verb-2` with `love`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Role<'a> {
    pub kind: &'a str,
    /// Empty for most tokens.
    pub detail: &'a str,
}

pub(crate) const INSULT: &str = "insult";
/// The two classes of the insult lexicon that are kinds of their own.
pub(crate) const PROFANITY: &str = "profanity";
pub(crate) const THREAT: &str = "threat";

impl<'a> Role<'a> {
    pub(crate) fn of(kind: &'a str) -> Self {
        Self { kind, detail: "" }
    }

    /// Whether the insult lexicon holds the token.
    #[inline]
    pub(crate) fn is_offensive(&self) -> bool {
        matches!(self.kind, INSULT | PROFANITY | THREAT)
    }
}

/// The roles of a post's tokens, laid end to end so that none needs memory of its own.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RoleList {
    /// As `^ you un insult $`, so that any run of kinds is a slice.
    kinds: String,
    details: String,
    /// Each token's bytes in `kinds` and in `details`.
    bounds: Vec<[Range<usize>; 2]>,
    offensive: Vec<usize>,
}

impl RoleList {
    #[inline]
    pub fn len(&self) -> usize {
        self.bounds.len()
    }

    pub fn is_empty(&self) -> bool {
        self.bounds.is_empty()
    }

    /// Panics unless the token has a role.
    #[inline]
    pub fn get(&self, token: usize) -> Role<'_> {
        let [kind, detail] = self.bounds[token].clone();
        Role { kind: &self.kinds[kind], detail: &self.details[detail] }
    }

    pub fn iter(&self) -> impl Iterator<Item = Role<'_>> {
        (0..self.len()).map(|token| self.get(token))
    }

    /// The positions of the tokens that the insult lexicon holds.
    #[inline]
    pub fn offensive(&self) -> &[usize] {
        &self.offensive
    }

    /// The kinds from place `first` to place `last`, one space apart. Place 0 is `^`, the start of
    /// the post; token 0 is at place 1; and after the last token comes `$`.
    #[inline]
    pub fn run(&self, first: usize, last: usize) -> &str {
        let bytes = |place: usize| match self.bounds.get(place.wrapping_sub(1)) {
            Some([kind, _]) => kind.clone(),
            None if place == 0 => 0..1,
            None => self.kinds.len() - 1..self.kinds.len(),
        };
        &self.kinds[bytes(first).start..bytes(last).end]
    }

    /// Overwrites the list, reusing its memory.
    #[inline]
    pub(crate) fn fill<'a>(&mut self, roles: impl Iterator<Item = Role<'a>>) {
        let append = |text: &mut String, name: &str| {
            text.push_str(name);
            text.len() - name.len()..text.len()
        };
        self.clear();
        for role in roles {
            if self.is_empty() {
                self.kinds.push('^');
            }
            if role.is_offensive() {
                self.offensive.push(self.len());
            }
            self.kinds.push(' ');
            let kind = append(&mut self.kinds, role.kind);
            self.bounds.push([kind, append(&mut self.details, role.detail)]);
        }
        if !self.is_empty() {
            self.kinds.push_str(" $");
        }
    }

    pub(crate) fn clear(&mut self) {
        self.kinds.clear();
        self.details.clear();
        self.bounds.clear();
        self.offensive.clear();
    }

    /// Each role as `kind` or `kind:detail`.
    pub fn written(&self) -> Vec<String> {
        let write = |Role { kind, detail }| match detail {
            "" => kind.to_owned(),
            _ => format!("{kind}:{detail}"),
        };
        self.iter().map(write).collect()
    }

    pub(crate) fn read<'a>(written: impl Iterator<Item = &'a str>) -> Self {
        let mut roles = Self::default();
        roles.fill(written.map(|role| match role.split_once(':') {
            Some((kind, detail)) => Role { kind, detail },
            None => Role::of(role),
        }));
        roles
    }
}
