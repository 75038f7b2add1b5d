//! A burn-in: checked counts on every core, until it is stopped.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::threads::on_each_thread;
use crate::engine::Engine;
use crate::engine::cancel::Cancel;
use crate::engine::resources::Resources;
use crate::engine::scheme::Scheme;
use crate::engine::watch::Watch;
use crate::error::{Error, Result};
use crate::published::{DARK_ROWS, TOTAL};
use crate::run::limits;
use crate::run::runner::lock;
use crate::run::workers::{Method, worker};
use crate::simd::Simd;

/// Past this many, a thread's wrong results are only counted, so that memory stays flat.
const FAULTS_KEPT: usize = 10;

/// The large working sets are single units of these boards. Those of N = 28 pass the caches.
const UNITS: [u32; 3] = [0x47_cad2, 0x2a2_57cd, 0x74_9ab7];

/// One count that a thread repeats.
#[derive(Clone, Copy)]
struct Trial {
    scheme: Scheme,
    simd: Simd,
    published: Option<u128>,
}

/// What one thread has done so far.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Burner {
    pub thread: usize,
    /// The CPU that it is pinned to, if the system allows that.
    pub core: Option<usize>,
    /// Checked counts.
    pub rounds: u64,
    pub errors: u64,
    /// Its recent speed, as a share of the best that any thread has had on the same counts.
    pub speed: Option<f64>,
    pub faults: Vec<Fault>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Fault {
    pub case: String,
    /// Since the start.
    pub seconds: f64,
    pub what: String,
}

pub struct Stress {
    trials: Vec<Trial>,
    resources: Resources,
    /// Each thread, with its latest time for each trial.
    burners: Mutex<Vec<(Burner, Vec<Option<f64>>)>>,
    best: Mutex<Vec<f64>>,
    /// A thread whose results are spoilt on purpose, to show what a fault looks like.
    spoilt: Option<usize>,
}

impl Stress {
    pub fn new(threads: Option<usize>, spoilt: Option<usize>) -> Result<Self> {
        let resources = limits::resources(None, limits::check_threads(threads)?, None)?;
        if spoilt.is_some_and(|thread| thread >= resources.threads) {
            return Err(Error::Invalid(format!(
                "there are only {} threads, from 0, to put a fault in",
                resources.threads
            )));
        }
        let whole =
            [Scheme::Bitmask { n: 13, split_depth: 1, mirror: true }, Scheme::Parity { n: 17 }];
        let whole = whole.map(|scheme| (scheme, TOTAL.at(scheme.n())));
        let units = DARK_ROWS.iter().filter(|unit| UNITS.contains(&unit.1));
        let schemes = whole
            .into_iter()
            .chain(units.map(|&(n, rows, count)| (Scheme::DarkRows { n, rows }, Some(count))));
        let on_each_set = |(scheme, published): (Scheme, _)| {
            let suits = move |simd: &Simd| {
                scheme.n() <= 24
                    || *simd == Simd::best()
                    || (scheme.n() <= 26 && *simd != Simd::None)
            };
            Simd::available().into_iter().filter(suits).map(move |simd| Trial {
                scheme,
                simd,
                published,
            })
        };
        let trials: Vec<Trial> = schemes.flat_map(on_each_set).collect();
        let burner = |thread| (Burner { thread, ..Burner::default() }, vec![None; trials.len()]);
        let burners = Mutex::new((0..resources.threads).map(burner).collect());
        let memory = resources.memory / resources.threads as u64 + resources.base_bytes();
        Ok(Self {
            best: vec![f64::MAX; trials.len()].into(),
            trials,
            resources: Resources { threads: 1, memory, ..resources },
            burners,
            spoilt,
        })
    }

    /// Works until `cancel` is cancelled.
    pub fn run(&self, cancel: &Cancel) -> Result<()> {
        let (cores, threads) =
            (core_affinity::get_core_ids().unwrap_or_default(), lock(&self.burners).len());
        let burn = |thread: usize, start: Instant, stop: &Cancel| -> Result<()> {
            let core = cores.get(thread % cores.len().max(1)).copied();
            // The engines spread their work over the current pool, so each thread is one of its own.
            let pool =
                rayon::ThreadPoolBuilder::new().num_threads(1).build().map_err(Error::threads)?;
            pool.install(|| {
                lock(&self.burners)[thread].0.core =
                    core.filter(|&core| core_affinity::set_for_current(core)).map(|core| core.id);
                (0..self.trials.len())
                    .cycle()
                    .try_for_each(|trial| self.round(thread, trial, start, stop))
            })
        };
        match on_each_thread(threads, cancel, burn) {
            Err(Error::Stopped) => Ok(()),
            ended => ended.map(drop),
        }
    }

    fn round(&self, thread: usize, number: usize, start: Instant, stop: &Cancel) -> Result<()> {
        let (Trial { scheme, simd, published }, begun) = (self.trials[number], Instant::now());
        let (plan, watch) = (scheme.plan(), Watch::new(stop, &()));
        let worker = worker(&plan, Method::Count, Resources { simd, ..self.resources })?;
        let found: Result<u128> =
            (0..plan.tasks()).map(|task| Ok(worker.count(&[task], &watch)?[0].count)).sum();
        let fault = match found.map(|count| count ^ u128::from(self.spoilt == Some(thread))) {
            Ok(count) if Some(count) == published => None,
            Ok(count) => Some(format!("the count was {count}, not {}", published.unwrap_or(0))),
            Err(Error::Stopped) => return Err(Error::Stopped),
            Err(error) => Some(error.to_string()),
        };
        let (seconds, mut burners) =
            (begun.elapsed().max(Duration::from_nanos(1)).as_secs_f64(), lock(&self.burners));
        let (burner, times) = &mut burners[thread];
        burner.rounds += 1;
        let Some(what) = fault else {
            let mut best = lock(&self.best);
            (times[number], best[number]) = (Some(seconds), best[number].min(seconds));
            return Ok(());
        };
        burner.errors += 1;
        let part =
            if scheme.engine() == Engine::Parity && scheme.n() > 17 { "a unit of " } else { "" };
        let case = format!("{part}N = {}, {}, {simd}", scheme.n(), scheme.engine());
        burner.faults.push(Fault { case, seconds: start.elapsed().as_secs_f64(), what });
        burner.faults.truncate(FAULTS_KEPT);
        Ok(())
    }

    pub fn burners(&self) -> Vec<Burner> {
        let (burners, best) = (lock(&self.burners), lock(&self.best));
        let with_speed = |(burner, times): &(Burner, Vec<Option<f64>>)| {
            let pairs = times.iter().zip(&*best).filter_map(|(time, best)| Some((*best, (*time)?)));
            let sums = pairs.reduce(|sums, pair| (sums.0 + pair.0, sums.1 + pair.1));
            Burner { speed: sums.map(|(best, ours)| best / ours), ..burner.clone() }
        };
        burners.iter().map(with_speed).collect()
    }
}
