//! The programs that a command line starts, seen through wrappers such as `env`, `npx` and `sh -c`.

use crate::parse::shell::{self, Command, Dialect};
use crate::text;

/// Wrappers within wrappers, and scripts within scripts, are followed this far.
const MAX_DEPTH: usize = 8;

/// A program that starts the command in its arguments.
struct Wrapper {
    /// Its name, and its subcommand if it needs one.
    words: &'static [&'static str],
    /// Its flags that take the next word as their value.
    valued: &'static [&'static str],
    /// How many operands of its own come before the command.
    operands: usize,
}

const fn wrapper(words: &'static [&'static str], valued: &'static [&'static str]) -> Wrapper {
    Wrapper {
        words,
        valued,
        operands: 0,
    }
}

const PACKAGE_FLAGS: &[&str] = &[
    "-p",
    "--package",
    "-w",
    "--workspace",
    "--filter",
    "--prefix",
    "--registry",
];
const PYTHON_FLAGS: &[&str] = &[
    "--from",
    "--with",
    "--spec",
    "-p",
    "--python",
    "--project",
    "--directory",
];

/// Where two fit, the first counts.
#[rustfmt::skip]
const WRAPPERS: &[Wrapper] = &[
    wrapper(&["env"], &["-u", "--unset", "-C", "--chdir"]),
    wrapper(&["sudo"], &["-u", "--user", "-g", "--group", "-D", "--chdir", "-p", "-C"]),
    wrapper(&["doas"], &["-u"]),
    wrapper(&["time"], &["-f", "--format", "-o", "--output"]),
    Wrapper { operands: 1, ..wrapper(&["timeout"], &["-s", "--signal", "-k", "--kill-after"]) },
    Wrapper { operands: 1, ..wrapper(&["flock"], &["-w", "--timeout"]) },
    wrapper(&["nice"], &["-n", "--adjustment"]),
    wrapper(&["ionice"], &["-c", "-n"]),
    wrapper(&["stdbuf"], &["-i", "-o", "-e"]),
    wrapper(&["watch"], &["-n", "--interval"]),
    wrapper(&["xargs"], &["-I", "-n", "-P", "-L", "-d", "-a", "-E", "-s"]),
    wrapper(&["exec"], &["-a"]),
    wrapper(&["nohup"], &[]),
    wrapper(&["setsid"], &[]),
    wrapper(&["command"], &[]),
    wrapper(&["cross-env"], &[]),
    wrapper(&["npx"], PACKAGE_FLAGS),
    wrapper(&["bunx"], PACKAGE_FLAGS),
    wrapper(&["pnpx"], PACKAGE_FLAGS),
    wrapper(&["npm", "exec"], PACKAGE_FLAGS),
    wrapper(&["npm", "x"], PACKAGE_FLAGS),
    wrapper(&["bun", "x"], PACKAGE_FLAGS),
    wrapper(&["bun", "run"], PACKAGE_FLAGS),
    wrapper(&["pnpm", "exec"], PACKAGE_FLAGS),
    wrapper(&["pnpm", "dlx"], PACKAGE_FLAGS),
    wrapper(&["pnpm"], PACKAGE_FLAGS),
    wrapper(&["yarn", "exec"], PACKAGE_FLAGS),
    wrapper(&["yarn", "dlx"], PACKAGE_FLAGS),
    wrapper(&["yarn", "run"], PACKAGE_FLAGS),
    wrapper(&["yarn"], PACKAGE_FLAGS),
    wrapper(&["uvx"], PYTHON_FLAGS),
    wrapper(&["uv", "run"], PYTHON_FLAGS),
    wrapper(&["pipx", "run"], PYTHON_FLAGS),
    wrapper(&["poetry", "run"], &[]),
    wrapper(&["bundle", "exec"], &[]),
];

/// One simple command, in each of the ways in which a pattern may name it.
pub struct Invocation {
    /// As it was written.
    pub source: String,
    /// The words from the program on: first of each wrapper, and last of the program that they start.
    pub layers: Vec<Vec<String>>,
    /// Whether it only runs a script, whose commands are listed too.
    pub is_script: bool,
}

pub fn all(line: &str, dialect: Dialect) -> Vec<Invocation> {
    let mut found = Vec::new();
    collect(line, dialect, 0, &mut found);
    found
}

fn collect(line: &str, dialect: Dialect, depth: usize, found: &mut Vec<Invocation>) {
    for command in shell::commands(line, dialect) {
        let layers = layers(&command.words);
        let script = layers.last().and_then(|words| script(words, &command));
        found.push(Invocation {
            source: command.source.into(),
            layers,
            is_script: script.is_some(),
        });
        if let Some((script, dialect)) = script
            && depth < MAX_DEPTH
        {
            collect(&script, dialect, depth + 1, found);
        }
    }
}

fn layers(words: &[String]) -> Vec<Vec<String>> {
    let mut layers = Vec::new();
    let mut next = Some(after_assignments(words));
    while let Some(words) = next.filter(|words| !words.is_empty() && layers.len() < MAX_DEPTH) {
        layers.push(words.to_vec());
        next = wrapped(words).map(after_assignments);
    }
    layers
}

/// Skips `NAME=value`, and PowerShell's `$name =`.
fn after_assignments(words: &[String]) -> &[String] {
    if let [variable, equals, rest @ ..] = words
        && variable.starts_with('$')
        && equals == "="
    {
        return rest;
    }
    let is_name = |name: &str| {
        name.chars()
            .all(|c| c.is_ascii_alphanumeric() || "_+".contains(c))
    };
    let is_assignment =
        |word: &&String| word.split_once('=').is_some_and(|(name, _)| is_name(name));
    &words[words.iter().take_while(is_assignment).count()..]
}

/// A program's name, without its folder, its Windows extension or a package's version.
pub fn program_name(word: &str) -> &str {
    let file = word.rsplit(['/', '\\']).next().unwrap_or(word);
    let name = file.split_once('@').map_or(file, |(name, _version)| name);
    match name.rsplit_once('.') {
        Some((stem, extension)) if text::is_among(extension, &["exe", "cmd", "bat", "ps1"]) => stem,
        _ => name,
    }
}

/// The command that `words` start, if they are a wrapper's.
fn wrapped(words: &[String]) -> Option<&[String]> {
    let (program, arguments) = words.split_first()?;
    let program = program_name(program);
    if program == "find" {
        let flag = arguments
            .iter()
            .position(|it| it == "-exec" || it == "-execdir")?;
        return Some(&arguments[flag + 1..]);
    }
    // `command -v NAME` only looks the name up.
    if program == "command" && arguments.first()?.eq_ignore_ascii_case("-v") {
        return None;
    }
    let mut candidates = WRAPPERS.iter().filter(|it| it.words[0] == program);
    candidates.find_map(|wrapper| {
        let mut rest = after_flags(arguments, wrapper.valued);
        if let Some(subcommand) = wrapper.words.get(1) {
            let (_, after) = rest
                .split_first()
                .filter(|(first, _)| first == subcommand)?;
            rest = after_flags(after, wrapper.valued);
        }
        rest.get(wrapper.operands..)
    })
}

fn after_flags<'a>(mut words: &'a [String], valued: &[&str]) -> &'a [String] {
    while let Some(flag) = words.first().filter(|word| word.starts_with('-')) {
        let taken = if valued.contains(&flag.as_str()) {
            2
        } else {
            1
        };
        words = words.get(taken..).unwrap_or_default();
    }
    words
}

/// The command line that `words` hand to a shell.
fn script(words: &[String], command: &Command) -> Option<(String, Dialect)> {
    let (program, arguments) = words.split_first()?;
    let after = |is_flag: fn(&str) -> bool| {
        let flag = arguments.iter().position(|word| is_flag(word))?;
        Some(&arguments[flag + 1..])
    };
    match program_name(program).to_ascii_lowercase().as_str() {
        "eval" => Some((arguments.join(" "), Dialect::Posix)),
        "sh" | "bash" | "zsh" | "dash" | "ksh" => {
            let script = match after(|it| {
                it.starts_with('-') && !it.starts_with("--") && it.contains('c')
            }) {
                Some(rest) => after_flags(rest, &[]).first(),
                None if after_flags(arguments, &[]).is_empty() => command.input.first(),
                None => None,
            };
            Some((script?.clone(), Dialect::Posix))
        }
        "pwsh" | "powershell" | "cmd" => {
            let rest = after(|it| text::is_among(it, &["-c", "-command", "/c", "//c"]))?;
            Some((rest.join(" "), Dialect::PowerShell))
        }
        _ => None,
    }
}
