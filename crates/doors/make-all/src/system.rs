//! The steps from the corpus to one recipe's scores.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use bronca_artifact::{RECIPE_FILE, write_file};
use bronca_pipeline::{Design, PipelineError, Plan, Stages, Steps, Student};
use bronca_recipe::Recipe;
use bronca_resample::Method;
use bronca_stage::protect_inputs;

use crate::Args;
use crate::step::{Made, Runner, Step};

pub struct Maker<'a> {
    pub runner: &'a mut Runner,
    pub args: &'a Args,
    pub corpus: &'a Made,
}

/// One recipe's place: a system, or a part of one.
struct Place {
    name: String,
    folder: PathBuf,
    recipe_file: PathBuf,
}

impl Maker<'_> {
    pub fn scores(&mut self, plan: &Plan, folder: &Path) -> Result<Made> {
        let name = plan.recipe.name();
        let model = self.model(plan, name.to_owned(), folder.to_owned())?;
        let score = Step::new("score").of_system(name).after(None, &model).after(None, self.corpus);
        let score = self.on_device(score, plan).argument("--split").argument("test");
        self.runner.run(score, &folder.join("scores.parquet"))
    }

    fn on_device(&self, step: Step, plan: &Plan) -> Step {
        if plan.runs_network() {
            step.argument("--device").argument(&self.args.device)
        } else {
            step
        }
    }

    fn model(&mut self, plan: &Plan, name: String, folder: PathBuf) -> Result<Made> {
        let recipe_file = self.write_recipe(&plan.recipe, &folder)?;
        let recipe = plan.recipe.to_toml();
        if !matches!(&plan.design, Design::Classifier(stages) if stages.search.is_some()) {
            // The log of an earlier search would pass for this system's.
            let _ = fs::remove_file(folder.join("search").join(bronca_stage_search::LOG_FILE));
        }

        let place = Place { name, folder, recipe_file };
        match &plan.design {
            Design::Classifier(stages) if stages.search.is_some() => self.searched(place, recipe),
            Design::Classifier(stages) => self.classifier(&place, stages, None),
            Design::Distilled { teacher, student } => self.distilled(&place, teacher, student),
            Design::Stack { members, .. } => {
                let mut stack = Step::new("stack");
                for member in members {
                    stack = stack.after(None, &self.part(&place, member)?);
                }
                self.run(&place, stack, recipe, "model")
            }
        }
    }

    fn write_recipe(&self, recipe: &Recipe, folder: &Path) -> Result<PathBuf> {
        let file = folder.join(recipe.name()).with_added_extension("toml");
        protect_inputs(&file, &self.args.recipes)?;
        let text = recipe.to_toml();
        if fs::read_to_string(&file).ok().as_ref() != Some(&text) {
            write_file(&file, text.as_bytes())?;
        }
        Ok(file)
    }

    fn distilled(&mut self, place: &Place, teacher: &Plan, student: &Student) -> Result<Made> {
        if self.args.unlabelled.is_empty() {
            return Err(PipelineError::NothingToTeach.into());
        }
        let student_file = self.write_recipe(&student.recipe, &place.folder.join("student"))?;
        let mut distill =
            Step::new("distill").after(None, self.corpus).path(Some("--student"), &student_file);
        let model = self.part(place, teacher)?;
        // The corpus may have unlabelled rows too.
        let score = || Step::new("score").after(None, &model);
        let own = score().after(None, self.corpus).argument("--split").argument("train");
        let others = self.args.unlabelled.iter().map(|file| score().file(None, file));
        for (number, score) in [own].into_iter().chain(others).enumerate() {
            let lesson = format!("taught-{number}");
            let score =
                self.on_device(score, teacher).of_system(&format!("{} {lesson}", place.name));
            let scores =
                self.runner.run(score, &place.folder.join(lesson).with_extension("parquet"))?;
            distill = distill.after(Some("--scores"), &scores);
        }
        let settings = format!("{:?}", student.add_to(Default::default()).settings);
        self.run(place, distill.seed(self.args.seed), settings, "model")
    }

    fn part(&mut self, whole: &Place, plan: &Plan) -> Result<Made> {
        let name = plan.recipe.name();
        self.model(plan, format!("{} {name}", whole.name), whole.folder.join("parts").join(name))
    }

    fn run(&mut self, place: &Place, step: Step, settings: String, out: &str) -> Result<Made> {
        let step = step.of_system(&place.name).recipe(&place.recipe_file, settings);
        self.runner.run(step, &place.folder.join(out))
    }

    fn searched(&mut self, place: Place, recipe: String) -> Result<Made> {
        let search = Step::new("search").after(None, self.corpus).seed(self.args.seed);
        let searched = self.run(&place, search, recipe, "search")?;
        let recipe_file = searched.path.join(RECIPE_FILE);
        let winner = Stages::of(&Recipe::parse(&place.name, &fs::read_to_string(&recipe_file)?)?)?;
        self.classifier(&Place { recipe_file, ..place }, &winner, Some(&searched))
    }

    fn classifier(
        &mut self,
        place: &Place,
        stages: &Stages,
        search: Option<&Made>,
    ) -> Result<Made> {
        let (args, corpus) = (self.args, self.corpus);
        let settings = stages.add_to(Default::default()).settings;
        let mut run = |step: Step, out: &str| {
            let section = settings[step.stage()].to_string();
            self.run(place, step, section, out)
        };
        let normalize = Step::new("normalize").after(None, corpus);
        let normalized =
            run(search.into_iter().fold(normalize, Step::depends_on), "normalized.parquet")?;
        let (balance, mut train) = match &stages.steps {
            Steps::Encoder { train } => {
                let step = Step::new("train-encoder").after(None, &normalized).seed(args.seed);
                // A name on the hub stands for its content; a folder is the user's to change.
                let folder = Some(Path::new(&train.model)).filter(|path| path.is_dir());
                return run(folder.into_iter().fold(step, Step::reads), "model");
            }
            Steps::Sparse { .. } => {
                let featurize = Step::new("featurize").after(None, &normalized);
                let features =
                    run(featurize.also_writes("vocabulary.parquet"), "features.parquet")?;
                ["balance", "train-svm"].map(|stage| Step::new(stage).after(None, &features)).into()
            }
            Steps::Sequence { .. } => {
                let embed = Step::new("embed").after(None, &normalized).seed(args.seed);
                let embed =
                    embed.files("--unlabelled", &args.unlabelled).files("--vectors", &args.vectors);
                let vectors = run(embed, "vectors.parquet")?;
                let reading = |stage| {
                    Step::new(stage).after(None, &normalized).after(Some("--vectors"), &vectors)
                };
                (
                    reading("balance"),
                    reading("train-rnn").argument("--device").argument(&args.device),
                )
            }
        };
        if stages.balance.method != Method::None {
            let synthetic = run(balance.seed(args.seed), "synthetic.parquet")?;
            train = train.after(Some("--synthetic"), &synthetic);
        }
        run(train.seed(args.seed), "model")
    }
}
