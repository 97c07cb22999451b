//! Making, reading, writing, slicing, filling and mapping buffers.

use std::sync::Arc;
use std::sync::mpsc::channel;

use ferrocl::constants::ErrorCode;
use ferrocl::prelude::*;
use ferrocl::{FromStart, MemOptions, Version};
use ferrocl_tests::{Capability, PATIENCE, Rng, block_on, device, scoped};

use super::{add, kernel, refused, works_or_is_named};

#[test]
fn data_comes_back_as_it_was_written() {
    scoped(|| {
        for len in [1, 3, 1000, 70_001] {
            let mut data = Rng::new(len as u64).vec(len, Rng::u32);
            let mut numbers = Buffer::from_slice(&data)?;
            assert_eq!(numbers.to_vec()?, data);
            data.reverse();
            numbers.write(&data)?;
            let mut out = vec![0; len];
            numbers.to_buffer()?.read(&mut out)?;
            assert_eq!((out, numbers.get(len - 1)?), (data.clone(), data[len - 1]));
        }
        Ok(())
    });
}

#[test]
fn a_slice_of_another_length_is_refused_with_both_lengths() {
    scoped(|| {
        let mut numbers = Buffer::from_slice(&[1u8; 10])?;
        refused(numbers.read(&mut [0; 7]), &["10", "7"]);
        refused(numbers.write(&[0; 11]), &["10", "11"]);
        refused(numbers.copy_from(&Buffer::zeros(3)?), &["10", "3"]);
        let kept = numbers.write_async(vec![9; 4]).unwrap_err();
        assert_eq!(kept.value, [9; 4]);
        refused(numbers.read_async(vec![0; 4]), &["10", "4"]);
        refused(numbers.slice(4..11), &["4..11", "10"]);
        refused(numbers.slice(..=usize::MAX), &["18446744073709551616"]);
        refused(numbers.get(10), &["10"]);
        refused(numbers.split_at_mut(11), &["11"]);
        assert_eq!(numbers.to_vec()?, [1; 10]);
        Ok(())
    });
}

#[test]
fn a_buffer_past_the_allocation_limit_is_refused() {
    scoped(|| {
        let limit = device().max_mem_alloc_size()?;
        for len in [limit as usize / 4 + 1, usize::MAX / 4 + 2, usize::MAX] {
            let error = refused(Buffer::<u32>::zeros(len), &[&len.to_string(), &limit.to_string()]);
            assert_eq!(error.code(), Some(ErrorCode::InvalidBufferSize));
        }
        Ok(())
    });
}

#[test]
fn empty_buffers_are_no_ops_everywhere() {
    scoped(|| {
        let (mut empty, other) = (Buffer::<u32>::zeros(0)?, Buffer::from_slice(&[])?);
        empty.write(&[])?;
        empty.read(&mut [])?;
        empty.fill(3)?;
        empty.copy_from(&other)?;
        add(&mut empty, 1)?;
        assert_eq!(empty.with_mapped_mut(|none| none.len())?, 0);
        assert_eq!(empty.write_async(Vec::new())?.wait()?, empty.to_vec_async()?.wait()?);
        assert!(empty.is_empty() && Buffer::<u8>::from_vec(Vec::new())?.to_vec()?.is_empty());
        let mut full = Buffer::from_slice(&[1, 2])?;
        add(&mut full.slice_mut(1..1)?, 1)?;
        assert_eq!(full.to_vec()?, [1, 2]);
        Ok(())
    });
}

#[test]
fn a_range_is_read_written_filled_and_copied_alone() {
    scoped(|| {
        let mut numbers = Buffer::from_slice(&[0u16, 1, 2, 3, 4, 5, 6])?;
        numbers.slice_mut(1..3)?.write(&[10, 20])?;
        numbers.slice_mut(3..)?.slice_mut(1..2)?.fill(40)?;
        let (front, mut back) = numbers.split_at_mut(5)?;
        back.copy_from(&*front.slice(1..=2)?)?;
        assert_eq!((back.offset(), back.len()), (5, 2));
        assert_eq!(numbers.to_vec()?, [0, 10, 20, 3, 40, 10, 20]);
        numbers.truncate(2);
        assert_eq!(numbers.to_vec()?, [0, 10]);
        Ok(())
    });
}

#[test]
fn both_halves_of_a_buffer_go_to_one_kernel() {
    scoped(|| {
        let half = device().mem_base_addr_align()? as usize / 32;
        let mut numbers = Buffer::from_slice(&Vec::from_iter(0..2 * half as u32))?;
        let (mut front, back) = numbers.split_at_mut(half)?;
        assert_eq!(back.info()?.offset()?, half * 4);
        // SAFETY: each work-item touches its own element of each half.
        unsafe { kernel("move")?.launch(half, (&back, &mut front))? };
        add(&mut front, 1)?;
        let expected = (half + 1..=2 * half).chain(half..2 * half).map(|n| n as u32);
        assert_eq!(numbers.to_vec()?, Vec::from_iter(expected));
        Ok(())
    });
}

#[test]
fn a_misaligned_slice_is_refused_as_a_sub_buffer_and_passed_from_the_start() {
    scoped(|| {
        let mut numbers = Buffer::<u32>::zeros(4)?;
        let mut middle = numbers.slice_mut(1..3)?;
        let error = refused(add(&mut middle, 1), &["`add`", "byte 4", "FromStart"]);
        assert_eq!(error.code(), Some(ErrorCode::MisalignedSubBufferOffset));
        let start = middle.offset() as u64;
        // SAFETY: each work-item changes its own element of the slice.
        unsafe { kernel("add_from")?.launch(2, (FromStart(&mut middle), start, 7u32))? };
        assert_eq!(numbers.to_vec()?, [0, 7, 7, 0]);
        Ok(())
    });
}

#[test]
fn a_cast_sees_the_same_bytes() {
    scoped(|| {
        let mut floats = Buffer::from_slice(&[1.0f32, -2.0, 0.0])?;
        assert_eq!(floats.cast::<u32>()?.get(0)?, 1.0f32.to_bits());
        floats.cast_mut::<u8>()?.slice_mut(8..)?.write(&3.0f32.to_ne_bytes())?;
        refused(floats.cast::<u64>(), &["12 bytes", "u64"]);
        refused(floats.slice(1..)?.cast::<u64>(), &["at byte 4"]);
        let floats = floats.into_cast::<u64>().unwrap_err().value;
        assert_eq!(floats.into_cast::<u32>()?.to_vec()?, [1.0f32, -2.0, 3.0].map(f32::to_bits));
        Ok(())
    });
}

#[test]
fn a_fill_works_for_any_element_size() {
    #[derive(Clone, Copy, Debug, PartialEq, ClType)]
    #[repr(C)]
    struct Body {
        mass: f32,
        position: Float3,
        id: u32,
    }
    #[derive(Clone, Copy, Debug, PartialEq, ClType)]
    #[repr(C)]
    struct Odd {
        bytes: [u8; 3],
    }
    fn check<T: ClType + PartialEq + std::fmt::Debug>(first: T, second: T) -> ferrocl::Result<()> {
        for len in [1, 2, 30_001] {
            let mut buffer = Buffer::filled(len + 1, first)?;
            buffer.slice_mut(1..)?.fill(second)?;
            assert_eq!(buffer.to_vec()?, [vec![first], vec![second; len]].concat());
        }
        Ok(())
    }
    assert_eq!(size_of::<Body>(), 48);
    scoped(|| {
        let body = |id| Body { mass: 2.0, position: [1.0, 2.0, 3.0].into(), id };
        check(body(1), body(2))?;
        check(Odd { bytes: [1, 2, 3] }, Odd { bytes: [4, 5, 6] })?;
        check(Long16::from([1; 16]), Long16::from([-1; 16]))?;
        check(1u8, 2)
    });
}

#[test]
fn a_mapping_shows_earlier_work_and_later_work_sees_it() {
    scoped(|| {
        let mut numbers = Buffer::from_slice(&[1, 2, 3, 4])?;
        add(&mut numbers, 1)?;
        numbers.slice_mut(1..)?.with_mapped_mut(|part| part.reverse())?;
        add(&mut numbers, 1)?;
        let both =
            numbers.with_mapped(|outer| numbers.with_mapped(|inner| [outer, inner].concat()))??;
        assert_eq!(both, [3, 6, 5, 4, 3, 6, 5, 4]);
        Ok(())
    });
}

#[test]
fn non_blocking_transfers_keep_program_order_and_return_their_owner() {
    scoped(|| {
        let mut numbers = Buffer::<u32>::zeros(3)?;
        let written = numbers.write_async(Arc::<[u32]>::from([1, 2, 3]))?;
        let before = numbers.read_async([0; 3])?;
        add(&mut numbers, 10)?;
        let after = numbers.to_vec_async()?;
        assert_eq!(block_on(after)?, [11, 12, 13]);
        assert_eq!((before.wait()?, &*block_on(written)?), ([1, 2, 3], &[1, 2, 3][..]));
        Ok(())
    });
}

#[test]
fn a_vector_becomes_a_buffers_storage() {
    scoped(|| {
        let data = vec![1u32; 1000];
        let address = data.as_ptr().addr();
        let mut numbers = Buffer::from_vec(data)?;
        add(&mut numbers, 1)?;
        assert_eq!(
            numbers.with_mapped(|all| (all.as_ptr().addr(), all.to_vec()))?,
            (address, vec![2; 1000])
        );
        // Freed while a kernel may still be using it.
        add(&mut numbers, 1)
    });
}

#[test]
fn pinned_memory_is_a_slice_that_transfers() {
    scoped(|| {
        let mut pinned = Pinned::<Long16>::zeros(100)?;
        assert!(pinned.as_ptr().is_aligned() && pinned.iter().all(|v| *v == Long16::default()));
        pinned[99] = [7; 16].into();
        let buffer = Buffer::from_slice(&pinned)?;
        let back = buffer.read_async(Pinned::zeros(100)?)?.wait()?;
        assert_eq!(*back, *pinned);
        assert!(Pinned::<u8>::zeros(0)?.is_empty());
        Ok(())
    });
}

#[test]
fn memory_flags_are_set_and_enforced() {
    scoped(|| {
        let flags = MemFlags::READ_ONLY | MemFlags::HOST_NO_ACCESS;
        let mut table = Buffer::from_slice_with(&[4u32, 5], &MemOptions::new(flags))?;
        assert!(table.info()?.flags()?.contains(flags));
        refused(table.to_vec(), &["HOST_NO_ACCESS"]);
        refused(table.write(&[0, 0]), &["HOST_NO_ACCESS"]);
        refused(table.with_mapped(|_| ()), &["HOST_NO_ACCESS"]);
        refused(add(&mut table, 1), &["READ_ONLY"]);
        assert_eq!(table.to_buffer()?.to_vec()?, [4, 5]);

        let reachable = MemOptions::new(MemFlags::ALLOC_HOST_PTR | MemFlags::HOST_READ_ONLY);
        assert_eq!(Buffer::<u8>::zeros_with(3, &reachable)?.to_vec()?, [0; 3]);
        refused(
            Buffer::<u8>::zeros_with(1, &MemOptions::new(MemFlags::USE_HOST_PTR)),
            &["from_vec"],
        );
        refused(
            Buffer::<u8>::zeros_with(
                1,
                &MemOptions::new(MemFlags::READ_ONLY | MemFlags::WRITE_ONLY),
            ),
            &["exclude"],
        );

        // SAFETY: there is no property to vouch for.
        let with_properties = unsafe { MemOptions::default().with_properties(&[]) };
        let read = Buffer::from_slice_with(&[6u8], &with_properties)
            .map(|b| assert_eq!(b.to_vec().unwrap(), [6]));
        works_or_is_named(Capability::Version(Version::V3_0), read, "memory properties");
        Ok(())
    });
}

#[test]
fn migration_keeps_the_contents_or_zeroes_them() {
    scoped(|| {
        let (queue, mut numbers) = (Queue::current()?, Buffer::from_slice(&[1u8, 2])?);
        queue.migrate_to_host(&numbers)?;
        queue.migrate(&numbers)?;
        assert_eq!(numbers.to_vec()?, [1, 2]);
        queue.migrate_zeroed(&mut numbers)?;
        assert_eq!(numbers.to_vec()?, [0, 0]);
        Ok(())
    });
}

#[test]
fn the_destructor_callback_runs_once_the_buffer_is_gone() {
    let (sender, destroyed) = channel();
    scoped(|| {
        let numbers = Buffer::<u8>::zeros(64)?;
        numbers.on_destroy(move || sender.send(()).unwrap())?;
        Queue::current()?.finish()?;
        assert!(destroyed.try_recv().is_err());
        drop(numbers);
        destroyed.recv_timeout(PATIENCE).unwrap();
        Ok(())
    });
}
