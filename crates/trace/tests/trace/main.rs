mod building;
mod counters;
mod index;
mod messages;
mod order;
mod pace;
