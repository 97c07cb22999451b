//! A program's source, kept so that it can be compiled again with questions added.

use std::sync::OnceLock;

use ferrocl_info::ProgramHandle;

use super::layout::field_names;
use super::outline::Outline;
use super::question::{Answer, Question, Topic};
use crate::program::Severity;
use crate::program::cache::{CacheEntry, ProgramCache};
use crate::program::kernels::create_kernel;
use crate::program::source::{Dependencies, MAIN, Source, Unit, lines};
use crate::program::target::Target;
use crate::{Error, Result};

/// Asked first, to see that this way of asking works on a driver.
const CONTROL: usize = 0x5a;

pub(in crate::program) struct KeptSource {
    pub source: Source,
    /// Where answers are kept for later processes.
    pub(super) entry: Option<CacheEntry>,
    /// For a source whose includes could not be copied into it.
    dependencies: Option<Dependencies>,
    outline: OnceLock<Outline>,
}

/// Turns a unit into a program with kernels.
pub(super) type Build<'a> = &'a dyn Fn(&Unit<'_>) -> Result<ProgramHandle>;

impl KeptSource {
    /// Call it before the build, so that a file which changes meanwhile is noticed.
    pub fn new(unit: &Unit<'_>, cache: Option<&ProgramCache>, target: &Target) -> Self {
        let digest = unit.digest().ok();
        let dependencies = digest.is_none().then(|| unit.dependencies());
        let key = digest.or(dependencies.as_ref().and_then(|found| found.digest));
        let entry = cache
            .zip(key)
            .and_then(|(cache, key)| CacheEntry::new(cache, key, &target.devices).ok());
        Self { source: unit.snapshot(), entry, dependencies, outline: OnceLock::new() }
    }

    pub(super) fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| {
            let definitions = self.source.definitions();
            let mut texts = vec![definitions.as_bytes(), self.source.text.as_bytes()];
            match &self.dependencies {
                Some(found) => texts.extend(found.texts.iter().map(Vec::as_slice)),
                None => texts.extend(self.source.headers.values().map(String::as_bytes)),
            }
            Outline::of(
                &texts,
                self.dependencies.as_ref().is_none_or(|found| found.digest.is_some()),
            )
        })
    }

    /// The answer to a question that the source's words show would not compile.
    pub(super) fn rule_out(&self, question: &Question) -> Option<Answer> {
        let outline = self.outline();
        if outline.is_incomplete(&question.name) {
            return Some(Answer::Unavailable);
        }
        let Topic::Layout(info) = question.topic else { return None };
        let is_absent = |field: &&str| {
            !outline.macros.contains(*field) && !outline.may_have_field(&question.name, field)
        };
        let missing = (info.fields.iter().map(|field| field.name).find(is_absent))
            .or_else(|| field_names(info).into_iter().find(|name| !outline.may_declare(name)))?;
        Some(Answer::Refused(format!("it has no member named '{missing}'")))
    }

    /// Has the compiler answer `questions`, in one compilation unless some do not compile.
    pub(super) fn ask(
        &self,
        target: &Target,
        build: Build<'_>,
        questions: &[&Question],
    ) -> Result<Vec<Answer>> {
        // A macro with a field's name either renamed that field, or came later and must be undone.
        let outline = self.outline();
        let macros_among_fields = |question: &Question, is_early: bool| {
            let Topic::Layout(info) = question.topic else { return Vec::new() };
            let mut names = field_names(info);
            names.retain(|name| {
                outline.macros.contains(*name) && outline.early_macros.contains(*name) == is_early
            });
            names
        };
        let early: Vec<_> =
            questions.iter().flat_map(|each| macros_among_fields(each, true)).collect();
        let mut answers = self.ask_until_built(target, build, questions, &early, true)?;
        for (question, answer) in questions.iter().zip(&mut answers) {
            let [early, late] =
                [true, false].map(|is_early| macros_among_fields(question, is_early));
            if matches!(answer, Answer::Refused(_)) && early.len() + late.len() > 0 {
                let again =
                    self.ask_until_built(target, build, &[question], &late, true)?.remove(0);
                if let Answer::Values(_) = again {
                    *answer = again;
                }
            }
            if matches!((question.topic, &answer), (Topic::Layout(_), Answer::Refused(why)) if !why.contains("member"))
            {
                *answer =
                    self.ask_until_built(target, build, &[question], &early, false)?.remove(0);
            }
        }
        Ok(if self.is_current()? { answers } else { vec![Answer::Unavailable; questions.len()] })
    }

    /// Whether the files are still those that the program was built from.
    fn is_current(&self) -> Result<bool> {
        let Some(then) = &self.dependencies else { return Ok(true) };
        let now = Unit::new(&self.source, None)?.dependencies();
        Ok(now.digest == then.digest && now.texts == then.texts)
    }

    /// Leaves out the questions that the compiler finds errors in, until the rest compile.
    fn ask_until_built(
        &self,
        target: &Target,
        build: Build<'_>,
        questions: &[&Question],
        kept_macros: &[&str],
        counts_fields: bool,
    ) -> Result<Vec<Answer>> {
        let mut answers = vec![Answer::Unavailable; questions.len()];
        let mut open: Vec<_> =
            questions.iter().enumerate().map(|(i, q)| (i, line_for(i, q, counts_fields))).collect();
        while !open.is_empty() {
            let source = self.with_lines(open.iter().map(|(_, line)| &line[..]), kept_macros);
            let error = match build(&Unit::new(&source, None)?) {
                Ok(program)
                    if read_number(target, &program, "ferrocl_control", 1)?
                        .iter()
                        .all(|n| *n == CONTROL) =>
                {
                    for (index, _) in open {
                        answers[index] = read_answer(target, &program, index, questions[index])?;
                    }
                    break;
                }
                Ok(_) | Err(Error::Unsupported { .. }) => break,
                Err(Error::Build(error)) => error,
                Err(error) => return Err(error),
            };
            let count = open.len();
            open.retain(|(index, line)| {
                let errors =
                    error.diagnostics().iter().filter(|each| each.severity == Severity::Error);
                let own = errors.clone().find(|each| {
                    each.location.as_ref().is_some_and(|at| at.source_line.as_ref() == Some(line))
                });
                own.inspect(|own| answers[*index] = Answer::Refused(own.message.clone())).is_none()
            });
            if open.len() == count {
                break;
            }
        }
        Ok(answers)
    }

    fn with_lines<'a>(&self, added: impl Iterator<Item = &'a str>, kept_macros: &[&str]) -> Source {
        let mut source = self.source.clone();
        let text = &mut source.text;
        text.push_str("\n\n");
        for name in
            self.outline().macros.iter().filter(|name| !kept_macros.contains(&name.as_str()))
        {
            text.extend(["#undef ", name, "\n"]);
        }
        // The source may have renumbered its lines, and errors are traced to questions by theirs.
        *text += &format!("#line {} \"{MAIN}\"\n", lines(text.as_bytes()).count() + 1);
        text.push_str(include_str!("probe.cl"));
        *text += &format!("FERROCL_BYTE(ferrocl_control_0, {CONTROL})\n");
        text.extend(added.flat_map(|line| [line, "\n"]));
        // Oclgrind ignores `-w`.
        source.options.macros.insert_str(0, "#pragma clang diagnostic ignored \"-Weverything\"\n");
        source.options.flags.retain(|flag| !flag.starts_with("-W"));
        source.options.flags.push("-w".to_owned());
        source
    }
}

fn number_name(question: usize, number: usize) -> String {
    format!("ferrocl_answer{question}_{number}")
}

/// The question as one line of OpenCL C, with a kernel for each byte of its answer.
fn line_for(index: usize, question: &Question, counts_fields: bool) -> String {
    let (mut line, expressions) = question.in_c(&format!("ferrocl_question{index}"), counts_fields);
    for (number, (expression, &width)) in expressions.iter().zip(question.widths()).enumerate() {
        let name = number_name(index, number);
        line += &format!("enum {{ {name} = (int)({expression}) }}; ");
        line.extend(
            (0..width).map(|byte| format!("FERROCL_BYTE({name}_{byte}, {name} >> {}) ", 8 * byte)),
        );
    }
    line
}

fn read_answer(
    target: &Target,
    program: &ProgramHandle,
    index: usize,
    question: &Question,
) -> Result<Answer> {
    let mut devices = vec![Vec::new(); target.devices.len()];
    for (number, &width) in question.widths().iter().enumerate() {
        let values = read_number(target, program, &number_name(index, number), width)?;
        devices.iter_mut().zip(values).for_each(|(numbers, value)| numbers.push(value));
    }
    devices.dedup();
    Ok(Answer::Values(devices))
}

/// One number of `width` bytes, for each device.
fn read_number(
    target: &Target,
    program: &ProgramHandle,
    name: &str,
    width: usize,
) -> Result<Vec<usize>> {
    let mut values = vec![0; target.devices.len()];
    for byte in 0..width {
        let kernel = create_kernel(program, &format!("{name}_{byte}"))?;
        for (device, value) in target.devices.iter().zip(&mut values) {
            let size = kernel.compile_work_group_size(device)?[0];
            *value |= (size.wrapping_sub(1) & 255) << (8 * byte);
        }
    }
    Ok(values)
}
