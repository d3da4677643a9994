mod building;
mod counters;
mod index;
mod joint_totals;
mod messages;
mod pace;
mod parts;
