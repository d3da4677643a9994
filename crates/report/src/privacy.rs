//! Keeps the names of machines and people out of a report.
//!
//! A trace's properties, which hold those and its command lines, are simply not printed. But a host or a home folder
//! also turns up in findings, warnings, file names and the names of rows, so all text from a trace passes through here.

use rankline_compare::RunFigures;
use regex_lite::Regex;
use std::collections::HashSet;

const WITHHELD: &str = "[withheld]";
/// The files' own keys for the properties that name a machine or a person have one of these in them.
const PRIVATE_KEYS: [&str; 4] = ["host", "node name", "user", "login"];
/// A name that was cut off within a private word is withheld if it shows this many of its letters.
const TELLING_LETTERS: usize = 3;

pub struct Privacy {
    /// These are in lower case.
    names: HashSet<String>,
    longest_name: usize,
    /// The folders of an absolute path, and TAU's place of a procedure in its source.
    folders: Regex,
}

impl Privacy {
    pub fn of<'a>(runs: impl Iterator<Item = &'a RunFigures>) -> Self {
        let mut names = HashSet::new();
        for run in runs {
            let is_private = |key: &str| PRIVATE_KEYS.iter().any(|part| key.to_lowercase().contains(part));
            let properties = run.about.properties.iter().filter(|property| is_private(&property.name));
            for name in run.nodes.iter().chain(properties.map(|property| &property.value)) {
                let name = name.trim().to_lowercase();
                // A host is also known without its domain, but an address is not known by its first number.
                let short = name.split('.').next().filter(|short| short.contains(char::is_alphabetic));
                names.extend(short.map(String::from));
                names.extend((name.contains('.')).then_some(name));
            }
        }
        names.retain(|name| name.len() > 1);
        Self {
            longest_name: names.iter().map(String::len).max().unwrap_or(0),
            names,
            folders: Regex::new(r#"\s*\[\{[^\]]*(\]|$)|(^|[\s@:(\["'“=])(~|\.\.)?/(([^\s/]+/)+([^\s/]*…$)?)"#)
                .expect("the pattern is fixed"),
        }
    }

    pub fn names_a_secret(&self, text: &str) -> bool {
        self.without_names(text) != text
    }

    pub fn cleaned(&self, text: &str) -> String {
        self.without_names(&self.folders.replace_all(text, "$2"))
    }

    fn without_names(&self, text: &str) -> String {
        let mut cleaned = String::new();
        let mut rest = text;
        let mut is_within_word = false;
        while let Some(letter) = rest.chars().next() {
            match (!is_within_word).then(|| self.name_at_start(rest)).flatten() {
                Some(length) => {
                    cleaned.push_str(WITHHELD);
                    rest = &rest[length..];
                }
                None => {
                    cleaned.push(letter);
                    rest = &rest[letter.len_utf8()..];
                    is_within_word = letter.is_alphanumeric();
                }
            }
        }
        cleaned
    }

    /// The length of the longest private name with which a text begins, if that ends where a word does.
    fn name_at_start(&self, text: &str) -> Option<usize> {
        let letters = text.char_indices().chain([(text.len(), ' ')]).take_while(|&(at, _)| at <= self.longest_name);
        let is_name = |&(end, next): &(usize, char)| {
            let word = text[..end].to_lowercase();
            let is_cut = next == '…' && end >= TELLING_LETTERS;
            self.names.contains(&word) || (is_cut && self.names.iter().any(|name| name.starts_with(&word)))
        };
        letters.filter(|(_, next)| !next.is_alphanumeric()).filter(is_name).last().map(|(end, _)| end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rankline_trace::Property;

    fn privacy() -> Privacy {
        let mut run = RunFigures::default();
        run.nodes = vec!["Nid-007.cluster.example".into(), "10.0.0.7".into(), "3".into()];
        run.about.properties = vec![Property { process: None, name: "username".into(), value: "someone".into() }];
        Privacy::of([&run].into_iter())
    }

    #[test]
    fn hosts_users_and_folders_are_withheld() {
        let cases = [
            ("all ranks of node nid-007.cluster.example wait", "all ranks of node [withheld] wait"),
            ("NID-007_412.json: cut short", "[withheld]_412.json: cut short"),
            ("task on 10.0.0.7", "task on [withheld]"),
            ("by someone.", "by [withheld]."),
            ("rank 1 on nid-0…", "rank 1 on [withheld]…"),
            ("/home/other/run/0.evt: ends early", "0.evt: ends early"),
            ("solve [{/home/other/cg.c} {14,1}]", "solve"),
            ("solve [{/home/oth…", "solve"),
            ("!$omp for @/home/oth…", "!$omp for @"),
        ];
        for (text, cleaned) in cases {
            assert_eq!(privacy().cleaned(text), cleaned);
        }
    }

    #[test]
    fn other_text_stays() {
        for text in ["rank 3 waits 10 ms", "nid-0071", "handsomeone", "read/write", "bytes / s"] {
            assert_eq!(privacy().cleaned(text), text);
        }
    }
}
