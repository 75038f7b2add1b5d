//! Byte shuffles that pack and unpack the eight shorts of a 128-bit chunk, for instruction sets
//! that have no instruction for it. They are indexed by the chunk's byte of a mask.

#[repr(align(64))]
pub struct Shuffles(pub [[u8; 16]; 256]);

/// No shuffle takes this from its source.
const NO_BYTE: u8 = 0x80;

/// Moves the shorts of a mask to the front.
pub static PACK: Shuffles = shuffles(true);

/// Moves the first shorts to the places of a mask.
pub static UNPACK: Shuffles = shuffles(false);

const fn shuffles(packing: bool) -> Shuffles {
    let mut table = [[NO_BYTE; 16]; 256];
    let mut mask = 0;
    while mask < 256 {
        let mut spread = 0;
        let mut packed = 0;
        while spread < 16 {
            if mask >> (spread / 2) & 1 == 1 {
                let (from, to) = if packing { (spread, packed) } else { (packed, spread) };
                table[mask][to] = from as u8;
                packed += 1;
            }
            spread += 1;
        }
        mask += 1;
    }
    Shuffles(table)
}

impl Shuffles {
    #[inline(always)]
    pub fn of_chunk(&self, mask: u32, chunk: usize) -> *const u8 {
        self.0[(mask >> (8 * chunk)) as usize & 255].as_ptr()
    }
}

/// Where a chunk's shorts start, once those of `mask` are packed. It is at most 8 times `chunk`.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn packed_start(mask: u32, chunk: usize) -> usize {
    (mask & ((1 << (8 * chunk)) - 1)).count_ones() as usize
}
