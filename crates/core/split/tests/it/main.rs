mod folds;
mod groups;
