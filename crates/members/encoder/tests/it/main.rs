mod cases;
mod emoji;
mod heads;
mod member;
mod refusals;
mod scoring;
mod training;
mod transformers;
