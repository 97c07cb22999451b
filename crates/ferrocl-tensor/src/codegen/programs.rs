//! The text of a program, and the compiled programs of a context.

use std::collections::HashMap;
use std::sync::Arc;

use ferrocl_core::{Device, Error, Kernel, Program, Queue, Result};
use ferrocl_ir::{Function, Module, Scalar};
use ferrocl_kernel::target;
use ferrocl_toolbox::DeviceProfile;
use parking_lot::Mutex;

use super::Formula;
use crate::graph::Reducer;

/// Past this many programs all are dropped, so that new expressions cannot take up ever more memory.
const MOST_PROGRAMS: usize = 1024;

/// The hand-written part of a program.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Skeleton {
    Map,
    Reduce,
    TiledProduct,
    BlockedProduct,
    TensorCoreProduct,
}

impl Skeleton {
    fn text(self) -> [&'static str; 2] {
        let product = include_str!("../kernels/product/common.cl");
        match self {
            Self::Map => ["", include_str!("../kernels/map.cl")],
            Self::Reduce => ["", include_str!("../kernels/reduce.cl")],
            Self::TiledProduct => [product, include_str!("../kernels/product/tiled.cl")],
            Self::BlockedProduct => [product, include_str!("../kernels/product/blocked.cl")],
            Self::TensorCoreProduct => {
                [product, include_str!("../kernels/product/tensor_cores.cl")]
            }
        }
    }
}

/// All that decides a program. The skeleton is given:
///
/// - the types `index_t` and `total_t`, the macros of `defines`, and `GROUP`, the size of its groups;
/// - `PARAMS`, the first parameters of its kernel;
/// - `element(row, column)` and `finish(row, column, total)`, the two formulas;
/// - `identity()` and `combine(a, b)`, if there is a reducer.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Blueprint {
    pub skeleton: Skeleton,
    pub group: usize,
    pub defines: Vec<(&'static str, usize)>,
    pub index: Scalar,
    pub total: Scalar,
    pub element: Option<Formula>,
    pub reducer: Option<Reducer>,
    pub finish: Formula,
}

impl Blueprint {
    pub fn text(&self, device: &Device) -> Result<String> {
        let mut module = target::module_for(device);
        let (index, total) = (self.index.name(), module.type_name(self.total.into()));
        let mut text = format!("typedef {index} index_t;\ntypedef {total} total_t;\n");
        for (name, value) in self.defines.iter().chain(&[("GROUP", self.group)]) {
            text += &format!("#define {name} {value}\n");
        }
        let mut params = vec![String::from("global void* restrict output")];
        let formulas = [
            ("element", self.element.as_ref(), "row, column", ""),
            ("finish", Some(&self.finish), "row, column, total", ", output"),
        ];
        for (name, formula, taken, output) in formulas {
            let Some(formula) = formula else { continue };
            add(&mut module, &format!("{name}_with"), &formula.lower(self.index, self.total))?;
            let mut passed = String::new();
            for k in 0..formula.buffers.len() + formula.numbers {
                let is_buffer = k < formula.buffers.len();
                let ty = if is_buffer { "global const void* restrict" } else { "ulong" };
                params.push(format!("{ty} {name}{k}"));
                passed += &format!("{name}{k}, ");
            }
            text += &format!("#define {name}({taken}) {name}_with({passed}{taken}{output})\n");
        }
        if let Some([identity, combine]) = self.reducer.map(|it| it.lower(self.total)) {
            add(&mut module, "identity", &identity)?;
            add(&mut module, "combine", &combine)?;
        }
        text += &format!("#define PARAMS {}\n", params.join(", "));
        text += "#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void\n";
        text.extend(self.skeleton.text());
        Ok(target::finish(module, device)? + &text)
    }
}

fn add(module: &mut Module, name: &str, function: &Function) -> Result<()> {
    function.validate().map_err(Error::other)?;
    module.function(name, function);
    Ok(())
}

/// Locked while its program compiles, which holds up only those who want that program.
type Slot = Mutex<Option<Kernel>>;
type Slots = HashMap<Arc<Blueprint>, Arc<Slot>>;

/// The kernels of one context.
#[derive(Default)]
pub(crate) struct Programs(Mutex<HashMap<Device, Slots>>);

impl Programs {
    /// Compiles the program for the queue's device, unless that was done before.
    pub fn kernel(
        &self,
        queue: &Queue,
        profile: &DeviceProfile,
        blueprint: &Arc<Blueprint>,
    ) -> Result<Kernel> {
        let slot = self.slot(queue.device(), blueprint);
        let mut slot = slot.lock();
        if let Some(kernel) = &*slot {
            return Ok(kernel.clone());
        }
        let program = Program::source(blueprint.text(queue.device())?)
            .devices(std::slice::from_ref(queue.device()))
            .option(profile.options().join(" "))
            .trust_types()
            .build_in(&queue.context().unowned())?;
        Ok(slot.insert(program.kernels()?.remove(0)).clone())
    }

    fn slot(&self, device: &Device, blueprint: &Arc<Blueprint>) -> Arc<Slot> {
        let mut devices = self.0.lock();
        let slots = devices.entry(device.clone()).or_default();
        if slots.len() > MOST_PROGRAMS {
            slots.clear();
        }
        slots.entry(blueprint.clone()).or_default().clone()
    }
}
