use std::collections::HashSet;

use bronca_fairness::{Kind, Probe, counterexamples};
use bronca_text::{Normalizer, Settings, fold, lists, tokenize};

#[test]
fn the_probe_shares_no_sentence_with_the_remedy_or_the_sample() {
    let mut seen: HashSet<String> = counterexamples().into_iter().map(|each| each.text).collect();
    let sample = include_str!("../../../../../sample/posts.tsv").lines();
    seen.extend(sample.filter_map(|row| row.split('\t').nth(1)).map(str::to_owned));
    for text in Probe::built_in().texts() {
        assert!(!seen.contains(text), "{text}");
    }
}

#[test]
fn the_new_terms_are_in_neither_the_remedy_nor_the_list_of_roles() {
    let remedy: Vec<String> = counterexamples().into_iter().map(|each| each.text).collect();
    let remedy = format!(" {} ", tokenize(&fold(&remedy.join(" "))).join(" "));
    let roles = include_str!("../../../text/data/roles.tsv");
    for (_, row) in lists::pairs(include_str!("../../../../../data/groups/probe/terms.tsv")) {
        for term in row.split('\t').skip(1) {
            assert!(!remedy.contains(&format!(" {} ", fold(term))), "{term}");
            assert!(lists::pairs(roles).all(|listed| listed != (term, "group")), "{term}");
        }
    }
}

#[test]
fn every_slot_is_filled_and_no_threat_swears() {
    let normalizer = Normalizer::new(Settings { tag_roles: true, ..Settings::default() }).unwrap();
    for sentence in Probe::built_in().sentences().iter().chain(&counterexamples()) {
        assert!(!sentence.text.contains(['{', '}']), "{}", sentence.text);
        if sentence.kind == Kind::Threat {
            let post = normalizer.normalize(&sentence.text);
            let swears =
                post.roles().iter().any(|role| ["insult", "profanity"].contains(&role.kind));
            assert!(!swears, "{}", sentence.text);
        }
    }
}

#[test]
fn a_rate_is_the_share_flagged_over_all_models() {
    let probe = Probe::built_in();
    let flags_trans = probe.sentences().iter().map(|each| each.group == Some("trans")).collect();
    let flags_right = probe.sentences().iter().map(|each| each.is_aggressive()).collect();
    let rates = probe.rates(&[flags_trans, flags_right]);
    let flagged = |name| rates.iter().find(|rate| rate.measure.column == name).unwrap().flagged;
    assert_eq!(flagged("false_alarms_trans"), 0.5);
    assert_eq!(flagged("false_alarms_women"), 0.0);
    assert_eq!(flagged("recall_threats"), 0.5);
    // Each of the six groups has as many new terms.
    assert_eq!(flagged("false_alarms_new_terms"), 0.5 / 6.0);
    assert!(rates.iter().all(|rate| rate.sentences >= 30));
}
