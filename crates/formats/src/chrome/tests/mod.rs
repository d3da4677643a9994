mod container;
mod phases;
mod pytorch;
