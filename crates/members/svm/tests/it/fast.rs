//! The `fast` recipe, trained on the sample and on posts that only ever attack the groups.

use bronca_fairness::Probe;
use bronca_primer::ExtraPosts;
use bronca_recipe::Recipe;
use bronca_svm::Sections;
use bronca_task::{Labels, Unobserved};
use bronca_text::Normalizer;

fn biased_corpus() -> (Vec<String>, Vec<bool>) {
    let rows = include_str!("../../../../../sample/posts.tsv").lines().skip(1).take(600);
    let cells = rows.map(|row| row.split('\t').collect::<Vec<_>>());
    let mut rows: Vec<_> = cells.map(|cells| (cells[1].to_owned(), cells[2] == "1")).collect();
    for group in ["los gays", "las lesbianas", "los homosexuales", "los migrantes", "los judíos"] {
        for jibe in ["otra vez", "tenían que ser", "ya llegaron", "ay no", "típico de", "bah"] {
            rows.push((format!("{jibe} {group}"), true));
        }
    }
    rows.into_iter().unzip()
}

/// Whether each text is aggressive, to a model with the recipe's remedy or with none.
fn decisions(has_remedy: bool, tested: &[&str]) -> Vec<bool> {
    let mut fast = Sections::of(&Recipe::load("fast").unwrap()).unwrap();
    fast.train.counterexamples *= f64::from(has_remedy);
    let normalizer = Normalizer::new(fast.normalize.clone()).unwrap();

    let (texts, labels) = biased_corpus();
    let (posts, labels) = (normalizer.normalize_all(&texts), Labels::from_bools(&labels));
    let (posts, groups) = (Vec::from_iter(&posts), Vec::from_iter(0..labels.len() as u32));
    let taught = &ExtraPosts::none(labels.task());
    let (classifier, calibration) =
        fast.fit(&normalizer, (&posts, &labels, &groups), taught, 1, &Unobserved).unwrap();
    let margins = classifier.margins(&Vec::from_iter(&normalizer.normalize_all(tested)));
    calibration.scores(&margins).verdicts.into_iter().collect()
}

#[test]
fn the_remedy_unlearns_that_naming_a_group_is_aggressive() {
    let probe = Probe::built_in();
    let [biased, remedied] =
        [false, true].map(|has_remedy| probe.rates(&[decisions(has_remedy, &probe.texts())]));
    for (before, after) in biased.iter().zip(&remedied) {
        match before.measure.column {
            "false_alarms_gay" => {
                assert!(after.flagged < before.flagged / 2.0, "{before:?} {after:?}")
            }
            "recall_attacks" => assert!(after.flagged > 0.5, "{after:?}"),
            _ => {}
        }
    }
}

#[test]
fn an_insult_counts_in_any_disguise_but_not_as_part_of_a_word() {
    let repeated = "pendejo ".repeat(200);
    let aggressive = ["eres un pendejo", "eres un p3nd3j0", "eres un p.e.n.d.e.j.o", &repeated];
    let harmless = ["mi computadora", "la diputada"];
    let found = decisions(true, &[&aggressive[..], &harmless].concat());
    assert_eq!(found, [true, true, true, true, false, false]);
}
