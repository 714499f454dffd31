mod parity;
mod uncertainty;
