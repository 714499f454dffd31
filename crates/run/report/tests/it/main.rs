mod example;
mod page;
mod tables;
