//! `rankline compare`, `report`, `table` and the pictures of `export`.

use serde_json::{Value, json};
use std::fmt::Write;
use std::fs;
use std::process::{Command, Output, Stdio};

const BEFORE_AND_AFTER: &str = "runs/before.tar.gz runs/after.tar.gz";

fn command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rankline"));
    command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests")).args(arguments.split(' '));
    command
}

fn run(arguments: &str) -> Output {
    command(arguments).output().unwrap()
}

fn text(arguments: &str) -> String {
    let output = run(arguments);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn json(arguments: &str) -> Value {
    serde_json::from_str(&text(arguments)).unwrap()
}

#[track_caller]
fn assert_near(figure: &Value, expected: f64) {
    assert!((figure.as_f64().unwrap() - expected).abs() < 0.02, "{figure} is not about {expected}");
}

#[test]
fn the_change_in_run_time_is_divided_among_procedures() {
    let compared = json(&format!("compare --json {BEFORE_AND_AFTER}"));
    let procedures = compared["procedures"].as_array().unwrap();
    assert_eq!([&procedures[0]["name"], &procedures[1]["name"]], ["solve_pressure", "check_residual"]);
    assert_near(&procedures[0]["lost_s"], 0.45);
    assert_near(&procedures[1]["lost_s"], 0.15);
    assert_eq!(procedures[1]["presence"], "new");
    let parts: f64 = procedures.iter().map(|procedure| procedure["lost_s"].as_f64().unwrap()).sum();
    let span = |run: usize| compared["runs"][run]["span_s"].as_f64().unwrap();
    assert!((parts - (span(1) - span(0))).abs() < 1e-9);
    assert!(text(&format!("compare {BEFORE_AND_AFTER}")).starts_with(compared["diagnosis"].as_str().unwrap()));
}

#[test]
fn a_scaling_study_names_what_fails_to_scale() {
    let strong = json("compare --json runs/4.tar.gz runs/8.tar.gz");
    assert_near(&strong["runs"][1]["efficiency"], 0.819);
    assert_eq!(strong["procedures"][0]["name"], "update_coarse_grid");
    assert_near(&strong["procedures"][0]["lost_s"], 0.12);
    let weak = json("compare --json --weak runs/4.tar.gz runs/8.tar.gz");
    assert_eq!([&strong["scaling"], &weak["scaling"]], ["strong", "weak"]);
    assert_near(&weak["runs"][1]["efficiency"], 1.637);
}

#[test]
fn fail_above_exits_with_3_and_the_reason() {
    let slower = run(&format!("compare --fail-above 10 {BEFORE_AND_AFTER}"));
    assert_eq!(slower.status.code(), Some(3));
    assert!(String::from_utf8(slower.stderr).unwrap().contains("by more than 10%. 0."));
    let status = |arguments: &str| run(arguments).status.code().unwrap();
    assert_eq!(status(&format!("compare --fail-above 90 {BEFORE_AND_AFTER}")), 0);
    assert_eq!(status("compare --fail-above 0 runs/after.tar.gz runs/before.tar.gz"), 0);
    assert_eq!(status("compare --fail-above 10 runs/before.tar.gz runs/README.md"), 1);
    assert_eq!(status("compare runs/before.tar.gz"), 2);
}

#[test]
fn neither_a_closed_pipe_nor_a_hung_run_passes_the_guard() {
    let mut guard = command(&format!("compare --fail-above 10 {BEFORE_AND_AFTER}"));
    let mut child = guard.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(child.wait().unwrap().code(), Some(3));

    let hung = run("compare --fail-above 10 traces/lam-deadlock traces/lam-deadlock");
    assert_eq!(hung.status.code(), Some(1));
    assert!(String::from_utf8(hung.stderr).unwrap().contains("cannot judge"));
}

#[test]
fn runs_of_two_formats_are_joined_by_name() {
    let compared = json("compare --json traces/tau-ring-pernode traces/lam-ring");
    let sends = compared["procedures"].as_array().unwrap().iter().find(|it| it["joined_name"] == "MPI_Send").unwrap();
    assert_eq!(sends["presence"], Value::Null);
}

#[test]
fn runs_that_share_no_procedure_get_no_table() {
    let compared = json("compare --json traces/lam-ring traces/sddf-pvm-ring");
    assert!(compared["diagnosis"].as_str().unwrap().contains("share no procedure"));
    assert_eq!(compared["procedures"], json!([]));
}

#[test]
fn a_report_has_every_part_and_needs_nothing_else() {
    let one = text("report traces/lam-stencil-16");
    for part in [
        "Rank 5 makes the others wait",
        "Load balance",
        "Findings, and where",
        "Steps",
        "Call tree",
        "What was assumed",
    ] {
        assert!(one.contains(part), "{part}");
    }
    let study = text("report runs/4.tar.gz runs/8.tar.gz");
    for part in
        ["update_coarse_grid +0.1", "Computation scalability", "aria-label=\"Speed-up\"", "What changed, by procedure"]
    {
        assert!(study.contains(part), "{part}");
    }
    for report in [one, study] {
        assert!(!report.contains("<script") && !report.contains(" src=") && !report.contains("href=\"http"));
    }
}

#[test]
fn a_report_names_hosts_and_users_only_if_asked() {
    let identified = text("report --identify traces/tau-ring-pernode");
    let private = text("report traces/tau-ring-pernode");
    for key in ["Hostname: ", "Command Line: "] {
        let value = identified.split(key).nth(1).unwrap().split('<').next().unwrap();
        assert!(!private.contains(key) && !private.contains(value), "{key}{value}");
    }
}

/// Many ranks with many short calls of many long names, all of which look like markup.
#[test]
fn a_report_on_a_dense_trace_is_small_and_its_names_stay_text() {
    const RANKS: u64 = 48;
    const PROCEDURES: u64 = 40;
    let mut log = format!("-3 0 0 {RANKS} 0 0\n");
    for procedure in 0..PROCEDURES {
        let name = format!("<script>alert({procedure})</script>{}", "&\"".repeat(300));
        writeln!(log, "-13 0 {} {} 0 0 red:gray {name}", 2 * procedure + 1, 2 * procedure + 2).unwrap();
    }
    for call in 0..1000 {
        for rank in 0..RANKS {
            let event = 2 * ((call * call * 31 + rank * rank * 17 + call * rank) % 1009 % PROCEDURES) + 1;
            writeln!(log, "{event} {rank} 0 0 0 {}\n{} {rank} 0 0 0 {}", 10 * call, event + 1, 10 * call + 9).unwrap();
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("dense.alog");
    fs::write(&path, log).unwrap();
    let report = text(&format!("report {0} {0}", path.display()));
    assert!(report.len() < 2_000_000, "{}", report.len());
    assert_eq!(report.matches("data:image/png").count(), 2);
    assert!(report.contains("&lt;script&gt;alert(") && !report.contains("<script"));
}

#[test]
fn the_tables_of_the_page_come_as_text_json_and_csv() {
    let rows = |table: &str| json(&format!("table --json {table} traces/lam-stencil-16"))["rows"].take();
    let sum =
        |rows: Value, key: &str| rows.as_array().unwrap().iter().map(|row| row[key].as_u64().unwrap()).sum::<u64>();
    assert_eq!(sum(rows("messages"), "messages"), 960);
    assert_eq!(sum(rows("call-tree"), "calls"), 2368);
    assert_eq!(sum(rows("ranks"), "calls"), 2368);
    assert!(text("table call-tree traces/tau-ring-pernode").contains("    MPI_Init_thread()"));
    assert!(
        text("export --format csv --table call-tree traces/tau-ring-pernode").starts_with("procedure,depth,calls,")
    );
}

#[test]
fn the_timeline_comes_as_svg_and_as_png_of_twice_its_size() {
    let svg = text("export --format svg --waits --width 500 traces/lam-stencil-16");
    assert!(svg.contains(">rank 15<") && svg.contains(">waiting<"));
    let width: f32 = svg.split("width=\"").nth(1).unwrap().split('"').next().unwrap().parse().unwrap();
    let png = run("export --format png --width 500 traces/lam-stencil-16").stdout;
    assert!(png.starts_with(b"\x89PNG"));
    assert_eq!(png[16..20], (2 * width as u32).to_be_bytes());
}
