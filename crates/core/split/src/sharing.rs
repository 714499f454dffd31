/// A stored model spells out no term that fewer groups of duplicates share. Such a term may be a
/// name or a number from one post and its retweets.
pub const LEAST_READABLE_GROUPS: usize = 3;

/// The groups that hold one term, counted only as far as [`LEAST_READABLE_GROUPS`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Sharers {
    first: [u32; LEAST_READABLE_GROUPS - 1],
    count: u8,
}

impl Sharers {
    #[inline]
    pub fn add(&mut self, group: u32) {
        let count = usize::from(self.count);
        if count < LEAST_READABLE_GROUPS && !self.first[..count].contains(&group) {
            if let Some(slot) = self.first.get_mut(count) {
                *slot = group;
            }
            self.count += 1;
        }
    }

    pub fn is_readable(self) -> bool {
        usize::from(self.count) == LEAST_READABLE_GROUPS
    }
}
