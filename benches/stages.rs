//! The stages of the parity engine's join, on each back end of this CPU.

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use queens::Simd;
use queens::internal::{STAGES, prepare_stage};

fn stages(criterion: &mut Criterion) {
    for stage in STAGES {
        let mut group = criterion.benchmark_group(stage);
        for simd in Simd::available() {
            let mut work = prepare_stage(simd, stage).unwrap();
            group.bench_function(BenchmarkId::from_parameter(simd), |bencher| {
                bencher.iter(&mut work)
            });
        }
    }
}

criterion_group!(benches, stages);
criterion_main!(benches);
