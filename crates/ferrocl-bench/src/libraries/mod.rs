//! The Rust libraries behind one trait, so that each case is written once.

mod ferrocl;
mod ocl;
mod opencl3;
mod raw;

pub use self::ferrocl::{Explicit, Scoped};
pub use self::ocl::Ocl;
pub use self::opencl3::Opencl3;
pub use self::raw::Raw;
use crate::Result;

/// A library with a context and a queue of its own, used as its documentation advises.
///
/// Buffers hold `u32`s. Callers give slices of a buffer's length, and no `len` beyond it.
pub trait Library {
    type Buffer;
    type Kernel;

    /// A new buffer, made in the library's ordinary way.
    fn allocate(&self, len: usize) -> Result<Self::Buffer>;

    fn write(&self, buffer: &mut Self::Buffer, data: &[u32]) -> Result;

    fn read(&self, buffer: &Self::Buffer, data: &mut [u32]) -> Result;

    fn copy(&self, from: &Self::Buffer, to: &mut Self::Buffer, len: usize) -> Result;

    fn fill(&self, buffer: &mut Self::Buffer, value: u32, len: usize) -> Result;

    /// The kernel `affine` of `source`.
    fn build(&self, source: &str) -> Result<Self::Kernel>;

    /// Sets four arguments and enqueues one step of `affine`, from `x` to `y`.
    fn launch(
        &self,
        kernel: &Self::Kernel,
        len: usize,
        x: &Self::Buffer,
        y: &mut Self::Buffer,
    ) -> Result;

    fn finish(&self) -> Result;

    fn upload(&self, data: &[u32]) -> Result<Self::Buffer> {
        let mut buffer = self.allocate(data.len())?;
        self.write(&mut buffer, data)?;
        Ok(buffer)
    }

    fn download(&self, buffer: &Self::Buffer, len: usize) -> Result<Vec<u32>> {
        let mut data = vec![0; len];
        self.read(buffer, &mut data)?;
        Ok(data)
    }
}

/// Transfers that are started without blocking, and then waited for through their event.
pub trait NonBlocking: Library {
    fn write_and_wait(&self, buffer: &mut Self::Buffer, data: Vec<u32>) -> Result<Vec<u32>>;

    fn read_and_wait(&self, buffer: &Self::Buffer, data: Vec<u32>) -> Result<Vec<u32>>;

    fn download_and_wait(&self, buffer: &Self::Buffer, len: usize) -> Result<Vec<u32>> {
        self.read_and_wait(buffer, vec![0; len])
    }
}

/// One of each, on one device.
pub struct Libraries {
    pub explicit: Explicit,
    pub ocl: Ocl,
    pub opencl3: Opencl3,
}

impl Libraries {
    pub const OURS: &[&str] = &["explicit", "scoped"];
    pub const PEERS: &[&str] = &["ocl", "opencl3"];

    pub fn open(queue: &::ferrocl::Queue) -> Result<Self> {
        let (ocl, opencl3) = (Ocl::open(queue.device())?, Opencl3::open(queue.device())?);
        Ok(Self { explicit: Explicit(queue.clone()), ocl, opencl3 })
    }
}

/// The entries for [`Libraries::OURS`] and [`Libraries::PEERS`], from a generic function.
macro_rules! entries {
    ($libraries:expr, $case:ident($($argument:expr),*)) => {
        vec![
            $case(&$libraries.explicit, $($argument),*)?,
            $case(&$crate::libraries::Scoped, $($argument),*)?,
            $case(&$libraries.ocl, $($argument),*)?,
            $case(&$libraries.opencl3, $($argument),*)?,
        ]
    };
}
pub(crate) use entries;
