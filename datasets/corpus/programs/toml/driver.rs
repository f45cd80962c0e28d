//! Parses a document, edits and sorts it, and reads back what it writes.
#![allow(deprecated)]

use toml_edit::{Document, value};

fn main() {
    let text = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();
    for round in 0..4 {
        let mut document: Document = text.parse().unwrap();
        for (name, service) in document["service"].as_table_mut().unwrap().iter_mut() {
            let service = service.as_table_mut().unwrap();
            service["port"] = value(service["port"].as_integer().unwrap() + round);
            service["owner"] = value(format!("team \"{name}\""));
            if name.len() % 3 == 0 {
                service.remove("limits");
                service.sort_values();
                service.fmt();
            }
        }
        println!("{}", document.to_string().parse::<Document>().unwrap().len());
    }
}
