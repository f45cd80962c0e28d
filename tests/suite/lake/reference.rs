//! `docs/tables.md` ends with a reference that is made from `schemas/`. `UPDATE_DOCS=1 cargo test` renews it.

use std::fs;

use profmatch::lake::{Table, Type};

use crate::support::repo;

const MARK: &str = "<!-- Made from schemas/ by `UPDATE_DOCS=1 cargo test`. -->\n";

/// Each view's name, and the comment above it.
pub fn views() -> Vec<(String, String)> {
    let script = fs::read_to_string(repo("schemas/views.sql")).unwrap();
    let lines: Vec<_> = script.lines().collect();
    let views = lines.windows(2).filter_map(|pair| {
        let name = pair[1].strip_prefix("CREATE OR REPLACE VIEW ")?.strip_suffix(" AS").unwrap();
        Some((name.to_owned(), pair[0].strip_prefix("-- ").expect("a comment on each view").to_owned()))
    });
    views.collect()
}

fn reference() -> String {
    let mut text = "\n## Views\n\n| View | Answers |\n|---|---|\n".to_owned();
    text.extend(views().iter().map(|(name, about)| format!("| `{name}` | {about} |\n")));
    text += "\n## Tables\n";
    for table in Table::all() {
        text += &format!(
            "\n### {}\n\nOne row per {}.\n\n| Column | Type | Meaning |\n|---|---|---|\n",
            table.name(),
            table.row()
        );
        for column in table.columns() {
            let sql_type = match column.r#type {
                Type::Text => "VARCHAR",
                Type::TextList => "VARCHAR[]",
                Type::TextMap => "MAP(VARCHAR, VARCHAR)",
                Type::Integer => "BIGINT",
                Type::Real => "DOUBLE",
                Type::Boolean => "BOOLEAN",
                Type::Date => "DATE",
                Type::Timestamp => "TIMESTAMPTZ",
            };
            let nullable = if column.nullable { ", nullable" } else { "" };
            text += &format!("| `{}` | {sql_type}{nullable} | {} |\n", column.name, column.about);
        }
    }
    text
}

#[test]
fn the_docs_match_the_schemas() {
    let path = repo("docs/tables.md");
    let docs = fs::read_to_string(&path).unwrap();
    let expected = format!("{}{MARK}{}", docs.split_once(MARK).unwrap().0, reference());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &expected).unwrap();
    }
    assert!(fs::read_to_string(&path).unwrap() == expected, "run `UPDATE_DOCS=1 cargo test`");
}

#[test]
fn every_schema_file_is_a_table() {
    let files = fs::read_dir(repo("schemas")).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut defined: Vec<_> = files.filter_map(|file| Some(file.strip_suffix(".yaml")?.to_owned())).collect();
    let mut tables: Vec<_> = Table::all().map(Table::name).collect();
    defined.sort();
    tables.sort();
    assert_eq!(defined, tables);
}
