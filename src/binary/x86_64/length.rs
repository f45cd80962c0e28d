//! The length of a common instruction, without decoding it. This is several times quicker than iced, mostly by having
//! no branch that depends on the instruction.

/// What follows an opcode byte.
#[derive(Clone, Copy)]
struct Tail {
    /// All ones if a ModRM byte does.
    modrm_mask: u8,
    /// The size of the immediate.
    immediate: u8,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Plain,
    /// A direct jump or call, whose last byte or last four bytes give the distance.
    ShortBranch,
    NearBranch,
    /// One that only iced can measure.
    Unusual,
}

pub struct Shape {
    pub length: usize,
    pub kind: Kind,
    pub is_rip_relative: bool,
    pub is_indirect_jump: bool,
}

/// `word` has the instruction's first eight bytes.
#[inline(always)]
pub fn measure(word: u64) -> Shape {
    let has_rex = word & 0xf0 == 0x40;
    let is_wide = word & 0xf8 == 0x48;
    let word = word >> (8 * u32::from(has_rex));
    let is_escaped = word & 0xff == 0x0f;
    let word = word >> (8 * u32::from(is_escaped));
    let [opcode, modrm, sib, ..] = word.to_le_bytes();
    let tail = TAILS[usize::from(is_escaped)][usize::from(opcode)];

    let has_no_base = (modrm & 0xc7 == 0x04) & (sib & 7 == 5);
    let address = (ADDRESS_LENGTHS[usize::from(modrm)] + 4 * u8::from(has_no_base)) & tail.modrm_mask;
    // Only `test` has an immediate in its group, and only `movabs` has one of eight bytes.
    let lacks_immediate = !is_escaped & (opcode & 0xfe == 0xf6) & (modrm & 0x30 != 0);
    let is_movabs = is_wide & !is_escaped & (opcode & 0xf8 == 0xb8);
    let immediate = tail.immediate * u8::from(!lacks_immediate) + 4 * u8::from(is_movabs);
    let is_xbegin = !is_escaped & (word & 0xffff == 0xf8c7);
    Shape {
        length: usize::from(u8::from(has_rex) + u8::from(is_escaped) + 1 + address + immediate),
        kind: if is_xbegin { Kind::NearBranch } else { tail.kind },
        is_rip_relative: modrm & 0xc7 & tail.modrm_mask == 0x05,
        is_indirect_jump: !is_escaped & (word & 0x38ff == 0x20ff),
    }
}

/// Of a ModRM byte with its SIB byte and displacement.
const ADDRESS_LENGTHS: [u8; 256] = {
    let (mut lengths, mut modrm) = ([0; 256], 0);
    while modrm < 256 {
        let displacement = if modrm & 0xc7 == 0x05 { 4 } else { [0, 1, 4, 0][modrm >> 6] };
        lengths[modrm] = 1 + (modrm & 7 == 4 && modrm < 0xc0) as u8 + displacement;
        modrm += 1;
    }
    lengths
};

/// For opcodes of one byte, and those after `0F`.
static TAILS: [[Tail; 256]; 2] = {
    let (mut tails, mut opcode) = ([[UNUSUAL; 256]; 2], 0);
    while opcode < 256 {
        (tails[0][opcode], tails[1][opcode]) = (plain(opcode as u8), escaped(opcode as u8));
        opcode += 1;
    }
    tails
};

const UNUSUAL: Tail = Tail { modrm_mask: 0, immediate: 0, kind: Kind::Unusual };

const fn bare(immediate: u8) -> Tail {
    Tail { modrm_mask: 0, immediate, kind: Kind::Plain }
}

const fn with_modrm(immediate: u8) -> Tail {
    Tail { modrm_mask: 0xff, immediate, kind: Kind::Plain }
}

const fn plain(opcode: u8) -> Tail {
    match opcode {
        0x00..0x40 if opcode & 7 < 4 => with_modrm(0),
        0x00..0x40 if opcode & 7 == 4 => bare(1),
        0x00..0x40 if opcode & 7 == 5 => bare(4),
        0x50..=0x5f | 0x90..=0x99 | 0xc3 | 0xc9 | 0xcc => bare(0),
        0x6a | 0xa8 | 0xb0..=0xb7 => bare(1),
        0x68 | 0xa9 | 0xb8..=0xbf => bare(4),
        0x63 | 0x84..=0x8b | 0x8d | 0xd0..=0xd3 | 0xd8..=0xdf | 0xfe | 0xff => with_modrm(0),
        0x6b | 0x80 | 0x83 | 0xc0 | 0xc1 | 0xc6 | 0xf6 => with_modrm(1),
        0x69 | 0x81 | 0xc7 | 0xf7 => with_modrm(4),
        0x70..=0x7f | 0xeb => Tail { kind: Kind::ShortBranch, ..bare(1) },
        0xe8 | 0xe9 => Tail { kind: Kind::NearBranch, ..bare(4) },
        _ => UNUSUAL,
    }
}

const fn escaped(opcode: u8) -> Tail {
    match opcode {
        0x0b | 0xc8..=0xcf => bare(0),
        0x10..=0x1f | 0x28..=0x2f | 0x40..=0x6f | 0x90..=0x9f | 0xa3 | 0xab | 0xaf..=0xb7 | 0xbb..=0xbf => {
            with_modrm(0)
        }
        0xba | 0xc2 | 0xc6 => with_modrm(1),
        0x80..=0x8f => Tail { kind: Kind::NearBranch, ..bare(4) },
        _ => UNUSUAL,
    }
}

#[cfg(test)]
mod tests {
    use iced_x86::{Code, OpKind};

    use super::*;

    #[test]
    fn agrees_with_iced_on_every_opcode_and_modrm() {
        let mut compared = 0;
        for start in [&[][..], &[0x41], &[0x48], &[0x0f], &[0x4c, 0x0f]] {
            for (head, sib) in (0..=u16::MAX).flat_map(|head| [(head, 0x24), (head, 0x25)]) {
                let bytes = [start, &head.to_le_bytes(), &[sib], &[1; 12]].concat();
                let shape = measure(u64::from_le_bytes(*bytes.first_chunk().unwrap()));
                let truth = super::super::decode(&bytes, 0).decode();
                if shape.kind != Kind::Unusual && !truth.is_invalid() {
                    let is_branch = truth.op0_kind() == OpKind::NearBranch64;
                    assert_eq!(
                        (shape.length, shape.kind != Kind::Plain, shape.is_rip_relative, shape.is_indirect_jump),
                        (truth.len(), is_branch, truth.is_ip_rel_memory_operand(), truth.code() == Code::Jmp_rm64),
                        "{bytes:02x?}"
                    );
                    compared += 1;
                }
            }
        }
        assert!(compared > 300_000);
    }
}
