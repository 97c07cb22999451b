//! The OpenCL C of each operation on scalars.

use super::{INLINE, Module, types::literal};
use crate::{Op, Scalar, Type};

impl Module {
    /// An expression that gives the result once it is converted to `result`. The first operand is a `ty`.
    pub(super) fn operation(
        &mut self,
        op: Op,
        ty: Scalar,
        result: Scalar,
        operands: &[String],
    ) -> String {
        let template = match op {
            Op::Math(function) => return format!("{}({})", function.signature().0, operands.join(", ")),
            Op::Rem | Op::TotalRem if ty == Scalar::F32 && self.target.cuts_loops_off => {
                self.helper(include_str!("remainder.cl"), "remainder_with_no_loop($0, $1)")
            }
            Op::HalfToFloat => self.helper(
                "float half_to_float(ushort bits) { return vload_half(0, (const half*)&bits); }\n",
                "half_to_float($0)",
            ),
            Op::FloatToHalf => self.helper(
                "ushort float_to_half(float x) { ushort bits; vstore_half_rte(x, 0, (half*)&bits); return bits; }\n",
                "float_to_half($0)",
            ),
            Op::Pin if self.target.has_ptx && ty != Scalar::F16 => {
                let operand = match ty {
                    Scalar::F32 => r#""f"(x)"#,
                    Scalar::F64 => r#""d"(x)"#,
                    Scalar::I64 | Scalar::U64 => r#""l"(x)"#,
                    _ => r#""r"((uint)x)"#,
                };
                let name = ty.name();
                let body = format!(r#"asm volatile("" :: {operand}); return x;"#);
                self.helper(&format!("{name} pin_{name}({name} x) {{ {body} }}\n"), "pin_$S($0)")
            }
            Op::Pin => "$0",
            _ if let Some(template) = ordering_template(op).filter(|_| ty == Scalar::I64 && self.target.miscompares_widened_integers) => {
                self.helper("int is_less(long a, long b) { return ((ulong)a ^ 1ul << 63) < ((ulong)b ^ 1ul << 63); }\n", template)
            }
            _ if ty.is_float() => float_template(op, result),
            _ => integer_template(op, ty),
        };
        let may_be_chosen = template.contains('?') || matches!(op, Op::Cast(_));
        let limit = |number: i128| literal(result, number as u64);
        let mut pieces = template.split('$');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (mark, rest) = piece.split_at(1);
            text += &match mark {
                "T" => result.name().into(),
                "L" => limit(result.limits().0),
                "H" => limit(result.limits().1),
                "S" => ty.name().into(),
                "M" => (ty.bits() - 1).to_string(),
                "U" => ty.unsigned().name().into(),
                "W" => if ty.size() == 8 { "ulong" } else { "uint" }.into(),
                operand => match &operands[usize::from(operand.as_bytes()[0] - b'0')] {
                    text if may_be_chosen => self.promoted(ty.into(), text),
                    text => text.clone(),
                },
            };
            text += rest;
        }
        text
    }

    /// A value of type `ty`, where C would promote it and `?:` may then choose it.
    pub(super) fn promoted(&self, ty: Type, value: &str) -> String {
        match self.target.crashes_on_widened_bytes && ty == Scalar::I8.into() {
            true => format!("(((uchar){value} ^ 128) - 128)"),
            false => value.into(),
        }
    }

    fn helper(&mut self, definition: &str, call: &'static str) -> &'static str {
        self.declare(format!("{INLINE} {definition}"));
        call
    }
}

// In a template, `$0` to `$2` are the operands, and `$T` is the result's type, which ranges from
// `$L` to `$H`. The first operand has the type `$S`, whose top bit is number `$M`; `$U` is the
// unsigned type of its size, and `$W` the one that it wraps in without being promoted to `int`.

/// What is written the same for all numbers, as long as nothing overflows.
pub(super) fn plain_template(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::Add => "$0 + $1",
        Op::Sub => "$0 - $1",
        Op::Mul => "$0 * $1",
        Op::Div => "$0 / $1",
        Op::Rem => "$0 % $1",
        Op::And => "$0 & $1",
        Op::Or => "$0 | $1",
        Op::Xor => "$0 ^ $1",
        Op::Eq => "$0 == $1",
        Op::Ne => "$0 != $1",
        Op::Lt => "$0 < $1",
        Op::Le => "$0 <= $1",
        Op::Min => "$1 < $0 ? $1 : $0",
        Op::Max => "$1 > $0 ? $1 : $0",
        Op::Clamp => "$0 < $1 ? $1 : $0 > $2 ? $2 : $0",
        Op::Cast(_) => "($T)$0",
        _ => return None,
    })
}

/// The operations that order signed integers, with no signed comparison.
fn ordering_template(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::Lt => "is_less($0, $1)",
        Op::Le => "!is_less($1, $0)",
        Op::Min => "is_less($1, $0) ? $1 : $0",
        Op::Max => "is_less($0, $1) ? $1 : $0",
        Op::Clamp => "is_less($0, $1) ? $1 : is_less($2, $0) ? $2 : $0",
        Op::Abs => "is_less($0, 0) ? ($T)-($W)$0 : $0",
        Op::Signum => "is_less(0, $0) - is_less($0, 0)",
        _ => return None,
    })
}

fn shared_template(op: Op) -> &'static str {
    match op {
        Op::Bitcast(_) => "as_$T($0)",
        _ => plain_template(op).expect("a valid function has no other operation on these types"),
    }
}

fn float_template(op: Op, result: Scalar) -> &'static str {
    match op {
        Op::TotalDiv => "$0 / $1",
        Op::Rem | Op::TotalRem => "fmod($0, $1)",
        Op::Neg => "-$0",
        // Drivers disagree on `convert_*_sat` at the ends of the range.
        Op::Cast(_) if result.is_integer() => {
            "$0 != $0 ? 0 : $0 >= ($S)$H ? $H : $0 <= ($S)$L ? $L : ($T)$0"
        }
        Op::Min => "(($1 < $0) | ($0 != $0)) ? $1 : $0",
        Op::Max => "(($1 > $0) | ($0 != $0)) ? $1 : $0",
        Op::Abs => "fabs($0)",
        Op::Signum => "$0 != $0 ? $0 : copysign(($T)1, $0)",
        Op::MulAdd => "fma($0, $1, $2)",
        Op::Recip => "($T)1 / $0",
        Op::Fract => "$0 - trunc($0)",
        Op::Powi => "pown($0, $1)",
        Op::IsNan => "$0 != $0",
        Op::IsFinite => "isfinite($0) != 0",
        Op::IsInfinite => "isinf($0) != 0",
        Op::IsSignNegative => "as_$U($0) >> $M",
        _ => shared_template(op),
    }
}

/// Signed overflow is undefined in OpenCL C, so integers compute as unsigned.
fn integer_template(op: Op, ty: Scalar) -> &'static str {
    let (signed, wraps) = (ty.is_signed(), matches!(ty, Scalar::U32 | Scalar::U64));
    match op {
        Op::Add if !wraps => "($W)$0 + ($W)$1",
        Op::Sub if !wraps => "($W)$0 - ($W)$1",
        Op::Mul if !wraps => "($W)$0 * ($W)$1",
        Op::MulAdd => "($W)$0 * ($W)$1 + ($W)$2",
        // Devices that evaluate both arms of `?:` must not see a divisor that traps.
        Op::TotalDiv if signed => {
            "$1 == 0 ? 0 : $1 == -1 ? ($T)-($W)$0 : $0 / ($1 == 0 || $1 == -1 ? 1 : $1)"
        }
        Op::TotalDiv => "$1 == 0 ? 0 : $0 / ($1 == 0 ? 1 : $1)",
        Op::TotalRem if signed => "$1 == 0 ? $0 : $0 % ($1 == 0 || $1 == -1 ? 1 : $1)",
        Op::TotalRem => "$1 == 0 ? $0 : $0 % ($1 == 0 ? 1 : $1)",
        Op::Neg => "-($W)$0",
        Op::Not if ty == Scalar::Bool => "!$0",
        Op::Not => "~$0",
        Op::Shl => "($W)$0 << ($1 & $M)",
        Op::Shr => "$0 >> ($1 & $M)",
        Op::Abs if signed => "$0 < 0 ? ($T)-($W)$0 : $0",
        Op::Abs => "$0",
        Op::Signum if signed => "($0 > 0) - ($0 < 0)",
        Op::Signum => "$0 != 0",
        Op::CountOnes => "popcount(($U)$0)",
        Op::LeadingZeros => "clz(($U)$0)",
        Op::TrailingZeros => "popcount(($U)(~($W)$0 & (($W)$0 - 1)))",
        // Oclgrind's `add_sat` and `sub_sat` are wrong for the least `long`.
        Op::SaturatingAdd if ty == Scalar::I64 => {
            "clamp($0, $L - min($1, 0l), $H - max($1, 0l)) + $1"
        }
        Op::SaturatingSub if ty == Scalar::I64 => {
            "clamp($0, $L + max($1, 0l), $H + min($1, 0l)) - $1"
        }
        Op::SaturatingAdd => "add_sat($0, $1)",
        Op::SaturatingSub => "sub_sat($0, $1)",
        Op::MulHigh => "mul_hi($0, $1)",
        Op::RotateLeft => "rotate(($U)$0, ($U)($1 & $M))",
        Op::RotateRight => "rotate(($U)$0, ($U)(-($W)$1 & $M))",
        _ => shared_template(op),
    }
}
