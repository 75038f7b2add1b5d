//! A burn-in: checked counts on every core, until it is stopped.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use serde::Serialize;

use super::machine::{celsius, clocks_mhz};
use crate::engine::approach::Approach;
use crate::engine::cancel::Cancel;
use crate::engine::parity::plan::Numbering;
use crate::engine::resources::Resources;
use crate::engine::scheme::Scheme;
use crate::engine::tables::Method;
use crate::engine::watch::Watch;
use crate::engine::worker::Worker;
use crate::error::{Error, Result};
use crate::evidence::published::{self, DARK_ROWS, TASKS_OF_25};
use crate::run::limits;
use crate::run::runner::lock;
use crate::run::workers::worker;
use crate::score::on_each_thread;
use crate::simd::Simd;

/// Past this many, a thread's wrong results are only counted, so that memory stays flat.
const FAULTS_KEPT: usize = 10;

/// A unit that every method fills in a fraction of a second.
const UNIT_FOR_EVERY_METHOD: Scheme = Scheme::DarkRows { n: 23, rows: 0xa5397 };

/// The large working sets are single units of these boards. Those of N = 28 pass the caches.
const LARGE_UNITS: [Scheme; 3] = [
    Scheme::DarkRows { n: 24, rows: 0x47_cad2 },
    Scheme::DarkRows { n: 26, rows: 0x2a2_57cd },
    Scheme::DarkRows { n: 28, rows: 0x74_9ab7 },
];

/// The cases for memory are tasks of this count, and each keeps its tables, of up to so many bytes, between its rounds.
const FOR_MEMORY: Scheme = Scheme::Parity { n: 25, numbering: Numbering::Stars };
const CASE_BYTES: u64 = 512 << 20;

/// What is then left for a thread's other cases.
const SMALL_CASE_BYTES: u64 = 96 << 20;

/// One count that a thread repeats.
#[derive(Clone, Copy)]
struct Trial {
    scheme: Scheme,
    approach: Approach,
    simd: Simd,
    /// For a case of one task: its number and its count.
    task: Option<(u64, u128)>,
}

impl Trial {
    /// Every method on each of `simds`, which has the widest first, and the larger units on those
    /// that are fast enough.
    fn all(simds: &[Simd]) -> Vec<Self> {
        let whole = [
            Scheme::Bitmask { n: 13, split_depth: 1, mirror: true },
            Scheme::Parity { n: 17, numbering: Numbering::Stars },
        ];
        let whole = whole.map(|scheme| (scheme, Approach::Fastest));
        let forced = Method::ALL.map(|method| (UNIT_FOR_EVERY_METHOD, Approach::Forced(method)));
        let large = LARGE_UNITS.map(|scheme| (scheme, Approach::Fastest));
        let mut trials = Vec::new();
        for (scheme, approach) in whole.into_iter().chain(forced).chain(large) {
            let is_fast_enough = |simd: &Simd| match scheme.n() {
                ..=24 => true,
                25..=26 => *simd != Simd::None || *simd == simds[0],
                _ => *simd == simds[0],
            };
            let fast_enough = simds.iter().copied().filter(is_fast_enough);
            trials.extend(fast_enough.map(|simd| Self { scheme, approach, simd, task: None }));
        }
        trials
    }

    fn for_memory(simd: Simd) -> impl Iterator<Item = Self> {
        let (scheme, approach) = (FOR_MEMORY, Approach::Fastest);
        TASKS_OF_25.iter().cycle().map(move |&task| Self {
            scheme,
            approach,
            simd,
            task: Some(task),
        })
    }

    fn published(self) -> Option<u128> {
        match self.scheme {
            FOR_MEMORY => self.task.map(|(_, count)| count),
            Scheme::DarkRows { n, rows } => {
                DARK_ROWS.iter().find(|unit| (unit.0, unit.1) == (n, rows)).map(|unit| unit.2)
            }
            scheme => published::total(scheme.n()),
        }
    }

    fn name(self) -> String {
        let Self { scheme, approach, simd, task } = self;
        let part = match (scheme, task) {
            (_, Some((task, _))) => format!("task {task} of "),
            (Scheme::DarkRows { .. }, _) => "a unit of ".into(),
            _ => String::new(),
        };
        format!("{part}N = {}{}, {}, {simd}", scheme.n(), approach.by_method(), scheme.engine())
    }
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
    /// The CPU time of all its work, which a pause does not add to.
    pub cpu_seconds: f64,
    /// Its recent speed by CPU time, as a share of the best that any thread has had on the same counts.
    pub speed: Option<f64>,
    /// The latest clock of its core under load, where the system gives it.
    pub clock_mhz: Option<u64>,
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
    /// The budget of each case for memory.
    case_bytes: u64,
    /// The latest temperature of the CPU, and the highest.
    celsius: Mutex<Option<[f32; 2]>>,
    /// Each thread, with its latest time for each trial.
    burners: Mutex<Vec<(Burner, Vec<Option<f64>>)>>,
    best: Mutex<Vec<f64>>,
    /// A thread whose results are spoilt on purpose, to show what a fault looks like.
    spoilt: Option<usize>,
}

impl Stress {
    /// With `memory`, there are also cases with large tables, which share it out.
    pub fn new(
        threads: Option<usize>,
        simd: Option<Simd>,
        memory: Option<u64>,
        spoilt: Option<usize>,
    ) -> Result<Self> {
        let resources = limits::resources(simd, limits::check_threads(threads)?, memory)?;
        if spoilt.is_some_and(|thread| thread >= resources.threads) {
            return Err(Error::Invalid(format!(
                "there are only {} threads, from 0, to put a fault in",
                resources.threads
            )));
        }
        let mut trials = Trial::all(&simd.map_or_else(Simd::available, |simd| vec![simd]));
        let of_a_thread = resources.memory / resources.threads as u64;
        let large =
            memory.map_or(0, |_| of_a_thread.saturating_sub(SMALL_CASE_BYTES).div_ceil(CASE_BYTES));
        if memory.is_some() {
            let threads = resources.threads as u64;
            resources.require(threads * (SMALL_CASE_BYTES + CASE_BYTES / 8))?;
        }
        trials.extend(Trial::for_memory(resources.simd).take(large as usize));
        let burner = |thread| (Burner { thread, ..Burner::default() }, vec![None; trials.len()]);
        let burners = Mutex::new((0..resources.threads).map(burner).collect());
        let memory = memory.map_or(of_a_thread + resources.base_bytes(), |_| SMALL_CASE_BYTES);
        Ok(Self {
            best: vec![f64::MAX; trials.len()].into(),
            trials,
            resources: Resources { threads: 1, memory, ..resources },
            case_bytes: of_a_thread.saturating_sub(SMALL_CASE_BYTES) / large.max(1),
            celsius: Mutex::default(),
            burners,
            spoilt,
        })
    }

    /// How many different counts a thread goes through.
    pub fn cases(&self) -> usize {
        self.trials.len()
    }

    /// Works until `cancel` is cancelled.
    pub fn run(&self, cancel: &Cancel) -> Result<()> {
        let cores = core_affinity::get_core_ids().unwrap_or_default();
        let threads = lock(&self.burners).len();
        let for_memory = FOR_MEMORY.plan();
        let burn = |thread: usize, start: Instant, stop: &Cancel| -> Result<()> {
            let core = cores.get(thread % cores.len().max(1)).copied();
            // The engines spread their work over the current pool, so each thread is one of its own.
            let pool =
                rayon::ThreadPoolBuilder::new().num_threads(1).build().map_err(Error::threads)?;
            pool.install(|| {
                lock(&self.burners)[thread].0.core =
                    core.filter(|&core| core_affinity::set_for_current(core)).map(|core| core.id);
                let resources = Resources { memory: self.case_bytes, ..self.resources };
                let keeper = |trial: &Trial| {
                    trial.task.map(|_| worker(&for_memory, trial.approach, resources)).transpose()
                };
                let kept: Vec<_> = self.trials.iter().map(keeper).collect::<Result<_>>()?;
                let round =
                    |trial: usize| self.round(thread, trial, kept[trial].as_deref(), start, stop);
                (0..self.trials.len()).cycle().try_for_each(round)
            })
        };
        match on_each_thread(threads, cancel, burn) {
            Err(Error::Stopped) => Ok(()),
            ended => ended.map(drop),
        }
    }

    /// A case for memory has a worker that is `kept`.
    fn round(
        &self,
        thread: usize,
        number: usize,
        kept: Option<&dyn Worker>,
        start: Instant,
        stop: &Cancel,
    ) -> Result<()> {
        let trial @ Trial { scheme, approach, simd, task } = self.trials[number];
        let published = trial.published();
        let begun = ThreadTime::now();
        let watch = Watch::new(stop, &());
        let found: Result<u128> = match kept.zip(task) {
            Some((worker, (task, _))) => worker.count(task, &watch).map(|it| it.count),
            None => {
                let plan = scheme.plan();
                let worker = worker(&plan, approach, Resources { simd, ..self.resources })?;
                (0..plan.tasks()).map(|task| Ok(worker.count(task, &watch)?.count)).sum()
            }
        };
        let seconds = begun.elapsed().max(Duration::from_nanos(1)).as_secs_f64();
        lock(&self.burners)[thread].0.cpu_seconds += seconds;
        let fault = match found.map(|count| count ^ u128::from(self.spoilt == Some(thread))) {
            Ok(count) if Some(count) == published => None,
            Ok(count) => Some(format!("the count was {count}, not {}", published.unwrap_or(0))),
            Err(Error::Stopped) => return Err(Error::Stopped),
            Err(error) => Some(error.to_string()),
        };
        let mut burners = lock(&self.burners);
        let (burner, times) = &mut burners[thread];
        burner.rounds += 1;
        let Some(what) = fault else {
            let mut best = lock(&self.best);
            times[number] = Some(seconds);
            best[number] = best[number].min(seconds);
            return Ok(());
        };
        burner.errors += 1;
        let case = trial.name();
        burner.faults.push(Fault { case, seconds: start.elapsed().as_secs_f64(), what });
        burner.faults.truncate(FAULTS_KEPT);
        Ok(())
    }

    /// Notes the clocks and the temperature.
    pub fn read_sensors(&self) {
        let clocks = clocks_mhz();
        for (burner, _) in lock(&self.burners).iter_mut() {
            burner.clock_mhz = burner.core.and_then(|core| *clocks.get(core)?);
        }
        let highest = self.celsius().map_or(f32::MIN, |[_, highest]| highest);
        if let Some(now) = celsius() {
            *lock(&self.celsius) = Some([now, now.max(highest)]);
        }
    }

    /// The CPU's latest temperature and its highest, where the system gives them.
    pub fn celsius(&self) -> Option<[f32; 2]> {
        *lock(&self.celsius)
    }

    pub fn burners(&self) -> Vec<Burner> {
        let burners = lock(&self.burners);
        let best = lock(&self.best);
        let with_speed = |(burner, times): &(Burner, Vec<Option<f64>>)| {
            let pairs = times.iter().zip(&*best).filter_map(|(time, best)| Some((*best, (*time)?)));
            let sums = pairs.reduce(|sums, pair| (sums.0 + pair.0, sums.1 + pair.1));
            Burner { speed: sums.map(|(best, ours)| best / ours), ..burner.clone() }
        };
        burners.iter().map(with_speed).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_method_is_tried_on_every_instruction_set_against_a_published_value() {
        let trials = Trial::all(&Simd::available());
        assert!(trials.iter().all(|trial| trial.published().is_some()));
        for simd in Simd::available() {
            for approach in Method::ALL.map(Approach::Forced) {
                assert!(
                    trials.iter().any(|trial| trial.simd == simd && trial.approach == approach)
                );
            }
        }
    }
}
