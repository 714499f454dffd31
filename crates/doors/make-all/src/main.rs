fn main() -> std::process::ExitCode {
    bronca_stage::main(bronca_make_all::run)
}
