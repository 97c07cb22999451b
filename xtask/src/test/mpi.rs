//! Runs the MPI example on two ranks of this machine, out of the network's reach.

use std::path::Path;
use std::process::Command;

use crate::shell::Run;

pub const EXAMPLE: &str = "heat_mpi";
pub const FEATURE: &str = "--features=ferrocl-examples/mpi";
/// The `mpi` crate makes its bindings with libclang.
pub const PACKAGES: [&str; 4] = ["libopenmpi-dev", "openmpi-bin", "libclang-dev", "iproute2"];

/// Ranks talk through shared memory, and to `mpirun` through the loopback interface.
const OPTIONS: &str = "-n 2 --host localhost:2 --oversubscribe --bind-to none --allow-run-as-root \
    --mca plm isolated --mca oob_tcp_if_include lo --mca pml ob1 --mca btl self,vader --mca osc sm";

/// `None` where the system does not allow a private network.
pub fn two_ranks_of(example: &Path) -> Option<Command> {
    on_loopback_only("true").succeeds().then(|| {
        let mut mpirun = on_loopback_only("mpirun");
        mpirun.args(OPTIONS.split_whitespace()).arg(example);
        // These plug-ins of hwloc's would probe X displays and load every OpenCL driver.
        mpirun.env("HWLOC_COMPONENTS", "-gl,-opencl");
        mpirun
    })
}

/// Whatever it is told, `mpirun` listens on every interface. So it gets a namespace with just one.
fn on_loopback_only(program: &str) -> Command {
    let mut unshare = Command::new("unshare");
    unshare.args(["--map-root-user", "--net", "sh", "-c"]);
    unshare.args([r#"ip link set lo up && exec "$0" "$@""#, program]);
    unshare
}
