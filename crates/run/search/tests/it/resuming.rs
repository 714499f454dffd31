use bronca_search::{SearchError, TrialLog};
use bronca_table::Stored;

use crate::{Keeper, SEED, SMALL_SEARCH, checked, resume, search, small_search_with, with_posts};

/// The log as it was saved when the search was stopped after so many trials.
fn interrupted(trials: usize) -> TrialLog {
    let keeper = Keeper { stops_after: Some(trials as u64), ..Keeper::default() };
    let run = with_posts(|posts| checked(SMALL_SEARCH).unwrap().run(posts, SEED, &keeper));
    assert!(matches!(run, Err(SearchError::Stopped(_))));
    TrialLog::from_table(&keeper.log.into_inner().unwrap().unwrap()).unwrap()
}

#[test]
fn an_interrupted_search_resumes_to_the_same_result() {
    let whole = search(SMALL_SEARCH);
    for trials in [2, 9, whole.log.trials().len()] {
        let resumed = resume(SMALL_SEARCH, Some(&interrupted(trials))).unwrap();
        assert_eq!(resumed.resumed, trials);
        assert_eq!((&resumed.log, &resumed.recipe), (&whole.log, &whole.recipe));
    }
}

#[test]
fn a_time_budget_only_cuts_the_order_short() {
    let (whole, cut) = (search(SMALL_SEARCH), search(&small_search_with("seconds = 1e-9")));
    assert!(cut.log.out_of_time() && !whole.log.out_of_time());
    assert!(whole.log.trials().starts_with(cut.log.trials()));
    let resumed = resume(SMALL_SEARCH, Some(&cut.log)).unwrap();
    assert_eq!((resumed.resumed, resumed.log), (cut.log.trials().len(), whole.log));
}

#[test]
fn the_log_of_another_search_is_ignored() {
    let other = format!("normalize.strip_accents = true\n{SMALL_SEARCH}");
    assert_eq!(resume(&other, Some(&interrupted(3))).unwrap().resumed, 0);
}

#[test]
fn the_log_has_a_column_of_its_own_type_for_each_setting() {
    let table = interrupted(3).to_table();
    assert!(table.column::<bool>("normalize.lowercase").is_ok());
    assert!(table.column::<i64>("normalize.max_repeats").is_ok());
    assert!(table.column::<f64>("train-svm.c").is_ok());
    assert!(table.column::<String>("featurize.weighting").is_ok());
    assert!(table.column::<Vec<String>>("featurize.families").is_ok());
    assert_eq!(table.column::<u32>("trial").unwrap(), [1, 2, 3]);
}
