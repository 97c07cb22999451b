//! The text of a program.

use ferrocl_core::{Assertions, Device, Error, Result, Workarounds};
use ferrocl_ir::{Builder, Function, Module, Scalar};
use ferrocl_kernel::{expr, target};

use super::Formula;
use crate::graph::Reducer;

/// The hand-written part of a program.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Skeleton {
    Map,
    Reduce,
    TiledProduct,
    BlockedProduct,
    TensorCoreProduct,
}

#[cfg(not(test))]
const PTX: &str = include_str!("../kernels/product/ptx.cl");
#[cfg(test)]
const PTX: &str = include_str!("../kernels/product/ptx_for_tests.cl");

impl Skeleton {
    fn text(self) -> String {
        let items = include_str!("../kernels/map_items.cl");
        let product = include_str!("../kernels/product/common.cl");
        match self {
            Self::Map => [items, include_str!("../kernels/map.cl")].concat(),
            Self::Reduce => [items, include_str!("../kernels/reduce.cl")].concat(),
            Self::TiledProduct => [product, include_str!("../kernels/product/tiled.cl")].concat(),
            Self::BlockedProduct => {
                [product, include_str!("../kernels/product/blocked.cl")].concat()
            }
            Self::TensorCoreProduct => {
                [product, PTX, include_str!("../kernels/product/tensor_cores.cl")].concat()
            }
        }
    }
}

/// All that decides a program. The skeleton is given:
///
/// - the type `index_t`, the macros of `defines`, `ITEMS`, and `GROUP`, the size of its groups;
/// - `PARAMS` and `LAST_PARAMS`, the first and the last parameters of its kernel;
/// - `start_kernel()` and `end_kernel()`, to call first and last.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Blueprint {
    pub skeleton: Skeleton,
    pub group: usize,
    /// The elements that a work-item in a group computes at once.
    pub items: usize,
    pub defines: Vec<(&'static str, usize)>,
    pub index: Scalar,
    /// Only a reduction has more than one.
    pub stages: Vec<Stage>,
}

/// The work for one output. The skeleton is given:
///
/// - the type `total_t`;
/// - `element(row, column)` and `finish(row, column, total)`, the two formulas;
/// - `identity()` and `combine(a, b)`, if there is a reducer;
/// - with no reducer and in groups, `elements(row, columns, values)` in place of `element`.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Stage {
    pub total: Scalar,
    pub element: Option<Formula>,
    pub reducer: Option<Reducer>,
    pub finish: Formula,
}

pub(crate) struct Source {
    pub text: String,
    /// None if it cannot fail.
    pub assertions: Option<Assertions>,
    /// What the arrays of its device functions take, for each work-item.
    pub private_bytes: usize,
}

struct Writer<'a> {
    blueprint: &'a Blueprint,
    device: &'a Device,
    module: Module,
    params: Vec<String>,
    /// The functions that can fail.
    checked: Vec<Function>,
    private_bytes: usize,
}

impl Blueprint {
    pub fn source(&self, device: &Device) -> Result<Source> {
        // What a later stage reads passes a barrier, which `restrict` would let a compiler ignore.
        let output = |k| {
            let qualifier = if k + 1 == self.stages.len() { "restrict " } else { "" };
            format!("global void* {qualifier}output{k}")
        };
        let mut writer = Writer {
            blueprint: self,
            device,
            module: target::module_for(device)?,
            params: (0..self.stages.len()).map(output).collect(),
            checked: Vec::new(),
            private_bytes: 0,
        };
        let macros: Vec<_> =
            (0..self.stages.len()).map(|k| writer.stage(k)).collect::<Result<_>>()?;
        let Writer { mut module, params, checked, private_bytes, .. } = writer;

        let mut text = format!("typedef {} index_t;\n", self.index.name());
        for (name, value) in
            self.defines.iter().chain(&[("GROUP", self.group), ("ITEMS", self.items)])
        {
            text += &format!("#define {name} {value}\n");
        }
        text += &format!("#define PARAMS {}\n", params.join(", "));
        text += "#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void\n";
        let start = if self.group == 1 { target::NO_IMPLICIT_BARRIERS } else { "" };
        text += &format!("#define start_kernel() {start}\n");
        if checked.is_empty() {
            text += "#define LAST_PARAMS\n#define end_kernel()\n";
        } else {
            // Even an empty function notices a driver that has cut a loop off.
            module.checked_function("nothing", &Builder::new().finish(&[]), 0);
            text += &format!("#define LAST_PARAMS , {}\n", target::REPORT_PARAMS);
            text += "#define end_kernel() nothing(reports, report)\n";
        }
        text += &self.around(&macros);
        let assertions = (!checked.is_empty()).then(|| expr::assertions_of("apply!", &checked));
        Ok(Source { text: target::finish(module, device)? + &text, assertions, private_bytes })
    }

    /// The skeleton, with each stage's macros in their place.
    fn around(&self, macros: &[String]) -> String {
        if self.skeleton != Skeleton::Reduce {
            return macros.concat() + &self.skeleton.text();
        }
        let blocks = self.stages.iter().zip(macros).map(|(stage, macros)| {
            let body = match stage.reducer {
                Some(_) => include_str!("../kernels/reduce_stage.cl"),
                None => include_str!("../kernels/map_stage.cl"),
            };
            format!("{macros}{{\n{body}}}\n")
        });
        self.skeleton.text().replace("EACH_STAGE\n", &Vec::from_iter(blocks).join("NEXT_STAGE;\n"))
    }
}

impl Writer<'_> {
    /// Adds a stage's functions and parameters, and gives its macros.
    fn stage(&mut self, k: usize) -> Result<String> {
        let Stage { total, element, reducer, finish } = &self.blueprint.stages[k];
        let mut macros = vec![("total_t", self.module.type_name((*total).into()))];
        match element {
            Some(element) if reducer.is_none() && self.blueprint.group > 1 => {
                let (mut passed, items) = (String::from("row"), self.blueprint.items);
                passed.extend((0..items).map(|item| format!(", columns[{item}]")));
                passed.extend((1..items).map(|item| format!(", values + {item}")));
                let call =
                    self.formula(&format!("element{k}"), element, (*total, items), &passed)?;
                macros.push(("elements(row, columns, values)", format!("values[0] = {call}")));
            }
            Some(element) => {
                let call =
                    self.formula(&format!("element{k}"), element, (*total, 1), "row, column")?;
                macros.push(("element(row, column)", call));
            }
            None => {}
        }
        let passed = format!("row, column, total, output{k}");
        let call = self.formula(&format!("finish{k}"), finish, (*total, 1), &passed)?;
        macros.push(("finish(row, column, total)", call));
        if let Some(functions) = reducer.map(|it| it.lower(*total)) {
            for (name, function) in ["identity", "combine"].into_iter().zip(functions) {
                function.validate().map_err(Error::other)?;
                self.module.function(&format!("{name}{k}"), &function);
                macros.push((name, format!("{name}{k}")));
            }
        }
        let lines = macros.into_iter().map(|(head, body)| {
            let name = head.split('(').next().unwrap_or(head);
            let undefined = if k > 0 { format!("#undef {name}\n") } else { String::new() };
            format!("{undefined}#define {head} {body}\n")
        });
        Ok(lines.collect())
    }

    /// Adds a formula's function and parameters, and gives a call that passes `passed` after those.
    fn formula(
        &mut self,
        name: &str,
        formula: &Formula,
        (total, items): (Scalar, usize),
        passed: &str,
    ) -> Result<String> {
        let function = formula.lower(self.blueprint.index, total, items)?;
        function.validate().map_err(Error::other)?;
        self.private_bytes = self.private_bytes.saturating_add(function.private_bytes());
        let mut call = format!("{name}(");
        for k in 0..formula.buffers.len() + formula.numbers {
            let ty = match formula.buffers.get(k) {
                Some((_, Some(stage))) => {
                    call += &format!("output{stage}, ");
                    continue;
                }
                Some(_) => "global const void* restrict",
                None => "ulong",
            };
            self.params.push(format!("{ty} {name}_{k}"));
            call += &format!("{name}_{k}, ");
        }
        let may_be_cut_off = formula.has_calls() && Workarounds::of(self.device)?.cuts_loops_off;
        if function.checks().is_empty() && !may_be_cut_off {
            self.module.function(name, &function);
            return Ok(format!("{call}{passed})"));
        }
        let first_check = self.checked.iter().map(|it| it.checks().len()).sum();
        self.module.checked_function(name, &function, first_check);
        self.checked.push(function);
        Ok(format!("{call}{passed}, reports, report)"))
    }
}
