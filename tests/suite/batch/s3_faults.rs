//! What a network does to requests, from a proxy on loopback in front of the real server.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use profmatch::lake::Table;

use super::fleet::{DATE, Fleet, files_under, target};
use super::http::{self, Request, forward, response};
use super::s3::{Server, client_of};
use crate::support::Expect;

fn run(fleet: &Fleet, endpoint: &str, lake: &str) -> std::process::Command {
    client_of(endpoint, fleet.command(&["run", "fleet.yaml", "--out", lake, "--date", DATE, "--jobs", "1"]))
}

fn remote_targets(count: usize) -> Vec<String> {
    (0..count)
        .map(|n| format!("  - {{ name: t{n}, binary: 's3://fleet/b{n}', profile: 's3://fleet/p{n}' }}\n"))
        .collect()
}

#[test]
fn a_store_that_hangs_costs_its_own_targets_and_is_waited_for_once() {
    let asked = Arc::new(Mutex::new(BTreeSet::new()));
    let seen = asked.clone();
    let endpoint = http::serve(move |request| {
        seen.lock().unwrap().insert(request.path);
        thread::sleep(Duration::from_secs(60));
        None
    });
    let fleet = Fleet::of(&[remote_targets(12), vec![target("local", "stackvm")]].concat());
    let manifest = String::from_utf8(fleet.read("fleet.yaml")).unwrap();
    fleet.write("fleet.yaml", manifest.replace("' }", "', timeout: 1s }"));
    run(&fleet, &endpoint, "lake").fails();
    assert_eq!(*asked.lock().unwrap(), BTreeSet::from(["/fleet/b0".into(), "/fleet/profmatch-probe".into()]));
    assert_eq!(fleet.row("t0")["held_reason"], "timeout");
    assert_eq!(fleet.rows_of("t7", Table::Diagnostics)[0]["input"], "s3://fleet/b7");
    assert_eq!(fleet.row("local")["held"], false);
}

#[test]
fn trouble_with_one_object_is_no_outage() {
    let endpoint = http::serve(|request| response(if request.path == "/fleet/b0" { 501 } else { 404 }, "", b""));
    let fleet = Fleet::of(&remote_targets(2));
    run(&fleet, &endpoint, "lake").fails();
    assert_eq!(["t0", "t1"].map(|name| fleet.row(name)["held_reason"].clone()), ["object_store", "unreadable_input"]);
}

#[test]
#[ignore = "slow"]
fn a_server_that_refuses_connections_is_not_retried_for_each_of_its_buckets() {
    // A port that is ours for the whole test, and that nothing listens on.
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let holder = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let entries =
        remote_targets(12).into_iter().enumerate().map(|(n, entry)| entry.replace("fleet", &format!("fleet{n}")));
    let fleet = Fleet::of(&entries.collect::<Vec<_>>());
    run(&fleet, &format!("http://{}", holder.local_addr().unwrap()), "lake").fails();
    let is_retried = |name| fleet.rows_of(name, Table::Diagnostics)[0]["message"].as_str().unwrap().contains("retries");
    assert!(is_retried("t0") && !is_retried("t9"));
}

/// The kind of a request, as far as retries differ.
fn kind(request: &Request) -> String {
    let special = ["if-match", "if-none-match", "x-amz-copy-source", "range"];
    let special = special.into_iter().find(|name| request.headers.contains_key(*name)).unwrap_or_default();
    format!("{} {special} {}", request.method, request.path.contains('?'))
}

#[test]
#[ignore = "needs seaweedfs"]
fn every_kind_of_request_survives_a_lost_request_and_a_lost_answer() {
    let (server, fleet) = (Server::start(), Fleet::demo());
    let (upstream, kinds) = (server.endpoint.clone(), Arc::new(Mutex::new(Vec::new())));
    let (seen, has_stalled) = (kinds.clone(), AtomicUsize::new(0));
    let endpoint = http::serve(move |request| {
        // Longer than a lease is trusted without a renewal.
        if request.method == "PUT" && request.path.contains("/functions/") && has_stalled.fetch_add(1, SeqCst) == 0 {
            thread::sleep(Duration::from_secs(17));
        }
        let earlier = {
            let mut seen = seen.lock().unwrap();
            seen.push(kind(&request));
            seen.iter().filter(|other| **other == kind(&request)).count() - 1
        };
        match earlier {
            0 => None,
            1 => forward(&request, &upstream).and(None),
            2 => forward(&request, &upstream).and(response(500, "", b"")),
            _ => forward(&request, &upstream),
        }
    });
    run(&fleet, &endpoint, "s3://fleet/lake").succeeds();
    server.content("lake", &fleet).assert_equals(&fleet.undisturbed());
    assert!(!fleet.path("lake/_work/publishing.lease").exists());
    assert!(kinds.lock().unwrap().iter().filter(|kind| kind.starts_with("PUT if-match")).count() > 4);
}

#[test]
#[ignore = "needs seaweedfs"]
fn a_bucket_in_another_region_is_followed() {
    let (server, fleet) = (Server::start(), Fleet::demo());
    let upstream = server.endpoint.clone();
    let endpoint = http::serve(move |request| {
        if request.headers["authorization"].contains("/eu-north-1/") {
            forward(&request, &upstream)
        } else {
            response(301, "x-amz-bucket-region: eu-north-1\r\n", b"")
        }
    });
    run(&fleet, &endpoint, "s3://fleet/lake").succeeds();
    server.content("lake", &fleet).assert_equals(&fleet.undisturbed());
}

#[test]
fn a_folders_marker_is_no_file() {
    let fleet = Fleet::of(&[
        "  - { name: a, binary: stackvm/new/binary, profile: ['s3://fleet/in/*', 's3://fleet/in/**/*'] }\n".into(),
    ]);
    let profile = fleet.read("stackvm/old/profile.yaml");
    let endpoint = http::serve(move |request| {
        let (size, time) = (profile.len(), "<LastModified>2027-01-01T00:00:00Z</LastModified>");
        let entries = [("in/", 0), ("in/a.yaml", size)];
        let entries =
            entries.map(|(key, size)| format!("<Contents><Key>{key}</Key><Size>{size}</Size>{time}</Contents>"));
        let about = format!(
            "ETag: \"1\"\r\nLast-Modified: Fri, 01 Jan 2027 00:00:00 GMT\r\nContent-Range: bytes 0-{}/{size}\r\n",
            size - 1
        );
        match request.path.as_str() {
            "/fleet/in/a.yaml" => response(if request.method == "GET" { 206 } else { 200 }, &about, &profile),
            path if path.contains("list-type") => {
                response(200, "", format!("<ListBucketResult>{}</ListBucketResult>", entries.concat()).as_bytes())
            }
            _ => response(404, "", b""),
        }
    });
    run(&fleet, &endpoint, "lake").succeeds();
    assert!(files_under(&fleet.path("lake/outputs/latest")).contains_key("a/profile.yaml"));
}
