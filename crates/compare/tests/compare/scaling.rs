use crate::made::{MS, compared, run};
use rankline_compare::{RunFigures, Scaling};
use rankline_protocol::questions::waits::{Efficiencies, Efficiency};

fn solver(ranks: u32) -> RunFigures {
    run(&ranks.to_string(), ranks, &[("solve", 6400 / i64::from(ranks)), ("coarse", 400)])
}

#[test]
fn the_procedure_that_fails_to_scale_comes_first() {
    let study = compared([solver(4), solver(8), solver(16)]);
    assert_eq!([study.speedup(2), study.efficiency(2)], [Some(2.5), Some(0.625)]);
    let losses: Vec<_> = study.losses(2).iter().map(|loss| (loss.procedure, loss.time / MS)).collect();
    assert_eq!(losses, [(Some("coarse"), 300), (Some("solve"), 0)]);
    assert_eq!(
        study.sentences()[0],
        "8: 1.67 times as fast on 8 ranks as on 4 (83% efficiency). 0.20 s is lost against perfect scaling: coarse +0.20 s."
    );
}

#[test]
fn threads_count_where_the_ranks_are_the_same() {
    let mut threaded = run("threaded", 4, &[("solve", 800), ("coarse", 400)]);
    threaded.threads = 8;
    let study = compared([solver(4), threaded]);
    assert_eq!(study.lost(1), 200 * MS);
    assert!(study.diagnosis().contains("on 8 threads as on 4"));
}

#[test]
fn weak_scaling_expects_the_same_run_time() {
    let mut study =
        compared([run("4", 4, &[("solve", 800)]), run("16", 16, &[("solve", 800), ("MPI_Allreduce", 200)])]);
    study.scaling = Scaling::Weak;
    assert_eq!([study.speedup(1), study.efficiency(1)], [Some(3.2), Some(0.8)]);
    assert_eq!(study.lost(1), 200 * MS);
    assert!(study.diagnosis().starts_with("1.25 times as long on 16 ranks as on 4 (80% weak efficiency)."));
}

#[test]
fn global_efficiency_is_parallel_efficiency_times_computation_scalability() {
    let with_balance = |mut run: RunFigures, load_balance| {
        run.waits.efficiencies =
            Some(Efficiencies { whole: Efficiency { load_balance, communication: 1.0 }, mpi: None });
        run
    };
    let rows = compared([with_balance(solver(4), 1.0), with_balance(solver(16), 0.8)]).efficiency_rows();
    let last_value = |title| rows.iter().find(|row| row.title == title).unwrap().values[1].as_str();
    let titles = ["Parallel efficiency", "Computation scalability", "Global efficiency"];
    assert_eq!(titles.map(last_value), ["80.0%", "78.1%", "62.5%"]);
}
