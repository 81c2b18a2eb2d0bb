//! The `conatus` command.

fn main() -> std::process::ExitCode {
    conatus::command(std::env::args_os()).into()
}
