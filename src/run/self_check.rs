//! The self-check that stops a count on a faulty back end before it begins.

use super::limits;
use super::workers::worker;
use crate::engine::approach::Approach;
use crate::engine::cancel::Cancel;
use crate::engine::plan::Plan;
use crate::engine::resources::Resources;
use crate::engine::scheme::Scheme;
use crate::engine::tables::Method;
use crate::engine::watch::Watch;
use crate::engine::worker::Worker;
use crate::error::{Error, Result};

/// The worker for a count. A budget is refused with the least that does for its self-check too.
pub fn checked_worker<'a>(
    scheme: Scheme,
    plan: &'a Plan,
    approach: Approach,
    resources: Resources,
) -> Result<Box<dyn Worker + 'a>> {
    let small_plan = scheme.self_check().map(Scheme::plan);
    let small_refusal =
        small_plan.and_then(|plan| worker(&plan, Approach::Fastest, resources).err());
    let needed =
        |error: &Error| if let Error::Memory { needed, .. } = error { *needed } else { u64::MAX };
    let refusal = match (worker(plan, approach, resources), small_refusal) {
        (Ok(worker), None) => return Ok(worker),
        (ours, small) => ours.err().into_iter().chain(small).max_by_key(needed),
    };
    Err(limits::explain(refusal.expect("one was refused"), resources))
}

/// Tries every kernel of the back end on a tiny count before a long one.
pub fn self_check(scheme: Scheme, resources: Resources, stop: &Cancel) -> Result<()> {
    let Some(plan) = scheme.self_check().map(Scheme::plan) else {
        return Ok(());
    };
    compare_with_plain(&plan, &|approach| worker(&plan, approach, resources), resources, stop)
}

/// The approaches that between them run every kernel that a count of this plan could.
fn covering(plan: &Plan) -> impl Iterator<Item = Approach> {
    let methods = plan.parity().into_iter().flat_map(|_| Method::ALL);
    methods.map(Approach::Forced).chain([Approach::Fastest])
}

fn compare_with_plain<'a>(
    plan: &Plan,
    new_worker: &dyn Fn(Approach) -> Result<Box<dyn Worker + 'a>>,
    resources: Resources,
    stop: &Cancel,
) -> Result<()> {
    let watch = Watch::new(stop, &());
    let counts = |worker: Box<dyn Worker + '_>| -> Result<Vec<u128>> {
        (0..plan.tasks()).map(|task| Ok(worker.count(task, &watch)?.count)).collect()
    };
    let unlimited = Resources { threads: 1, memory: u64::MAX, ..resources };
    let expected = counts(worker(plan, Approach::Plain, unlimited)?)?;
    for approach in covering(plan) {
        let found = counts(new_worker(approach)?)?;
        if let Some((fast, plain)) = found.iter().zip(&expected).find(|(fast, plain)| fast != plain)
        {
            return Err(Error::Check(format!(
                "the {} back end failed its self-check, with {fast}{} where the plain method has \
                 {plain}: choose another instruction set, and run `queens verify`",
                resources.simd,
                approach.by_method()
            )));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::parity::plan::Numbering;
    use crate::engine::worker::Counted;
    use crate::simd::Simd;

    struct OffByOne<'a>(Box<dyn Worker + 'a>);

    impl Worker for OffByOne<'_> {
        fn count(&self, task: u64, watch: &Watch) -> Result<Counted> {
            self.0.count(task, watch)?.plus(1.into())
        }
    }

    #[test]
    fn a_fault_in_any_one_method_fails_the_self_check() {
        let resources = Resources { simd: Simd::best(), threads: 1, memory: 1 << 30 };
        let stop = Cancel::new();
        for scheme in [
            Scheme::Parity { n: 24, numbering: Numbering::Stars },
            Scheme::Bitmask { n: 24, split_depth: 6, mirror: true },
        ] {
            self_check(scheme, resources, &stop).unwrap();
            let plan = &scheme.self_check().unwrap().plan();
            for faulty in covering(plan) {
                let new_worker = |approach: Approach| -> Result<Box<dyn Worker>> {
                    let sound = worker(plan, approach, resources)?;
                    Ok(if approach == faulty { Box::new(OffByOne(sound)) } else { sound })
                };
                let error = compare_with_plain(plan, &new_worker, resources, &stop).unwrap_err();
                let error = error.to_string();
                assert!(error.contains("failed its self-check"), "{error}");
                assert!(error.contains(&faulty.by_method()), "{error}");
            }
        }
    }
}
