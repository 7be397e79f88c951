fn main() -> std::process::ExitCode {
    trap15::cli::main()
}
