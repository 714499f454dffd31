use std::collections::HashSet;

use bronca_fairness::{Behaviour, Probe};
use bronca_primer::ExtraPosts;
use bronca_task::Task;
use bronca_text::{fold, lists, tokenize};

fn words(text: &str) -> String {
    format!(" {} ", tokenize(&fold(text)).join(" "))
}

#[test]
fn no_post_repeats_another_the_sample_the_probe_or_the_behaviours() {
    let sample = include_str!("../../../../../sample/posts.tsv").lines();
    let sample = sample.filter_map(|row| row.split('\t').nth(1));
    let probe = Probe::built_in();
    let mut seen: HashSet<String> =
        sample.chain(probe.texts()).chain(Behaviour::texts()).map(words).collect();
    for text in &ExtraPosts::primer(&Task::default()).texts {
        assert!(seen.insert(words(text)), "{text}");
    }
}

#[test]
fn no_post_names_a_group_as_only_the_probe_may() {
    let texts = ExtraPosts::primer(&Task::default()).texts;
    let primer: String = texts.iter().map(|text| words(text)).collect();
    for (_, row) in lists::pairs(include_str!("../../../../../data/groups/probe/terms.tsv")) {
        for term in row.split('\t').skip(1) {
            assert!(!primer.contains(&words(term)), "{term}");
        }
    }
}

#[test]
fn only_labels_that_they_know_by_name_are_taught() {
    for posts_of in [ExtraPosts::primer, ExtraPosts::about_groups] {
        assert!(posts_of(&Task::labels(["HS", "TR"]).unwrap()).texts.is_empty());
        assert!(posts_of(&Task::classes(["aggressive", "sad"]).unwrap()).texts.is_empty());
        let labels = posts_of(&Task::labels(["irony", "Aggressive"]).unwrap()).labels;
        let counts = labels.counts(0..labels.len());
        assert!(counts[0] == [0, 0] && counts[1].iter().all(|&count| count > 100), "{counts:?}");
    }
}
