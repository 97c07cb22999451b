//! Compresses a stream of audio a chunk at a time. Uploads, kernels and downloads each have a
//! queue, so one chunk's transfers overlap another's kernel. The buffers order them: no events.
//!
//! `FERROCL_TRACE=stream.json` shows the three queues side by side.

use std::collections::VecDeque;

use ferrocl::prelude::*;

const CHUNKS: usize = 12;
const CHUNK_LEN: usize = 1 << 18;
/// One for each stage. It also bounds the memory, however long the stream is.
const IN_FLIGHT: usize = 3;

/// Mu-law: a sample from -1 to 1 becomes one byte, with finer steps where it is quiet.
#[kernel]
fn compand(sample: &f32, code: &mut i8) {
    let level = (1.0 + 255.0 * sample.abs()).log2() / 8.0;
    *code = (127.0 * level.copysign(*sample)).round_ties_even() as i8;
}

fn main() -> ferrocl::Result<()> {
    with_default(|| {
        let compute = Queue::current()?;
        let upload = compute.sibling(QueueProperties::empty())?;
        let download = compute.sibling(QueueProperties::empty())?;

        let mut in_flight = VecDeque::new();
        for chunk in (0..CHUNKS).map(record) {
            let mut samples = upload.zeros::<f32>(chunk.len())?;
            let mut codes = compute.zeros::<i8>(chunk.len())?;
            let sent = upload.write_async(&mut samples, chunk)?;
            compand::launch(&compute, &samples, &mut codes)?;
            in_flight.push_back((sent, download.to_vec_async(&codes)?));
            if in_flight.len() == IN_FLIGHT {
                in_flight.pop_front().map_or(Ok(()), check)?;
            }
        }
        in_flight.into_iter().try_for_each(check)
    })?;
    println!("Compressed {} samples; all agree with the host.", CHUNKS * CHUNK_LEN);
    Ok(())
}

/// A tone that rises from chunk to chunk.
fn record(chunk: usize) -> Vec<f32> {
    (0..CHUNK_LEN).map(|time| (time as f32 * 0.001 * (chunk + 1) as f32).sin()).collect()
}

fn check((sent, received): (Pending<Vec<f32>>, Pending<Vec<i8>>)) -> ferrocl::Result<()> {
    for (sample, code) in sent.wait()?.into_iter().zip(received.wait()?) {
        let expected = 127.0 * ((1.0 + 255.0 * sample.abs()).log2() / 8.0).copysign(sample);
        assert!((f32::from(code) - expected).abs() < 0.51, "{sample} became {code}");
    }
    Ok(())
}
