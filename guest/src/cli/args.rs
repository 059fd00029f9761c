//! Splits a command line by the table in [`spec`](super::spec). Flags may come before or after the command.

use super::spec::{COMMANDS, COMMON_FLAGS, Command, Flag};
use crate::model::{Error, Result};
use crate::text;

#[derive(Default)]
pub struct Call {
    /// `None` when no command was named.
    pub named: Option<&'static Command>,
    /// The command came after `record`.
    pub record: bool,
    pub operands: Vec<String>,
    /// In order. A switch has an empty value.
    pub flags: Vec<(&'static str, String)>,
}

impl Call {
    pub fn command(&self) -> &'static Command {
        self.named.unwrap_or(&COMMANDS[0])
    }

    pub fn has(&self, name: &str) -> bool {
        self.values(name).next().is_some()
    }

    pub fn values(&self, name: &str) -> impl Iterator<Item = &str> {
        self.flags
            .iter()
            .filter(move |(flag, _)| *flag == name)
            .map(|(_, value)| value.as_str())
    }

    /// The last one given.
    pub fn value(&self, name: &str) -> Option<String> {
        self.values(name).last().map(String::from)
    }

    /// The items of a flag that takes a list. `None` when it was not given, which differs from an empty list.
    pub fn list(&self, name: &str) -> Option<Vec<String>> {
        let items = self
            .values(name)
            .flat_map(|list| list.split([',', ' ', '\n', '\r', '\t']))
            .filter(|item| !item.is_empty());
        Some(items.map(String::from).collect()).filter(|_| self.has(name))
    }

    pub fn pairs(&self, name: &str) -> Result<Vec<(String, String)>> {
        let pair = |given: &str| match given.split_once('=') {
            Some((key, value)) => Ok((key.trim().into(), value.into())),
            None => Err(Error::usage(
                &format!("--{name} needs a name and a value"),
                &format!("write --{name} NAME={given}"),
            )),
        };
        self.values(name).map(pair).collect()
    }

    /// Fills `self` as far as the line is right, so that an error can still be reported in the way that was asked for.
    pub fn parse(&mut self, args: &[String]) -> Result<()> {
        let mut args = args.iter().map(String::as_str);
        while let Some(arg) = args.next() {
            match arg {
                "--" => self.operands.extend(args.by_ref().map(String::from)),
                _ if arg.starts_with('-')
                    && arg != "-"
                    && !arg.split('=').next().is_some_and(|name| name.contains(' ')) =>
                {
                    self.flag(arg, &mut args)?
                }
                _ if self.named.is_some() => self.operands.push(arg.into()),
                "record" if !self.record => self.record = true,
                "help" => self.flags.push(("help", String::new())),
                _ => {
                    let unknown = || {
                        Error::unknown(
                            "command",
                            arg,
                            &COMMANDS.iter().map(|it| it.name).collect::<Vec<_>>(),
                        )
                    };
                    self.named = Some(
                        COMMANDS
                            .iter()
                            .find(|command| command.name == arg)
                            .ok_or_else(unknown)?,
                    );
                }
            }
        }
        if self.has("help") || self.has("version") {
            Ok(())
        } else {
            self.count_operands()
        }
    }

    fn flag(&mut self, arg: &str, rest: &mut dyn Iterator<Item = &str>) -> Result<()> {
        let (spelt, attached) = arg
            .split_once('=')
            .map_or((arg, None), |(name, value)| (name, Some(value)));
        let is_spelt = |flag: &&Flag| {
            spelt.strip_prefix("--") == Some(flag.name)
                || flag
                    .short
                    .is_some_and(|short| spelt.chars().eq(['-', short]))
        };
        let known = self.command().flags.iter().chain(COMMON_FLAGS);
        let Some(flag) = known.clone().find(is_spelt) else {
            let owner = COMMANDS
                .iter()
                .find(|command| command.flags.iter().any(|flag| is_spelt(&flag)));
            let hint = match (
                owner,
                text::closest(
                    spelt.trim_start_matches('-'),
                    &known.map(|flag| flag.name).collect::<Vec<_>>(),
                ),
            ) {
                (Some(owner), _) => format!("it goes after `hostsense {}`", owner.name),
                (None, Some(name)) => format!("did you mean `--{name}`?"),
                (None, None) => {
                    format!("`hostsense {} --help` lists the flags", self.command().name)
                }
            };
            return Err(Error::usage(
                &format!("unknown flag `{}`", text::shorten(spelt, 80)),
                &hint,
            ));
        };
        let name = flag.name;
        let value = match (flag.value, attached) {
            (None, None) => "",
            (None, Some(_)) => {
                return Err(Error::usage(
                    &format!("--{name} takes no value"),
                    &format!("write --{name} alone"),
                ));
            }
            (Some(placeholder), _) => {
                let is_flag = |next: &&str| {
                    next.strip_prefix("--")
                        .is_some_and(|next| known.clone().any(|flag| flag.name == next))
                };
                let value = attached.or_else(|| rest.next().filter(|next| !is_flag(next)));
                value.ok_or_else(|| {
                    Error::usage(
                        &format!("--{name} needs a value"),
                        &format!("write --{name} {placeholder}"),
                    )
                })?
            }
        };
        for value in if flag.choices.is_empty() {
            vec![value]
        } else {
            value.split(',').collect()
        } {
            if !flag.choices.is_empty() && !flag.choices.contains(&value) {
                return Err(Error::unknown(&format!("--{name}"), value, flag.choices));
            }
            self.flags.push((name, value.into()));
        }
        Ok(())
    }

    fn count_operands(&self) -> Result<()> {
        let Command {
            name,
            operands,
            example,
            ..
        } = self.command();
        let hint = || format!("for example: hostsense {example}");
        if let Some(missing) = operands
            .iter()
            .filter(|it| !it.starts_with('['))
            .nth(self.operands.len())
        {
            return Err(Error::usage(&format!("`{name}` needs {missing}"), &hint()));
        }
        match self
            .operands
            .get(operands.len())
            .filter(|_| !operands.iter().any(|it| it.contains("...")))
        {
            Some(extra) => Err(Error::usage(
                &format!("`{name}` does not take `{}`", text::shorten(extra, 80)),
                &hint(),
            )),
            None => Ok(()),
        }
    }
}
