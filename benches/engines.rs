//! A whole count by each engine, on one thread and on each back end of this CPU.

use std::sync::Arc;

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use queens::{Count, Engine, Simd};

fn engines(criterion: &mut Criterion) {
    let pool = Arc::new(rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap());
    let cases = [
        (Engine::Parity, 16, Simd::available()),
        (Engine::Bitmask, 13, Simd::available()),
        (Engine::Array, 10, vec![Simd::None]),
        (Engine::Stack, 10, vec![Simd::None]),
    ];
    for (engine, n, simds) in cases {
        let mut group = criterion.benchmark_group(engine.name());
        for simd in simds {
            let count = Count::new(n).engine(engine).simd(simd).pool(Arc::clone(&pool));
            group.bench_function(BenchmarkId::new(simd.name(), n), |bencher| {
                bencher.iter(|| {
                    queens::check_published(n, count.run().unwrap().partial_count).unwrap()
                });
            });
        }
    }
}

criterion_group!(benches, engines);
criterion_main!(benches);
