//! A random program as `#[kernel]` would write it down.

use std::cell::RefCell;

use ferrocl::__macros::{
    AnyConstant, Constant, Definition, Link, Node, Pattern, Receiver, Routine,
};
use ferrocl::{group, index};

use super::program::{Action, Condition, Number, Program, Statement, Type, VARIABLES};

thread_local! {
    pub static CURRENT: RefCell<Option<Program>> = const { RefCell::new(None) };
}

/// The slots of the parameters, after those of the variables and counters.
const ARGUMENTS: usize = 20;
const TABLE: usize = 22;
const ROW: usize = 23;
const BUILTIN: usize = 0;

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

fn variable(slot: usize, is_mutable: bool) -> Pattern {
    Pattern::Bind { slot, is_mutable, by_reference: false, inner: None }
}

pub fn define() -> Definition {
    let program = CURRENT.with_borrow(|program| program.clone().unwrap());
    let mut writer = Writer { links: vec![Link::Builtin], loops: 0 };
    let mut body: Vec<_> = (0..VARIABLES)
        .map(|slot| Node::Let(variable(slot, true), Some(writer.number(&Number::Index))))
        .collect();
    body.push(writer.block(&program.body));
    let params = Vec::from_iter((ARGUMENTS..=ROW).map(|slot| variable(slot, false))).leak();
    let body = Node::Block(body.leak(), None);
    let routine = Routine {
        name: "random",
        file: "random",
        line: 0,
        tracks_caller: false,
        receiver: Receiver::Value,
        params,
        body,
    };
    Definition { routine: leak(routine), links: writer.links }
}

struct Writer {
    links: Vec<Link>,
    loops: usize,
}

impl Writer {
    fn link(&mut self, link: Link) -> usize {
        self.links.push(link);
        self.links.len() - 1
    }

    fn block(&mut self, block: &[Statement]) -> Node {
        Node::Block(
            Vec::from_iter(
                block.iter().map(|(line, action)| Node::At(*line, leak(self.action(action)))),
            )
            .leak(),
            None,
        )
    }

    fn range(&mut self, [start, end]: &[Number; 2]) -> &'static Node {
        leak(Node::Range(Some(self.number(start)), Some(self.number(end)), false))
    }

    fn action(&mut self, action: &Action) -> Node {
        let local = |slot| leak(Node::Local(slot));
        match action {
            Action::Assign(slot, value) => Node::Assign(local(*slot), self.number(value)),
            Action::Add(at, value) => Node::Update(
                "add",
                BUILTIN,
                leak(Node::Index(BUILTIN, local(ROW), self.number(at))),
                self.number(value),
            ),
            Action::If(condition, [then, otherwise]) => Node::If(
                self.condition(condition),
                leak(self.block(then)),
                Some(leak(self.block(otherwise))),
            ),
            Action::For(limits, body) => {
                let (range, counter) =
                    (self.range(limits), variable(VARIABLES + self.loops, false));
                self.loops += 1;
                let body = leak(self.block(body));
                self.loops -= 1;
                Node::For(self.loops + 1, counter, range, body)
            }
            Action::Rounds(count, body) => Node::For(
                0,
                Pattern::Wild,
                self.range(&[0, *count].map(Number::Constant)),
                leak(self.block(body)),
            ),
            Action::Break => Node::Break(self.loops, None),
            Action::Continue => Node::Continue(self.loops),
            Action::Return => Node::Return,
            Action::Exchange(slot, value, from) => {
                let part = std::slice::from_ref(self.number(value));
                let parts =
                    Node::Call("share", self.link(group::share::__device::<u64>().link()), part);
                Node::Assign(
                    local(*slot),
                    leak(Node::Index(BUILTIN, leak(parts), self.number(from))),
                )
            }
        }
    }

    fn cast(&mut self, value: &'static Node, ty: Type) -> &'static Node {
        let types = [
            Link::of_type::<u8, _>,
            Link::of_type::<i32, _>,
            Link::of_type::<u32, _>,
            Link::of_type::<i64, _>,
            Link::of_type::<u64, _>,
        ];
        leak(Node::Cast(value, self.link(types[ty as usize]())))
    }

    fn operation(&mut self, name: &'static str, ty: Type, operands: &[Number; 2]) -> &'static Node {
        let [a, b] = operands.each_ref().map(|operand| {
            let operand = self.number(operand);
            self.cast(operand, ty)
        });
        leak(match name {
            "min" | "max" => Node::Method(name, BUILTIN, None, a, std::slice::from_ref(b)),
            _ => Node::Binary(name, BUILTIN, a, b),
        })
    }

    fn number(&mut self, number: &Number) -> &'static Node {
        leak(match number {
            Number::Constant(constant) => Node::Constant(self.link(Constant(*constant).link())),
            Number::Variable(slot) => Node::Local(*slot),
            Number::Argument(k) => Node::Local(ARGUMENTS + k),
            Number::Index => Node::Call("index", self.link(index::__device().link()), &[]),
            Number::Len => Node::Method("len", BUILTIN, None, leak(Node::Local(TABLE)), &[]),
            Number::Load(at) => Node::Index(BUILTIN, leak(Node::Local(TABLE)), self.number(at)),
            Number::Choice(condition, arms) => Node::If(
                self.condition(condition),
                self.number(&arms[0]),
                Some(self.number(&arms[1])),
            ),
            Number::Binary(name, ty, operands) => {
                let result = self.operation(name, *ty, operands);
                return self.cast(result, Type::U64);
            }
        })
    }

    fn condition(&mut self, condition: &Condition) -> &'static Node {
        match condition {
            Condition::Compare(name, ty, operands) => self.operation(name, *ty, operands),
            Condition::And(both) => {
                leak(Node::And(self.condition(&both[0]), self.condition(&both[1])))
            }
            Condition::Or(both) => {
                leak(Node::Or(self.condition(&both[0]), self.condition(&both[1])))
            }
        }
    }
}
