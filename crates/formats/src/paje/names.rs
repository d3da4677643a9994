//! Finds a type, a container or a value by the word that refers to it.

use rustc_hash::FxHashMap;

/// A word is looked up as an alias, and then as a name. Names repeat, and the latest definition holds.
#[derive(Default)]
pub(super) struct Names {
    aliases: Words,
    names: Words,
}

impl Names {
    pub fn add(&mut self, alias: &[u8], name: &[u8], place: usize) {
        self.aliases.insert(alias, place);
        self.names.insert(name, place);
    }

    #[inline]
    pub fn find(&self, word: &[u8]) -> Option<usize> {
        self.aliases.get(word).or_else(|| self.names.get(word))
    }
}

/// A map from words to places. Each record looks up several, and nearly all are short enough to be compared as numbers.
#[derive(Default)]
pub(super) struct Words {
    short: FxHashMap<u64, usize>,
    long: FxHashMap<Box<[u8]>, usize>,
}

impl Words {
    pub fn insert(&mut self, word: &[u8], place: usize) {
        match as_number(word) {
            Some(number) => self.short.insert(number, place),
            None => self.long.insert(word.into(), place),
        };
    }

    #[inline]
    pub fn get(&self, word: &[u8]) -> Option<usize> {
        match as_number(word) {
            Some(number) => self.short.get(&number).copied(),
            None => self.long.get(word).copied(),
        }
    }
}

/// The bytes of a short word after a leading 1, which tells its length.
#[inline]
fn as_number(word: &[u8]) -> Option<u64> {
    (word.len() < size_of::<u64>()).then(|| word.iter().fold(1, |number, &byte| number << 8 | u64::from(byte)))
}
