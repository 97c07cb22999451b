//! The nodes of the lazy graph.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use ferrocl_core::constants::{ErrorCode, MemFlags};
use ferrocl_core::{Buffer, Error, Queue, Result};
use ferrocl_ir::{Op, Scalar};
use ferrocl_kernel::expr;
use parking_lot::Mutex;
use smallvec::SmallVec;

use crate::element::stored_as;
use crate::layout::Layout;
use crate::shape::Shape;

/// An array that is stored in row-major order, or that an operation will give. Its value never
/// changes, and once it is stored it lets go of its operands.
pub struct Node {
    pub ty: Scalar,
    pub shape: Shape,
    pub len: usize,
    queue: Queue,
    memory: OnceLock<Arc<Buffer<u8>>>,
    operation: Mutex<Option<Arc<Operation>>>,
    /// At least the sum of [`own_weight`](Self::own_weight) over all that it keeps alive.
    pub weight: AtomicUsize,
    /// Whether a kernel has computed it, and kept only what came of it.
    pub was_fused: AtomicBool,
    /// Whether the host has seen that what wrote its memory succeeded.
    has_succeeded: AtomicBool,
}

pub struct Operation {
    pub kind: Kind,
    pub operands: Operands,
}

pub type Operands = SmallVec<[Arc<Node>; 3]>;

pub enum Kind {
    /// Every element has these bits.
    Constant(u64),
    /// Each element is its own position, as an `i64`.
    Index,
    /// Some elements of its operand.
    View(Layout),
    /// Element by element, on operands of the node's shape.
    Apply(Op),
    /// As `Apply`, with a closure's code and constants.
    Closure(Arc<expr::Code>, Vec<u64>),
    /// As `Apply`, with a `#[device]` function.
    Call(expr::DeviceFunction),
    /// The elements of the first operand at the positions in the second, which has the node's shape.
    Gather,
    /// Over those axes of its operand that follow the node's own.
    Reduce(Reducer),
    /// Of operands `[batch, m, k]` and `[batch, k, n]`. The node's last two axes are `m` and `n`.
    Product,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reducer {
    Sum,
    Product,
    Min,
    Max,
}

impl Reducer {
    /// An infinity stands for a type's limit.
    pub fn identity(self) -> f64 {
        match self {
            Self::Sum => 0.0,
            Self::Product => 1.0,
            Self::Min => f64::INFINITY,
            Self::Max => f64::NEG_INFINITY,
        }
    }
}

impl Node {
    /// A node with no value yet. The shape is a checked one.
    pub fn new(ty: Scalar, shape: &[usize], queue: &Queue) -> Self {
        let (memory, operation, weight, was_fused, has_succeeded) = Default::default();
        let (len, queue) = (shape.iter().product(), queue.clone());
        Self {
            ty,
            shape: Shape::from_slice(shape),
            len,
            queue,
            memory,
            operation,
            weight,
            was_fused,
            has_succeeded,
        }
    }

    pub fn with_operation(mut self, kind: Kind, operands: Operands) -> Self {
        let below: usize = operands.iter().map(|it| it.weight.load(Relaxed)).sum();
        let operation = Operation { kind, operands };
        *self.weight.get_mut() = below + self.own_weight(Some(&operation));
        *self.operation.get_mut() = Some(Arc::new(operation));
        self
    }

    /// What it adds to the size of a graph: 1 for an operation, and more for a large buffer.
    pub fn own_weight(&self, operation: Option<&Operation>) -> usize {
        match operation.map(|operation| &operation.kind) {
            None => 1 + (self.bytes() >> 24).min(11),
            Some(Kind::Constant(_)) => 0,
            Some(Kind::Closure(code, _)) => 1 + (code.size() / 2).min(64),
            Some(Kind::Call(function)) => 1 + (function.size() / 2).min(64),
            Some(_) => 1,
        }
    }

    pub fn bytes(&self) -> usize {
        self.len * stored_as(self.ty).size()
    }

    /// The scope's queue if it is of the node's context, and otherwise the one that it was made on.
    pub fn queue(&self) -> Queue {
        let scoped = Queue::current().ok().filter(|it| it.context() == self.queue.context());
        scoped.unwrap_or_else(|| self.queue.clone())
    }

    pub fn home(&self) -> &Queue {
        &self.queue
    }

    pub fn check_context(&self, other: &Self) -> Result<()> {
        if self.home().context() == other.home().context() {
            return Ok(());
        }
        let (a, b) = (&self.shape, &other.shape);
        let message = format!("the tensors of shapes {a:?} and {b:?} belong to different contexts");
        Err(Error::misuse(ErrorCode::InvalidContext, message))
    }

    /// None once it is stored.
    pub fn operation(&self) -> Option<Arc<Operation>> {
        self.operation.lock().clone()
    }

    pub fn memory(&self) -> Option<&Arc<Buffer<u8>>> {
        self.memory.get()
    }

    /// Waits for what writes its memory, and gives the error if that has failed. It waits only once.
    pub fn wait(&self) -> Result<()> {
        if let Some(memory) = self.memory().filter(|_| !self.has_succeeded.load(Relaxed)) {
            match memory.flags().intersects(MemFlags::HOST_NO_ACCESS | MemFlags::HOST_WRITE_ONLY) {
                true => memory.slice(..1)?.to_buffer()?.get(0)?,
                false => memory.get(0)?,
            };
            self.has_succeeded.store(true, Relaxed);
        }
        Ok(())
    }

    /// Two threads may both compute a node. The first result stays.
    pub fn store(&self, memory: Arc<Buffer<u8>>) {
        self.memory.get_or_init(|| memory);
        self.weight.store(self.own_weight(None), Relaxed);
        let operation = self.operation.lock().take();
        drop(operation);
    }
}
