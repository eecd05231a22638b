//! Planning makes many small allocations, which Talc serves faster than the standard allocator.
#![expect(unsafe_code, reason = "an allocator hands out raw memory")]

use std::alloc::Layout;
use std::arch::wasm32::{memory_grow, memory_size};
use std::ptr::NonNull;

use talc::base::Talc;
use talc::base::binning::Binning;
use talc::cell::TalcSyncCell;
use talc::source::Source;
use talc::wasm::WasmBinning;

const PAGE: usize = 1 << 16;

#[global_allocator]
static ALLOCATOR: TalcSyncCell<Growth, WasmBinning> = TalcSyncCell::new_wasm(Growth { end: None });

/// Grows the memory by at least an eighth. V8 may collect garbage at every growth, so growing a page at a
/// time makes a large query many times slower.
#[derive(Debug)]
struct Growth {
    end: Option<NonNull<u8>>,
}

// SAFETY: `acquire` allocates nothing, and gives Talc only pages that it has just added.
unsafe impl Source for Growth {
    fn acquire<B: Binning>(talc: &mut Talc<Self, B>, layout: Layout) -> Result<(), ()> {
        // One page more than the request holds Talc's own records.
        let needed = (layout.size() + layout.align()).div_ceil(PAGE) + 1;
        let grow = |pages| {
            Some((memory_grow::<0>(pages), pages)).filter(|&(first, _)| first != usize::MAX)
        };
        let (first, pages) = grow(needed.max(memory_size::<0>() / 8))
            .or_else(|| grow(needed))
            .ok_or(())?;
        let start = (first * PAGE) as *mut u8;
        let end = (first + pages).saturating_mul(PAGE) as *mut u8;
        // SAFETY: nothing else knows of these pages, and `old` is the end of Talc's heap.
        talc.source.end = match talc.source.end.filter(|old| old.as_ptr() == start) {
            Some(old) => Some(unsafe { talc.extend(old, end) }),
            None => unsafe { talc.claim(start, pages * PAGE) },
        };
        talc.source.end.map(drop).ok_or(())
    }
}
