mod fitting;
mod problem;
mod solving;
mod storage;
