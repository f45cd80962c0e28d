//! The length of a common instruction, without decoding it. This is several times quicker than iced: one look-up by
//! opcode and ModRM byte, and no branch that depends on the instruction.

/// The bytes that come after the prefixes in the low four bits, and then these flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape(u16);

const LENGTH: u16 = 0xf;
/// One that only iced can measure.
pub const UNUSUAL: u16 = 1 << 4;
/// A direct jump or call, whose last byte or last four bytes give the distance.
pub const SHORT_BRANCH: u16 = 1 << 5;
pub const NEAR_BRANCH: u16 = 1 << 6;
/// Its last four bytes give the distance to an address.
pub const RIP_RELATIVE: u16 = 1 << 7;
/// A direct one, without a condition.
pub const JUMP: u16 = 1 << 8;
pub const INDIRECT_JUMP: u16 = 1 << 9;
pub const RETURN: u16 = 1 << 10;
pub const LEA: u16 = 1 << 11;
/// A SIB byte without a base adds a displacement.
const MAY_LACK_BASE: u16 = 1 << 12;
/// `REX.W` widens its immediate, or `66` narrows it.
const WIDENS: u16 = 1 << 13;
const NARROWS: u16 = 1 << 14;

impl Shape {
    #[inline(always)]
    pub fn has(self, any_of: u16) -> bool {
        self.0 & any_of != 0
    }
}

/// The length and the shape of the instruction whose first eight bytes are in `word`.
#[inline(always)]
pub fn measure(mut word: u64) -> (usize, Shape) {
    let (mut length, mut doubtful) = (0, UNUSUAL);
    if word & 0xff == 0x66 || word & 0xfe == 0xf2 {
        (word, length, doubtful) = (word >> 8, 1, UNUSUAL | NARROWS);
    }
    let has_rex = word & 0xf0 == 0x40;
    doubtful |= WIDENS * u16::from(word & 0xf8 == 0x48);
    word = if has_rex { word >> 8 } else { word };
    let is_escaped = word & 0xff == 0x0f;
    word = if is_escaped { word >> 8 } else { word };
    let shape = SHAPES[usize::from(is_escaped)][usize::from(word as u16)];
    doubtful |= MAY_LACK_BASE * u16::from(word >> 16 & 7 == 5);
    length += usize::from(has_rex) + usize::from(shape & LENGTH);
    (length, Shape(shape | (UNUSUAL * u16::from(shape & doubtful != 0))))
}

/// By the opcode and the byte after it: for opcodes of one byte, and for those after `0F`.
static SHAPES: [[u16; 1 << 16]; 2] = [shapes(false), shapes(true)];

const fn shapes(is_escaped: bool) -> [u16; 1 << 16] {
    let (mut shapes, mut opcode) = ([0; 1 << 16], 0);
    while opcode < 256 {
        let (tail, mut modrm) = (if is_escaped { escaped(opcode as u8) } else { plain(opcode as u8) }, 0);
        while modrm < 256 {
            shapes[modrm << 8 | opcode] = shape(tail, is_escaped, opcode as u8, modrm as u8);
            modrm += 1;
        }
        opcode += 1;
    }
    shapes
}

const fn shape(Tail { has_modrm, mut immediate, mut flags }: Tail, is_escaped: bool, opcode: u8, modrm: u8) -> u16 {
    match (is_escaped, opcode, modrm >> 3 & 7) {
        // Only `test` has an immediate in its group.
        (false, 0xf6 | 0xf7, 2..) => immediate = 0,
        (false, 0xff, 4) => flags |= INDIRECT_JUMP | NARROWS,
        // `xbegin`
        (false, 0xc7, 7) => flags |= UNUSUAL,
        _ => {}
    }
    let address = match (modrm >> 6, modrm & 7) {
        _ if !has_modrm => 0,
        (0, 5) => {
            flags |= if immediate == 0 { RIP_RELATIVE } else { UNUSUAL };
            5
        }
        (0, 4) => {
            flags |= MAY_LACK_BASE;
            2
        }
        (3, _) => 1,
        (mode, base) => 1 + (base == 4) as u16 + [0, 1, 4][mode as usize],
    };
    flags | if immediate == 4 { NARROWS } else { 0 } | (is_escaped as u16 + 1 + address + immediate)
}

/// What follows an opcode byte.
#[derive(Clone, Copy)]
struct Tail {
    has_modrm: bool,
    /// Its size.
    immediate: u16,
    flags: u16,
}

const fn bare(immediate: u16, flags: u16) -> Tail {
    Tail { has_modrm: false, immediate, flags }
}

const fn with_modrm(immediate: u16) -> Tail {
    Tail { has_modrm: true, immediate, flags: 0 }
}

const fn plain(opcode: u8) -> Tail {
    match opcode {
        0x00..0x40 if opcode & 7 < 4 => with_modrm(0),
        0x00..0x40 if opcode & 7 == 4 => bare(1, 0),
        0x00..0x40 if opcode & 7 == 5 => bare(4, 0),
        0x50..=0x5f | 0x90..=0x99 | 0xc9 | 0xcc => bare(0, 0),
        0xc3 => bare(0, RETURN),
        0x6a | 0xa8 | 0xb0..=0xb7 => bare(1, 0),
        0x68 | 0xa9 => bare(4, 0),
        0xb8..=0xbf => bare(4, WIDENS),
        0x63 | 0x84..=0x8b | 0xd0..=0xd3 | 0xd8..=0xdf | 0xfe | 0xff => with_modrm(0),
        0x8d => Tail { flags: LEA, ..with_modrm(0) },
        0x6b | 0x80 | 0x83 | 0xc0 | 0xc1 | 0xc6 | 0xf6 => with_modrm(1),
        0x69 | 0x81 | 0xc7 | 0xf7 => with_modrm(4),
        0x70..=0x7f => bare(1, SHORT_BRANCH),
        0xeb => bare(1, SHORT_BRANCH | JUMP),
        0xe8 => bare(4, NEAR_BRANCH),
        0xe9 => bare(4, NEAR_BRANCH | JUMP),
        _ => bare(0, UNUSUAL),
    }
}

const fn escaped(opcode: u8) -> Tail {
    match opcode {
        0x0b | 0xc8..=0xcf => bare(0, 0),
        0x10..=0x1f | 0x28..=0x2f | 0x40..=0x6f | 0x74..=0x76 | 0x7e | 0x7f | 0x90..=0x9f => with_modrm(0),
        0xa3 | 0xab | 0xaf..=0xb8 | 0xbb..=0xbf | 0xd1..=0xfe => with_modrm(0),
        0x70..=0x73 | 0xba | 0xc2 | 0xc4..=0xc6 => with_modrm(1),
        0x80..=0x8f => bare(4, NEAR_BRANCH),
        _ => bare(0, UNUSUAL),
    }
}

#[cfg(test)]
mod tests {
    use iced_x86::{Code, Mnemonic, OpKind};

    use super::*;

    #[test]
    fn agrees_with_iced_on_every_opcode_and_modrm() {
        let mut compared = 0;
        for start in [&[][..], &[0x41], &[0x48], &[0x66], &[0xf3], &[0x0f], &[0x66, 0x0f], &[0xf2, 0x4c, 0x0f]] {
            for (head, sib) in (0..=u16::MAX).flat_map(|head| [(head, 0x24), (head, 0x25)]) {
                let bytes = [start, &head.to_le_bytes(), &[sib, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10]].concat();
                let (length, shape) = measure(u64::from_le_bytes(*bytes.first_chunk().unwrap()));
                let truth = super::super::decode(&bytes, 0).decode();
                if shape.has(UNUSUAL) || truth.is_invalid() {
                    continue;
                }
                let flags = [SHORT_BRANCH | NEAR_BRANCH, RIP_RELATIVE, JUMP, INDIRECT_JUMP, RETURN, LEA];
                let facts = [
                    truth.op0_kind() == OpKind::NearBranch64,
                    truth.is_ip_rel_memory_operand(),
                    truth.is_jmp_short_or_near(),
                    truth.code() == Code::Jmp_rm64,
                    truth.code() == Code::Retnq,
                    truth.mnemonic() == Mnemonic::Lea,
                ];
                assert_eq!((length, flags.map(|flag| shape.has(flag))), (truth.len(), facts), "{bytes:02x?}");
                if shape.has(RIP_RELATIVE) {
                    let distance = i32::from_le_bytes(*bytes[..length].last_chunk().unwrap());
                    assert_eq!(truth.next_ip().wrapping_add_signed(distance.into()), truth.memory_displacement64());
                }
                compared += 1;
            }
        }
        assert!(compared > 500_000);
    }
}
