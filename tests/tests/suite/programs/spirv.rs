//! Programs from SPIR-V.

use ferrocl::{Error, Program};
use ferrocl_tests::{Capability, device, queue, require};

use super::{assert_refused, run};

const SPEC_ID: u32 = 3;

/// `kernel void k(global uint* out) { *out = CONSTANT; }`, where the constant is 7 unless set.
fn module() -> Vec<u8> {
    let [uint, void, pointer, signature, constant, kernel, out, label, bound] =
        [1, 2, 3, 4, 5, 6, 7, 8, 9];
    let addressing = device().address_bits().unwrap() / 32;
    let instructions: [(u32, &[u32]); 16] = [
        (17, &[4]),                          // Capability Addresses
        (17, &[6]),                          // Capability Kernel
        (14, &[addressing, 2]),              // MemoryModel OpenCL
        (15, &[6, kernel, u32::from(b'k')]), // EntryPoint Kernel
        (71, &[constant, 1, SPEC_ID]),       // Decorate SpecId
        (21, &[uint, 32, 0]),                // TypeInt
        (19, &[void]),                       // TypeVoid
        (32, &[pointer, 5, uint]),           // TypePointer CrossWorkgroup
        (33, &[signature, void, pointer]),   // TypeFunction
        (50, &[uint, constant, 7]),          // SpecConstant
        (54, &[void, kernel, 0, signature]), // Function
        (55, &[pointer, out]),               // FunctionParameter
        (248, &[label]),                     // Label
        (62, &[out, constant]),              // Store
        (253, &[]),                          // Return
        (56, &[]),                           // FunctionEnd
    ];
    let mut words = vec![0x0723_0203, 0x1_0000, 0, bound, 0];
    for (opcode, operands) in instructions {
        words.push((operands.len() as u32 + 1) << 16 | opcode);
        words.extend(operands);
    }
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

#[test]
fn a_module_runs_with_its_default_or_a_specialized_constant() {
    require!(Capability::SpirV);
    let (module, queue) = (module(), queue());
    // SAFETY: the module is valid.
    let build =
        |builder: ferrocl::program::SpirvBuilder| unsafe { builder.build_in(queue.context()) };
    assert_eq!(run(&build(Program::spirv(&module)).unwrap()), 7);
    assert_eq!(run(&build(Program::spirv(&module).constant(SPEC_ID, 42u32)).unwrap()), 42);
    assert_refused(build(Program::spirv(&module).constant(99, 1u32)), "specialization constant 99");
    assert_refused(build(Program::spirv(&module).constant(SPEC_ID, 1u64)), "of 8 bytes");
}

#[test]
fn a_device_without_spirv_says_so() {
    // SAFETY: the module is valid.
    let built = unsafe { Program::spirv(&module()).build_in(queue().context()) };
    let lacks_it = matches!(&built, Err(Error::Unsupported { feature, .. }) if feature == "SPIR-V");
    assert_eq!(lacks_it, !Capability::SpirV.is_present(), "{built:?}");
}
