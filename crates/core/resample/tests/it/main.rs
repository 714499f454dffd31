mod balancing;
mod mixing;
