mod building;
mod counters;
mod index;
mod messages;
mod pace;
mod parts;
