//! Records the compiler's version, for `queens bench`.

use std::process::Command;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let version = Command::new(std::env::var("RUSTC")?).arg("--version").output()?.stdout;
    println!("cargo::rustc-env=QUEENS_RUSTC={}", String::from_utf8(version)?.trim());
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
