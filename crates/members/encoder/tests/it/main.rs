mod cases;
mod refusals;
mod scoring;
mod training;
mod transformers;
