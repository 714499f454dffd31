mod fetching;
mod mock;
