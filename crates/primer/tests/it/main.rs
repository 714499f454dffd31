mod fast;
mod posts;
