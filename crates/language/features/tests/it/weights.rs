use bronca_features::{Settings, Weighting};

use crate::{assert_close, described, fit, settings, terms};

const TEXTS: [&str; 4] = ["a a b z", "a z", "c b z", "b z"];
const LABELS: [bool; 4] = [true, true, false, false];

fn first_row(settings: &Settings) -> Vec<f32> {
    let (featurizer, counts) = fit(settings, &TEXTS, &LABELS);
    let features = featurizer.weigh(&counts);
    described(&featurizer, features.row(0)).into_iter().map(|(_, value)| value).collect()
}

#[test]
fn weightings_follow_their_formulas() {
    let unit = |values: &[f32]| {
        let length = values.iter().map(|value| value * value).sum::<f32>().sqrt();
        values.iter().map(|value| value / length).collect::<Vec<_>>()
    };
    let information = |p: f32| 1.0 + p * p.log2() + (1.0 - p) * (1.0 - p).log2();
    let smooth = |holders: f32| 1.0 + (5.0 / (1.0 + holders)).ln();
    // With a post shared between the classes, `a` is held by 2.5 against 0.5, and `b` 1.5 to 2.5.
    let contrasts = [
        (1.0 + 2.0_f32.ln()) * smooth(2.0) * (2.5_f32 / 0.5).ln().sqrt(),
        smooth(3.0) * (2.5_f32 / 1.5).ln().sqrt(),
    ];
    let root_length = contrasts[0].hypot(contrasts[1]).sqrt();
    let cases = [
        (Weighting::Contrast, contrasts.map(|value| 0.2 * value / root_length).into()),
        (Weighting::Tf, vec![0.5, 0.25, 0.25]),
        (Weighting::TfIdf, unit(&[2.0, (4.0_f32 / 3.0).log2()])),
        (Weighting::Entropy, vec![information(5.0 / 8.0), information(4.0 / 9.0)]),
        (Weighting::SublinearTfIdf, unit(&[(1.0 + 2.0_f32.ln()) * smooth(2.0), smooth(3.0), 1.0])),
    ];
    for (weighting, expected) in cases {
        let found = first_row(&Settings { weighting, ..settings(&["words:1"]) });
        assert_eq!(found.len(), expected.len(), "{weighting:?}");
        found.into_iter().zip(expected).for_each(|(found, expected)| assert_close(found, expected));
    }
}

#[test]
fn each_family_can_have_unit_length() {
    for (scale_by_family, squared_length) in [(false, 1.0), (true, 2.0)] {
        let row =
            first_row(&Settings { scale_by_family, ..settings(&["words:1-2", "characters:2"]) });
        assert_close(row.iter().map(|value| value * value).sum(), squared_length);
    }
}

#[test]
fn filters_go_by_document_frequency() {
    let cases = [
        ("", "zbac"),
        ("drop_rare = 1", "zba"),
        ("drop_rare = 0.5", "zb"),
        ("drop_common = 1.0", "bac"),
        ("drop_common = 0.75", "ac"),
        ("drop_common = 2", "c"),
        ("max_terms = 2", "zb"),
    ];
    for (filter, expected) in cases {
        let settings =
            toml::from_str(&format!("families = ['words:1']\nspell_rare_terms = true\n{filter}"))
                .unwrap();
        let (featurizer, _) = fit(&settings, &TEXTS, &LABELS);
        assert_eq!(terms(&featurizer).concat(), expected, "{filter}");
    }
}
