mod example;
mod heads;
mod page;
mod tables;
