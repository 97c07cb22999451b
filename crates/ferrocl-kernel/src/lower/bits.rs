//! The standard library's methods on the bits and bytes of integers. Devices are little-endian.

use ferrocl_ir::{Op, Scalar, Type, Value};

use super::{Flow, Lowerer};

impl Lowerer {
    pub(super) fn bit_method(&mut self, name: &str, ty: Scalar, operands: &[Value]) -> Flow {
        let &[x] = operands else {
            return self.unsupported(format_args!("`{name}` of an integer"));
        };
        let of_complement = |this: &mut Self, op| {
            let complement = this.op(Op::Not, [x]);
            this.op(op, [complement])
        };
        let value = match name {
            "count_zeros" => of_complement(self, Op::CountOnes),
            "leading_ones" => of_complement(self, Op::LeadingZeros),
            "trailing_ones" => of_complement(self, Op::TrailingZeros),
            "cast_unsigned" => self.op(Op::Cast(ty.unsigned()), [x]),
            "cast_signed" => {
                let signed =
                    Scalar::NUMBERS.into_iter().find(|it| it.is_signed() && it.size() == ty.size());
                self.op(Op::Cast(signed.unwrap_or(ty)), [x])
            }
            "is_power_of_two" => {
                let ones = self.op(Op::CountOnes, [x]);
                self.op_with(Op::Eq, ones, 1)
            }
            "next_power_of_two" => {
                // All ones below the result, which wraps to 0 as Rust's does.
                let below = self.op_with(Op::SaturatingSub, x, 1);
                let shifts = (0..ty.bits().ilog2()).map(|k| 1 << k);
                let ones = shifts.fold(below, |ones, shift| {
                    let shifted = self.op_with(Op::Shr, ones, shift);
                    self.op(Op::Or, [ones, shifted])
                });
                self.op_with(Op::Add, ones, 1)
            }
            "ilog2" => {
                let zero = self.like(x, 0);
                let is_positive = self.op(Op::Lt, [zero, x]);
                self.check(
                    is_positive,
                    "argument of integer logarithm must be positive, but is {}",
                    &[x],
                );
                let (top, zeros) = (
                    self.code.constant(Scalar::U32, (ty.bits() - 1).into()),
                    self.op(Op::LeadingZeros, [x]),
                );
                self.op(Op::Sub, [top, zeros])
            }
            "to_le" => x,
            "to_be" | "swap_bytes" => self.swap_bytes(ty, x),
            "to_le_bytes" | "to_be_bytes" => {
                let mut bytes = self.bytes(ty, x);
                if name == "to_be_bytes" {
                    bytes.reverse();
                }
                self.code.apply(Op::Construct(Type::array(Scalar::U8.into(), ty.size())), &bytes)
            }
            "reverse_bits" => self.reverse_bits(ty, x),
            _ => return self.unsupported(format_args!("`{name}` of an integer")),
        };
        Ok(value.into())
    }

    /// The lowest first.
    fn bytes(&mut self, ty: Scalar, x: Value) -> Vec<Value> {
        let byte = |k: usize| {
            let shifted = self.op_with(Op::Shr, x, 8 * k as i128);
            self.op(Op::Cast(Scalar::U8), [shifted])
        };
        (0..ty.size()).map(byte).collect()
    }

    pub(super) fn join_bytes(
        &mut self,
        ty: Scalar,
        mut bytes: Vec<Value>,
        highest_first: bool,
    ) -> Value {
        if highest_first {
            bytes.reverse();
        }
        let zero = self.code.zero(ty.unsigned().into());
        let bits = bytes.into_iter().zip(0..).fold(zero, |bits, (byte, k)| {
            let wide = self.op(Op::Cast(ty.unsigned()), [byte]);
            let placed = self.op_with(Op::Shl, wide, 8 * k);
            self.op(Op::Or, [bits, placed])
        });
        self.op(Op::Bitcast(ty), [bits])
    }

    pub(super) fn swap_bytes(&mut self, ty: Scalar, x: Value) -> Value {
        let bytes = self.bytes(ty, x);
        self.join_bytes(ty, bytes, true)
    }

    /// Swaps the bytes, and then the halves of each byte, of each of those, and so on.
    fn reverse_bits(&mut self, ty: Scalar, x: Value) -> Value {
        let swapped = self.swap_bytes(ty, x);
        let mut bits = self.op(Op::Cast(ty.unsigned()), [swapped]);
        for (width, lower) in
            [(4, 0x0f0f_0f0f_0f0f_0f0f), (2, 0x3333_3333_3333_3333), (1, 0x5555_5555_5555_5555)]
        {
            let (low, high) =
                (self.op_with(Op::And, bits, lower), self.op_with(Op::Shr, bits, width));
            let halves = [self.op_with(Op::Shl, low, width), self.op_with(Op::And, high, lower)];
            bits = self.op(Op::Or, halves);
        }
        self.op(Op::Cast(ty), [bits])
    }
}
