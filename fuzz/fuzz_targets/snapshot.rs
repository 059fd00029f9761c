//! A whole world, and so every file, variable, path and process that the guest reads. The first byte picks the command.

#![no_main]

use hostsense_fuzz::{COMMANDS, run};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&pick, snapshot)) = bytes.split_first() else {
        return;
    };
    let command = COMMANDS[usize::from(pick) % COMMANDS.len()]
        .split(' ')
        .chain(["--snapshot", "input"]);
    let code = run(command.clone().chain(["--explain"]), snapshot);
    if code != 2 {
        assert_eq!(
            run(["--json"].into_iter().chain(command.clone()), snapshot),
            code
        );
        run(["record"].into_iter().chain(command), snapshot);
    }
});
