//! What a sort moves back and forth: the caller's buffers, and one copy of them.
#![allow(unsafe_code)]

use ferrocl_core::types::ClType;
use ferrocl_core::{BufferSlice, Result};

use crate::engine::{Call, OrNull, View};

/// Views of keys, and of the payload that moves along with them. They are of one length.
pub(super) struct Side<'a> {
    pub keys: View<'a>,
    pub payload: Option<View<'a>>,
}

/// Calls `passes` with the caller's side and a spare one. Each pass reads one side and overwrites
/// the other, starting from the caller's, and `passes` returns their number. The last one's result
/// ends up in `keys` and `payload`, which are of one length.
pub(super) fn in_passes<K: ClType, V: ClType>(
    call: &Call,
    keys: &mut BufferSlice<K>,
    mut payload: Option<&mut BufferSlice<V>>,
    passes: impl FnOnce(&[Side; 2]) -> Result<usize>,
) -> Result<()> {
    let (queue, len) = (&call.queue, keys.len());
    // SAFETY: the first pass writes every element, before the second or the copy reads any.
    let (mut spare_keys, mut spare_payload) = unsafe {
        (queue.uninit::<K>(len)?, payload.is_some().then(|| queue.uninit::<V>(len)).transpose()?)
    };
    let sides = [
        Side::modifying(call, keys, payload.as_deref_mut())?,
        Side::modifying(call, &mut spare_keys, spare_payload.as_deref_mut())?,
    ];
    let passes = passes(&sides)?;
    drop(sides);
    if passes % 2 == 1 {
        queue.copy(&spare_keys, keys)?;
        payload
            .zip(spare_payload)
            .map_or(Ok(()), |(payload, spare)| queue.copy(&spare, payload))?;
    }
    Ok(())
}

impl<'a> Side<'a> {
    pub fn payload(&self) -> OrNull<'_> {
        OrNull(self.payload.as_ref())
    }

    pub fn modifying<K: ClType, V: ClType>(
        call: &Call,
        keys: &'a mut BufferSlice<K>,
        payload: Option<&'a mut BufferSlice<V>>,
    ) -> Result<Self> {
        let payload = payload.map(|payload| call.modify(payload)).transpose()?;
        Ok(Self { keys: call.modify(keys)?, payload })
    }
}
