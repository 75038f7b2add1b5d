//! Buffers that outlive a batch, so that their pages need not be faulted in again.

use std::sync::Mutex;

use super::buffer::Buffer;
use super::fill::FillingRoom;
use super::settings::Settings;
use crate::engine::scratch::Scratch;
use crate::simd::Backend;

pub struct Rooms<B: Backend> {
    /// For each thread, the buffers of its methods and one spread table.
    of_threads: Scratch<(FillingRoom<B>, Buffer)>,
    /// Buffers for the held tables of a tile, while no tile has them.
    idle: Mutex<Vec<Buffer>>,
}

impl<B: Backend> Rooms<B> {
    pub fn new(threads: usize) -> Self {
        Self { of_threads: Scratch::new(threads), idle: Mutex::default() }
    }

    /// `work` must not wait for rayon.
    pub fn of_this_thread<R>(
        &self,
        settings: &Settings,
        work: impl FnOnce(&mut FillingRoom<B>, &mut Buffer) -> R,
    ) -> R {
        self.of_threads.with(
            || (FillingRoom::new(settings), Buffer::default()),
            |room| work(&mut room.0, &mut room.1),
        )
    }

    pub fn with_a_buffer<R>(&self, work: impl FnOnce(&mut Buffer) -> R) -> R {
        let idle = || self.idle.lock().expect("nothing panics under this lock");
        let mut buffer = idle().pop().unwrap_or_default();
        let result = work(&mut buffer);
        idle().push(buffer);
        result
    }
}
