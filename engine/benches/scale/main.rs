//! Times the command on large clusters, and prints Markdown tables. An argument picks the cases
//! whose name holds it. The inputs stay in `target/tmp`, for profilers and the browser's benchmark.

mod growing;
mod inputs;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use growing::{GROWING_CASES, GrowingCase};
use inputs::{CASES, Case, Size};
use serde_json::Value;
use wait4::Wait4;

/// Ten times the nodes, then ten times the pods.
const SIZES: [Size; 3] = [
    Size { nodes: 500, pods: 15_000 },
    Size { nodes: 5000, pods: 15_000 },
    Size { nodes: 5000, pods: 150_000 },
];
/// How often a job is run: in the first table, and in the second.
const SHORT_RUNS: usize = 21;
const LONG_RUNS: usize = 3;

struct Job {
    input: PathBuf,
    commands: Vec<String>,
}

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    megabytes: f64,
}

fn input_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name.replace(' ', "-") + ".json")
}

fn write_input(name: &str, items: impl Iterator<Item = Value>) -> io::Result<PathBuf> {
    let path = input_path(name);
    let mut out = BufWriter::new(File::create(&path)?);
    write!(out, r#"{{"apiVersion": "v1", "kind": "List", "items": ["#)?;
    for (index, item) in items.enumerate() {
        writeln!(out, "{}{item}", if index == 0 { "" } else { "," })?;
    }
    writeln!(out, "]}}")?;
    out.flush()?;
    Ok(path)
}

fn run(Job { input, commands }: &Job) -> io::Result<Cost> {
    let start = Instant::now();
    let ended = Command::new(env!("CARGO_BIN_EXE_skewlab"))
        .args(["run", "--format", "json", "--no-steps"])
        .arg(input)
        .args(commands.iter().flat_map(|command| ["--then", command]))
        .stdout(Stdio::null())
        .spawn()?
        .wait4()?;
    assert!(ended.status.success(), "{} was not simulated", input.display());
    Ok(Cost { seconds: start.elapsed().as_secs_f64(), megabytes: ended.rusage.maxrss as f64 / 1e6 })
}

/// Prints each job's median cost, with its growth from the one before. The jobs take turns, so that
/// a slow spell of the machine slows them all.
fn print_cells(jobs: &[Job], runs: usize) -> io::Result<()> {
    let mut costs = vec![Vec::new(); jobs.len()];
    for _ in 0..runs {
        for (job, own) in jobs.iter().zip(&mut costs) {
            own.push(run(job)?);
        }
    }
    let mut before = None;
    for mut own in costs {
        own.sort_by(|one, other| one.seconds.total_cmp(&other.seconds));
        let cost = own[runs / 2];
        print!("| {:.3} s, {:.0} MB ", cost.seconds, cost.megabytes);
        if let Some(Cost { seconds, megabytes }) = before.replace(cost) {
            print!("(×{:.1}, ×{:.1}) ", cost.seconds / seconds, cost.megabytes / megabytes);
        }
    }
    Ok(())
}

/// `scale.py` measures the same cluster. It goes straight to a file, since a child's peak memory
/// starts from that of this process.
fn print_mixed_row() -> io::Result<()> {
    print!("| mixed | 500 unlike nodes, 5,000 pods, 300 workloads ");
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/oracle/mixed.py");
    let mut jobs = Vec::new();
    for times in [1, 10] {
        let input = input_path(&format!("mixed-{times}"));
        let size = [500, 5000].map(|count| (count * times).to_string());
        let status = Command::new("python3")
            .arg(script)
            .args(size)
            .stdout(File::create(&input)?)
            .status()?;
        assert!(status.success(), "mixed.py failed");
        jobs.push(Job { input, commands: Vec::new() });
    }
    print_cells(&jobs, SHORT_RUNS)?;
    println!("|");
    Ok(())
}

fn print_growing_row(case: &GrowingCase) -> io::Result<()> {
    print!("| {} | {} ", case.name, case.holds);
    let mut jobs = Vec::new();
    for times in [1, 10] {
        let input =
            write_input(&format!("{}-{times}", case.name), (case.objects)(times).into_iter())?;
        jobs.push(Job { input, commands: (case.commands)(times) });
    }
    print_cells(&jobs, SHORT_RUNS)?;
    println!("|");
    Ok(())
}

fn print_row(case: &Case) -> io::Result<()> {
    print!("| {} ", case.name);
    let (mut jobs, mut bytes) = (Vec::new(), 0);
    for size in SIZES {
        let name = format!("{}-{}-{}", case.name, size.nodes, size.pods);
        let input = write_input(&name, case.items(size))?;
        bytes = input.metadata()?.len();
        jobs.push(Job { input, commands: case.commands.iter().map(ToString::to_string).collect() });
    }
    print_cells(&jobs, LONG_RUNS)?;
    println!("| {:.0} MB |", bytes as f64 / 1e6);
    Ok(())
}

fn main() -> io::Result<()> {
    let wanted = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    println!("| Case | The usual size | Its cost | Ten times the size |\n{}|", "| --- ".repeat(4));
    if "mixed".contains(&wanted) {
        print_mixed_row()?;
    }
    GROWING_CASES
        .iter()
        .filter(|case| case.name.contains(&wanted))
        .try_for_each(print_growing_row)?;
    let heads = SIZES.map(|size| format!("{} nodes, {} pods", size.nodes, size.pods));
    println!("\n| Case | {} | Largest input |\n{}|", heads.join(" | "), "| --- ".repeat(5));
    CASES.iter().filter(|case| case.name.contains(&wanted)).try_for_each(print_row)
}
