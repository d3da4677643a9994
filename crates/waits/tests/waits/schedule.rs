//! A simulated program, from which the same run can be made again with other durations.

use crate::run::Run;
use rankline_trace::{Channel, Nanos, Receipt, SyncEvent, TrackKey};

const LATENCY: Nanos = 2_000;

/// How the ranks meet at the end of each step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exchange {
    Allreduce,
    Iallreduce,
    Fence,
    Halo,
}

/// What does the work of each rank.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Workers {
    Threads(u32),
    Device,
}

#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    pub ranks: u32,
    pub workers: Workers,
    pub exchange: Exchange,
    pub steps: u32,
}

/// One call of a procedure.
#[derive(Clone, Copy)]
pub struct Work {
    pub procedure: &'static str,
    pub step: u32,
    pub rank: u32,
    pub thread: u32,
}

struct Simulation<'a> {
    run: Run,
    /// Each rank's main thread has come this far.
    now: Vec<Nanos>,
    duration: &'a dyn Fn(Work) -> Nanos,
}

impl Schedule {
    /// In each step a rank runs `pack` and `solve` on its workers, and then meets the others.
    pub fn simulate(self, duration: &dyn Fn(Work) -> Nanos) -> Run {
        let mut simulation = Simulation { run: Run::default(), now: vec![0; self.ranks as usize], duration };
        simulation.meet("MPI_Init");
        for step in 0..self.steps {
            let starts = simulation.now.clone();
            for rank in 0..self.ranks {
                match self.workers {
                    Workers::Threads(1) => {
                        simulation.now[rank as usize] = simulation.work(step, (rank, 0), starts[rank as usize])
                    }
                    Workers::Threads(count) => simulation.parallel_region(step, rank, count),
                    Workers::Device => simulation.offload(step, rank),
                }
            }
            match self.exchange {
                Exchange::Allreduce => simulation.meet("MPI_Allreduce"),
                Exchange::Fence => simulation.meet("MPI_Win_fence"),
                Exchange::Iallreduce => simulation.meet_without_blocking(),
                Exchange::Halo => simulation.exchange_halo(),
            }
            for (rank, start) in (0..).zip(starts) {
                simulation.run.call(rank, "timestep", start, simulation.now[rank as usize]);
                simulation.now[rank as usize] += 100;
            }
        }
        simulation.meet("MPI_Finalize");
        simulation.run
    }
}

impl Simulation<'_> {
    /// Returns when the work ends.
    fn work(&mut self, step: u32, (rank, thread): (u32, u32), mut time: Nanos) -> Nanos {
        for procedure in ["pack", "solve"] {
            let start = time + 10;
            time = start + (self.duration)(Work { procedure, step, rank, thread });
            self.run.on((rank, thread), procedure, start, time);
        }
        time + 10
    }

    fn parallel_region(&mut self, step: u32, rank: u32, threads: u32) {
        let fork = self.now[rank as usize] + 10;
        self.run.record((rank, 0), fork, SyncEvent::Fork);
        let arrivals: Vec<Nanos> = (0..threads).map(|thread| self.work(step, (rank, thread), fork + 100)).collect();
        let end = arrivals.iter().max().unwrap() + 100;
        for (thread, arrival) in (0..).zip(arrivals) {
            let key = (rank, thread);
            self.run.record(key, fork + 50, SyncEvent::TeamBegin { team: None }).record(
                key,
                end + 20,
                SyncEvent::TeamEnd,
            );
            self.run.on(key, "!$omp parallel", fork + 60, end + 10).on(key, "!$omp implicit barrier", arrival, end);
        }
        self.run.record((rank, 0), end + 50, SyncEvent::Join);
        self.now[rank as usize] = end + 60;
    }

    fn offload(&mut self, step: u32, rank: u32) {
        let start = self.now[rank as usize] + 10;
        let stream = self.run.thread((rank, 1));
        self.run.0.mark_as_stream(stream, rank);
        let end = self.work(step, (rank, 1), start + 500) + 100;
        self.run.call(rank, "cudaLaunchKernel", start, start + 200).call(
            rank,
            "cudaDeviceSynchronize",
            start + 300,
            end,
        );
        self.now[rank as usize] = end + 10;
    }

    fn meet(&mut self, name: &str) {
        let end = self.now.iter().max().unwrap() + LATENCY;
        for (rank, now) in (0..).zip(&mut self.now) {
            self.run.call(rank, name, *now, end);
            *now = end + 10;
        }
    }

    fn meet_without_blocking(&mut self) {
        let last = *self.now.iter().max().unwrap();
        for (rank, now) in (0..).zip(&mut self.now) {
            let end = last.max(*now + 200) + LATENCY;
            self.run.call(rank, "MPI_Iallreduce", *now, *now + 100).call(rank, "MPI_Wait", *now + 200, end);
            *now = end + 10;
        }
    }

    fn exchange_halo(&mut self) {
        let starts = self.now.clone();
        let ranks = starts.len() as u32;
        for (rank, &start) in (0..).zip(&starts) {
            let track = self.run.0.track(TrackKey::new(rank, 0));
            let neighbours = [(rank + 1) % ranks, (rank + ranks - 1) % ranks];
            let last_send = neighbours.iter().map(|&other| starts[other as usize]).max().unwrap();
            let end = last_send.max(start + 200) + LATENCY;
            self.run.call(rank, "MPI_Startall", start, start + 100).call(rank, "MPI_Waitall", start + 200, end);
            for other in neighbours {
                self.run.0.send(track, start + 50, Channel { from: rank, to: other, ..Channel::default() }, None);
                let channel = Channel { from: other, to: rank, ..Channel::default() };
                self.run.0.receive(track, end - 1, channel, Receipt::default());
            }
            self.now[rank as usize] = end + 10;
        }
    }
}
