//! The self-check that stops a count on a faulty back end before it begins.

use super::limits;
use super::workers::{Method, worker};
use crate::engine::cancel::Cancel;
use crate::engine::plan::Plan;
use crate::engine::resources::Resources;
use crate::engine::scheme::Scheme;
use crate::engine::watch::Watch;
use crate::engine::worker::Worker;
use crate::error::{Error, Result};
use crate::simd::Simd;

/// The worker for a count. A budget is refused with the least that does for its self-check too.
pub fn checked_worker<'a>(
    scheme: Scheme,
    plan: &'a Plan,
    resources: Resources,
) -> Result<Box<dyn Worker + 'a>> {
    let small =
        scheme.self_check().and_then(|small| worker(&small.plan(), Method::Count, resources).err());
    let needed =
        |error: &Error| if let Error::Memory { needed, .. } = error { *needed } else { u64::MAX };
    let refusal = match (worker(plan, Method::Count, resources), small) {
        (Ok(worker), None) => return Ok(worker),
        (ours, small) => ours.err().into_iter().chain(small).max_by_key(needed),
    };
    Err(limits::explain(refusal.expect("one was refused"), resources))
}

/// Tries the back end on a tiny count before a long one.
pub fn self_check(scheme: Scheme, resources: Resources, stop: &Cancel) -> Result<()> {
    let Some(plan) = scheme.self_check().map(Scheme::plan) else {
        return Ok(());
    };
    compare_with_plain(&plan, &*worker(&plan, Method::Count, resources)?, resources.simd, stop)
}

fn compare_with_plain(plan: &Plan, fast: &dyn Worker, simd: Simd, stop: &Cancel) -> Result<()> {
    let plain = worker(plan, Method::Plain, Resources { simd, threads: 1, memory: u64::MAX })?;
    let watch = Watch::new(stop, &());
    for task in 0..plan.tasks() {
        let (fast, plain) =
            (fast.count(&[task], &watch)?[0].count, plain.count(&[task], &watch)?[0].count);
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
    use crate::engine::worker::Counted;

    struct OffByOne<'a>(&'a dyn Worker);

    impl Worker for OffByOne<'_> {
        fn count(&self, batch: &[u64], watch: &Watch) -> Result<Vec<Counted>> {
            self.0.count(batch, watch)?.into_iter().map(|counted| counted.plus(1.into())).collect()
        }
    }

    #[test]
    fn a_faulty_back_end_fails_its_self_check() {
        let (resources, stop) =
            (Resources { simd: Simd::best(), threads: 1, memory: 1 << 30 }, Cancel::new());
        for scheme in
            [Scheme::Parity { n: 24 }, Scheme::Bitmask { n: 24, split_depth: 6, mirror: true }]
        {
            let plan = scheme.self_check().unwrap().plan();
            let worker = worker(&plan, Method::Count, resources).unwrap();
            compare_with_plain(&plan, &*worker, resources.simd, &stop).unwrap();
            let error =
                compare_with_plain(&plan, &OffByOne(&*worker), resources.simd, &stop).unwrap_err();
            assert!(error.to_string().contains("failed its self-check"), "{error}");
        }
    }
}
