//! The passes of a radix sort, back and forth between the keys and one copy.
#![allow(unsafe_code)]

use ferrocl_core::{BufferSlice, Result};

use crate::engine::{Algorithm, COLLECTIVE, Call, Pass, Source, View, Workload, same_length};
use crate::operator::Operator;
use crate::scalar::{Integer, Kind, Number, Scalar};
use crate::scan::{Prefix, scan_in_place};

static RADIX: Algorithm =
    Algorithm { name: "sort", files: &[COLLECTIVE, include_str!("radix.cl")] };

const DIGITS: usize = 256;
/// A group's keys take at least this many times the room of its row of the table.
const KEYS_TO_TABLE: usize = 10;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Order {
    Ascending,
    Descending,
}

/// Sorts `keys`, and moves `payload` along with them.
pub(super) fn sort<K: Scalar, V: Scalar>(
    call: &Call,
    keys: &mut BufferSlice<K>,
    payload: Option<&mut BufferSlice<V>>,
    order: Order,
) -> Result<()> {
    if let Some(payload) = &payload {
        same_length("a sort's keys and values", keys.len(), payload.len())?;
    }
    if keys.len() < 2 {
        return Ok(());
    }
    // Only bits move, so one program serves all types of a size and both orders.
    let top = 1u64 << (K::TYPE.bits() - 1);
    let (flip, negative_flip) = match K::TYPE.kind {
        Kind::Float => (top, top - 1),
        Kind::Signed => (top, 0),
        _ => (0, 0),
    };
    let flips = [if order == Order::Descending { !flip } else { flip }, negative_flip];
    let sorter = Sorter { call, flips: flips.map(K::Bits::from_low_bits) };
    let mut payload = payload.map(|payload| payload.cast_mut::<V::Bits>()).transpose()?;
    sorter.sort(&mut *keys.cast_mut()?, payload.as_deref_mut())
}

struct Sorter<'a, K> {
    call: &'a Call,
    flips: [K; 2],
}

/// Mutable views of keys and their payload, of one length.
struct Side<'a> {
    keys: View<'a>,
    payload: Option<View<'a>>,
}

impl<K: Integer> Sorter<'_, K> {
    fn sort<V: Integer>(
        &self,
        keys: &mut BufferSlice<K>,
        mut payload: Option<&mut BufferSlice<V>>,
    ) -> Result<()> {
        let (call, queue, len) = (self.call, &self.call.queue, keys.len());
        // SAFETY: the first pass writes every element, before the second or the copy reads any.
        let (mut spare_keys, mut spare_payload) = unsafe {
            (
                queue.uninit::<K>(len)?,
                payload.is_some().then(|| queue.uninit::<V>(len)).transpose()?,
            )
        };
        let sides = [
            Side {
                keys: call.modify(keys)?,
                payload: payload.as_deref_mut().map(|it| call.modify(it)).transpose()?,
            },
            Side {
                keys: call.modify(&mut spare_keys)?,
                payload: spare_payload.as_deref_mut().map(|it| call.modify(it)).transpose()?,
            },
        ];
        for byte in 0..size_of::<K>() {
            let (from, to, shift) = (&sides[byte % 2], &sides[1 - byte % 2], 8 * byte as u32);
            match u32::try_from(len) {
                Ok(_) => self.pass::<V, u32>(from, to, shift)?,
                Err(_) => self.pass::<V, u64>(from, to, shift)?,
            }
        }
        drop(sides);
        if size_of::<K>() % 2 == 1 {
            queue.copy(&spare_keys, keys)?;
            payload
                .zip(spare_payload)
                .map_or(Ok(()), |(payload, spare)| queue.copy(&spare, payload))?;
        }
        Ok(())
    }

    /// Sorts by the byte at `shift`, with positions of type `I`.
    fn pass<V: Integer, I: Integer>(&self, from: &Side, to: &Side, shift: u32) -> Result<()> {
        let (call, source) = (self.call, Source::<K>::plain(from.keys.clone())?);
        let bytes = size_of::<K>() + from.payload.as_ref().map_or(0, |_| size_of::<V>());
        let radix = call
            .program(&RADIX, Workload::Radix { bytes }, &source)
            .operator(&Operator::<u32>::sum()?)
            .alias::<I>("index_t")
            .alias::<V>("payload_t")
            .define("PAYLOAD", from.payload.is_some())
            .build()?;
        let run = call.profile().run(radix.shape, KEYS_TO_TABLE * DIGITS * size_of::<I>() / bytes);
        let groups = source.len().div_ceil(run);
        let settings: [&dyn Pass; 4] = [&(run as u32), &shift, &self.flips[0], &self.flips[1]];

        // SAFETY: `count_digits` fills the table. Both kernels take the same digits from the same
        // keys, so its scan gives every key a place of its own in `to`, which is as long as `from`.
        unsafe {
            let mut table = call.queue.uninit::<I>(DIGITS * groups)?;
            let table = call.modify(&mut table)?;
            let mut args = [&settings[..], &[&table]].concat();
            radix.launch("count_digits", groups, &args)?;
            scan_in_place(call, &table, &Operator::<I>::sum()?, Prefix::Exclusive)?;
            let moved = [Some(&to.keys), from.payload.as_ref(), to.payload.as_ref()];
            args.extend(moved.into_iter().flatten().map(|view| view as &dyn Pass));
            radix.launch("distribute", groups, &args)
        }
    }
}
