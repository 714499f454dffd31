use bronca_recipe::{Recipe, RecipeError, Setting};

pub fn recipe_help() -> String {
    format!("A built-in recipe ({}) or a file", bronca_recipe::built_in_names())
}

#[derive(clap::Args)]
pub struct Overrides {
    /// Changes one value of the recipe, as in train-rnn.epochs=2; may be repeated
    #[arg(long = "set", value_name = "SECTION.KEY=VALUE")]
    pub settings: Vec<Setting>,
}

// A stage has no default recipe: forgetting the flag halfway would mix two systems.
#[derive(clap::Args)]
pub struct StageRecipe {
    #[arg(long, value_name = "NAME|FILE", help = recipe_help())]
    recipe: String,

    #[command(flatten)]
    overrides: Overrides,
}

impl StageRecipe {
    pub fn load(&self) -> Result<Recipe, RecipeError> {
        let recipe = Recipe::load(&self.recipe)?.with(&self.overrides.settings);
        Recipe::require_taken(&[&recipe], &self.overrides.settings)?;
        Ok(recipe)
    }

    /// The recipe as an input that no output may replace.
    pub fn path(&self) -> &std::path::Path {
        self.recipe.as_ref()
    }
}

#[derive(clap::Args, Clone, Copy)]
pub struct Seed {
    /// The same seed gives the same bytes on the same machine
    #[arg(long = "seed", id = "seed", value_name = "N", default_value_t = 0)]
    pub value: u64,
}
