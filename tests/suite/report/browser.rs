//! Drives the report, unchanged, in a real browser that reaches nothing but the test's own server.

use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::Value;

use crate::batch::fleet::Fleet;
use crate::batch::http::{self, response};

#[derive(Clone, Copy, Debug)]
pub enum Browser {
    Chromium,
    Firefox,
}

/// Opens a file of the fleet's folder, runs `script` with the helpers of `driver.js`, and returns what it notes.
pub fn browse(browser: Browser, fleet: &Fleet, file: &str, script: &str) -> Value {
    let driver =
        format!("<body><script>{}\ndrive('/{file}', async () => {{ {script} }});</script>", include_str!("driver.js"));
    let (path, page, (send, notes)) = (format!("/{file}"), fleet.read(file), mpsc::channel());
    let kind = if file.ends_with(".svg") { "image/svg+xml" } else { "text/html" };
    let url = http::serve(move |request| match request.path.as_str() {
        "/" => response(200, "Content-Type: text/html; charset=utf-8\r\n", driver.as_bytes()),
        "/notes" => send.send(request.body).ok().and(response(200, "", b"")),
        other if other == path => response(200, &format!("Content-Type: {kind}\r\n"), &page),
        _ => response(404, "", b""),
    });
    let profile = tempfile::tempdir().unwrap();
    let mut command = match browser {
        Browser::Chromium => chromium(profile.path()),
        Browser::Firefox => firefox(profile.path(), &url),
    };
    command.arg(&url).env("HOME", profile.path()).process_group(0).stdout(Stdio::null()).stderr(Stdio::null());
    let mut process = command.spawn().unwrap_or_else(|error| panic!("cannot start {browser:?}: {error}"));
    let notes = notes.recv_timeout(Duration::from_secs(300));
    // SAFETY: the group is that of our own child, which has not been waited for.
    unsafe { libc::killpg(process.id() as i32, libc::SIGKILL) };
    process.wait().unwrap();
    serde_json::from_slice(&notes.expect("the script ends")).unwrap()
}

fn chromium(profile: &std::path::Path) -> Command {
    let mut command = Command::new("chromium");
    command.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
    ]);
    command.args(["--disable-component-update", "--disable-sync", "--no-proxy-server"]);
    command.arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    // SAFETY: geteuid has no preconditions.
    command.args((unsafe { libc::geteuid() } == 0).then_some("--no-sandbox"));
    command.arg(format!("--user-data-dir={}", profile.display()));
    command
}

/// With the test's server as its proxy, which refuses whatever Firefox wants for itself.
fn firefox(profile: &std::path::Path, url: &str) -> Command {
    let port = url.rsplit(':').next().unwrap();
    let mut settings = vec![
        ("network.proxy.type".to_owned(), "1"),
        ("network.proxy.failover_direct".to_owned(), "false"),
        ("network.proxy.allow_bypass".to_owned(), "false"),
        ("network.dns.disabled".to_owned(), "true"),
        ("network.connectivity-service.enabled".to_owned(), "false"),
        ("network.captive-portal-service.enabled".to_owned(), "false"),
    ];
    for scheme in ["http", "ssl"] {
        settings.extend([
            (format!("network.proxy.{scheme}"), "\"127.0.0.1\""),
            (format!("network.proxy.{scheme}_port"), port),
        ]);
    }
    let lines: String = settings.iter().map(|(name, value)| format!("user_pref(\"{name}\", {value});\n")).collect();
    std::fs::write(profile.join("user.js"), lines).unwrap();
    let mut command = Command::new("firefox-esr");
    command.args(["--headless", "--no-remote", "--profile"]).arg(profile);
    command
}
