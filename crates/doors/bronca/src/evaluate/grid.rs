//! Every combination of the values that `--grid` lists.

use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use bronca_pipeline::Plan;
use bronca_recipe::Setting;
use toml::Value;

use super::trainee::Trainee;
use crate::fitting::FitFlags;

#[derive(Clone)]
pub struct GridAxis(Vec<Choice>);

#[derive(Clone)]
struct Choice {
    key: String,
    shown: String,
    setting: Setting,
}

impl FromStr for GridAxis {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (key, list) = text.split_once('=').context("write it as in train-svm.c=0.1,1")?;
        // In a TOML list a value may hold commas, but bare words are no TOML.
        let values = match format!("[{list}]").parse() {
            Ok(Value::Array(values)) => Vec::from_iter(values.iter().map(Value::to_string)),
            _ => list.split(',').map(|value| value.trim().to_owned()).collect(),
        };
        let is_new = |at: usize| !values[at].is_empty() && !values[..at].contains(&values[at]);
        ensure!(!values.is_empty() && (0..values.len()).all(is_new), "give each value once");
        let choice = |value: &String| {
            let setting = format!("{key}={value}").parse()?;
            Ok(Choice { key: key.trim().to_owned(), shown: value.replace('"', ""), setting })
        };
        values.iter().map(choice).collect::<Result<_>>().map(Self)
    }
}

/// A recipe is varied only in the keys that it has, so none is trained twice alike.
pub fn trainees(flags: &FitFlags, recipes: &[String], grid: &[GridAxis]) -> Result<Vec<Trainee>> {
    let mut combinations: Vec<Vec<&Choice>> = vec![Vec::new()];
    for GridAxis(choices) in grid {
        let extended = combinations.iter().flat_map(|earlier| {
            choices.iter().map(move |choice| [earlier.as_slice(), &[choice]].concat())
        });
        combinations = extended.collect();
    }

    let mut by_recipe: Vec<Vec<Trainee>> = recipes.iter().map(|_| Vec::new()).collect();
    for choices in combinations {
        let settings = Vec::from_iter(choices.iter().map(|choice| choice.setting.clone()));
        for (plan, own) in flags.plans(recipes, &settings)?.into_iter().zip(&mut by_recipe) {
            let taken = choices.iter().filter(|choice| takes(&plan, &choice.setting));
            let varied = Vec::from_iter(taken.map(|it| (it.key.clone(), it.shown.clone())));
            if own.iter().all(|earlier| earlier.varied != varied) {
                let name = plan.recipe.name().to_owned() + &bronca_report::variation(&varied);
                own.push(Trainee { name, varied, plan });
            }
        }
    }
    Ok(by_recipe.into_iter().flatten().collect())
}

fn takes(plan: &Plan, setting: &Setting) -> bool {
    plan.recipes().iter().any(|recipe| recipe.sections().contains_key(setting.section()))
}
