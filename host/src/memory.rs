//! The component's memory on Linux. Faulting in fresh pages is half of a short call, so the pages of one call are
//! zeroed and used for the next.

#![allow(unsafe_code)]

use std::ffi::c_void;
use std::ptr;
use std::sync::{Mutex, PoisonError};

use rustix::io::Result;
use rustix::mm::{self, Advice, MapFlags, MprotectFlags, ProtFlags};
use wasmtime::{LinearMemory, MemoryCreator, MemoryType};

/// A memory that grew past this goes back to the system, so that one large input does not stay resident.
const MAX_KEPT_BYTES: usize = 2 << 20;
/// The end of a new memory holds the component's data and the used end of its stack, which every call touches.
const TOUCHED_BYTES: usize = 320 << 10;

static SPARE: Mutex<Option<Mapping>> = Mutex::new(None);

fn swap_spare(mapping: Option<Mapping>) -> Option<Mapping> {
    let mut spare = SPARE.lock().unwrap_or_else(PoisonError::into_inner);
    std::mem::replace(&mut spare, mapping)
}

/// A guard, then `capacity` bytes of which the first `size` are accessible, then another guard.
struct Mapping {
    start: *mut c_void,
    guard: usize,
    capacity: usize,
    size: usize,
}

// SAFETY: it owns its pages, as a `Vec` does.
unsafe impl Send for Mapping {}
unsafe impl Sync for Mapping {}

impl Mapping {
    fn new(guard: usize, capacity: usize, size: usize) -> Result<Self> {
        let (length, flags) = (
            capacity + 2 * guard,
            MapFlags::PRIVATE | MapFlags::NORESERVE,
        );
        // SAFETY: the system chooses an unused address.
        let start =
            unsafe { mm::mmap_anonymous(ptr::null_mut(), length, ProtFlags::empty(), flags)? };
        let mut mapping = Self {
            start,
            guard,
            capacity,
            size: 0,
        };
        mapping.resize(size)?;
        let touched = TOUCHED_BYTES.min(size);
        // SAFETY: the range is accessible, and its contents do not change. An old kernel refuses, which only costs time.
        let _ = unsafe {
            mm::madvise(
                mapping.at(size - touched),
                touched,
                Advice::LinuxPopulateWrite,
            )
        };
        Ok(mapping)
    }

    /// As good as new.
    fn cleared(mut self, size: usize) -> Result<Self> {
        let seldom_touched = size.min(self.size).saturating_sub(TOUCHED_BYTES);
        // SAFETY: both ranges are accessible, and no instance has them any more. Pages that are given up read as zeros.
        unsafe {
            mm::madvise(self.at(0), seldom_touched, Advice::LinuxDontNeed)?;
            let kept = self.at(seldom_touched).cast::<u8>();
            kept.write_bytes(0, self.size - seldom_touched);
        }
        self.resize(size)?;
        Ok(self)
    }

    fn at(&self, offset: usize) -> *mut c_void {
        self.start.wrapping_byte_add(self.guard + offset)
    }

    /// The compiled code relies on a fault for an access between `size` and the end of the guard.
    fn resize(&mut self, size: usize) -> Result<()> {
        if size > self.capacity {
            return Err(rustix::io::Errno::NOMEM);
        }
        let access = if size > self.size {
            MprotectFlags::READ | MprotectFlags::WRITE
        } else {
            MprotectFlags::empty()
        };
        // SAFETY: the range is within the mapping, and nothing refers to it.
        unsafe {
            mm::mprotect(
                self.at(size.min(self.size)),
                size.abs_diff(self.size),
                access,
            )?
        };
        self.size = size;
        Ok(())
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: this is the whole mapping, and it has no other owner.
        let _ = unsafe { mm::munmap(self.start, self.capacity + 2 * self.guard) };
    }
}

/// A mapping that an instance has. It is `None` only while it is dropped.
struct Lent(Option<Mapping>);

// SAFETY: the mapping never moves, and all of it past `size` faults.
unsafe impl LinearMemory for Lent {
    fn byte_size(&self) -> usize {
        self.0.as_ref().map_or(0, |it| it.size)
    }

    fn byte_capacity(&self) -> usize {
        self.0.as_ref().map_or(0, |it| it.capacity)
    }

    fn grow_to(&mut self, size: usize) -> wasmtime::Result<()> {
        Ok(self.0.iter_mut().try_for_each(|it| it.resize(size))?)
    }

    fn as_ptr(&self) -> *mut u8 {
        self.0
            .as_ref()
            .map_or(ptr::null_mut(), |it| it.at(0).cast())
    }
}

impl Drop for Lent {
    fn drop(&mut self) {
        swap_spare(self.0.take().filter(|it| it.size <= MAX_KEPT_BYTES));
    }
}

pub struct Recycler;

// SAFETY: each memory is all zeros, has the reservation and the guards that were asked for, and has one owner.
unsafe impl MemoryCreator for Recycler {
    fn new_memory(
        &self,
        _: MemoryType,
        size: usize,
        _: Option<usize>,
        capacity: Option<usize>,
        guard: usize,
    ) -> std::result::Result<Box<dyn LinearMemory>, String> {
        let capacity = capacity.unwrap_or(size);
        let spare = swap_spare(None).filter(|it| (it.guard, it.capacity) == (guard, capacity));
        let cleared = spare.and_then(|spare| spare.cleared(size).ok());
        let mapping = cleared.map_or_else(|| Mapping::new(guard, capacity, size), Ok);
        let mapping =
            mapping.map_err(|error| format!("cannot map the component's memory: {error}"))?;
        Ok(Box::new(Lent(Some(mapping))))
    }
}

#[cfg(test)]
mod tests {
    use std::os::fd::AsRawFd;

    use super::*;

    const PAGE: usize = 64 << 10;
    const INITIAL: usize = 20 * PAGE;

    fn bytes(mapping: &mut Mapping) -> &mut [u8] {
        unsafe { std::slice::from_raw_parts_mut(mapping.at(0).cast(), mapping.size) }
    }

    /// The kernel gives an error where a read of our own would fault.
    fn is_accessible(address: *mut c_void) -> bool {
        let (_reader, writer) = std::io::pipe().unwrap();
        unsafe { libc::write(writer.as_raw_fd(), address, 1) == 1 }
    }

    #[test]
    fn a_call_finds_nothing_of_the_last_one() {
        let mut used = Mapping::new(PAGE, 32 * PAGE, INITIAL).unwrap();
        used.resize(24 * PAGE).unwrap();
        bytes(&mut used).fill(0xff);

        let mut next = used.cleared(INITIAL).unwrap();
        assert!(is_accessible(next.at(INITIAL - 1)));
        assert!(!is_accessible(next.at(INITIAL)));
        next.resize(32 * PAGE).unwrap();
        assert!(bytes(&mut next).iter().all(|byte| *byte == 0));
    }

    #[test]
    fn a_full_memory_keeps_both_guards() {
        let mut full = Mapping::new(PAGE, INITIAL, INITIAL).unwrap();
        assert!(full.resize(INITIAL + PAGE).is_err());
        assert!(!is_accessible(full.at(0).wrapping_byte_sub(1)));
        assert!(!is_accessible(full.at(INITIAL)));
    }
}
