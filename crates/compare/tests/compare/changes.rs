use crate::made::{MS, compared, run, stepping};
use rankline_compare::RunFigures;
use rankline_protocol::questions::stopped::Stopped;
use rankline_trace::Nanos;

fn before() -> RunFigures {
    run("before", 4, &[("advect", 600), ("solve_pressure", 450)])
}

fn after() -> RunFigures {
    run("after", 4, &[("advect", 600), ("solve_pressure", 900), ("check_residual", 150)])
}

/// Steps of 100 ms that vary by a few.
fn noisy(seed: Nanos) -> impl Iterator<Item = Nanos> {
    (0..40).map(move |step| 97 + (step * step * 5 + step * 3 + seed) % 7)
}

#[test]
fn the_sentence_says_what_changed_and_why() {
    let slower = compared([before(), after()]).diagnosis();
    assert_eq!(slower, "0.60 s slower (+57%): solve_pressure +0.45 s; check_residual is new, +0.15 s.");
    let faster = compared([after(), before()]).diagnosis();
    assert_eq!(faster, "0.60 s faster (-36%): solve_pressure -0.45 s; check_residual is gone, -0.15 s.");
    assert_eq!(compared([before(), before()]).diagnosis(), "The run time is the same.");
}

#[test]
fn what_the_sentence_does_not_name_is_given_as_the_rest() {
    let short = run("short", 1, &[("a", 100), ("b", 100), ("c", 100), ("d", 100), ("e", 100)]);
    let long = run("long", 1, &[("a", 600), ("b", 500), ("c", 400), ("d", 300), ("e", 200)]);
    let sentence = compared([short, long]).diagnosis();
    assert_eq!(sentence, "1.5 s slower (+300%): a +0.50 s; b +0.40 s; c +0.30 s; the rest +0.30 s.");
}

#[test]
fn the_losses_add_up_with_the_time_outside_procedures() {
    let mut idle = after();
    idle.range.end += 70 * MS;
    idle.outside_on_path = 70 * MS;
    let comparison = compared([before(), idle]);
    let losses: Vec<_> = comparison.losses(1).iter().map(|loss| (loss.procedure, loss.time / MS)).collect();
    assert_eq!(losses, [(Some("solve_pressure"), 450), (Some("check_residual"), 150), (None, 70), (Some("advect"), 0)]);
    assert_eq!(comparison.lost(1), 670 * MS);
}

#[test]
fn an_edit_that_moves_lines_makes_nothing_new() {
    let old = run("old", 2, &[("solve [{a.c} {10,0}]", 100), ("!$omp for @a.c:20", 50), ("!$omp for @a.c:30", 50)]);
    let new = run("new", 2, &[("solve [{a.c} {14,0}]", 100), ("!$omp for @a.c:24", 50), ("!$omp for @a.c:34", 250)]);
    assert_eq!(compared([old, new]).diagnosis(), "0.20 s slower (+100%): !$omp for @a.c +0.20 s.");
}

#[test]
fn a_small_difference_is_within_the_noise_of_the_steps() {
    let one_longer = noisy(0).enumerate().map(|(step, time)| time + Nanos::from(step % 4 == 0));
    let comparison = compared([stepping(noisy(0)), stepping(one_longer)]);
    assert!(comparison.diagnosis().starts_with("10 ms slower (+0.3%), which is within the noise of the steps (±"));
    assert_eq!(compared([stepping(noisy(0)), stepping(noisy(0).map(|time| time + 3))]).is_within_noise(1), Some(false));
}

#[test]
fn a_slow_step_a_trend_or_alternating_steps_are_no_noise() {
    let one_slow = noisy(0).enumerate().map(|(step, time)| if step == 20 { time + 500 } else { time });
    assert_eq!(compared([stepping(noisy(0)), stepping(one_slow)]).is_within_noise(1), Some(false));
    let rising = |first: Nanos| stepping((0..40).map(|step| first + step));
    assert_eq!(compared([rising(100), rising(101)]).is_within_noise(1), Some(false));
    let alternating = |short: Nanos| stepping((0..40).map(|step| short + 100 * (step % 2)));
    assert_eq!(compared([alternating(100), alternating(105)]).is_within_noise(1), Some(false));
}

#[test]
fn few_steps_or_unequal_numbers_of_them_cannot_tell_the_noise() {
    assert_eq!(compared([stepping(noisy(0).take(5)), stepping(noisy(1).take(5))]).noise(1), None);
    let unequal = compared([stepping(noisy(0)), stepping(noisy(0).take(39))]);
    assert_eq!(unequal.noise(1), None);
    assert_eq!(unequal.cautions(), ["run (2) has 39 steps, and the baseline 40."]);
}

#[test]
fn runs_that_share_no_procedure_get_a_plain_statement() {
    let comparison = compared([before(), run("other", 8, &[("sort", 200)])]);
    let statement = "before (1.050 s) and other (200.0 ms) share no procedure, so there is nothing to compare.";
    assert_eq!(comparison.diagnosis(), statement);
    assert!(comparison.losses(1).is_empty() && !comparison.is_scaling_study());
}

#[test]
fn runs_that_share_only_library_calls_get_a_caution() {
    let comparison = compared([run("a", 2, &[("f", 9), ("MPI_Init", 1)]), run("b", 2, &[("g", 9), ("MPI_Init", 1)])]);
    assert_eq!(
        comparison.cautions(),
        ["b shares only calls of libraries with the baseline, so it may be another program."]
    );
}

#[test]
fn a_run_that_was_killed_does_not_pass_for_faster() {
    let mut killed = run("killed", 4, &[("advect", 100)]);
    killed.waits.stopped = Some(Stopped { groups: Vec::new(), cycle: Vec::new() });
    assert!(compared([before(), killed]).diagnosis().starts_with("killed hung or was killed"));
}
