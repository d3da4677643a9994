mod calls;
mod files;
mod made;
mod messages;
mod metrics;
mod places;
mod roles;
mod synchronisation;
