use std::path::PathBuf;

use bronca_input::{WordTable, WordTableError};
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

#[derive(clap::Args)]
pub struct WordsFlag {
    /// A table of your own words, with the columns word, kind (insult, slang or harmless) and, for
    /// slang, meaning. The model keeps them, and they count even if no training post holds them
    #[arg(long = "words", id = "words", value_name = "FILE")]
    pub path: Option<PathBuf>,
}

impl WordsFlag {
    /// `settings`, and the file's words as one more.
    pub fn after(&self, settings: &[Setting]) -> Result<Vec<Setting>, WordTableError> {
        let words = self.path.as_deref().map(WordTable::read).transpose()?;
        Ok(settings.iter().cloned().chain(words.as_ref().map(Setting::own_words)).collect())
    }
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

// For a stage that may have to make the tokens of its input again, to see what a user edited.
#[derive(clap::Args)]
pub struct TokensRecipe {
    #[command(flatten)]
    recipe: StageRecipe,

    #[command(flatten)]
    words: WordsFlag,
}

impl TokensRecipe {
    pub fn load(&self) -> anyhow::Result<Recipe> {
        Ok(self.recipe.load()?.with(&self.words.after(&[])?))
    }

    /// The inputs that no output may replace.
    pub fn paths(&self) -> impl Iterator<Item = &std::path::Path> {
        self.words.path.as_deref().into_iter().chain([self.recipe.path()])
    }
}

#[derive(clap::Args, Clone, Copy)]
pub struct Seed {
    /// The same seed gives the same bytes on the same machine
    #[arg(long = "seed", id = "seed", value_name = "N", default_value_t = 0)]
    pub value: u64,
}
