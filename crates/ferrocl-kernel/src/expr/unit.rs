//! The generated start of a program whose kernels are written by hand.

use ferrocl_core::types::TypeInfo;
use ferrocl_core::{Device, Result};
use ferrocl_ir::Module;

use super::Code;
use crate::{layout, target};

/// Declarations and traced functions, as OpenCL C for one device.
pub struct Unit<'a> {
    device: &'a Device,
    module: Module,
    /// Each struct once, after those that it holds.
    structs: Vec<String>,
    macros: String,
    constants: usize,
}

impl<'a> Unit<'a> {
    /// An empty unit.
    pub fn new(device: &'a Device) -> Result<Self> {
        let (structs, macros, constants) = Default::default();
        Ok(Self { device, module: target::module_for(device)?, structs, macros, constants })
    }

    /// Declares a type under its own name, and enables the extensions that its numbers need.
    pub fn declare(&mut self, info: &'static TypeInfo) {
        layout::declared(info)
            .for_each_scalar(0, &mut |scalar, _| drop(self.module.type_name(scalar.into())));
        for declaration in info.declaration().split("typedef ").skip(1) {
            let declaration = format!("typedef {declaration}");
            if !self.structs.contains(&declaration) {
                self.structs.push(declaration);
            }
        }
    }

    /// Adds a macro `name` that takes the function's parameters, and gives the name of its result's
    /// type. The macro reads the unit's constants from the `ulong`s `k0`, `k1` and on, in the order
    /// that their functions were added.
    pub fn function(&mut self, name: &str, code: &Code) -> Result<String> {
        code.named_types().for_each(|info| self.declare(info));
        let (function, result) = code.lower()?;
        self.module.function(&format!("{name}_with"), &function);
        let params: Vec<_> = (0..code.params().count()).map(|k| format!("p{k}")).collect();
        let first = self.constants;
        self.constants += code.constant_count();
        let constants: Vec<_> = (first..self.constants).map(|k| format!("k{k}")).collect();
        let (taken, passed) = (params.join(", "), [params, constants].concat().join(", "));
        self.macros += &format!("#define {name}({taken}) {name}_with({passed})\n");
        Ok(self.module.type_name(result))
    }

    /// The text, or an error that names a type that the device lacks.
    pub fn finish(mut self) -> Result<String> {
        self.structs.into_iter().for_each(|declaration| self.module.declare(declaration));
        Ok(target::finish(self.module, self.device)? + &self.macros)
    }
}
