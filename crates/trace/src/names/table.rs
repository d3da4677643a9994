use crate::Operation;

/// Finds a name in a table that gives each operation its names, separated by white space.
pub(super) fn look_up(table: &[(Operation, &str)], name: &str) -> Option<Operation> {
    let has_name = |names: &str| names.split_ascii_whitespace().any(|known| known == name);
    table.iter().find(|(_, names)| has_name(names)).map(|&(operation, _)| operation)
}
