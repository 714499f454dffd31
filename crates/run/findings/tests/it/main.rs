mod desk;
mod estimate;
mod public;
mod report;
mod sample;
mod scores;
