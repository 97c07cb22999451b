//! A function's parameters, and what surrounds its statements.

use super::serial::Serial;
use super::{Body, INLINE, list};
use crate::analysis::Kept;
use crate::{Param, Space, Storage, Value, Variable};

/// The bytes of each `uint4` in which a vector, array or struct reaches a kernel.
pub const VALUE_CHUNK: usize = 16;

/// The last two parameters of a kernel that can fail.
pub const REPORT_PARAMS: &str = "global uint* reports, uint report";

impl Body<'_> {
    pub(super) fn inline_function(mut self, first_check: Option<usize>) -> String {
        let function = self.function;
        let mut params = self.params(false);
        match first_check {
            Some(first_check) => {
                self.checked_statements(first_check);
                params.push(REPORT_PARAMS.into());
            }
            None => self.block(&function.body),
        }
        let mut returned = String::from("void");
        for (k, &result) in function.results.iter().enumerate().rev() {
            let (ty, value) = (self.module.type_name(function.type_of(result)), self.value(result));
            let value = match first_check {
                Some(_) => format!(
                    "failed ? 0 : {}",
                    self.module.promoted(function.type_of(result), &value)
                ),
                None => value,
            };
            if k == 0 {
                self.line(format!("return {value};"));
                returned = ty;
            } else {
                self.line(format!("*result{k} = {value};"));
                params.insert(function.params.len(), format!("{ty}* result{k}"));
            }
        }
        format!("{INLINE} {returned} {}({}) {{\n{}}}\n", self.name, list(params), self.text)
    }

    pub(super) fn kernel(mut self, group: [usize; 3]) -> (String, bool) {
        self.serial = (self.module.is_serial(self.function))
            .then(|| Serial::new(group, Kept::of(self.function)));
        let [x, y, z] = if self.serial.is_some() { [1; 3] } else { group };
        let mut params = self.params(true);
        let can_fail = self.kernel_statements();
        if can_fail {
            params.push(REPORT_PARAMS.into());
        }
        let attribute = format!("__attribute__((reqd_work_group_size({x}, {y}, {z})))");
        (
            format!(
                "kernel {attribute}\nvoid {}({}) {{\n{}}}\n",
                self.name,
                list(params),
                self.text
            ),
            can_fail,
        )
    }

    /// Gives the parameters, and writes the declarations of all memory that is not private.
    fn params(&mut self, is_kernel: bool) -> Vec<String> {
        let function = self.function;
        let params = function.params.iter().map(|param| match *param {
            Param::Value(value) => self.value_param(value, is_kernel),
            Param::Memory(variable) => match function.storage(variable).space {
                Space::Image(dimensions) => {
                    format!("read_only image{dimensions}d_t m{}", variable.0)
                }
                // A host that sees a struct's name would check its layout, with another compilation.
                Space::Global { writable: true, .. } => {
                    format!("global void* restrict buffer{}", variable.0)
                }
                _ => format!("global const void* restrict buffer{}", variable.0),
            },
        });
        let params = params.collect();
        for (variable, storage) in function.variables.iter().enumerate() {
            self.declare_memory(Variable(variable), storage);
        }
        params
    }

    fn value_param(&mut self, value: Value, is_kernel: bool) -> String {
        let (ty, id) = (self.function.kept_as(value), value.0);
        let name = self.module.type_name(ty);
        if !is_kernel || ty.scalar().is_some() {
            return format!("{name} v{id}");
        }
        let count = ty.size().div_ceil(VALUE_CHUNK);
        let chunks = || (0..count).map(|k| format!("chunk{id}_{k}"));
        self.line(format!(
            "const union {{ uint4 chunks[{count}]; {name} whole; }} both{id} = {{{{{}}}}};",
            list(chunks())
        ));
        self.line(format!("const {name} v{id} = both{id}.whole;"));
        list(chunks().map(|chunk| format!("uint4 {chunk}")))
    }

    fn declare_memory(&mut self, variable: Variable, storage: &Storage) {
        if matches!(storage.space, Space::Private | Space::Image(_)) {
            return;
        }
        let (ty, name) = (self.module.type_name(storage.ty), self.variable(variable));
        match &storage.space {
            Space::Constant(bits) => self.module.table(&name, storage.ty, bits),
            Space::Global { writable, offset } => {
                let pointer = format!("global {}{ty}*", if *writable { "" } else { "const " });
                let offset =
                    offset.filter(|&offset| self.function.params.contains(&Param::Value(offset)));
                let offset =
                    offset.map_or(String::new(), |offset| format!(" + {}", self.value(offset)));
                self.line(format!("{pointer} {name} = ({pointer})buffer{}{offset};", variable.0));
            }
            _ => self.line(format!("local {ty} {name};")),
        }
    }
}
