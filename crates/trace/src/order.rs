//! Sorting that adds next to nothing to the download. Each use of the standard sorts is compiled anew, to some 6 kB of
//! wasm; these all share one. They are stable, and slower, so millions of items in disorder take the standard ones.

use std::cmp::Ordering;

pub trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|one, other| key(one).cmp(&key(other)));
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        if !self.is_sorted_by(|one, other| compare(one, other).is_le()) {
            let sources = sources(self.len(), &|one, other| compare(&self[one], &self[other]));
            gather(sources, &mut |one, other| self.swap(one, other));
        }
    }
}

/// For each place, where the item that belongs there now is.
#[inline(never)]
fn sources(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources: Vec<usize> = (0..count).collect();
    sources.sort_by(|&one, &other| compare(one, other));
    sources
}

#[inline(never)]
fn gather(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for first in 0..sources.len() {
        let mut place = first;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == first {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}
