//! The cache entry of one program, as built for certain devices: its binary, and notes about it.

use std::collections::BTreeSet;
use std::sync::LazyLock;
use std::{env, io};

use ferrocl_info::Device;

use super::{ProgramCache, files};
use crate::program::codec::{Digest, Reader, Writer};

/// How the environment variables of drivers and their compilers start.
const DRIVER_VARIABLES: [&str; 10] = [
    "AMD_OCL_",
    "CL_CONFIG_",
    "CLC_",
    "CLOVER_",
    "CLVK_",
    "GPU_",
    "IGC_",
    "OCLGRIND_",
    "POCL_",
    "RUSTICL_",
];

#[derive(Clone, Debug)]
pub(in crate::program) struct CacheEntry {
    pub(in crate::program) cache: ProgramCache,
    key: Digest,
}

impl CacheEntry {
    /// The error says what keeps the build from being cached.
    pub(in crate::program) fn new(
        cache: &ProgramCache,
        source: Digest,
        devices: &[Device],
    ) -> Result<Self, &'static str> {
        let mut key = Writer::default();
        key.text(env!("CARGO_PKG_VERSION")).key(source);
        for device in devices {
            describe(device, &mut key).map_err(|_| "a device that cannot be identified")?;
        }
        for setting in driver_variables() {
            let value = setting.split_once('=').unwrap_or_default().1;
            if value.split_whitespace().any(|word| word.starts_with("-I") || word.starts_with("-i"))
            {
                return Err("include options in a driver's environment variable");
            }
            key.text(&setting);
        }
        Ok(Self { cache: cache.clone(), key: key.digest() })
    }

    pub(in crate::program) fn read_program<T>(
        &self,
        read: impl FnOnce(&mut Reader<'_>) -> Option<T>,
    ) -> Option<T> {
        self.read(self.key, files::PROGRAM, read)
    }

    pub(in crate::program) fn write_program(
        &self,
        write: impl FnOnce(&mut Writer),
    ) -> io::Result<()> {
        self.write(self.key, files::PROGRAM, write)
    }

    pub(in crate::program) fn read_note<T>(
        &self,
        topic: Digest,
        read: impl FnOnce(&mut Reader<'_>) -> Option<T>,
    ) -> Option<T> {
        self.read(self.note_key(topic), files::NOTE, read)
    }

    /// A note that is lost only costs time later.
    pub(in crate::program) fn write_note(&self, topic: Digest, write: impl FnOnce(&mut Writer)) {
        let _ = self.write(self.note_key(topic), files::NOTE, write);
    }

    /// Counts this process among those that have built the program, and returns how many came before.
    pub(in crate::program) fn count_process(&self) -> usize {
        static THIS_PROCESS: LazyLock<Digest> = LazyLock::new(Digest::random);
        let topic = Digest::of(b"processes");
        let last = self.read_note(topic, |note| Some((note.key()?, note.number::<usize>()?)));
        let earlier = match last {
            Some((process, earlier)) if process == *THIS_PROCESS => return earlier,
            Some((_, earlier)) => earlier.saturating_add(1),
            None => 0,
        };
        self.write_note(topic, |note| _ = note.key(*THIS_PROCESS).number(earlier));
        earlier
    }

    fn note_key(&self, topic: Digest) -> Digest {
        Writer::default().key(self.key).key(topic).digest()
    }

    fn read<T>(
        &self,
        key: Digest,
        kind: &str,
        read: impl FnOnce(&mut Reader<'_>) -> Option<T>,
    ) -> Option<T> {
        let bytes = self.cache.read(&files::name(key, kind))?;
        let mut reader = Reader::unseal(&bytes).ok()?;
        // An entry repeats its key, in case it was copied over another.
        (reader.key()? == key).then(|| read(&mut reader))?
    }

    fn write(&self, key: Digest, kind: &str, write: impl FnOnce(&mut Writer)) -> io::Result<()> {
        let mut writer = Writer::default();
        write(writer.key(key));
        self.cache.write(&files::name(key, kind), &writer.seal())
    }
}

fn describe(device: &Device, key: &mut Writer) -> ferrocl_info::Result<()> {
    let platform = device.platform();
    key.text(&platform.name()?).text(&platform.version()?.to_string());
    key.text(&device.name()?).text(&device.version()?.to_string()).text(&device.driver_version()?);
    key.number(device.address_bits()? as usize).text(&device.extensions()?.to_string());
    Ok(())
}

/// Those that may change a build, as sorted `NAME=value`s. Where a driver keeps its own cache does not.
fn driver_variables() -> BTreeSet<String> {
    let mut variables = BTreeSet::new();
    for (name, value) in env::vars_os() {
        let name = name.to_string_lossy();
        if DRIVER_VARIABLES.iter().any(|start| name.starts_with(start)) && !name.contains("CACHE") {
            variables.insert(format!("{name}={}", value.display()));
        }
    }
    variables
}
