use queens::engine::{parity::*, watch::*, *};
fn main() {
    let a: Vec<String> = std::env::args().collect();
    let n: u32 = a[1].parse().unwrap();
    let simd = a[2].parse().unwrap();
    let step: usize = a.get(3).map_or(1, |s| s.parse().unwrap());
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        let p = ParityPlan::whole_board(n);
        let w = p.worker(Resources { simd, threads: 1, memory: 8 << 30 }).unwrap();
        let c = queens::Cancel::new();
        let mut tot = 0;
        let mut by = std::collections::BTreeMap::<u32, (f64, f64, u32)>::new();
        for t in (0..p.tasks()).step_by(step) {
            let wa = Watch::new(&c, &());
            tot += w.count(t, &wa).unwrap();
            let k = p.task(t).units.first().map_or(0, |u| u.dark_rows.count_ones());
            let e = by.entry(k).or_default();
            e.0 += wa.cpu().as_secs_f64() / p.cost(t) * p.cost(t) * step as f64;
            e.1 += p.cost(t) / p.total_cost() * step as f64;
            e.2 += 1;
        }
        println!(
            "{tot} tasks {} time {:.3} {:.3?}",
            p.tasks(),
            by.values().map(|v| v.0).sum::<f64>(),
            by
        );
    });
}
