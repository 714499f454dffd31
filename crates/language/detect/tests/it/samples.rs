use bronca_detect::{Foreign, Sample};
use bronca_task::Task;

use crate::POSTS;

/// So many posts of each language, one language after another.
fn foreign(parts: &[(&str, usize)], task: &Task) -> Option<Foreign> {
    let mut sample = Sample::default();
    for &(language, count) in parts {
        let (_, posts) = POSTS.iter().find(|(code, _)| *code == language).unwrap();
        sample.extend(posts.iter().copied().cycle().take(count));
    }
    sample.foreign_to(task)
}

#[test]
fn only_a_language_that_the_model_does_not_know_is_named() {
    for (language, _) in POSTS {
        let named = |task| foreign(&[(language, 4)], &task).map(|found| found.language.code());
        let unless = |known: &[&str]| Some(language).filter(|code| !known.contains(code));
        assert_eq!(named(Task::ready()), unless(&["es", "en"]));
        assert_eq!(named(Task::default()), unless(&["es"]));
    }
}

#[test]
fn the_whole_file_counts_and_not_its_start() {
    assert_eq!(foreign(&[("pt", 2000), ("es", 8000)], &Task::ready()), None);
    let found = foreign(&[("es", 2000), ("pt", 8000)], &Task::ready()).unwrap();
    // Four standard errors of a share of 0.8 in 400 posts.
    assert!((found.share - 0.8).abs() < 0.08, "{found:?}");
    assert!(found.to_string().contains("other than Spanish and English, mostly Portuguese"));
}

#[test]
fn a_chat_of_few_words_is_not_foreign() {
    let mut sample = Sample::default();
    assert_eq!(sample.foreign_to(&Task::default()), None);
    let chat = ["jajaja jajaja jajaja", "ok", "va", "🙂", "simón wey", "xd", "", "ok ok ok"];
    sample.extend(chat.into_iter().cycle().take(1000));
    assert_eq!(sample.foreign_to(&Task::default()), None);
}
