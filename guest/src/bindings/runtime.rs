//! What `std` would provide. Going without it keeps every `wasi:` import out of the component.

#[global_allocator]
static ALLOCATOR: dlmalloc::GlobalDlmalloc = dlmalloc::GlobalDlmalloc;

// For `memcmp`.
#[link(name = "c")]
unsafe extern "C" {}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}

/// How the host allocates in the component's memory. On WASI 0.2, wit-bindgen leaves this to `std`.
#[cfg(target_env = "p2")]
#[unsafe(no_mangle)]
unsafe extern "C" fn cabi_realloc(
    old: *mut u8,
    old_size: usize,
    align: usize,
    new_size: usize,
) -> *mut u8 {
    use alloc::alloc::{Layout, alloc, realloc};

    // SAFETY: the canonical ABI passes a valid alignment, and `old` from an earlier call when `old_size` is not 0.
    let new = unsafe {
        match (old_size, new_size) {
            (_, 0) => align as *mut u8,
            (0, _) => alloc(Layout::from_size_align_unchecked(new_size, align)),
            _ => realloc(
                old,
                Layout::from_size_align_unchecked(old_size, align),
                new_size,
            ),
        }
    };
    assert!(!new.is_null());
    new
}
