mod damage;
mod round_trip;
