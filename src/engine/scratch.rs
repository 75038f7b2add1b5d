//! Scratch space for each thread of the pool, made when it is first needed.

use std::sync::Mutex;

#[repr(align(128))]
struct Slot<T>(Mutex<Option<T>>);

pub struct Scratch<T>(Vec<Slot<T>>);

impl<T> Scratch<T> {
    pub fn new(threads: usize) -> Self {
        Self((0..threads).map(|_| Slot(Mutex::new(None))).collect())
    }

    /// `work` must not wait for rayon, or its thread could come back for the same space.
    pub fn with<R>(&self, make: impl FnOnce() -> T, work: impl FnOnce(&mut T) -> R) -> R {
        let slot = &self.0[rayon::current_thread_index().unwrap_or(0) % self.0.len()];
        work(slot.0.lock().expect("an earlier subtask panicked").get_or_insert_with(make))
    }
}
