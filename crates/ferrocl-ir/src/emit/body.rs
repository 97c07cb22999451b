//! Statements.

use super::failure::Failure;
use super::serial::Serial;
use super::unrolling::{is_worth_unrolling, written_out_turns};
use super::{Module, list};
use crate::{Barrier, Function, Label, Scalar, Statement, Text};

/// Writes one function.
pub(super) struct Body<'a> {
    pub module: &'a mut Module,
    pub name: &'a str,
    pub function: &'a Function,
    pub text: String,
    pub failure: Failure,
    pub serial: Option<Serial>,
    /// The private integers that only ever hold narrowed values, and so are `int`s too.
    pub narrowed: Vec<bool>,
    depth: usize,
    pub open: Vec<Open>,
    labels: usize,
}

/// A loop or scope that is being written.
pub(super) struct Open {
    pub label: Label,
    is_loop: bool,
    /// The C labels of its end and of its next turn, once a `goto` needs them.
    targets: [Option<String>; 2],
}

impl<'a> Body<'a> {
    pub fn new(module: &'a mut Module, name: &'a str, function: &'a Function) -> Self {
        let (text, failure, open) = Default::default();
        let mut this = Self {
            module,
            name,
            function,
            text,
            failure,
            serial: None,
            narrowed: Vec::new(),
            depth: 1,
            open,
            labels: 0,
        };
        this.narrowed = this.narrowed_variables();
        this
    }

    pub fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend(std::iter::repeat_n("    ", self.depth).chain([line.as_ref(), "\n"]));
    }

    pub fn new_label(&mut self, stem: &str) -> String {
        self.labels += 1;
        format!("{stem}{}", self.labels)
    }

    pub fn block(&mut self, block: &[Statement]) {
        for statement in block {
            self.statement(statement, Self::block);
            if statement.is_loop() {
                self.watch_loop();
            }
        }
    }

    pub fn indented(&mut self, body: impl FnOnce(&mut Self)) {
        self.depth += 1;
        body(self);
        self.depth -= 1;
    }

    /// `inner` writes the blocks inside it.
    pub fn statement(&mut self, statement: &Statement, inner: fn(&mut Self, &[Statement])) {
        let line = match statement {
            Statement::Define(value) => {
                format!(
                    "const {} v{} = {};",
                    self.kept_as(*value),
                    value.0,
                    self.definition(*value)
                )
            }
            Statement::Declare(variable, first) => {
                let assignment = self.store(&(*variable).into(), *first);
                match self.is_kept(*variable) {
                    true => assignment,
                    false => format!("{} {assignment}", self.variable_type(*variable)),
                }
            }
            Statement::Store(place, value) => self.store(place, *value),
            Statement::Check(check) => self.check(*check),
            Statement::Assume(_) => return,
            Statement::If { condition, then, otherwise } => {
                let (negation, first, second) =
                    if then.is_empty() { ("!", otherwise, then) } else { ("", then, otherwise) };
                let condition = self.value(*condition);
                self.line(format!("if ({negation}{condition}) {{"));
                self.indented(|this| inner(this, first));
                if !second.is_empty() {
                    self.line("} else {");
                    self.indented(|this| inner(this, second));
                }
                "}".into()
            }
            Statement::Loop { label, body }
            | Statement::For { label, body, .. }
            | Statement::Scope { label, body } => {
                return self.labelled(statement, *label, |this| inner(this, body));
            }
            Statement::Break(_) | Statement::Continue(_) | Statement::Return => {
                self.exit(statement)
            }
            Statement::Barrier(Barrier::Full, _) => {
                "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);".into()
            }
            Statement::Barrier(..) => "barrier(CLK_LOCAL_MEM_FENCE);".into(),
            Statement::Print(text) => self.print(text),
        };
        self.line(line);
    }

    fn labelled(&mut self, statement: &Statement, label: Label, body: impl Fn(&mut Self)) {
        let turns = written_out_turns(self.function, statement);
        let heads = match *statement {
            Statement::For { counter, start, end, .. } => {
                let [start, end] =
                    [start, end].map(|limit| match self.function.is_narrowed(counter) {
                        true => {
                            self.int(limit).unwrap_or_else(|| format!("(int){}", self.value(limit)))
                        }
                        false => self.value(limit),
                    });
                let (ty, id) = (self.kept_as(counter), counter.0);
                match turns {
                    Some(turns) => (0..turns)
                        .map(|turn| format!("{{ const {ty} v{id} = {start} + {turn};"))
                        .collect(),
                    None => vec![format!("for ({ty} v{id} = {start}; v{id} < {end}; v{id}++) {{")],
                }
            }
            Statement::Loop { .. } => vec!["for (;;) {".into()],
            _ => vec!["{".into()],
        };
        let is_loop = statement.is_loop() && turns.is_none();
        if is_loop && is_worth_unrolling(self.function, statement) {
            self.line("#pragma unroll");
        }
        let mut stores_element = |inner: &Statement| matches!(inner, Statement::Store(place, _) if place.indices().next().is_some());
        if is_loop && self.module.target.misvectorises_loops && statement.any(&mut stores_element) {
            self.line("#pragma clang loop vectorize(disable)");
        }
        self.open.push(Open { label, is_loop, targets: [None, None] });
        for head in heads {
            self.line(head);
            self.indented(&body);
            let next_turn = self.open.last_mut().and_then(|open| open.targets[1].take());
            next_turn.inspect(|label| self.line(format!("{label}:;")));
            self.line("}");
        }
        let [end, _] = self.open.pop().map(|open| open.targets).unwrap_or_default();
        end.inspect(|label| self.line(format!("{label}:;")));
    }

    /// The C statement that takes an exit straight away.
    pub fn jump(&mut self, exit: &Statement) -> String {
        let (label, kind) = match exit {
            Statement::Break(label) => (label, 0),
            Statement::Continue(label) => (label, 1),
            _ => return self.failure.return_statement().into(),
        };
        let at = self
            .open
            .iter()
            .rposition(|open| open.label == *label)
            .expect("a valid exit has a target");
        if self.open.iter().rposition(|open| open.is_loop) == Some(at) {
            return ["break;", "continue;"][kind].into();
        }
        let target = self.open[at].targets[kind]
            .take()
            .unwrap_or_else(|| self.new_label(["end", "next"][kind]));
        format!("goto {};", self.open[at].targets[kind].insert(target))
    }

    fn print(&mut self, text: &Text) -> String {
        let (mut format, mut arguments) = (String::new(), Vec::new());
        for (words, value) in &text.pieces {
            let (specifier, cast) = match self.function.type_of(*value).scalar() {
                Some(Scalar::F64) => ("%.15g", ""),
                Some(ty) if ty.is_float() => ("%.7g", "(float)"),
                Some(Scalar::U64) => ("%lu", ""),
                Some(Scalar::I64) => ("%ld", ""),
                Some(Scalar::U32) => ("%u", ""),
                _ => ("%d", "(int)"),
            };
            format.extend([&escaped(words), specifier]);
            arguments.push(format!("{cast}{}", self.value(*value)));
        }
        let format = format!("\"{format}{}\"", escaped(&text.end));
        format!("printf({});", list([format].into_iter().chain(arguments)))
    }
}

/// Words as they are written in the string of a `printf`.
fn escaped(words: &str) -> String {
    let escape = |byte: u8| match byte {
        b'%' => "%%".into(),
        b'\n' => "\\n".into(),
        // `?` could start a trigraph.
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    words.bytes().filter(|&byte| byte != 0).map(escape).collect()
}
