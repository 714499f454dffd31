/// The F1 of the aggressive class on an official MEX-A3T test set, as the two papers give it.
pub struct Published {
    pub system: &'static str,
    pub test_set: &'static str,
    pub f1: f64,
    /// The built-in recipe that reproduces this system.
    pub recipe: Option<&'static str>,
}

const TEST_2019: &str = "MEX-A3T 2019";
const TEST_2020: &str = "MEX-A3T 2020";

pub static PUBLISHED: [Published; 6] = [
    Published { system: "CIMAT-1 (the winner)", test_set: TEST_2020, f1: 0.7998, recipe: None },
    Published { system: "BiGRU baseline", test_set: TEST_2020, f1: 0.7124, recipe: None },
    Published { system: "BoW-SVM baseline", test_set: TEST_2020, f1: 0.6760, recipe: None },
    Published {
        system: "Galileo, BiLSTM + CNN",
        test_set: TEST_2020,
        f1: 0.6388,
        recipe: Some("galileo-2020-cnn"),
    },
    Published {
        system: "Galileo, BiLSTM + BiGRU",
        test_set: TEST_2020,
        f1: 0.6387,
        recipe: Some("galileo-2020-gru"),
    },
    Published { system: "UNAM", test_set: TEST_2019, f1: 0.4549, recipe: Some("unam-2019") },
];

pub fn for_recipe(name: &str) -> Option<&'static Published> {
    PUBLISHED.iter().find(|published| published.recipe == Some(name))
}
