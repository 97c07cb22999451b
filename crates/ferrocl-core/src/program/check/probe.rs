//! Has the compiler work out constant expressions in a program's own scope.

use std::fmt::Write;

use ferrocl_info::ProgramHandle;
use parking_lot::Mutex;

use crate::program::cache::CacheEntry;
use crate::program::codec::{Digest, Reader, Writer};
use crate::program::kernels::create_kernel;
use crate::program::object::Part;
use crate::program::source::{Source, Unit, mentions};
use crate::program::target::{Step, Target};
use crate::{Error, Result};

/// Asked first, to see that this way of asking works on a driver.
const CONTROL: usize = 0x01_02_03;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Answer {
    /// For each kind of device, the low 24 bits of each expression.
    Values(Vec<Vec<usize>>),
    /// The expressions do not compile, for this reason.
    Refused(String),
    /// There is no source or no compiler.
    Unavailable,
}

/// Builds a program again, with expressions added where a kernel is defined, if it has the source.
type Rebuild = dyn Fn(&Target, &str, &[String]) -> Option<Result<ProgramHandle>> + Send + Sync;

#[derive(Default)]
pub(in crate::program) struct Prober {
    rebuild: Option<Box<Rebuild>>,
    /// The driver's type names are guesses, as for SPIR-V.
    pub(super) lacks_types: bool,
    entry: Option<CacheEntry>,
    /// Where the types of one name can differ between kernels, each has its own answers.
    per_kernel: bool,
    answers: Mutex<Vec<(Digest, Answer)>>,
}

impl Prober {
    pub(in crate::program) fn of_source(source: Source, entry: Option<CacheEntry>) -> Self {
        if source.trusts_types {
            return Self::without_types();
        }
        let rebuild: Box<Rebuild> = Box::new(move |target, _, expressions| {
            Some(translate(target, Step::Build, &source, expressions))
        });
        Self { rebuild: Some(rebuild), entry, ..Self::default() }
    }

    pub(in crate::program) fn of_parts(parts: Vec<Part>) -> Self {
        let rebuild: Box<Rebuild> = Box::new(move |target, kernel, expressions| {
            let (index, source) = home_of(kernel, &parts)?;
            Some(translate(target, Step::Compile, source, expressions).and_then(|probe| {
                let mut inputs: Vec<_> = parts.iter().map(|part| &part.handle).collect();
                inputs[index] = &probe;
                target.link(&inputs, "")
            }))
        });
        Self { rebuild: Some(rebuild), per_kernel: true, ..Self::default() }
    }

    pub(in crate::program) fn without_types() -> Self {
        Self { lacks_types: true, ..Self::default() }
    }

    /// The values of `expressions` where `kernel` is defined. Each question is compiled once.
    pub(super) fn ask(
        &self,
        target: &Target,
        kernel: &str,
        expressions: &[String],
    ) -> Result<Answer> {
        let mut question = Writer::default();
        question.text(if self.per_kernel { kernel } else { "" });
        let question = question.list(expressions, |text, out| _ = out.text(text)).digest();
        // Held while compiling, so that threads which need one answer wait for it.
        let mut answers = self.answers.lock();
        if let Some((_, known)) = answers.iter().find(|(asked, _)| *asked == question) {
            return Ok(known.clone());
        }
        let answer =
            match self.entry.as_ref().and_then(|entry| entry.read_note(question, Answer::read)) {
                Some(noted) => noted,
                None => {
                    let answer = self.compile(target, kernel, expressions)?;
                    // A failure may have had a passing cause, such as a full disk.
                    if let (Some(entry), Answer::Values(_)) = (&self.entry, &answer) {
                        entry.write_note(question, |note| answer.write(note));
                    }
                    answer
                }
            };
        answers.push((question, answer.clone()));
        Ok(answer)
    }

    fn compile(&self, target: &Target, kernel: &str, expressions: &[String]) -> Result<Answer> {
        let built = self.rebuild.as_ref().and_then(|rebuild| rebuild(target, kernel, expressions));
        let Some(built) = built else { return Ok(Answer::Unavailable) };
        match built {
            Ok(program) => read_values(target, &program, expressions.len()),
            Err(Error::Build(error)) => Ok(match error.first_error() {
                Some(diagnostic) => Answer::Refused(diagnostic.message.clone()),
                None => Answer::Unavailable,
            }),
            Err(Error::Unsupported { .. }) => Ok(Answer::Unavailable),
            Err(error) => Err(error),
        }
    }

    pub(super) fn write(&self, out: &mut Writer) {
        out.number(self.lacks_types.into()).number(self.per_kernel.into());
        out.list(self.answers.lock().iter(), |(question, answer), out| {
            answer.write(out.key(*question))
        });
    }

    /// A prober that knows what [`write`](Self::write) knew, and can learn nothing more.
    pub(in crate::program) fn read(bytes: &mut Reader<'_>) -> Option<Self> {
        let (lacks_types, per_kernel) = (bytes.number::<u8>()? != 0, bytes.number::<u8>()? != 0);
        let answers = Mutex::new(bytes.list(|bytes| Some((bytes.key()?, Answer::read(bytes)?)))?);
        Some(Self { lacks_types, per_kernel, answers, ..Self::default() })
    }
}

/// The part that defines or declares `kernel`. Either has its types in scope.
fn home_of<'a>(kernel: &str, parts: &'a [Part]) -> Option<(usize, &'a Source)> {
    let sources =
        parts.iter().enumerate().filter_map(|(i, part)| Some((i, part.source.as_deref()?)));
    let has = |text: &String| mentions(text.as_bytes(), kernel);
    let in_text =
        sources.clone().find(|(_, source)| has(&source.text) && mentions_kernels(&source.text));
    in_text.or_else(|| {
        sources.clone().find(|(_, source)| source.headers.iter().any(|(_, text)| has(text)))
    })
}

fn mentions_kernels(text: &str) -> bool {
    ["kernel", "__kernel"].iter().any(|word| mentions(text.as_bytes(), word))
}

fn translate(
    target: &Target,
    step: Step,
    source: &Source,
    expressions: &[String],
) -> Result<ProgramHandle> {
    let mut source = source.clone();
    source.text.extend(["\n\n", include_str!("probe.cl")]);
    for (index, expression) in [CONTROL.to_string()].iter().chain(expressions).enumerate() {
        let _ = writeln!(source.text, "FERROCL_ANSWER({index}, ({expression}))");
    }
    source.options.flags.retain(|flag| !flag.starts_with("-W"));
    source.options.flags.push("-w".to_owned());
    target.without_arg_info().translate(step, &Unit::new(&source, None)?)
}

fn read_values(target: &Target, program: &ProgramHandle, count: usize) -> Result<Answer> {
    let mut values = vec![vec![0; count + 1]; target.devices.len()];
    for (index, byte) in (0..=count).flat_map(|index| (0..3).map(move |byte| (index, byte))) {
        let kernel = create_kernel(program, &format!("ferrocl_probe_{index}_{byte}"))?;
        for (device, values) in target.devices.iter().zip(&mut values) {
            let size = kernel.compile_work_group_size(device)?[0];
            values[index] |= (size.wrapping_sub(1) & 255) << (8 * byte);
        }
    }
    values.dedup();
    let works = values.iter_mut().all(|values| values.remove(0) == CONTROL);
    Ok(if works { Answer::Values(values) } else { Answer::Unavailable })
}

impl Answer {
    fn write(&self, out: &mut Writer) {
        match self {
            Self::Values(all) => out.number(0).list(all, |values, out| {
                out.list(values, |&value, out| _ = out.number(value));
            }),
            Self::Refused(reason) => out.number(1).text(reason),
            Self::Unavailable => out.number(2),
        };
    }

    fn read(bytes: &mut Reader<'_>) -> Option<Self> {
        match bytes.number()? {
            0u8 => bytes.list(|bytes| bytes.list(Reader::number::<usize>)).map(Self::Values),
            1 => bytes.text().map(Self::Refused),
            _ => Some(Self::Unavailable),
        }
    }
}
