//! A search that is quick if the answer lies near a guess, as it does in a pass that goes through a run in order.

/// How many of the indices below `count` are "before". Those that are must all come first.
#[inline]
pub fn partition_near(count: usize, guess: usize, is_before: impl Fn(usize) -> bool) -> usize {
    // The answer lies in `low..=high`. That span is moved and doubled until this holds, and is then halved.
    let mut low = guess.min(count);
    let mut high = low;
    let mut stride = 1;
    while high < count && is_before(high) {
        low = high + 1;
        high = count.min(high + stride);
        stride *= 2;
    }
    let has_moved_up = stride > 1;
    while !has_moved_up && low > 0 && !is_before(low - 1) {
        high = low - 1;
        low = low.saturating_sub(stride);
        stride *= 2;
    }
    while low < high {
        let middle = low + (high - low) / 2;
        if is_before(middle) { low = middle + 1 } else { high = middle }
    }
    high
}

#[cfg(test)]
mod tests {
    use super::partition_near;

    #[test]
    fn every_guess_leads_to_the_answer() {
        for count in 0..20 {
            for (answer, guess) in (0..=count).flat_map(|answer| (0..22).map(move |guess| (answer, guess))) {
                let is_before: Vec<bool> = (0..count).map(|index| index < answer).collect();
                assert_eq!(partition_near(count, guess, |index| is_before[index]), answer);
            }
        }
    }
}
