fn main() -> std::process::ExitCode {
    evcompat::run(std::env::args_os())
}
