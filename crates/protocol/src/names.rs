//! Names as people read them. They serve display and search alone: links, CSV and JSON keep the trace's own names.

use rankline_trace::Procedure;
use std::fmt::{self, Write};

/// A symbol that is longer than this, before or after demangling, is left as it is. A few hundred letters of a mangled
/// name can stand for gigabytes.
const LONGEST_SYMBOL: usize = 4096;
/// Only so many letters of a name are looked at for its shorter forms.
const LONGEST_NAME: usize = 1024;
/// TAU ends a name in its place, as in `solve [{grid.c} {12,1}-{40,1}]`.
const PLACE_START: &str = " [{";
const PLACE_END: &str = "}]";

/// The name demangled, and without its place in the source. A loop has no other name, so it keeps its file and line.
pub fn readable(name: &str) -> String {
    let mut text = String::new();
    let mut rest = name;
    while let Some((before, place, after)) = split_at_place(rest) {
        text += &demangled(before);
        if before.contains("Loop: ") || before.contains("OpenMP") {
            text = format!("{text} @{}", file_name(&place));
        }
        rest = after;
    }
    text + &demangled(rest)
}

/// Whether a text in lower case is part of a name, as the trace has it or as it is shown.
pub fn contains(name: &str, lower_case: &str) -> bool {
    name.to_lowercase().contains(lower_case) || readable(name).to_lowercase().contains(lower_case)
}

/// Whether a text is one of the forms in which a name may be shown, such as `Grid::step` for `void app::Grid::step(int)`.
pub fn is_form_of(text: &str, name: &str) -> bool {
    fitting(name, |form| form == text) == text
}

/// A procedure's place in the source as `file:line`, from the file's definitions or else from its name. It may be empty.
pub fn source(procedure: &Procedure) -> String {
    match split_at_place(&procedure.name) {
        Some((_, place, _)) if procedure.source.is_empty() => place,
        _ => procedure.source.clone(),
    }
}

/// The longest readable form that fits, or else the shortest. What says least goes first: the signature, then the
/// outer namespaces or, of a construct that is named by its place, the file.
pub fn fitting(name: &str, fits: impl Fn(&str) -> bool) -> String {
    let whole = readable(name);
    if fits(&whole) {
        return whole;
    }
    let whole: String = whole.chars().take(LONGEST_NAME).collect();
    let mut forms = match whole.rsplit_once('@') {
        Some((construct, place)) => forms_of_construct(construct.trim_end(), place),
        None => forms_of_function(&whole),
    };
    let chosen = forms.iter().position(|form| fits(form)).unwrap_or(forms.len() - 1);
    forms.swap_remove(chosen)
}

/// A readable form of at most so many letters.
pub fn within(name: &str, letters: usize) -> String {
    without_middle(&fitting(name, |form| form.chars().count() <= letters), letters)
}

/// A track's label in at most so many letters. The words that all tracks have in common go first, and numbers stay.
pub fn label_within(label: &str, letters: usize) -> String {
    let fits = |text: &str| text.chars().count() <= letters;
    let (process, member) = label.split_once(", ").unwrap_or(("", label));
    // `P#0, P#0T1` says no less without its first part, and `Process, power` hardly so.
    let repeats_process = member.starts_with(process);
    if fits(label) && !repeats_process {
        return label.into();
    }
    let has_digit = |word: &str| word.contains(|letter: char| letter.is_ascii_digit());
    let process = if has_digit(process) && !repeats_process { process } else { "" };
    let mut parts = [process, member];
    let joined = |[process, member]: [&str; 2]| match process {
        "" => member.to_owned(),
        _ => format!("{process}, {member}"),
    };
    // Each part is first cut to its last two words, such as `Rank 3`, and only then to one.
    for kept_words in [2, 1] {
        for part in 0..parts.len() {
            while !fits(&joined(parts))
                && parts[part].split(' ').count() > kept_words
                && let Some((_, rest)) = parts[part].split_once(' ').filter(|(first, _)| !has_digit(first))
            {
                parts[part] = rest;
            }
        }
    }
    without_middle(&joined(parts), letters)
}

/// Names that are alike mostly differ near their ends, so twice as much is kept there.
fn without_middle(text: &str, letters: usize) -> String {
    let count = text.chars().count();
    if count <= letters {
        return text.into();
    }
    let kept = letters.saturating_sub(1);
    let start: String = text.chars().take(kept / 3).collect();
    let end: String = text.chars().skip(count - (kept - kept / 3)).collect();
    format!("{start}…{end}")
}

/// The text before the first place, that place as `file:line`, and the text after it.
fn split_at_place(text: &str) -> Option<(&str, String, &str)> {
    let (before, rest) = text.split_once(PLACE_START)?;
    let (place, after) = rest.split_once(PLACE_END)?;
    let (file, position) = place.split_once("} {")?;
    let line = position.split([',', '}']).next()?;
    Some((before.trim_end(), format!("{file}:{}", line.trim()), after))
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Demangles each word, since a name may be a call path or have a prefix.
fn demangled(text: &str) -> String {
    let word = |word: &str| demangled_symbol(word).unwrap_or_else(|| word.into());
    text.split(' ').map(word).collect::<Vec<String>>().join(" ")
}

fn demangled_symbol(symbol: &str) -> Option<String> {
    if symbol.len() > LONGEST_SYMBOL {
        return None;
    }
    let mut out = BoundedText::default();
    // Rust's older symbols are valid C++ ones too, and are told by the hash at their end.
    let is_rust = symbol.starts_with("_R") || (symbol.starts_with("_ZN") && symbol.contains("17h"));
    if is_rust && let Ok(path) = rustc_demangle::try_demangle(symbol) {
        write!(out, "{path:#}").ok()?;
    } else if symbol.starts_with("_Z") || symbol.starts_with("__Z") {
        cpp_demangle::Symbol::new(symbol).ok()?.structured_demangle(&mut out, &Default::default()).ok()?;
    } else {
        return demangled_fortran(symbol);
    }
    Some(out.0)
}

/// Reads the names that GNU's, Intel's and LLVM's compilers give a procedure of a module.
fn demangled_fortran(symbol: &str) -> Option<String> {
    let of_gnu = || symbol.strip_prefix("__")?.split_once("_MOD_");
    let of_intel = || symbol.strip_suffix('_')?.split_once("_mp_");
    let of_llvm = || symbol.strip_prefix("_QM")?.split_once('P');
    let (module, procedure) = of_gnu().or_else(of_intel).or_else(of_llvm)?;
    let is_name = |name: &str| name.starts_with(|first: char| first.is_ascii_lowercase());
    (is_name(module) && is_name(procedure)).then(|| format!("{module}::{procedure}"))
}

#[derive(Default)]
struct BoundedText(String);

impl Write for BoundedText {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() > LONGEST_SYMBOL { Err(fmt::Error) } else { Ok(()) }
    }
}

/// Ever shorter forms of a name such as `!$omp for @jacobi.c:45`.
fn forms_of_construct(construct: &str, place: &str) -> Vec<String> {
    let place = file_name(place);
    let bare = construct.trim_start_matches("!$omp ");
    let mut forms = vec![format!("{construct} @{place}"), format!("{bare} @{place}")];
    forms.extend(place.rsplit_once(':').map(|(_, line)| format!("{bare} :{line}")));
    forms
}

/// The qualified name, and that without each of its namespaces in turn. MPI's prefix counts as one.
fn forms_of_function(name: &str) -> Vec<String> {
    let qualified = without_signature(&name.replace("(anonymous namespace)::", ""));
    let inner = qualified.match_indices("::").map(|(at, colons)| &qualified[at + colons.len()..]);
    let inner = inner.chain(qualified.strip_prefix("MPI_"));
    std::iter::once(qualified.as_str()).chain(inner.filter(|form| !form.is_empty())).map(String::from).collect()
}

/// Leaves out a return type, template arguments, parameters and whatever follows those.
fn without_signature(name: &str) -> String {
    let mut kept = String::new();
    let mut depth = 0_u32;
    for letter in name.chars() {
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
    name.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn symbols_are_demangled_and_other_names_stay() {
        for (name, expected) in [
            ("_ZN4GridIdE4stepEv", "Grid<double>::step()"),
            ("_ZN4Grid12doIterationsEi [{/src/Wave2d.cpp} {50,0}]", "Grid::doIterations(int)"),
            ("_ZN4mesh6smooth17h0123456789abcdefE", "mesh::smooth"),
            ("_RNvCs1234_4mesh6smooth", "mesh::smooth"),
            ("__ocean_MOD_advect", "ocean::advect"),
            ("ocean_mp_advect_", "ocean::advect"),
            ("_QMoceanPadvect", "ocean::advect"),
            ("main [{a.c} {3,1}-{9,1}] › _Z5solvePdi", "main › solve(double*, int)"),
            ("Loop: main [{/src/a.c} {5,1}-{7,1}]", "Loop: main @a.c:5"),
            ("_ZN99é", "_ZN99é"),
            ("i  [{ odd", "i  [{ odd"),
            ("MPI_Send()", "MPI_Send()"),
        ] {
            assert_eq!(readable(name), expected);
        }
    }

    #[test]
    fn a_name_that_does_not_fit_keeps_what_tells_it_from_others() {
        let template = "std::vector<int> *mesh::Grid<double, (Order)2>::smooth(int, char **)";
        for (name, letters, expected) in [
            (template, 100, template),
            (template, 20, "mesh::Grid::smooth"),
            (template, 10, "smooth"),
            ("LAMMPS_NS::CommBrick::forward_comm(int)", 24, "CommBrick::forward_comm"),
            ("!$omp for @jacobi_cuda.c:188", 22, "for @jacobi_cuda.c:188"),
            ("!$omp for @jacobi_cuda.c:252", 12, "for :252"),
            ("_Z5solvePdi", 6, "solve"),
            ("MPI_Allreduce()", 13, "MPI_Allreduce"),
            ("MPI_Allreduce()", 10, "Allreduce"),
            ("exchange_halo_north", 10, "exc…_north"),
        ] {
            assert_eq!(within(name, letters), expected);
        }
    }

    #[test]
    fn a_label_keeps_its_numbers() {
        for (label, letters, expected) in [
            ("MPI Rank 12", 8, "Rank 12"),
            ("MPI Rank 12, OMP thread 3", 17, "Rank 12, thread 3"),
            ("MPI Rank 12, OMP thread 3", 13, "12, thread 3"),
            ("P#0, P#0T17", 9, "P#0T17"),
            ("P#0, P#0T17", 20, "P#0T17"),
            ("Process, A2rocm_smi:::power:device=3", 16, "A2roc…r:device=3"),
        ] {
            assert_eq!(label_within(label, letters), expected);
        }
    }
}
