use profmatch::names::{
    base, demangle, from_bytes, is_clone, is_fragment, outer_scopes, readable, stable, symbol, to_bytes,
};
use proptest::prelude::*;

use super::{DEMO_BUILDS, demo_binary};
use crate::profile::yaml::seeded;

#[test]
fn symbol_drops_what_bolt_adds() {
    for (name, expected) in [
        ("helper/1", "helper"),
        ("helper/u.c/2", "helper"),
        ("helper/1(*2)", "helper"),
        ("real(*3)", "real"),
        ("api@@V2", "api@@V2"),
        ("net/http.(*Client).Do", "net/http.(*Client).Do"),
        ("/1", "/1"),
    ] {
        assert_eq!(symbol(name), expected);
    }
}

#[test]
fn stable_names_drop_stacked_suffixes_and_keep_fragments_apart() {
    for (name, expected) in [
        ("f", "f"),
        ("f.llvm.123/1", "f"),
        ("f.llvm.A5310EB9", "f"),
        ("f.lto_priv.0", "f"),
        ("f.constprop.0.isra.0/2", "f"),
        ("f.part.3.localalias/1(*2)", "f"),
        ("_ZL1fv.__uniq.3016538.llvm.99", "_ZL1fv"),
        ("f.42", "f"),
        ("f.cold/1", "f.cold"),
        ("f.cold.2", "f.cold"),
        ("f.isra.0.cold/u.c/1", "f.cold"),
        ("f.cold.1.llvm.7", "f.cold"),
        ("_GLOBAL__sub_I_main.cpp/1", "_GLOBAL__sub_I_main.cpp"),
        ("printf@PLT", "printf@PLT"),
        (".cold", ".cold"),
        ("_ZN3ban5check17h939713cf6bcfef29E.llvm.5/1", "_ZN3ban5checkE"),
        ("_RNvNtCsgEmfK2I1SDS_4core3fmt5write", "core::fmt::write"),
    ] {
        assert_eq!(stable(name), expected, "{name}");
    }
}

#[test]
fn a_crate_id_of_another_length_leaves_the_stable_name() {
    let [short, long] = ["_RINvCs1_3app3runNtB2_4ArgsE", "_RINvCsgEmfK2I1SDS_3app3runNtB2_4ArgsEB2_"];
    assert_eq!(stable(short), "app::run::<app::Args>");
    assert_eq!(stable(long), stable(short));
}

#[test]
fn clones_and_fragments_are_told_by_their_suffixes() {
    for (name, clone, fragment) in [
        ("f.isra.0.cold/1", true, true),
        ("f.specialized.1", true, false),
        ("f.cold.3", false, true),
        ("f.llvm.1", false, false),
        ("cold", false, false),
        ("f.partial", false, false),
    ] {
        assert_eq!((is_clone(name), is_fragment(name)), (clone, fragment), "{name}");
    }
}

#[test]
fn demangling_splits_namespace_and_base() {
    for (name, full, namespace, own) in [
        ("f/1", "f", "", "f"),
        ("_ZNK2ns5ClassIiE6methodEl", "ns::Class<int>::method(long) const", "ns::Class", "method"),
        ("_ZN2ns3maxINS_1AEEET_S2_.isra.0.cold/1", "ns::A ns::max<ns::A>(ns::A).cold", "ns", "max"),
        ("_ZN2ns1AD2Ev", "ns::A::~A()", "ns::A", "~A"),
        ("_ZN1AlsIiEEvT_", "void A::operator<< <int>(int)", "A", "operator<<"),
        ("_ZSt4swapIiEvRT_S1_", "void std::swap<int>(int&, int&)", "std", "swap"),
        ("_ZN12_GLOBAL__N_13runEv", "(anonymous namespace)::run()", "(anonymous namespace)", "run"),
        ("_ZN3ban5check17h939713cf6bcfef29E", "ban::check", "ban", "check"),
        (
            "_ZN41_$LT$a..T$LT$u8$GT$$u20$as$u20$b..Fmt$GT$3fmt17h5d300f13a3dc4015E",
            "<a::T<u8> as b::Fmt>::fmt",
            "a::T",
            "fmt",
        ),
        ("_RINvCs1_3app3runNtB2_4ArgsE", "app::run::<app::Args>", "app", "run"),
        ("_Znot mangled", "_Znot mangled", "", "_Znot mangled"),
    ] {
        let found = demangle(name);
        assert_eq!([&*found.full, &found.namespace, &found.base], [full, namespace, own]);
    }
}

#[test]
fn outer_scopes_lead_the_namespace() {
    for (name, expected) in [
        ("_ZNK2ns5Outer5ClassIiE6methodEl", "ns::Outer"),
        ("_ZN2ns3maxINS_1AEEET_S2_", "ns"),
        ("_ZN2ns1AD2Ev.cold/1", "ns::A"),
        ("_ZN2ns4nameB5cxx11Ev", "ns"),
        ("_ZN12_GLOBAL__N_11A3runEv", ""),
        ("_ZNSt6vectorIiE4sizeEv", ""),
        ("_ZN3ban5check17h939713cf6bcfef29E", ""),
    ] {
        assert_eq!(outer_scopes(name).collect::<Vec<_>>().join("::"), expected);
        assert!(demangle(name).namespace.starts_with(expected), "{name}");
    }
}

#[test]
fn the_quick_ways_agree_with_demangling() {
    for build in DEMO_BUILDS {
        for function in demo_binary(build).functions() {
            let whole = demangle(&function.name);
            assert_eq!((base(&function.name).into_owned(), readable(&function.name)), (whole.base, whole.full));
        }
    }
}

#[test]
fn names_that_nest_or_expand_without_end_stay_mangled() {
    let digit = |row: usize| char::from_digit(row as u32, 36).unwrap().to_ascii_uppercase();
    let doubling: String = (0..35).map(|row| format!("S_IS{0}_S{0}_E", digit(row))).collect();
    for name in
        [format!("_Z1f1AIiE{doubling}"), format!("_Z1f{}i", "P".repeat(10_000)), format!("_R{}", "Nv".repeat(5_000))]
    {
        assert_eq!(demangle(&name).full, name);
        assert_eq!(stable(&name), name);
    }
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn any_bytes_survive_as_text(bytes in prop::collection::vec(prop_oneof![any::<u8>(), Just(0xF4), Just(0x8F), Just(0xBE)], 0..12)) {
        prop_assert_eq!(to_bytes(&from_bytes(&bytes)).into_owned(), bytes);
    }

    #[test]
    fn a_stable_name_holds_no_more_than_its_symbol(name in "(_ZN|_R|f)([0-9]|[a-zé]{1,3}|[NIESK_./(*)]|17h|\\.cold|\\.llvm){0,14}") {
        prop_assert!(name.starts_with(symbol(&name)));
        prop_assert_eq!(is_fragment(&name), stable(&name).ends_with(".cold"));
        prop_assert_eq!(readable(&name), demangle(&name).full);
    }
}

#[test]
fn a_line_break_or_an_escape_in_a_name_forges_nothing() {
    use crate::support::{Expect, profmatch, repo};

    let folder = tempfile::tempdir().unwrap();
    let mut bytes = std::fs::read(crate::stacks::program::path()).unwrap();
    let at = bytes.windows(8).position(|name| name == b"chain_b\0").unwrap();
    bytes[at..at + 7].copy_from_slice(b"\x1b\n;\xc2\x9b\rx");
    std::fs::write(folder.path().join("tails"), bytes).unwrap();
    let program = crate::stacks::program::Program::at(&repo("tests/fixtures/stacks/tails"));
    let samples = program.text(&["main:2 leaf:2 | main:2>chain_a chain_a>chain_b chain_b>leaf"]);
    std::fs::write(folder.path().join("samples"), samples).unwrap();
    for arguments in [
        "functions tails",
        "stacks --binary tails --samples samples",
        "stacks --binary tails --samples samples --format samples",
        "stacks --binary tails --samples samples --format svg",
        "repair --binary tails --profile samples --output -",
        "repair --binary tails --profile samples --output out.fdata",
        "order --binary tails --profile samples --output - --format bolt",
        "order --binary tails --profile samples --output - --format lld",
        "order --binary tails --profile samples --output - --format lld-graph",
        "order --binary tails --profile samples --output - --format dot",
    ] {
        let mut text = profmatch().current_dir(&folder).args(arguments.split(' ')).succeeds();
        if arguments.ends_with(".fdata") {
            text = std::fs::read_to_string(folder.path().join("out.fdata")).unwrap();
        }
        assert!(text.contains("chain_a") && !text.contains(['\x1b', '\u{9b}', '\r']), "{arguments}: {text:?}");
        assert!(!text.lines().any(|line| line.starts_with(';')), "{arguments}: {text:?}");
    }
}
