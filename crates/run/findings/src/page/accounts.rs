use minijinja::{Value, context};

use super::Page;
use crate::accounts::{Accounts, LEAST_RANKED_POSTS};

const LISTED_ACCOUNTS: usize = 10;
/// The rate of fewer posts is marked as uncertain.
pub const FEW_POSTS: usize = 20;

impl Page<'_> {
    /// `kind` is the phrase for one of them. `None` if none has an attack.
    pub(super) fn accounts(&self, kind: &str, accounts: &Accounts) -> Option<Value> {
        let line = |place: usize| {
            let tally = &accounts.all[place].tally;
            context! {
                name => self.account_name(kind, accounts, place),
                is_withheld => accounts.all[place].name.is_none(),
                attacks => tally.attacks,
                posts => tally.posts,
                rate => tally.rate(),
            }
        };
        let listed = accounts.by_count().take(LISTED_ACCOUNTS);
        (!accounts.by_count().is_empty()).then(|| {
            context! {
                count => accounts.all.len(),
                with_attacks => accounts.by_count().len(),
                listed_attacks => listed.clone().map(|at| accounts.all[at].tally.attacks).sum::<usize>(),
                by_count => Vec::from_iter(listed.map(line)),
                by_rate => Vec::from_iter(accounts.by_rate().into_iter().take(LISTED_ACCOUNTS).map(line)),
                few => FEW_POSTS,
                least => LEAST_RANKED_POSTS,
            }
        })
    }

    /// A name that is withheld becomes the number of the account's row in its table.
    pub(super) fn account_name(&self, kind: &str, accounts: &Accounts, place: usize) -> String {
        let numbered = || format!("{} {}", self.phrases.get(kind), place + 1);
        accounts.all[place].name.as_deref().map_or_else(numbered, str::to_owned)
    }
}
