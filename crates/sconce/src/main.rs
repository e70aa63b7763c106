use std::process::ExitCode;

fn main() -> ExitCode {
    sconce::cli::main(std::env::args_os().collect()).into()
}
