pub mod engine; pub mod error; mod named; pub mod simd;
pub use engine::watch::Cancel;
