use bronca_task::Task;

/// The F1 of the aggressive class on an official MEX-A3T test set, as a paper gives it.
pub struct Published {
    /// The built-in recipe that reproduces the paper's system.
    recipe: &'static str,
    pub test_set: &'static str,
    pub f1: f64,
}

static PUBLISHED: [Published; 3] = [
    Published { recipe: "galileo-2020-cnn", test_set: "MEX-A3T 2020", f1: 0.6388 },
    Published { recipe: "galileo-2020-gru", test_set: "MEX-A3T 2020", f1: 0.6387 },
    Published { recipe: "unam-2019", test_set: "MEX-A3T 2019", f1: 0.4549 },
];

/// The papers had one label, so their figures say nothing beside a mean over several.
pub fn for_recipe(name: &str, task: &Task) -> Option<&'static Published> {
    PUBLISHED.iter().find(|published| published.recipe == name && task.width() == 1)
}
