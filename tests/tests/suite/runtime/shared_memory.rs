//! Shared virtual memory.

use ferrocl::prelude::*;
use ferrocl::{Indirect, Result, Version};
use ferrocl_tests::{Capability, scoped};

use super::{add, another_queue, kernel, refused, works_or_is_named};

/// Runs `test` on four zeros of each kind that the driver has.
fn for_each_kind(test: impl Fn(Buffer<u32>) -> Result<()>) {
    let kinds = [
        (Svm::Coarse, Capability::SvmCoarse),
        (Svm::Fine, Capability::SvmFine),
        (Svm::FineAtomics, Capability::SvmAtomics),
        (Svm::System, Capability::SvmSystem),
    ];
    scoped(|| {
        for (kind, has) in kinds {
            println!("{kind:?}");
            let outcome = Buffer::svm(4, kind).map(|shared| {
                assert_eq!(shared.svm_kind(), Some(kind));
                test(shared).unwrap();
            });
            works_or_is_named(has, outcome, "shared virtual memory");
        }
        Ok(())
    });
}

#[test]
fn shared_memory_works_as_any_buffer_does() {
    for_each_kind(|mut shared| {
        assert_eq!(shared.to_vec()?, [0; 4]);
        shared.write(&[1, 2, 3, 4])?;
        add(&mut shared.slice_mut(1..)?, 10)?;
        shared.slice_mut(3..)?.fill(5)?;
        let address = shared.address()?;
        shared.with_mapped_mut(|numbers| {
            assert_eq!((numbers.as_ptr().addr() as u64, &*numbers), (address, &[1, 12, 13, 5][..]));
            numbers[0] = 9;
        })?;
        let mut twin = Buffer::svm(4, Svm::Coarse)?;
        twin.copy_from(&shared)?;
        let mut ordinary = twin.to_buffer()?;
        add(&mut ordinary, 1)?;
        shared.copy_from(&ordinary)?;
        assert_eq!(shared.to_vec_async()?.wait()?, [10, 13, 14, 6]);
        Ok(())
    });
}

#[test]
fn a_kernel_follows_a_stored_pointer() {
    for_each_kind(|mut shared| {
        let (follow, pointer) =
            (kernel("follow")?, Buffer::from_slice(&[shared.slice(2..)?.address()?])?);
        // SAFETY: the pointer is to an element of the buffer that is named as written.
        unsafe {
            refused(
                follow.launch(1, (&pointer, 1u32, Indirect(&pointer))),
                &["shared virtual memory"],
            );
            follow.launch(1, (&pointer, 77u32, Indirect(&mut shared)))?;
        }
        assert_eq!(shared.to_vec()?, [0, 0, 77, 0]);
        refused(pointer.address(), &["svm"]);
        Ok(())
    });
}

#[test]
fn shared_memory_migrates() {
    for_each_kind(|mut shared| {
        shared.fill(3)?;
        works_or_is_named(
            Capability::Version(Version::V2_1),
            Queue::current()?.migrate(&shared),
            "migrating",
        );
        assert_eq!(shared.to_vec()?, [3; 4]);
        Ok(())
    });
}

#[test]
fn shared_memory_dropped_in_use_is_freed_only_afterwards() {
    for_each_kind(|mut shared| {
        let (queue, kind) = (Queue::current()?, shared.svm_kind().unwrap());
        let (user, bystander) =
            (another_queue(QueueProperties::empty())?, another_queue(QueueProperties::empty())?);
        shared.fill(6)?;
        let gate = UserEvent::new(queue.context())?;
        let read = user.after(&[&gate]).to_vec_async(&shared)?;
        drop(shared);
        let mut newcomer = bystander.svm(4, kind)?;
        bystander.write(&mut newcomer, &[1u32; 4])?;
        gate.complete()?;
        assert_eq!(read.wait()?, [6; 4]);
        queue.finish()
    });
}

#[test]
fn one_kernel_takes_shared_memory_and_ordinary_buffers_in_turn() {
    for_each_kind(|mut shared| {
        let (add, mut ordinary) = (kernel("add")?, Buffer::<u32>::zeros(4)?);
        for _ in 0..2 {
            for numbers in [&mut shared, &mut ordinary] {
                // SAFETY: each work-item changes its own element.
                unsafe { add.launch(4, (numbers, 1u32))? };
            }
        }
        assert_eq!((shared.to_vec()?, ordinary.to_vec()?), (vec![2; 4], vec![2; 4]));
        Ok(())
    });
}
