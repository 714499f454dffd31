mod adjusting;
mod probabilities;
mod storage;
