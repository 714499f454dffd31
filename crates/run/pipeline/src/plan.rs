use std::slice;

use bronca_artifact::Origin;
use bronca_calibration::Threshold;
use bronca_recipe::{Branch, Recipe, Setting};
use serde::{Deserialize, Serialize};

use crate::{DistillSettings, PipelineError, Stages, Student};

/// Recipes that name each other deeper than this do so in a circle.
const DEEPEST: usize = 8;

/// Loads recipes to run side by side. `settings` reach the recipes that those name, too.
pub fn plans(names_or_paths: &[String], settings: &[Setting]) -> Result<Vec<Plan>, PipelineError> {
    let plans = load_all(names_or_paths, settings, 0)?;
    Recipe::require_taken(&Vec::from_iter(plans.iter().flat_map(Plan::recipes)), settings)?;
    Ok(plans)
}

fn load_all(
    names_or_paths: &[String],
    settings: &[Setting],
    depth: usize,
) -> Result<Vec<Plan>, PipelineError> {
    let mut plans: Vec<Plan> = Vec::new();
    for source in names_or_paths {
        let recipe = load_recipe(source)?.with(settings);
        if plans.iter().any(|earlier| earlier.recipe.name() == recipe.name()) {
            return Err(PipelineError::SameName(recipe.name().to_owned()));
        }
        if depth > DEEPEST {
            return Err(PipelineError::Circle(recipe.name().to_owned()));
        }
        let load_parts = |names: &[String]| {
            let located = names.iter().map(|name| Recipe::locate(name, source));
            load_all(&located.collect::<Vec<_>>(), settings, depth + 1)
        };
        let design = match recipe.branch() {
            Branch::Stack => {
                let stack = StackSettings::of(&recipe)?;
                Design::Stack { members: load_parts(&stack.members)?, settings: stack }
            }
            Branch::Distilled => {
                let distill: DistillSettings = recipe.section("distill")?;
                let load = |name| load_parts(slice::from_ref(name)).map(|mut one| one.remove(0));
                let (teacher, student) = (load(&distill.teacher)?, load(&distill.student)?);
                let student = Student::new(distill, student)?;
                Design::Distilled { teacher: Box::new(teacher), student }
            }
            _ => Design::Classifier(Box::new(Stages::of(&recipe)?)),
        };
        plans.push(Plan { recipe, design });
    }
    Ok(plans)
}

/// A recipe by name, a TOML recipe file, or microTC's settings in a .json or .params file.
fn load_recipe(name_or_path: &str) -> Result<Recipe, PipelineError> {
    if ![".json", ".params"].iter().any(|ending| name_or_path.to_lowercase().ends_with(ending)) {
        return Ok(Recipe::load(name_or_path)?);
    }
    let convert = || Ok(bronca_search::from_microtc(&std::fs::read_to_string(name_or_path)?)?);
    let sections =
        convert().map_err(|source| PipelineError::MicroTc { path: name_or_path.into(), source })?;
    Ok(Recipe::new(&Recipe::name_of(name_or_path), sections)?)
}

/// A recipe whose every key is known, so that a typing slip costs no training.
pub struct Plan {
    pub recipe: Recipe,
    pub design: Design,
}

pub enum Design {
    Classifier(Box<Stages>),
    Stack { settings: StackSettings, members: Vec<Plan> },
    Distilled { teacher: Box<Plan>, student: Student },
}

/// A recipe's `[stack]` section.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StackSettings {
    /// Recipes, by name or by a path from this one's folder.
    pub members: Vec<String>,
    #[serde(default)]
    pub threshold: Threshold,
}

impl StackSettings {
    pub fn of(recipe: &Recipe) -> Result<Self, PipelineError> {
        let settings: Self = recipe.section("stack")?;
        if settings.members.is_empty() {
            return Err(PipelineError::NoMembers(recipe.name().to_owned()));
        }
        Ok(settings)
    }

    /// Records these settings in `origin`, with those that each member's origin holds.
    pub fn add_to(&self, origin: Origin, members: impl Iterator<Item = Origin>) -> Origin {
        let members: Vec<_> = members.map(|member| member.settings).collect();
        origin.with_settings("stack", self).with_settings("member", &members)
    }
}

impl Plan {
    /// This plan's recipe, and all that it names.
    pub fn recipes(&self) -> Vec<&Recipe> {
        let named = match &self.design {
            Design::Classifier(_) => Vec::new(),
            Design::Stack { members, .. } => members.iter().flat_map(Self::recipes).collect(),
            Design::Distilled { teacher, student } => {
                [teacher.recipes(), vec![&student.recipe]].concat()
            }
        };
        [vec![&self.recipe], named].concat()
    }

    fn takes(&self, branch: Branch) -> bool {
        self.recipes().iter().any(|recipe| recipe.branch() == branch)
    }

    pub fn runs_network(&self) -> bool {
        self.takes(Branch::Sequence)
    }

    pub fn reads_unlabelled(&self) -> bool {
        self.runs_network() || self.takes(Branch::Distilled)
    }

    /// Records every setting in `origin`, defaults included.
    pub fn add_to(&self, origin: Origin) -> Origin {
        match &self.design {
            Design::Classifier(stages) => stages.add_to(origin),
            Design::Distilled { student, .. } => student.add_to(origin),
            Design::Stack { settings, members } => {
                settings.add_to(origin, members.iter().map(|it| it.add_to(Origin::default())))
            }
        }
    }
}
