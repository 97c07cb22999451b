//! The peers in other languages. Their sources travel inside this program.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use crate::Result;
use crate::bench::Bench;
use crate::data::KERNELS;
use crate::process::Server;

const SOURCES: [(&str, &str); 7] = [
    ("serve.hpp", include_str!("../peers/serve.hpp")),
    ("boost_compute.cpp", include_str!("../peers/boost_compute.cpp")),
    ("cub.cu", include_str!("../peers/cub.cu")),
    ("serve.py", include_str!("../peers/serve.py")),
    ("pyopencl_peer.py", include_str!("../peers/pyopencl_peer.py")),
    ("arrays_peer.py", include_str!("../peers/arrays_peer.py")),
    ("kernels.cl", KERNELS),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Peer {
    PyOpenCl,
    BoostCompute,
    Cub,
    /// `cupy`, `jax` or `pyopencl`.
    Arrays(&'static str),
}

impl Peer {
    /// The peer's program, or `None`, with the reason on standard error.
    pub fn command(self, bench: &Bench) -> Option<Command> {
        if bench.options.rust_only {
            return None;
        }
        self.command_for(bench).map_err(|error| eprintln!("{self:?} is absent: {error}")).ok()
    }

    pub fn start(self, bench: &Bench) -> Result<Option<Server>> {
        self.command(bench).map(|mut command| Server::start(&mut command)).transpose()
    }

    fn command_for(self, bench: &Bench) -> Result<Command> {
        let device = bench.device();
        if matches!(self, Self::Cub | Self::Arrays("cupy" | "jax"))
            && !device.vendor()?.contains("NVIDIA")
        {
            return Err("the device is not NVIDIA's".into());
        }
        let platform = device.platform();
        let index = platform.devices()?.iter().position(|other| other == device);
        let mut command = self.program()?;
        // PyOpenCL brings its own loader, which may order the platforms differently.
        command.arg(platform.name()?).args(index.map(|index| index.to_string()));
        Ok(command)
    }

    fn program(self) -> Result<Command> {
        match self {
            Self::PyOpenCl => python("pyopencl_peer.py", "pyopencl"),
            Self::Arrays(library) => {
                let mut command = python("arrays_peer.py", library)?;
                command.arg(library);
                Ok(command)
            }
            Self::BoostCompute => {
                compiled("boost_compute", "c++", &["boost_compute.cpp", "-lOpenCL"])
            }
            Self::Cub => {
                let architecture = env::var("FERROCL_BENCH_CUDA_ARCH").unwrap_or("native".into());
                compiled("cub", "nvcc", &["cub.cu", "-arch", &architecture])
            }
        }
    }
}

pub fn build_all() -> Result {
    for peer in [Peer::BoostCompute, Peer::Cub] {
        match peer.program() {
            Ok(program) => println!("{}", program.get_program().display()),
            Err(error) => eprintln!("{peer:?} is absent: {error}"),
        }
    }
    Ok(())
}

fn python(script: &str, library: &str) -> Result<Command> {
    let python = env::var_os("FERROCL_BENCH_PYTHON").unwrap_or("python3".into());
    let find =
        format!("import importlib.util as u; assert u.find_spec('{library}'), 'no {library}'");
    run(Command::new(&python).args(["-c", &find]))?;
    let mut command = Command::new(python);
    command.arg(folder()?.join(script));
    Ok(command)
}

fn compiled(name: &str, compiler: &str, arguments: &[&str]) -> Result<Command> {
    let folder = folder()?;
    if !folder.join(name).exists() {
        let mut compiler = Command::new(compiler);
        run(compiler.current_dir(&folder).args(["-O3", "-std=c++17", "-o", name]).args(arguments))?;
    }
    Ok(Command::new(folder.join(name)))
}

/// The folder of the sources and of what is built from them. Other sources empty it.
fn folder() -> Result<PathBuf> {
    let folder = env::current_exe()?.with_file_name("ferrocl-bench-peers");
    let is_current = |(name, text): &(&str, &str)| {
        fs::read_to_string(folder.join(name)).is_ok_and(|saved| saved == *text)
    };
    if !SOURCES.iter().all(is_current) {
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir(&folder)?;
        SOURCES.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))?;
    }
    Ok(folder)
}

fn run(command: &mut Command) -> Result {
    let program = command.get_program().display().to_string();
    let output = command.output().map_err(|error| format!("{program}: {error}"))?;
    if output.status.success() {
        return Ok(());
    }
    let errors = String::from_utf8_lossy(&output.stderr);
    let first = errors.lines().find(|line| line.to_lowercase().contains("error"));
    Err(format!("{program}: {}", first.unwrap_or(&errors)).into())
}
