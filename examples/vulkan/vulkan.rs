//! The Vulkan side: a buffer and two semaphores that can be exported, and a buffer to read into.

use std::error::Error;
use std::os::fd::{FromRawFd, OwnedFd};

use ash::{Device, Entry, Instance, khr, vk};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const MEMORY_FD: vk::ExternalMemoryHandleTypeFlags = vk::ExternalMemoryHandleTypeFlags::OPAQUE_FD;
const SEMAPHORE_FD: vk::ExternalSemaphoreHandleTypeFlags =
    vk::ExternalSemaphoreHandleTypeFlags::OPAQUE_FD;

pub struct Vulkan {
    /// Signalled by `fill`.
    pub filled: vk::Semaphore,
    /// Waited for by `read`.
    pub changed: vk::Semaphore,
    len: usize,
    shared: (vk::Buffer, vk::DeviceMemory),
    readable: (vk::Buffer, vk::DeviceMemory),
    pool: vk::CommandPool,
    family: u32,
    queue: vk::Queue,
    device: Device,
    instance: Instance,
    _loader: Entry,
}

impl Vulkan {
    /// Buffers of `len` words, on the device that OpenCL knows by `uuid`.
    pub fn on_device(uuid: [u8; 16], len: usize) -> Result<Self> {
        // SAFETY: each call gets objects that the calls before it have made, as Vulkan 1.1 asks.
        unsafe {
            let loader = Entry::load()?;
            let version = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_1);
            let instance = loader.create_instance(
                &vk::InstanceCreateInfo::default().application_info(&version),
                None,
            )?;
            let is_same = |&gpu: &vk::PhysicalDevice| {
                let mut ids = vk::PhysicalDeviceIDProperties::default();
                let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut ids);
                instance.get_physical_device_properties2(gpu, &mut all);
                ids.device_uuid == uuid
            };
            let gpu = instance.enumerate_physical_devices()?.into_iter().find(is_same);
            let gpu = gpu.ok_or("Vulkan does not have OpenCL's device")?;
            let families = instance.get_physical_device_queue_family_properties(gpu);
            let family =
                families.iter().position(|each| each.queue_flags.contains(vk::QueueFlags::COMPUTE));
            let family = family.ok_or("the device has no compute queue")? as u32;

            let queues = [vk::DeviceQueueCreateInfo::default()
                .queue_family_index(family)
                .queue_priorities(&[1.0])];
            let extensions =
                [khr::external_memory_fd::NAME.as_ptr(), khr::external_semaphore_fd::NAME.as_ptr()];
            let info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_extension_names(&extensions);
            let device = instance.create_device(gpu, &info, None)?;

            let types = instance.get_physical_device_memory_properties(gpu);
            let semaphore = || {
                let mut export =
                    vk::ExportSemaphoreCreateInfo::default().handle_types(SEMAPHORE_FD);
                device.create_semaphore(
                    &vk::SemaphoreCreateInfo::default().push_next(&mut export),
                    None,
                )
            };
            Ok(Self {
                filled: semaphore()?,
                changed: semaphore()?,
                len,
                shared: buffer(&device, &types, len, true)?,
                readable: buffer(&device, &types, len, false)?,
                pool: device.create_command_pool(
                    &vk::CommandPoolCreateInfo::default().queue_family_index(family),
                    None,
                )?,
                family,
                queue: device.get_device_queue(family, 0),
                device,
                instance,
                _loader: loader,
            })
        }
    }

    pub fn export_memory(&self) -> Result<OwnedFd> {
        let info = vk::MemoryGetFdInfoKHR::default().memory(self.shared.1).handle_type(MEMORY_FD);
        let functions = khr::external_memory_fd::Device::new(&self.instance, &self.device);
        // SAFETY: the memory was made for export, and the descriptor is new.
        Ok(unsafe { OwnedFd::from_raw_fd(functions.get_memory_fd(&info)?) })
    }

    pub fn export_semaphore(&self, semaphore: vk::Semaphore) -> Result<OwnedFd> {
        let info =
            vk::SemaphoreGetFdInfoKHR::default().semaphore(semaphore).handle_type(SEMAPHORE_FD);
        let functions = khr::external_semaphore_fd::Device::new(&self.instance, &self.device);
        // SAFETY: the semaphore was made for export, and the descriptor is new.
        Ok(unsafe { OwnedFd::from_raw_fd(functions.get_semaphore_fd(&info)?) })
    }

    /// Starts to fill the shared buffer, hands it to OpenCL and signals `filled`.
    pub fn fill(&self, value: u32) -> Result<()> {
        let signals = [self.filled];
        // SAFETY: the commands are being recorded, and the buffer is a transfer's target.
        self.submit(vk::SubmitInfo::default().signal_semaphores(&signals), |commands| unsafe {
            self.device.cmd_fill_buffer(commands, self.shared.0, 0, vk::WHOLE_SIZE, value);
            self.barrier(commands, self.shared.0, self.family, vk::QUEUE_FAMILY_EXTERNAL);
        })
    }

    /// What the shared buffer holds once `changed` is signalled.
    pub fn read(&self) -> Result<Vec<u32>> {
        let (waits, stages) = ([self.changed], [vk::PipelineStageFlags::ALL_COMMANDS]);
        let all = [vk::BufferCopy::default().size(4 * self.len as u64)];
        // SAFETY: both buffers have `len` words, and the host reads its own once the queue is idle.
        unsafe {
            self.submit(
                vk::SubmitInfo::default().wait_semaphores(&waits).wait_dst_stage_mask(&stages),
                |commands| {
                    self.barrier(commands, self.shared.0, vk::QUEUE_FAMILY_EXTERNAL, self.family);
                    self.device.cmd_copy_buffer(commands, self.shared.0, self.readable.0, &all);
                    self.barrier(commands, self.readable.0, self.family, self.family);
                },
            )?;
            self.device.queue_wait_idle(self.queue)?;
            let start =
                self.device.map_memory(self.readable.1, 0, vk::WHOLE_SIZE, Default::default())?;
            let words = std::slice::from_raw_parts(start.cast::<u32>(), self.len).to_vec();
            self.device.unmap_memory(self.readable.1);
            Ok(words)
        }
    }

    fn submit(
        &self,
        info: vk::SubmitInfo<'_>,
        record: impl FnOnce(vk::CommandBuffer),
    ) -> Result<()> {
        let one = vk::CommandBufferAllocateInfo::default()
            .command_pool(self.pool)
            .command_buffer_count(1);
        // SAFETY: the command buffer is new, and lasts as long as its pool.
        unsafe {
            let commands = self.device.allocate_command_buffers(&one)?;
            self.device.begin_command_buffer(commands[0], &Default::default())?;
            record(commands[0]);
            self.device.end_command_buffer(commands[0])?;
            Ok(self.device.queue_submit(
                self.queue,
                &[info.command_buffers(&commands)],
                vk::Fence::null(),
            )?)
        }
    }

    /// Makes earlier writes to `buffer` visible, and passes it from one queue family to another.
    unsafe fn barrier(&self, commands: vk::CommandBuffer, buffer: vk::Buffer, from: u32, to: u32) {
        let barrier = vk::BufferMemoryBarrier::default()
            .buffer(buffer)
            .size(vk::WHOLE_SIZE)
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(vk::AccessFlags::MEMORY_READ)
            .src_queue_family_index(from)
            .dst_queue_family_index(to);
        let before = vk::PipelineStageFlags::ALL_COMMANDS;
        let after = if from == to { vk::PipelineStageFlags::HOST } else { before };
        // SAFETY: the caller is recording `commands`.
        unsafe {
            self.device.cmd_pipeline_barrier(
                commands,
                before,
                after,
                Default::default(),
                &[],
                &[barrier],
                &[],
            )
        };
    }
}

/// `len` words: on the device and for export, or else where the host can read them.
fn buffer(
    device: &Device,
    types: &vk::PhysicalDeviceMemoryProperties,
    len: usize,
    is_shared: bool,
) -> Result<(vk::Buffer, vk::DeviceMemory)> {
    use vk::MemoryPropertyFlags as Flags;
    let (handles, wanted) = match is_shared {
        true => (MEMORY_FD, Flags::DEVICE_LOCAL),
        false => (Default::default(), Flags::HOST_VISIBLE | Flags::HOST_COHERENT),
    };
    let mut external = vk::ExternalMemoryBufferCreateInfo::default().handle_types(handles);
    let usage = vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
    let info =
        vk::BufferCreateInfo::default().size(4 * len as u64).usage(usage).push_next(&mut external);
    // SAFETY: the memory is of a type and size that the buffer asks for.
    unsafe {
        let buffer = device.create_buffer(&info, None)?;
        let needs = device.get_buffer_memory_requirements(buffer);
        let suits = |&index: &u32| {
            needs.memory_type_bits >> index & 1 == 1
                && types.memory_types[index as usize].property_flags.contains(wanted)
        };
        let index = (0..types.memory_type_count).find(suits).ok_or("no type of memory suits")?;
        let mut export = vk::ExportMemoryAllocateInfo::default().handle_types(handles);
        let info =
            vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        let memory = device.allocate_memory(&info.push_next(&mut export), None)?;
        device.bind_buffer_memory(buffer, memory, 0)?;
        Ok((buffer, memory))
    }
}

impl Drop for Vulkan {
    fn drop(&mut self) {
        // SAFETY: the device is idle first, and each object goes before what it was made from.
        unsafe {
            _ = self.device.device_wait_idle();
            self.device.destroy_command_pool(self.pool, None);
            self.device.destroy_semaphore(self.filled, None);
            self.device.destroy_semaphore(self.changed, None);
            for (buffer, memory) in [self.shared, self.readable] {
                self.device.destroy_buffer(buffer, None);
                self.device.free_memory(memory, None);
            }
            self.device.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}
