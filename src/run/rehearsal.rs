//! The self-check that stops a run on a faulty back end.

use crate::engine::scheme::Scheme;
use crate::engine::watch::{Cancel, Watch};
use crate::engine::{Plan, Resources, Worker};
use crate::error::{Error, Result};
use crate::simd::Simd;

/// Tries the back end on a tiny count before a long one.
pub fn rehearse(scheme: Scheme, resources: Resources) -> Result<()> {
    let Some(plan) = scheme.rehearsal().map(Scheme::plan) else {
        return Ok(());
    };
    compare_with_recount(&*plan, &*plan.worker(resources)?, resources.simd)
}

fn compare_with_recount(plan: &dyn Plan, worker: &dyn Worker, simd: Simd) -> Result<()> {
    let cancel = Cancel::new();
    let watch = Watch::new(&cancel, &());
    for task in 0..plan.tasks() {
        let (fast, plain) = (worker.count(task, &watch)?, plan.recount(task, &watch)?);
        if fast != plain {
            return Err(Error::Check(format!(
                "the {simd} back end failed its self-check, with {fast} where the plain method has \
                 {plain}: choose another instruction set, and run `queens verify`"
            )));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    struct OffByOne<'a>(&'a dyn Worker);

    impl Worker for OffByOne<'_> {
        fn count(&self, task: u64, watch: &Watch) -> Result<u128> {
            Ok(self.0.count(task, watch)? + 1)
        }

        fn sample_seconds(
            &self,
            place: f64,
            random: &mut fastrand::Rng,
            watch: &Watch,
        ) -> Result<f64> {
            self.0.sample_seconds(place, random, watch)
        }
    }

    #[test]
    fn a_faulty_back_end_fails_its_rehearsal() {
        let resources = Resources { simd: Simd::best(), threads: 1, memory: 1 << 30 };
        for scheme in
            [Scheme::Parity { n: 24 }, Scheme::Bitmask { n: 24, split_depth: 6, mirror: true }]
        {
            let plan = scheme.rehearsal().unwrap().plan();
            let worker = plan.worker(resources).unwrap();
            compare_with_recount(&*plan, &*worker, resources.simd).unwrap();
            let error =
                compare_with_recount(&*plan, &OffByOne(&*worker), resources.simd).unwrap_err();
            assert!(error.to_string().contains("failed its self-check"), "{error}");
        }
    }
}
