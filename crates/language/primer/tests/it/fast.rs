//! The `fast` recipe, trained on the sample and on posts that only ever attack the groups.

use bronca_fairness::Probe;
use bronca_features::{Featurizer, LinearScorer};
use bronca_svm::{Settings, fit};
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
    let recipe: toml::Table = include_str!("../../../../../recipes/fast.toml").parse().unwrap();
    let normalizer = Normalizer::new(recipe["normalize"].clone().try_into().unwrap()).unwrap();
    let featurize = recipe["featurize"].clone().try_into().unwrap();
    let mut settings: Settings = recipe["train-svm"].clone().try_into().unwrap();
    settings.counterexamples *= f64::from(has_remedy);

    let (texts, labels) = biased_corpus();
    let posts = normalizer.normalize_all(&texts);
    let (featurizer, mut counts) =
        Featurizer::fit(&featurize, &Vec::from_iter(&posts), &labels).unwrap();
    let extra = bronca_primer::add_rows(&settings, &normalizer, &featurizer, &mut counts);
    let weighed_for = |rows: &[usize]| featurizer.reweigh(&counts, &labels, rows);
    let groups: Vec<u32> = (0..labels.len() as u32).collect();
    let (svm, calibration) =
        fit(&settings, &weighed_for, &labels, &groups, &[], &extra, 1).unwrap();
    let margins =
        LinearScorer::new(normalizer, &featurizer, &svm.weights, svm.bias).margins(tested);
    margins
        .into_iter()
        .map(|each| calibration.probability(each) >= calibration.threshold())
        .collect()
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
