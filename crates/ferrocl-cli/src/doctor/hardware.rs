//! The GPUs that Linux sees, and whether an OpenCL driver serves each.

use std::fs;
use std::path::Path;

use ferrocl_info::constants::DeviceType;

use super::Finding;

/// PCI vendor id, name, and the driver to install.
const VENDORS: [(u32, &str, &str); 3] = [
    (0x10de, "NVIDIA", "NVIDIA's driver (Debian: nvidia-opencl-icd)"),
    (
        0x1002,
        "AMD",
        "ROCm's OpenCL, or Mesa's (Debian: mesa-opencl-icd) with RUSTICL_ENABLE=radeonsi",
    ),
    (0x8086, "Intel", "Intel's compute runtime (Debian: intel-opencl-icd)"),
];

const DISPLAY_CLASS: u32 = 0x03;

pub(super) fn gpus() -> Vec<Finding> {
    let devices = ferrocl_info::devices().unwrap_or_default();
    let gpus = devices
        .iter()
        .filter(|device| device.device_type().is_ok_and(|types| types.contains(DeviceType::GPU)));
    let served: Vec<_> = gpus.filter_map(|device| device.vendor_id().ok()).collect();
    on_bus(Path::new("/sys/bus/pci/devices"), &served)
}

fn on_bus(bus: &Path, served_vendors: &[u32]) -> Vec<Finding> {
    let gpu = |entry: fs::DirEntry| {
        let read = |file| hex_in(&entry.path().join(file));
        let id = read("vendor")
            .filter(|_| read("class").is_some_and(|class| class >> 16 == DISPLAY_CLASS))?;
        let (_, vendor, driver) = VENDORS.iter().find(|vendor| vendor.0 == id)?;
        let detail = if served_vendors.contains(&id) {
            Ok("a driver of this vendor has a GPU".into())
        } else {
            Err(format!(
                "no OpenCL driver offers it; install {driver}, and check that you may open its file in /dev"
            ))
        };
        Some(Finding::new(format!("{vendor} GPU at {}", entry.file_name().display()), detail))
    };
    let mut findings: Vec<_> =
        fs::read_dir(bus).into_iter().flatten().flatten().filter_map(gpu).collect();
    findings.sort_by(|a, b| a.name.cmp(&b.name));
    findings
}

fn hex_in(file: &Path) -> Option<u32> {
    u32::from_str_radix(fs::read_to_string(file).ok()?.trim().strip_prefix("0x")?, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gpu_without_a_driver_gets_the_name_of_its_package() {
        let bus = tempfile::tempdir().unwrap();
        let cards = [
            ("gpu-a", "0x10de", "0x030200"),
            ("gpu-b", "0x8086", "0x030000"),
            ("net", "0x8086", "0x020000"),
        ];
        for (slot, vendor, class) in cards {
            let folder = bus.path().join(slot);
            fs::create_dir(&folder).unwrap();
            fs::write(folder.join("vendor"), format!("{vendor}\n")).unwrap();
            fs::write(folder.join("class"), format!("{class}\n")).unwrap();
        }
        let [intel, nvidia] = &on_bus(bus.path(), &[0x8086])[..] else {
            panic!("two of the cards are GPUs")
        };
        assert!(intel.detail.is_ok());
        assert_eq!(nvidia.name, "NVIDIA GPU at gpu-a");
        assert!(nvidia.detail.as_ref().unwrap_err().contains("nvidia-opencl-icd"));
    }
}
