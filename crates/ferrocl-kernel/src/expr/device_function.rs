//! A `#[device]` function on numbers, as a step of generated code.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use ferrocl_core::constants::ErrorCode;
use ferrocl_core::{Error, Result};
use ferrocl_ir::{Builder, Scalar, Statement, Value};
use parking_lot::Mutex;

use crate::link::{Callee, Definition, Link};
use crate::lower;

/// One that a device can run. Instances of a generic function may be equal, if their code is the same.
#[derive(Clone, Copy)]
pub struct DeviceFunction {
    define: fn() -> Definition,
    measures: Measures,
}

#[derive(Clone, Copy, Default)]
struct Measures {
    size: usize,
    has_loops: bool,
}

/// Those that have been checked, by address. There are only as many as the program has.
static CHECKED: Mutex<BTreeMap<usize, Measures>> = Mutex::new(BTreeMap::new());

impl DeviceFunction {
    /// Checks the function, whose signature has these types.
    pub fn new<S>(callee: &Callee<S>, params: &[Scalar], result: Scalar) -> Result<Self> {
        let Link::Function(define) = callee.link() else {
            return Err(refusal("this function works only in a kernel".into()));
        };
        let mut this = Self { define, measures: Measures::default() };
        if let Some(&measures) = CHECKED.lock().get(&this.address()) {
            return Ok(Self { measures, ..this });
        }
        let mut code = Builder::new();
        let arguments = Vec::from_iter(params.iter().map(|&ty| code.param(ty.into())));
        let value = this.inline(&mut code, &arguments, result)?;
        let (size, function) = (code.size(), code.finish(&[value]));
        function.validate().map_err(|invalid| refusal(invalid.to_string()))?;
        let mut is_loop =
            |it: &Statement| matches!(it, Statement::Loop { .. } | Statement::For { .. });
        let has_loops = function.body().iter().any(|statement| statement.any(&mut is_loop));
        this.measures = Measures { size, has_loops };
        CHECKED.lock().insert(this.address(), this.measures);
        Ok(this)
    }

    /// How many values its code has.
    pub fn size(self) -> usize {
        self.measures.size
    }

    /// Whether it may take much longer than its size suggests.
    pub fn has_loops(self) -> bool {
        self.measures.has_loops
    }

    /// Adds its statements, which may have checks, to another function, and gives its result.
    pub fn inline(self, code: &mut Builder, arguments: &[Value], result: Scalar) -> Result<Value> {
        lower::inline(code, (self.define)(), arguments, result.into()).map_err(refusal)
    }

    fn address(self) -> usize {
        self.define as usize
    }
}

fn refusal(problem: String) -> Error {
    Error::misuse(ErrorCode::InvalidKernelDefinition, problem)
}

impl PartialEq for DeviceFunction {
    fn eq(&self, other: &Self) -> bool {
        self.address() == other.address()
    }
}

impl Eq for DeviceFunction {}

impl Hash for DeviceFunction {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.address().hash(state);
    }
}
