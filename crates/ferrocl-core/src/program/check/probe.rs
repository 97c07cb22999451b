//! A program's answers about its types: from memory, from the cache, or else from the compiler.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::question::{Answer, Question};
use super::source::KeptSource;
use crate::Result;
use crate::program::codec::{Digest, Reader, Writer};
use crate::program::object::Part;
use crate::program::source::Unit;
use crate::program::target::{Step, Target};

/// What a program was made from.
#[derive(Default)]
enum Origin {
    #[default]
    Unknown,
    Source(Arc<KeptSource>),
    Linked(Vec<Part>),
}

#[derive(Default)]
pub(in crate::program) struct Prober {
    origin: Origin,
    /// No types are checked: they are trusted, or the driver's names are guesses, as for SPIR-V.
    pub(super) skips_types: bool,
    /// In a linked program one name can stand for different types, so each kernel has its own answers.
    pub(super) per_kernel: bool,
    answers: Mutex<BTreeMap<Digest, Answer>>,
}

impl Prober {
    pub(in crate::program) fn of_source(kept: KeptSource) -> Self {
        let skips_types = kept.source.trusts_types;
        Self { origin: Origin::Source(Arc::new(kept)), skips_types, ..Self::default() }
    }

    pub(in crate::program) fn of_parts(parts: Vec<Part>) -> Self {
        Self { origin: Origin::Linked(parts), per_kernel: true, ..Self::default() }
    }

    pub(in crate::program) fn without_types() -> Self {
        Self { skips_types: true, ..Self::default() }
    }

    /// The part of a question's key that says where it is asked.
    pub(super) fn scope<'a>(&self, kernel: &'a str) -> &'a str {
        if self.per_kernel { kernel } else { "" }
    }

    /// The source that has `kernel`'s types in scope.
    pub(super) fn source_of(&self, kernel: &str) -> Option<&Arc<KeptSource>> {
        match &self.origin {
            Origin::Unknown => None,
            Origin::Source(kept) => Some(kept),
            // A part that only declares the kernel has its types too.
            Origin::Linked(parts) => {
                let sources = parts.iter().filter_map(|part| part.source.as_ref());
                let mut naming = sources.filter(|kept| kept.outline().mentions(kernel));
                let has_kernels = |kept: &&Arc<KeptSource>| {
                    kept.outline().mentions("kernel") || kept.outline().mentions("__kernel")
                };
                let declaring = naming.clone().find(|kept| kept.outline().has_procedure(kernel));
                declaring.or_else(|| naming.clone().find(has_kernels)).or_else(|| naming.next())
            }
        }
    }

    pub(super) fn stored(&self, key: Digest) -> Option<Answer> {
        self.answers.lock().get(&key).cloned()
    }

    /// The answer, if it needs no compilation.
    pub(super) fn known(&self, kernel: &str, question: &Question) -> Option<Answer> {
        self.look_up(&mut self.answers.lock(), kernel, question)
    }

    fn look_up(
        &self,
        answers: &mut BTreeMap<Digest, Answer>,
        kernel: &str,
        question: &Question,
    ) -> Option<Answer> {
        let key = question.key(self.scope(kernel));
        if let Some(answer) = answers.get(&key) {
            return Some(answer.clone());
        }
        let Some(kept) = self.source_of(kernel) else { return Some(Answer::Unavailable) };
        let noted =
            kept.entry.as_ref().and_then(|entry| entry.read_note(question.key(""), Answer::read));
        Some(answers.entry(key).or_insert(noted.or_else(|| kept.rule_out(question))?).clone())
    }

    /// Compiles those of `questions` that have no answer yet, all together.
    pub(super) fn learn(
        &self,
        target: &Target,
        kernel: &str,
        questions: &[Question],
    ) -> Result<()> {
        // Held while compiling, so that threads which need one answer wait for it.
        let mut answers = self.answers.lock();
        let mut open = BTreeMap::new();
        for question in questions {
            if self.look_up(&mut answers, kernel, question).is_none() {
                open.entry(question.key(self.scope(kernel))).or_insert(question);
            }
        }
        let Some(kept) = self.source_of(kernel).filter(|_| !open.is_empty()) else { return Ok(()) };
        let target = &target.without_arg_info();
        let build = |unit: &Unit<'_>| match &self.origin {
            Origin::Linked(parts) => {
                let probe = target.translate(Step::Compile, unit)?;
                let is_replaced =
                    |part: &Part| part.source.as_ref().is_some_and(|own| Arc::ptr_eq(own, kept));
                let inputs =
                    parts.iter().map(|part| if is_replaced(part) { &probe } else { &part.handle });
                target.link(&inputs.collect::<Vec<_>>(), "")
            }
            _ => target.translate(Step::Build, unit),
        };
        let learnt = kept.ask(target, &build, &Vec::from_iter(open.values().copied()))?;
        for ((key, question), answer) in open.into_iter().zip(learnt) {
            // Having no answer may have had a passing cause, such as a full disk.
            if let Some(entry) = kept.entry.as_ref().filter(|_| answer != Answer::Unavailable) {
                entry.write_note(question.key(""), |note| answer.write(note));
            }
            answers.insert(key, answer);
        }
        Ok(())
    }

    pub(super) fn write(&self, out: &mut Writer) {
        out.number(self.skips_types.into()).number(self.per_kernel.into());
        out.list(self.answers.lock().iter(), |(key, answer), out| answer.write(out.key(*key)));
    }

    /// A prober that knows what [`write`](Self::write) knew, and can learn nothing more.
    pub(in crate::program) fn read(bytes: &mut Reader<'_>) -> Option<Self> {
        let (skips_types, per_kernel) = (bytes.number::<u8>()? != 0, bytes.number::<u8>()? != 0);
        let answers = bytes.list(|bytes| Some((bytes.key()?, Answer::read(bytes)?)))?;
        let answers = Mutex::new(answers.into_iter().collect());
        Some(Self { skips_types, per_kernel, answers, ..Self::default() })
    }
}
