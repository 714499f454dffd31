mod failures;
mod layout;
mod round_trip;
mod support;
