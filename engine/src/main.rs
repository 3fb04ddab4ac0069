/// It takes about a tenth off a run, and a fifth off `check`. See `docs/performance.md`.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    skewlab::cli::main()
}
