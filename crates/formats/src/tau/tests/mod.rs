mod counters;
mod definitions;
mod folders;
mod made;
mod messages;
mod pcxx;
mod records;
mod roles;
