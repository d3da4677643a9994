//! Shorter forms of a procedure's name. A C++ name cut off at its end says only its return type or namespace.

/// Only so much of a name is looked at.
const LONGEST: usize = 1024;

/// The longest form that fits, or else the shortest: the whole name, the qualified name, the name alone.
pub fn fitting(name: &str, fits: impl Fn(&str) -> bool) -> String {
    if fits(name) {
        return name.into();
    }
    let qualified = unmangled(name).unwrap_or_else(|| without_signature(name));
    match qualified.rsplit_once("::") {
        Some((_, alone)) if !alone.is_empty() && !fits(&qualified) => alone.into(),
        _ => qualified,
    }
}

/// `Grid::step` from `_ZN4Grid4stepEi`. Names with templates or operators are left as they are.
fn unmangled(name: &str) -> Option<String> {
    let rest = name.strip_prefix("_Z")?;
    let is_nested = rest.starts_with('N');
    let mut rest = rest.trim_start_matches(['N', 'K', 'L']);
    let mut parts = Vec::new();
    while parts.is_empty() || (is_nested && !rest.starts_with('E')) {
        let (length, after) = rest.split_at(rest.find(|letter: char| !letter.is_ascii_digit())?);
        let (part, after) = after.split_at_checked(length.parse().ok()?)?;
        parts.push(part);
        rest = after;
    }
    Some(parts.join("::"))
}

/// Leaves out a return type, template arguments, parameters and whatever follows those.
fn without_signature(name: &str) -> String {
    let mut kept = String::new();
    let mut depth = 0_u32;
    for letter in name.chars().take(LONGEST) {
        match letter {
            '<' if !kept.ends_with([' ', '<']) && !kept.is_empty() && !kept.ends_with("operator") => depth += 1,
            '>' if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            '(' if kept.ends_with(|last: char| last.is_alphanumeric() || last == '_') => {
                return kept.rsplit([' ', '*', '&']).next().unwrap_or_default().into();
            }
            _ => kept.push(letter),
        }
    }
    name.chars().take(LONGEST).collect()
}

#[cfg(test)]
mod tests {
    use super::fitting;

    #[test]
    fn a_name_that_does_not_fit_keeps_what_tells_it_from_others() {
        let template = "std::vector<int> *mesh::Grid<double, (Order)2>::smooth(int, char **) [{grid.h} {12,1}]";
        for (name, room, expected) in [
            (template, 100, template),
            (template, 20, "mesh::Grid::smooth"),
            (template, 10, "smooth"),
            ("_ZN4Grid12doIterationsEi [{Wave2d.cpp} {50,0}]", 20, "Grid::doIterations"),
            ("_Z5solvePdi", 6, "solve"),
            ("_ZN4GridIdE4stepEv", 6, "_ZN4GridIdE4stepEv"),
            ("_ZN99é", 2, "_ZN99é"),
            ("MPI_Allreduce()", 13, "MPI_Allreduce"),
            ("size < 10 (first pass)", 5, "size < 10 (first pass)"),
        ] {
            assert_eq!(fitting(name, |form| form.len() <= room), expected);
        }
    }
}
