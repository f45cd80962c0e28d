//! The features of instructions that matching compares.

use profmatch::binary::{Binary, Condition, Exit, Memory, Role};

use super::{cfg, id, open};

fn global(binary: &Binary, name: &str, row: usize) -> u64 {
    let Memory::Global(distance) = cfg(binary, name).instructions[row].memory else { panic!("{name}, row {row}") };
    binary.function(id(binary, name)).address.wrapping_add_signed(distance.into())
}

#[test]
fn x86_instructions_have_roles_constants_and_memory() {
    let binary = open("x86-pie");
    let rows = &cfg(&binary, "data_references").instructions;
    assert_eq!((rows[1].role, rows[1].immediate), (Role::Compare, Some(1)));
    assert_eq!((rows[4].role, rows[4].memory), (Role::Other, Memory::Field(16)));
    assert_eq!((rows[5].role, rows[5].memory), (Role::Shuffle, Memory::Stack));
    assert_eq!(rows[6].role, Role::Call);
    assert_eq!(rows[4].mnemonic, rows[5].mnemonic);
    assert_ne!(rows[4].opcode, rows[5].opcode);
    assert_eq!(cfg(&binary, "conditional_tail_call").instructions[0].immediate, Some(-1));

    assert_eq!(binary.symbol_at(global(&binary, "data_references", 0)), Some((&b"counters"[..], 8)));
    assert!(binary.constant_at(global(&binary, "data_references", 2)).unwrap().starts_with(b"hello\0"));
    assert_eq!(binary.symbol_at(global(&binary, "data_references", 3)), Some((&b"leaf"[..], 0)));
    assert_eq!(binary.constant_at(global(&binary, "data_references", 0)), None);
}

#[test]
fn an_absolute_address_is_no_constant() {
    let binary = open("x86-fixed");
    assert_eq!(cfg(&binary, "absolute_table").instructions[5].immediate, None);
    assert!(binary.constant_at(global(&binary, "absolute_table", 5)).unwrap().starts_with(b"hello\0"));
    assert_eq!(binary.symbol_at(global(&binary, "absolute_table", 6)), Some((&b"counters"[..], 4)));
}

#[test]
fn aarch64_instructions_have_roles_constants_and_memory() {
    for binary in ["arm", "arm-bare"].map(open) {
        let features = |name, row: usize| {
            let instruction = cfg(&binary, name).instructions[row];
            (instruction.role, instruction.immediate, instruction.memory)
        };
        assert_eq!(features("branches", 1), (Role::Other, Some(1), Memory::None));
        assert_eq!(features("branches", 5), (Role::Other, Some(-5), Memory::None));
        assert_eq!(features("branches", 6), (Role::Jump, Some(40), Memory::None));
        assert_eq!(features("branches", 7), (Role::Shuffle, None, Memory::None));
        assert_eq!(features("branches", 8), (Role::Compare, Some(7), Memory::None));
        assert_eq!(features("frame", 0), (Role::Nop, None, Memory::None));
        assert_eq!(features("frame", 3), (Role::Other, None, Memory::Field(16)));
        assert_eq!(features("frame", 4), (Role::Shuffle, None, Memory::Stack));
        assert_eq!(features("frame", 6), (Role::Call, None, Memory::None));
        assert_eq!(binary.symbol_at(global(&binary, "data_references", 1)), Some((&b"counters"[..], 8)));
    }
}

#[test]
fn opposite_conditions_differ_in_their_lowest_bit() {
    let conditions = |binary: &Binary, name| -> Vec<u8> {
        let exits = cfg(binary, name).blocks.iter().map(|block| block.exit);
        exits.filter_map(|exit| if let Exit::Branch(Condition(code)) = exit { Some(code) } else { None }).collect()
    };
    let [cbz, cbnz, tbz, tbnz, less, not_less, equal] = conditions(&open("arm"), "branches")[..] else { panic!() };
    assert_eq!([cbz ^ cbnz, tbz ^ tbnz, less ^ not_less], [1; 3]);
    assert!([cbz, tbz, less, equal].windows(2).all(|pair| pair[0] / 2 != pair[1] / 2));
    // `ja` and `jle`, as the processor numbers them.
    assert_eq!(conditions(&open("x86-pie"), "conditional_tail_call"), [7, 14]);
}
