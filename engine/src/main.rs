fn main() -> std::process::ExitCode {
    skewlab::cli::main()
}
