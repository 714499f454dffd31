//! The order of a recipe's steps, wherever they run.

use bronca_member::Kind;
use bronca_recipe::Recipe;
use bronca_search::Search;

use crate::plan::Design;
use crate::{Plan, StackSettings, Student};

/// A recipe at its place within a plan.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub recipe: &'a Recipe,
    /// The names of the recipes that lead here, from the plan's own to this one's.
    pub path: &'a [&'a str],
}

/// A way to run a plan's steps.
pub trait Steps {
    type Model;
    type Error;

    /// Returns the winning recipe.
    fn search(&mut self, part: Part, search: &Search) -> Result<Recipe, Self::Error>;

    /// Runs the stages of the recipe's branch, from `normalize` to its trainer.
    fn classifier(&mut self, part: Part, kind: &Kind) -> Result<Self::Model, Self::Error>;

    fn stack(
        &mut self,
        part: Part,
        settings: &StackSettings,
        members: Vec<Self::Model>,
    ) -> Result<Self::Model, Self::Error>;

    fn distill(
        &mut self,
        part: Part,
        teacher: (&Plan, Self::Model),
        student: &Student,
    ) -> Result<Self::Model, Self::Error>;
}

impl Plan {
    pub fn walk<S: Steps>(&self, steps: &mut S) -> Result<S::Model, S::Error> {
        self.walk_below(&[], steps)
    }

    fn walk_below<S: Steps>(&self, above: &[&str], steps: &mut S) -> Result<S::Model, S::Error> {
        let path = &[above, &[self.recipe.name()]].concat();
        let part = Part { recipe: &self.recipe, path };
        match &self.design {
            Design::Classifier { kind, search: None } => steps.classifier(part, kind),
            Design::Classifier { kind, search: Some(search) } => {
                let winner = steps.search(part, search)?;
                steps.classifier(Part { recipe: &winner, path }, kind)
            }
            Design::Stack { settings, members } => {
                let members = members.iter().map(|member| member.walk_below(path, steps));
                let members = members.collect::<Result<_, _>>()?;
                steps.stack(part, settings, members)
            }
            Design::Distilled { teacher, student } => {
                let model = teacher.walk_below(path, steps)?;
                steps.distill(part, (teacher, model), student)
            }
        }
    }
}
