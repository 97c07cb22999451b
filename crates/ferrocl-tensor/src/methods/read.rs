//! The calls that give a `Result`, and so report a tensor's mistake.

use ferrocl_core::{Buffer, Result, SliceRef};

use crate::shape::invalid;
use crate::tensor::{located, report};
use crate::{Element, PlannedKernel, Tensor, schedule};

impl<T: Element> Tensor<T> {
    /// The length of each axis. It runs nothing.
    pub fn shape(&self) -> Result<&[usize]> {
        Ok(&self.array()?.shape)
    }

    /// The number of axes.
    pub fn ndim(&self) -> Result<usize> {
        Ok(self.array()?.rank())
    }

    /// The number of elements.
    #[doc(alias = "size")]
    pub fn len(&self) -> Result<usize> {
        Ok(self.array()?.len)
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> Result<bool> {
        Ok(self.len()? == 0)
    }

    /// Enqueues the kernels that it needs, and gives the same tensor, now stored. It does not wait.
    ///
    /// A loop that calls this on what it carries to the next turn runs the same kernels each turn.
    #[track_caller]
    pub fn eval(&self) -> Result<Self> {
        Ok(self.stored("eval")?.clone())
    }

    /// Stores it for the call `name`, which a refusal names with the caller's line.
    #[track_caller]
    pub(super) fn stored(&self, name: &str) -> Result<&Self> {
        located(name, schedule::store(&self.array()?.0)).map(|_| self)
    }

    /// Reads the elements for the call `name`.
    #[track_caller]
    pub(super) fn read(&self, name: &str) -> Result<Vec<T::Stored>> {
        located(name, self.stored(name)?.elements()?.to_vec())
    }

    /// The kernels that [`eval`](Self::eval) would launch now, in order. It runs and compiles nothing.
    ///
    /// ```
    /// # use ferrocl::prelude::*;
    /// # with_default(|| {
    /// let a = Tensor::<f32>::ones([4, 8]).eval()?;
    /// let layer = (a.matmul(a.t()) + 1.0).tanh();
    /// let kernels = layer.kernels()?;
    /// assert_eq!(kernels.len(), 1);
    /// assert_eq!(kernels[0].to_string(), "Product of [[4, 8], [4, 8]] into [4, 4]");
    /// # Ok(()) }).unwrap();
    /// ```
    pub fn kernels(&self) -> Result<Vec<PlannedKernel>> {
        schedule::kernels(&self.array()?.0)
    }

    /// The elements on the host, in row-major order.
    #[track_caller]
    pub fn to_vec(&self) -> Result<Vec<T>> {
        Ok(T::from_stored(self.read("to_vec")?))
    }

    /// The only element.
    #[track_caller]
    pub fn item(&self) -> Result<T> {
        let array = self.array()?;
        if array.len != 1 {
            let message = format!("shape {:?} has {} elements, not one", array.shape, array.len);
            return located("item", Err(invalid(message)));
        }
        Ok(T::from_stored(self.read("item")?)[0])
    }

    /// Borrows the elements on the device, in row-major order, for the toolbox or a kernel to read.
    #[track_caller]
    pub fn elements(&self) -> Result<SliceRef<'_, T::Stored>> {
        self.stored("elements")?.array()?.elements()
    }

    /// The elements as a buffer, in row-major order. They are copied only if another tensor still
    /// needs them.
    #[track_caller]
    pub fn into_buffer(self) -> Result<Buffer<T::Stored>> {
        let _ = self.stored("into_buffer")?;
        self.array.map_err(report)?.into_buffer()
    }
}
