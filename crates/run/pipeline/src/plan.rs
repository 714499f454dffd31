use std::slice;

use bronca_artifact::Origin;
use bronca_member::Kind;
use bronca_model::KINDS;
use bronca_recipe::{Branch, Recipe, Setting};
use bronca_search::Search;

use crate::{DistillSettings, PipelineError, StackSettings, Student};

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
            branch => {
                let name = branch.last_stage().strip_prefix("train-");
                let kind = KINDS.iter().find(|kind| Some(kind.name) == name);
                let kind = kind.expect("every other branch ends in a member's trainer");
                (kind.record_settings)(&recipe, Origin::default())?;
                Design::Classifier { kind, search: Search::new(recipe.sections())?.map(Box::new) }
            }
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
    pub(crate) design: Design,
}

pub(crate) enum Design {
    Classifier { kind: &'static Kind, search: Option<Box<Search>> },
    Stack { settings: StackSettings, members: Vec<Plan> },
    Distilled { teacher: Box<Plan>, student: Student },
}

impl Plan {
    /// This plan's recipe, and all that it names.
    pub fn recipes(&self) -> Vec<&Recipe> {
        let named = match &self.design {
            Design::Classifier { .. } => Vec::new(),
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
        self.recipes().iter().any(|recipe| recipe.branch().runs_network())
    }

    pub fn reads_unlabelled(&self) -> bool {
        self.takes(Branch::Sequence) || self.takes(Branch::Distilled)
    }

    /// Whether its own recipe has a search.
    pub fn searches(&self) -> bool {
        matches!(self.design, Design::Classifier { search: Some(_), .. })
    }

    /// A teacher with nothing to score is refused before it is trained.
    pub fn require_unlabelled(&self, has_unlabelled: bool) -> Result<(), PipelineError> {
        if self.takes(Branch::Distilled) && !has_unlabelled {
            return Err(PipelineError::NothingToTeach);
        }
        Ok(())
    }

    /// Records every setting in `origin`, defaults included. A search may yet overrule some.
    pub fn record_settings(&self, origin: Origin) -> Origin {
        match &self.design {
            Design::Classifier { kind, .. } => (kind.record_settings)(&self.recipe, origin)
                .expect("checked as the plan was loaded"),
            Design::Distilled { student, .. } => student.record_settings(origin),
            Design::Stack { settings, members } => {
                let members = members.iter().map(|it| it.record_settings(Origin::default()));
                settings.record(origin, &Vec::from_iter(members))
            }
        }
    }
}
