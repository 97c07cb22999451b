//! `assert!`, `panic!` and `println!`.

use ferrocl_ir::{Check, Op, Statement, Text, Type, Value};

use super::control::rejoin;
use super::value::Val;
use super::{Flow, Lowerer, Stop};
use crate::syntax::{Message, Node};

impl Lowerer {
    pub(super) fn assert(
        &mut self,
        condition: Option<&'static Node>,
        message: &'static Message,
    ) -> Flow {
        let Some(condition) = condition else {
            self.text(message).map(|text| self.fail(text))?;
            return Err(Stop::Diverged);
        };
        let condition = self.eval_data(condition)?;
        // The message is computed only on failure, unless that makes no difference.
        self.code.open();
        match self.text(message) {
            Ok(message) if self.code.is_harmless() => {
                self.code.merge();
                self.code.check(Check { condition, message, position: self.position });
                return Ok(Val::UNIT);
            }
            text => rejoin(text.map(|text| self.fail(text)))?,
        }
        let otherwise = self.code.close();
        self.code.push(Statement::If { condition, then: Vec::new(), otherwise });
        Ok(Val::UNIT)
    }

    fn fail(&mut self, message: Text) {
        let condition = self.truth(false);
        self.code.check(Check { condition, message, position: self.position });
    }

    pub(super) fn print(&mut self, message: &'static Message) -> Flow {
        let text = self.text(message)?;
        self.only_if(self.item.guard, |this| this.code.push(Statement::Print(text)));
        Ok(Val::UNIT)
    }

    fn text(&mut self, Message(pieces, end): &'static Message) -> Flow<Text> {
        let mut text = Text::default();
        for (words, argument) in *pieces {
            text.end += words;
            self.eval_data(argument).map(|value| self.show(&mut text, value))?;
        }
        text.end += end;
        Ok(text)
    }

    fn show(&mut self, text: &mut Text, value: Value) {
        let ty = self.ty(value);
        let (open, close) = match ty {
            Type::Scalar(_) => return text.push(value),
            Type::Array(_) => ("[", "]"),
            _ => ("(", ")"),
        };
        for k in 0..ty.part_count().min(super::convert::LONGEST_LITERAL) {
            text.end += if k == 0 { open } else { ", " };
            let part = self.op(Op::Extract(k), [value]);
            self.show(text, part);
        }
        text.end += if ty.part_count() > super::convert::LONGEST_LITERAL { ", ..]" } else { close };
    }
}
