use std::collections::HashSet;

use bronca_fairness::Probe;
use bronca_text::{fold, lists, tokenize};

fn words(text: &str) -> String {
    format!(" {} ", tokenize(&fold(text)).join(" "))
}

#[test]
fn no_post_repeats_another_the_sample_or_the_probe() {
    let sample = include_str!("../../../../../sample/posts.tsv").lines();
    let sample = sample.filter_map(|row| row.split('\t').nth(1));
    let probe = Probe::built_in();
    let mut seen: HashSet<String> = sample.chain(probe.texts()).map(words).collect();
    for (text, _) in bronca_primer::posts() {
        assert!(seen.insert(words(text)), "{text}");
    }
}

#[test]
fn no_post_names_a_group_as_only_the_probe_may() {
    let primer: String = bronca_primer::posts().map(|(text, _)| words(text)).collect();
    for (_, row) in lists::pairs(include_str!("../../../../../data/groups/probe/terms.tsv")) {
        for term in row.split('\t').skip(1) {
            assert!(!primer.contains(&words(term)), "{term}");
        }
    }
}
