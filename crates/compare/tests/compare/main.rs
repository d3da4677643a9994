mod changes;
mod made;
mod names;
mod scaling;
mod tables;
