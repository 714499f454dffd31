fn main() -> std::process::ExitCode {
    bronca::run(std::env::args_os()).into()
}
