//! Times `skewlab run` on large clusters, and prints a Markdown table. An argument picks the cases
//! whose name holds it. The inputs stay in `target/tmp`, for profilers and the browser's benchmark.

mod inputs;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use inputs::{CASES, Case, Size};
use wait4::Wait4;

/// Ten times the nodes, then ten times the pods.
const SIZES: [Size; 3] = [
    Size { nodes: 500, pods: 15_000 },
    Size { nodes: 5000, pods: 15_000 },
    Size { nodes: 5000, pods: 150_000 },
];
const RUNS: usize = 3;

struct Cost {
    seconds: f64,
    megabytes: f64,
}

fn write_input(case: &Case, size: Size) -> io::Result<PathBuf> {
    let name = format!("{}-{}-{}.json", case.name.replace(' ', "-"), size.nodes, size.pods);
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let mut out = BufWriter::new(File::create(&path)?);
    write!(out, r#"{{"apiVersion": "v1", "kind": "List", "items": ["#)?;
    for (index, item) in case.items(size).enumerate() {
        writeln!(out, "{}{item}", if index == 0 { "" } else { "," })?;
    }
    writeln!(out, "]}}")?;
    out.flush()?;
    Ok(path)
}

fn run(case: &Case, input: &Path) -> io::Result<Cost> {
    let start = Instant::now();
    let ended = Command::new(env!("CARGO_BIN_EXE_skewlab"))
        .args(["run", "--format", "json", "--no-steps"])
        .arg(input)
        .args(case.commands.iter().flat_map(|command| ["--then", command]))
        .stdout(Stdio::null())
        .spawn()?
        .wait4()?;
    assert!(ended.status.success(), "{} was not simulated", input.display());
    Ok(Cost { seconds: start.elapsed().as_secs_f64(), megabytes: ended.rusage.maxrss as f64 / 1e6 })
}

fn median_run(case: &Case, input: &Path) -> io::Result<Cost> {
    let mut costs = (0..RUNS).map(|_| run(case, input)).collect::<io::Result<Vec<_>>>()?;
    costs.sort_by(|one, other| one.seconds.total_cmp(&other.seconds));
    Ok(costs.swap_remove(RUNS / 2))
}

fn main() -> io::Result<()> {
    let wanted = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let heads = SIZES.map(|size| format!("{} nodes, {} pods", size.nodes, size.pods));
    println!("| Case | {} | Largest input |\n{}|", heads.join(" | "), "| --- ".repeat(5));
    for case in CASES.iter().filter(|case| case.name.contains(&wanted)) {
        print!("| {} ", case.name);
        let (mut before, mut bytes) = (None::<Cost>, 0);
        for size in SIZES {
            let input = write_input(case, size)?;
            let cost = median_run(case, &input)?;
            print!("| {:.2} s, {:.0} MB ", cost.seconds, cost.megabytes);
            if let Some(Cost { seconds, megabytes }) = before {
                print!("(×{:.1}, ×{:.1}) ", cost.seconds / seconds, cost.megabytes / megabytes);
            }
            io::stdout().flush()?;
            (before, bytes) = (Some(cost), input.metadata()?.len());
        }
        println!("| {:.0} MB |", bytes as f64 / 1e6);
    }
    Ok(())
}
