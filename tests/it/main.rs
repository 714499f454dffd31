//! Runs the real binaries in scratch folders. A module is a property that users rely on.

mod adapting;
mod adjusting;
mod bad_input;
mod behaviours;
mod best;
mod corpora;
mod evaluation;
mod explanations;
mod faults;
mod help;
mod honest_training;
mod layers;
mod leakage;
mod lemmatize;
mod make_all;
mod networks;
mod one_model;
mod one_score;
mod own_words;
mod ready;
mod reports;
mod scratch;
mod stored_artifacts;
mod stored_models;
mod tasks;
