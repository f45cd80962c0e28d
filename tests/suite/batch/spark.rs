//! The Spark job, on a local cluster with two executors.

use std::process::Command;

use profmatch::lake::Table;

use super::fleet::{DATE, Fleet};
use crate::support::{Expect, program, repo};

/// Keeps all of Spark's traffic on loopback.
pub fn spark_submit(fleet: &Fleet, master: &str) -> Command {
    let mut command = Command::new("spark-submit");
    command.current_dir(fleet.path("")).env("SPARK_LOCAL_IP", "127.0.0.1").env("SPARK_LOCAL_HOSTNAME", "127.0.0.1");
    command.args(["--master", master, "--conf", "spark.ui.enabled=false", "--conf", "spark.executor.memory=512m"]);
    command
}

#[test]
#[ignore = "needs pyspark"]
fn spark_gives_the_rows_of_a_local_run() {
    let fleet = Fleet::of_size(7);
    spark_submit(&fleet, "local-cluster[2,1,512]")
        .arg(repo("deploy/spark_nightly.py"))
        .args(["fleet.yaml", "--out", "lake", "--date", DATE, "--shards", "4", "--no-cache", "--program"])
        .arg(program())
        .succeeds();
    fleet.content().assert_equals(&fleet.undisturbed());
    let mut shards: Vec<_> = fleet.rows(Table::Runs).iter().map(|run| run["shard"].as_u64().unwrap()).collect();
    shards.sort();
    assert_eq!(shards, [0, 1, 2, 3]);
}
