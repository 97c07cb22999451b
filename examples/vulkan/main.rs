//! Vulkan and OpenCL take turns on one buffer, with no copy, and no wait on the host in between.
//!
//! In each frame Vulkan fills the buffer, a kernel adds to it, and Vulkan copies it out.

#[cfg(unix)]
mod vulkan;

#[cfg(not(unix))]
fn main() {
    println!("this example shares by file descriptor");
}

#[cfg(unix)]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    use ferrocl::prelude::*;
    use ferrocl::sharing::ExternalHandle::OpaqueFd;

    const LEN: usize = 1 << 22;
    const FRAMES: u32 = 20;
    const SOURCE: &str =
        "kernel void ramp(global uint* x) { x[get_global_id(0)] += get_global_id(0); }";

    try_with_default(|| {
        let queue = Queue::current()?;
        let (device, name) = (queue.device(), queue.device().name()?);
        for extension in ["cl_khr_external_memory_opaque_fd", "cl_khr_external_semaphore_opaque_fd"]
        {
            if !device.has_extension(extension) {
                println!("skipped: `{name}` lacks {extension}");
                return Ok(());
            }
        }
        let vulkan = vulkan::Vulkan::on_device(device.uuid()?.0, LEN)?;
        let ramp = Program::build(SOURCE)?.kernel("ramp")?;
        // SAFETY: Vulkan exported these on the same device. In each frame it writes all of the memory,
        // and then leaves it alone from signalling `filled` until it has waited for `changed`.
        let (mut numbers, filled, changed) = unsafe {
            (
                queue.import_buffer::<u32>(
                    OpaqueFd(vulkan.export_memory()?),
                    LEN,
                    MemFlags::READ_WRITE,
                )?,
                queue.import_semaphore(OpaqueFd(vulkan.export_semaphore(vulkan.filled)?))?,
                queue.import_semaphore(OpaqueFd(vulkan.export_semaphore(vulkan.changed)?))?,
            )
        };

        for frame in 0..FRAMES {
            vulkan.fill(1000 * frame)?;

            queue.wait_semaphores(&[&filled])?;
            // SAFETY: each work-item changes its own element.
            queue.with_acquired(&mut numbers, |numbers| unsafe { ramp.launch(LEN, numbers) })?;
            queue.signal_semaphores(&[&changed])?;

            assert!(vulkan.read()?.into_iter().eq((1000 * frame..).take(LEN)), "frame {frame}");
        }
        queue.finish()?;
        println!(
            "{FRAMES} frames of {LEN} numbers went from Vulkan through OpenCL and back on `{name}`"
        );
        Ok(())
    })
}
