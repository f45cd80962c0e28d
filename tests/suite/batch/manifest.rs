use profmatch::batch::{Manifest, TargetSpec};
use profmatch::lake::{Location, Table};
use profmatch::matching::Stage;
use profmatch::support::Problem;

use super::fleet::{Fleet, files_under, target, target_with};
use crate::support::Expect;

fn read(text: &str) -> Result<Vec<Result<TargetSpec, Problem>>, Problem> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let manifest = Manifest::read(&Location::Local(file.path().to_owned())).map_err(|error| error.downcast().unwrap());
    manifest.map(|manifest| manifest.targets.into_iter().map(|target| target.spec).collect())
}

#[track_caller]
fn assert_names(problem: Option<Problem>, line: u64, words: &str) {
    let problem = problem.unwrap_or_else(|| panic!("no problem, though {words:?} was expected"));
    assert!(problem.to_string().contains(words) && problem.line == Some(line), "{problem}");
}

#[test]
fn a_fault_in_a_target_names_its_line_and_spares_the_others() {
    for (keys, line, words) in [
        ("profle: p", 5, "did you mean `profile`?"),
        ("old-binary: p", 5, "did you mean `old_binary`?"),
        ("colour: red", 5, "the keys are profile, old_binary"),
        ("weight: 1", 3, "has no input"),
        ("profile: p\n    weight: -1", 6, "0 or more"),
        ("profile: p\n    weight: heavy", 6, "`weight` cannot be `heavy`"),
        ("profile: p\n    profile_date: 01/02/2026", 6, "YYYY-MM-DD"),
        ("profile: p\n    bolt_version: 17", 6, "18 to 23"),
        ("profile: p\n    skip_stage: [hash, luck]", 6, "name_and_hash"),
        ("profile: p\n    profiles: []", 6, "both"),
        ("profile: 12", 5, "put it in quotes"),
        ("profile: gs://bucket/p", 5, "only paths and s3://"),
        ("profiles:\n      - profile: p\n        wieght: 2", 7, "did you mean `weight`?"),
        ("profiles:\n      - weight: 2", 6, "has no `profile`"),
        ("half_life_days: 3\n    profiles: [{ profile: p }, { profile: q }]", 5, "every profile's date"),
        ("profile: p\n    timeout: 600", 6, "with its unit"),
        ("profile: p\n    max_loss: 10%", 6, "from 0 to 1"),
        ("profile: p\n    builds: ftp://host", 6, "debuginfod"),
        ("profile: p\n    labels: [search]", 6, "not a mapping"),
        ("profile: p\n    labels: { release: 1.10 }", 6, "in quotes"),
        ("clusters: c", 5, "`old_binary`"),
    ] {
        let text =
            format!("targets:\n  - {{ name: a, binary: b, profile: p }}\n  - name: b\n    binary: b\n    {keys}\n");
        let [good, bad] = read(&text).unwrap().try_into().unwrap();
        assert!(good.is_ok());
        assert_names(bad.err(), line, words);
    }
}

#[test]
fn a_fault_outside_the_targets_refuses_the_manifest() {
    assert_names(read("\ntarget:\n  - name: a\n").err(), 2, "did you mean `targets`?");
    assert_names(read("defaults:\n  bolt_verison: 22\ntargets: [{ name: a }]").err(), 2, "`bolt_version`");
    assert_names(read("# none yet\ntargets:\n").err(), 2, "lists no targets");
    assert_names(read("targets:\n  - name: a\n\tbinary: b\n").err(), 3, "not valid YAML");
    assert!(read("").is_err());
}

#[test]
fn nesting_and_aliases_are_limited() {
    assert_names(read(&format!("\ntargets: {}", "[".repeat(100_000))).err(), 2, "nested more than 64 deep");
    let repeats = format!("targets:\n  - name: &a {}\n    profile: [{}]", "x".repeat(100_000), "*a, ".repeat(50_000));
    assert_names(read(&repeats).err(), 3, "aliases repeat more than 256 MiB");
    let merged: String = (0..5000).map(|number| format!("  - {{ <<: *a, name: '[{number}' }}\n")).collect();
    let targets = read(&format!("targets:\n  - &a {{ name: a, binary: b, profile: p }}\n{merged}")).unwrap();
    assert_eq!(targets.iter().flatten().count(), 5001);
}

#[test]
fn targets_inherit_from_defaults_and_profiles_from_their_target() {
    let text = "defaults: { old_binary: /old, weight: 5, skip_stage: hash, profile_date: 2026-12-01 }
targets:
  - &first { name: a, binary: /a, profiles: [{ profile: p }, { profile: q, old_binary: s3://builds/x/../q, weight: 2 }] }
  - { <<: *first, name: b, old_binary: null, skip_stage: [] }
";
    let [a, b] = read(text).unwrap().into_iter().flatten().collect::<Vec<_>>().try_into().unwrap();
    let sources = |spec: &TargetSpec| -> Vec<_> {
        spec.profiles.iter().map(|it| (it.old_binary.as_ref().map(Location::to_string), it.weight)).collect()
    };
    assert_eq!(sources(&a), [(Some("/old".into()), 1.0), (Some("s3://builds/q".into()), 2.0)]);
    assert_eq!(sources(&b)[0], (None, 1.0));
    assert_eq!((a.service_weight, a.profile_date), (5.0, "2026-12-01".parse().ok()));
    assert_eq!((a.matching.skip_stages, b.matching.skip_stages), (vec![Stage::Hash], vec![]));
}

#[test]
fn a_manifest_saved_on_windows_gives_the_same_lake() {
    let fleet = Fleet::demo();
    let expected = fleet.undisturbed();
    let text = String::from_utf8(fleet.read("fleet.yaml")).unwrap();
    fleet.write("fleet.yaml", format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n\r\n")));
    fleet.run(&[]).succeeds();
    fleet.content().assert_equals(&expected);
}

#[test]
fn unsafe_and_repeated_names_fail_and_touch_no_folder() {
    let names = ["good", "twin", "twin", "..", "../../escape", "a/b", ".hidden", "\"two\\nlines\"", "''"];
    let fleet = Fleet::of(&names.map(|name| target(name, "router")));
    let messages = fleet.run(&[]).fails();
    assert!(messages.contains("fleet.yaml:4: the target name \"twin\" is a duplicate, first on line 3"), "{messages}");
    let diagnostics = fleet.rows(Table::Diagnostics);
    assert_eq!(diagnostics.iter().filter(|row| row["code"] == "unsafe_target_name").count(), 6);
    assert_eq!(fleet.last_run()["targets_ok"], 1);
    let outputs = files_under(&fleet.path("lake/outputs"));
    assert!(!outputs.is_empty() && outputs.keys().all(|file| file.contains("/good/")));
    assert!(!fleet.path("lake/escape").exists());
}

#[test]
fn a_name_too_long_to_pad_is_cut_in_the_summary() {
    let fleet = Fleet::of(&[target(&"é".repeat(70_000), "stackvm"), target("good", "stackvm")]);
    let summary = String::from_utf8(fleet.run(&[]).exits_with(1).stdout).unwrap();
    assert!(summary.contains(&format!("\n{}...  failed", "é".repeat(100))) && summary.contains("1 ok, 1 failed"));
}

#[test]
fn any_other_name_is_kept_as_it_is() {
    let names = ["<b>&", "Zoe\u{308} ✅", "a=b *", "it's"];
    let fleet = Fleet::of(&names.map(|name| target(&format!("\"{name}\""), "stackvm")));
    fleet.run(&[]).succeeds();
    assert_eq!(fleet.targets_in(Table::Functions), names);
    assert!(names.iter().all(|name| fleet.path("lake/outputs/latest").join(name).join("profile.yaml").exists()));
}

#[test]
fn labels_add_to_the_defaults_and_outlast_a_slip_as_the_weight_does() {
    let fleet = Fleet::demo();
    let run = |date, entries: &[String]| {
        fleet.write(
            "fleet.yaml",
            format!("defaults: {{ labels: {{ team: web, tier: 2 }} }}\ntargets:\n{}", entries.concat()),
        );
        fleet.run_on(date, &[])
    };
    let keys = "weight: 70, labels: { tier: 1, team: null, canary: true }";
    run("2027-01-01", &[target_with("a", "stackvm", keys)]).succeeds();
    let slips =
        [("a", keys.replace("weight", "wieght").replace("labels", "lables")), ("b", format!("{keys}, colour: red"))];
    let slips = slips.map(|(name, keys)| target_with(name, "stackvm", &keys));
    run(super::fleet::DATE, &[&slips[..], &[target("c", "stackvm")]].concat()).fails();
    let service = |name| serde_json::json!([fleet.row(name)["service_weight"], fleet.row(name)["labels"]]).to_string();
    assert_eq!([service("a"), service("b")], [r#"[70.0,{"canary":"true","tier":"1"}]"#; 2]);
    assert_eq!(service("c"), r#"[1.0,{"team":"web","tier":"2"}]"#);
}
