//! The heat stencil across MPI ranks: each has a device and a strip of rows, and swaps its
//! outermost rows with its neighbours before every step.
//!
//! The examples' README says how to run it.

mod plate;

use ferrocl::prelude::*;
use mpi::point_to_point::send_receive_replace_into;
use mpi::topology::SimpleCommunicator;
use mpi::traits::Communicator;
use plate::{SIDE, STEPS, diffuse};

fn main() {
    let universe = mpi::initialize().expect("MPI starts once");
    if let Err(error) = simulate(&universe.world()) {
        eprintln!("error: {error}");
        // The other ranks would wait for this one for ever.
        universe.world().abort(1);
    }
}

fn simulate(world: &SimpleCommunicator) -> ferrocl::Result<()> {
    let (rank, ranks) = (world.rank(), world.size());
    let first_row = |rank: i32| 1 + (SIDE - 2) * rank as usize / ranks as usize;
    let own = first_row(rank)..first_row(rank + 1);
    let with_halo = own.start - 1..own.end + 1;
    let rows = with_halo.len();
    if own.is_empty() {
        return Err(ferrocl::Error::other("there are more ranks than rows"));
    }

    // The ranks of one machine take its devices in turn.
    let devices = ferrocl::info::decent_platform()?.devices()?;
    let device = &devices[world.split_shared(0).rank() as usize % devices.len()];
    set_context(&Context::new(std::slice::from_ref(device))?)?;

    let mut now = Buffer::from_slice(&plate::exact(with_halo, 0))?;
    let mut next = now.to_buffer()?;
    let row = |index: usize| index * SIDE..(index + 1) * SIDE;
    let mut neighbours = [(rank - 1, row(1), row(0)), (rank + 1, row(rows - 2), row(rows - 1))];
    if rank % 2 == 1 {
        // Odd ranks look down first, so that all pairs swap at once and not in a chain.
        neighbours.reverse();
    }
    for _ in 0..STEPS {
        for (other, edge, halo) in neighbours.iter().filter(|n| (0..ranks).contains(&n.0)).cloned()
        {
            let (other, mut cells) = (world.process_at_rank(other), now.slice(edge)?.to_vec()?);
            send_receive_replace_into(&mut cells[..], &other, &other);
            now.slice_mut(halo)?.write(&cells)?;
        }
        diffuse((&now, [rows, SIDE]), &mut next)?;
        (now, next) = (next, now);
    }

    plate::check(own.clone(), &now.slice(SIDE..(rows - 1) * SIDE)?.to_vec()?);
    println!(
        "Rank {rank} of {ranks}: rows {own:?} on {} agree with the exact solution.",
        device.name()?
    );
    release_context()
}
