//! Someone else's profile: shown, and if it loads, checked against a world.

#![no_main]

use hostsense_fuzz::run;

libfuzzer_sys::fuzz_target!(|profile: &[u8]| {
    if run("profile show input.toml".split(' '), profile) != 0 {
        return;
    }
    for command in [
        "check",
        "--json check",
        "check --markdown",
        "hook",
        "record check",
    ] {
        run(
            command
                .split(' ')
                .chain(["input.toml", "--snapshot", "world.json"]),
            profile,
        );
    }
    run("profile lint input.toml".split(' '), profile);
});
