//! Inputs and lake on a real S3 server, which the test starts on loopback.
//!
//! Every client is given that endpoint and dummy keys, so none looks for credentials anywhere else.

use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use object_store::aws::{AmazonS3, AmazonS3Builder};
use object_store::{ObjectStore, ObjectStoreExt};
use profmatch::lake::Table;
use tempfile::TempDir;
use tokio::runtime::Runtime;

use super::fleet::{Content, DATE, Fleet, files_under};
use crate::support::Expect;

const KEY_ID: &str = "dummy-key-id";
const SECRET: &str = "dummy-secret";

/// Points a command at a server on loopback, and at nothing else.
pub fn client_of(endpoint: &str, mut command: Command) -> Command {
    let cache = command.get_current_dir().unwrap().join("cache");
    command.env_clear().env("XDG_CACHE_HOME", cache).env("AWS_ENDPOINT_URL", endpoint).env("AWS_ALLOW_HTTP", "true");
    command.env("AWS_ACCESS_KEY_ID", KEY_ID).env("AWS_SECRET_ACCESS_KEY", SECRET);
    command
}

pub struct Server {
    process: Child,
    pub endpoint: String,
    client: AmazonS3,
    runtime: Runtime,
    _data: TempDir,
}

impl Server {
    pub fn start() -> Self {
        let data = TempDir::new().unwrap();
        let identity = serde_json::json!({ "identities": [{
            "name": "test", "credentials": [{ "accessKey": KEY_ID, "secretKey": SECRET }], "actions": ["Admin"],
        }]});
        std::fs::write(data.path().join("s3.json"), identity.to_string()).unwrap();
        let services = ["s3", "master", "volume", "filer"];
        let options = services.iter().flat_map(|service| [format!("-{service}.port"), format!("-{service}.port.grpc")]);
        let listeners: Vec<_> = options.map(|option| (option, TcpListener::bind("127.0.0.1:0").unwrap())).collect();
        let ports: Vec<_> =
            listeners.into_iter().map(|(option, it)| (option, it.local_addr().unwrap().port())).collect();
        let process = Command::new("weed")
            .args(["server", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-master.peers=none"])
            .args(["-dir=.", "-master.volumeSizeLimitMB=256", "-volume.max=32", "-volume.minFreeSpace=100MiB"])
            .args(["-s3", "-s3.config=s3.json", "-s3.port.iceberg=0"])
            .args(ports.iter().map(|(option, port)| format!("{option}={port}")))
            .current_dir(&data)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .expect("seaweedfs' `weed` is on the path");
        let endpoint = format!("http://127.0.0.1:{}", ports[0].1);
        let client = AmazonS3Builder::new().with_endpoint(&endpoint).with_allow_http(true).with_bucket_name("fleet");
        let client = client.with_access_key_id(KEY_ID).with_secret_access_key(SECRET).build().unwrap();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let server = Self { process, endpoint, client, runtime, _data: data };
        // The server makes a bucket at an administrator's first write.
        let is_ready =
            || server.put("ready", vec![0; 4096]).inspect_err(|_| std::thread::sleep(Duration::from_secs(1)));
        assert!((0..60).any(|_| is_ready().is_ok()), "the S3 server did not start");
        server
    }

    pub fn put(&self, key: &str, bytes: Vec<u8>) -> object_store::Result<()> {
        self.runtime.block_on(self.client.put(&key.into(), bytes.into())).map(drop)
    }

    fn download(&self, folder: &str, fleet: &Fleet) {
        let listing = self.runtime.block_on(self.client.list_with_delimiter(Some(&folder.into()))).unwrap();
        listing.common_prefixes.iter().for_each(|inner| self.download(inner.as_ref(), fleet));
        for object in listing.objects {
            let bytes = self.runtime.block_on(async { self.client.get(&object.location).await?.bytes().await });
            fleet.write(object.location.as_ref(), bytes.unwrap());
        }
    }

    pub fn content(&self, lake: &str, fleet: &Fleet) -> Content {
        drop(std::fs::remove_dir_all(fleet.path(lake)));
        self.download(lake, fleet);
        Content::of(&fleet.path(lake))
    }

    pub fn command(&self, fleet: &Fleet, arguments: &[&str]) -> Command {
        client_of(&self.endpoint, fleet.command(arguments))
    }

    fn run(&self, fleet: &Fleet, manifest: &str, lake: &str, options: &[&str]) -> Command {
        self.command(fleet, &[&["run", manifest, "--out", lake, "--date", DATE], options].concat())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        drop((self.process.kill(), self.process.wait()));
    }
}

#[test]
#[ignore = "needs seaweedfs"]
fn s3_inputs_and_lakes_give_the_rows_of_a_local_run() {
    let (server, fleet) = (Server::start(), Fleet::demo());
    let manifest = String::from_utf8(fleet.read("fleet.yaml")).unwrap();
    fleet.write("fleet.yaml", manifest.replace("stackvm/old/profile.yaml", "stackvm/o*/*.yaml"));
    // A header that makes an input and its output too long to move in one piece.
    let profile = String::from_utf8(fleet.read("router/old/profile.yaml")).unwrap();
    fleet.write("router/old/profile.yaml", profile.replacen("''", &"cycles".repeat(3 << 20), 1));
    for (name, bytes) in files_under(&fleet.path("")) {
        server.put(&format!("in/{name}"), bytes).unwrap();
    }
    let expected = fleet.undisturbed();
    assert!(expected.outputs["latest/router/profile.yaml"].len() > 16 << 20);
    let run = |lake: &str, options: &[&str]| {
        server.run(&fleet, "s3://fleet/in/fleet.yaml", &format!("s3://fleet/{lake}"), options)
    };

    run("lake", &[]).succeeds();
    server.content("lake", &fleet).assert_equals(&expected);
    assert!(run("lake", &[]).succeeds().contains("3 unchanged"));
    server.content("lake", &fleet).assert_equals(&expected);
    assert!(String::from_utf8(fleet.read("lake/views.sql")).unwrap().contains("'s3://fleet/lake/targets/dt=*/"));
    server.command(&fleet, &["report", "s3://fleet/lake", "--output", "report.html"]).succeeds();
    assert!(fleet.command(&["report", "lake", "--output", "-"]).succeeds().as_bytes() == fleet.read("report.html"));

    for shard in ["0/2", "1/2"] {
        run("sharded", &["--shard", shard]).succeeds();
    }
    // A publisher was killed while it held the lease.
    server.put("sharded/_work/publishing.lease", b"dead".to_vec()).unwrap();
    server.command(&fleet, &["publish", "s3://fleet/sharded", "--date", DATE]).succeeds();
    server.content("sharded", &fleet).assert_equals(&expected);

    let start = |name| run("overlapping", &["--only", name]).stdout(Stdio::null()).spawn().unwrap();
    for mut run in super::fleet::PROGRAMS.map(start) {
        assert!(run.wait().unwrap().success());
    }
    server.content("overlapping", &fleet).assert_equals(&expected);

    server.put("in/router/new/binary", b"cut short".to_vec()).unwrap();
    run("lake", &[]).fails();
    server.content("lake", &fleet);
    assert_eq!(fleet.rows_of("router", Table::Diagnostics)[0]["input"], "s3://fleet/in/router/new/binary");
    assert_eq!(fleet.row("router")["kept_last_good"], true);
}

#[test]
#[ignore = "needs seaweedfs"]
fn no_credential_reaches_a_message_or_a_table() {
    let server = Server::start();
    let fleet = Fleet::of(&[
        "  - { name: refused, binary: router/new/binary, profile: 's3://fleet/*.yaml' }\n".into(),
        "  - { name: in_url, binary: router/new/binary, profile: 's3://me:hush-url@fleet/a.yaml' }\n".into(),
    ]);
    let mut said = String::new();
    for (lake, status) in [("lake", 1), ("s3://fleet/lake", 1), ("s3://me:hush-url@fleet/lake", 2)] {
        let mut run = server.run(&fleet, "fleet.yaml", lake, &[]);
        let output =
            run.env("AWS_SECRET_ACCESS_KEY", "hush-key").env("AWS_SESSION_TOKEN", "hush-token").exits_with(status);
        said += &String::from_utf8_lossy(&[output.stdout, output.stderr].concat());
    }
    assert_eq!(fleet.rows_of("refused", Table::Diagnostics)[0]["code"], "object_store");
    said.extend(Table::all().flat_map(|table| fleet.rows(table)).map(|row| row.to_string()));
    assert!(said.contains("403") && !said.contains("hush") && !said.contains(KEY_ID), "{said}");
}
