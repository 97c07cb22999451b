//! NVIDIA's driver keeps 31 bits of a fill's offset, and then writes elsewhere.

use std::sync::Arc;

use ferrocl::Error;
use ferrocl_fault_driver::Role;

use crate::on_vendor;

const FAR: usize = 1 << 31;

fn nvidia() -> Vec<Role> {
    let short_offsets: Role = Arc::new(|call| {
        if call.name.contains("FillBuffer") {
            call.set("offset", call.word("offset") % FAR as u64);
        }
        None
    });
    vec![crate::nvidia::name(), short_offsets]
}

#[test]
fn a_fill_past_2_gib_lands_in_its_place_also_when_recorded() {
    on_vendor(nvidia, |queue| {
        // SAFETY: only the two ends are read, after they are written.
        let mut bytes = unsafe { queue.uninit::<u8>(FAR + 64)? };
        bytes.slice_mut(..64)?.write(&[1; 64])?;
        bytes.slice_mut(FAR..)?.fill(2)?;
        assert_eq!([bytes.get(0)?, bytes.get(FAR)?], [1, 2]);
        match queue.record(|into| into.fill(&mut *bytes.slice_mut(FAR..)?, 3)) {
            Ok(mut fill) => fill.replay()?,
            Err(Error::Misuse { .. } | Error::Unsupported { .. }) => return Ok(()),
            Err(other) => return Err(other),
        }
        assert_eq!([bytes.get(0)?, bytes.get(FAR)?], [1, 3]);
        Ok(())
    });
}
