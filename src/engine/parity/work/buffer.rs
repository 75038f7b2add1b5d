//! Words that are used again and again, for cells of any size.

use super::super::list::Aligned;

#[derive(Default)]
pub struct Buffer(Aligned);

impl Buffer {
    /// Its start as `len` cells, which hold anything.
    pub fn cells<C: bytemuck::Pod>(&mut self, len: usize) -> &mut [C] {
        let words = (len * size_of::<C>()).div_ceil(4);
        if self.0.len() < words {
            // Freeing first keeps the old and the new from being held together.
            self.0 = Aligned::default();
            self.0.grow_to(words);
        }
        &mut bytemuck::cast_slice_mut(&mut self.0)[..len]
    }
}
