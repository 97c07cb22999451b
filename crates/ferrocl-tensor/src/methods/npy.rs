//! NumPy's `.npy` files.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, ErrorKind, Write};
use std::panic::catch_unwind;
use std::path::Path;

use ferrocl_core::{Error, Result};
use ferrocl_ir::Scalar;
use npyz::{AutoSerialize, Deserialize, NpyFile, Order, WriteOptions, WriterBuilder};

use crate::shape::checked_len;
use crate::{Element, Tensor};

/// Evaluates `$body` with `$N` as npyz's type for an element.
macro_rules! with_file_type {
    ($element:expr, $N:ident => $body:expr) => {
        with_file_type!($element, $N => $body; I8 i8, I16 i16, I32 i32, I64 i64, U8 u8, U16 u16,
            U32 u32, U64 u64, F16 npyz::half::f16, F32 f32, F64 f64, Bool bool)
    };
    ($element:expr, $N:ident => $body:expr; $($scalar:ident $ty:ty),*) => {
        match $element {
            $(Scalar::$scalar => {
                type $N = $ty;
                $body
            })*
        }
    };
}

impl<T: Element> Tensor<T> {
    /// Loads a `.npy` file of this element type, in either order of axes and of bytes.
    #[track_caller]
    pub fn load_npy(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let read = with_file_type!(T::ELEMENT, N => read::<T, N>(path));
        let (elements, shape, order) = read.map_err(|error| Error::io(path, error))?;
        match order {
            Order::C => Self::from_slice(&elements, shape),
            Order::Fortran => {
                Ok(Self::from_slice(&elements, Vec::from_iter(shape.into_iter().rev()))?.t())
            }
        }
    }

    /// Saves a `.npy` file. One that was there stays whole until the new one is complete.
    #[track_caller]
    pub fn save_npy(&self, path: impl AsRef<Path>) -> Result<()> {
        let (path, shape) = (path.as_ref(), self.shape()?);
        let stored = self.read("save_npy")?;
        let written = with_file_type!(T::ELEMENT, N => write::<N>(path, shape, bytemuck::cast_slice(&stored)));
        written.map_err(|error| Error::io(path, error))
    }
}

fn read<T: Element, N>(path: &Path) -> io::Result<(Vec<T>, Vec<usize>, Order)>
where
    N: Deserialize + AutoSerialize + bytemuck::NoUninit,
{
    let invalid = |message: String| io::Error::new(ErrorKind::InvalidData, message);
    let source = BufReader::new(File::open(path)?);
    // With overflow checks on, npyz panics as it multiplies the sides of too large a shape.
    let file = catch_unwind(|| NpyFile::new(source))
        .unwrap_or_else(|_| Err(invalid("its shape has too many elements".into())))?;
    let sides = file.shape().iter().map(|&side| usize::try_from(side).unwrap_or(usize::MAX));
    let (shape, order, found) = (Vec::from_iter(sides), file.order(), file.dtype().descr());
    let len = checked_len(&shape).map_err(|error| invalid(error.to_string()))?;
    let wanted = N::default_dtype().descr();
    let reader = file.data::<N>().map_err(|_| {
        invalid(format!("it holds {found}, not {wanted}; load it as its own type, and `cast` it"))
    })?;
    // The vector grows as elements arrive, so a header cannot ask for more memory than the file has.
    let mut stored = Vec::new();
    for element in reader {
        let element = element.map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => {
                invalid(format!("it ends after {} of its {len} elements", stored.len()))
            }
            _ => error,
        })?;
        stored.push(bytemuck::pod_read_unaligned(bytemuck::bytes_of(&element)));
    }
    Ok((T::from_stored(stored), shape, order))
}

fn write<N>(path: &Path, shape: &[usize], bytes: &[u8]) -> io::Result<()>
where
    N: AutoSerialize + bytemuck::CheckedBitPattern,
{
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // `File::create_new` gives it the usual permissions, where a temporary file's are private.
    let file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    let (mut out, shape) =
        (BufWriter::new(file.as_file()), Vec::from_iter(shape.iter().map(|&it| it as u64)));
    let mut writer =
        WriteOptions::<N>::new().default_dtype().shape(&shape).writer(&mut out).begin_nd()?;
    for element in bytes.chunks(size_of::<N>()) {
        // Only a `bool` has patterns that are not valid, and those are true.
        let element = bytemuck::checked::try_pod_read_unaligned(element);
        writer.push(&element.unwrap_or_else(|_| bytemuck::checked::pod_read_unaligned(&[1])))?;
    }
    writer.finish()?;
    out.flush()?;
    drop(out);
    file.persist(path).map(drop).map_err(|error| error.error)
}
