pub fn task_seconds<B: crate::simd::Backend>(shop: &super::task::Workshop<B>, plan: &super::plan::ParityPlan, task: u64, _r: &mut fastrand::Rng, watch: &crate::engine::watch::Watch) -> crate::error::Result<f64> {
 let b = watch.cpu(); shop.count(|| plan.task(task), watch)?; Ok((watch.cpu()-b).as_secs_f64()) }
