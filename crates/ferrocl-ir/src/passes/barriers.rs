//! Drops the barriers that others make needless.

use crate::{Barrier, Block, Function, Space, Statement};

/// Writes that follow one another, with no read between them, share one pair of barriers. Outside
/// a loop nothing has read a variable before its write.
pub(super) fn merge(function: &Function, block: &mut Block, in_loop: bool) {
    let mut needs_the_write = |statement: &Statement| match statement {
        Statement::Define(value) => (function.definition(*value).variable())
            .is_some_and(|variable| function.storage(variable).space == Space::Local),
        _ => statement.is_exit() || matches!(statement, Statement::Barrier(..)),
    };
    let mut kept = Block::new();
    // Where the last write's barrier is, while nothing has needed it.
    let mut unneeded = None;
    for mut statement in std::mem::take(block) {
        let in_inner_loop = in_loop || statement.is_loop();
        statement.blocks_mut().for_each(|inner| merge(function, inner, in_inner_loop));
        match statement {
            Statement::Barrier(Barrier::BeforeWrite, _) if unneeded.is_some() || !in_loop => {
                continue;
            }
            Statement::Barrier(Barrier::AfterWrite, _) => {
                unneeded.map(|earlier| kept.remove(earlier));
                unneeded = Some(kept.len());
            }
            _ if statement.any(&mut needs_the_write) => unneeded = None,
            _ => {}
        }
        kept.push(statement);
    }
    *block = kept;
}
