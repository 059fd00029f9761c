//! Builds the command for other systems, and runs it under their emulators.

use anyhow::{Context, Result};
use xshell::cmd;

use crate::project::{HOST, Project};
use crate::{test, toolchains};

const PACKAGES: &str =
    "gcc-aarch64-linux-gnu gcc-mingw-w64-x86-64 libc6-dev-arm64-cross qemu-user wine wine64";
const PROGRAMS: [&str; 4] = [
    "aarch64-linux-gnu-gcc",
    "x86_64-w64-mingw32-gcc",
    "qemu-aarch64",
    "wine",
];
const ARM64: &str = "aarch64-unknown-linux-gnu";
const WINDOWS: &str = "x86_64-pc-windows-gnu";

pub fn run(project: &Project) -> Result<()> {
    let sh = &project.sh;
    for program in PROGRAMS {
        let version = cmd!(sh, "{program} --version").ignore_stderr().read();
        version.with_context(|| format!("this needs `apt-get install {PACKAGES}`"))?;
    }
    for triple in [ARM64, WINDOWS] {
        project.add_target(triple)?;
        cmd!(sh, "cargo build {HOST...} --target {triple}")
            .env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", PROGRAMS[0])
            .env(
                "CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUSTFLAGS",
                "-Ctarget-feature=+crt-static",
            )
            .run()?;
    }

    test::build_every_host(project)?;
    let python = toolchains::python_with_package(project)?;
    cmd!(sh, "{python} -m pytest tests/conformance -m platforms").run()?;
    // qemu-user shows a program this system's files and processes, so those tests need no change.
    let arm64 = project.target.join(ARM64).join("release/hostsense");
    Ok(cmd!(
        sh,
        "{python} -m pytest tests/conformance/test_real_files.py"
    )
    .env("HOSTSENSE_ARM64", arm64)
    .run()?)
}
