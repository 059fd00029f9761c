//! Finds the commands that a shell would run for a command line.
//!
//! `shlex` only splits words, and the full parsers would double the component's size. This reader knows quotes,
//! comments, operators, redirections, here-documents and substitutions. It expands nothing, and never fails: a quote
//! that is left open runs to the end.

use std::mem;

/// The commands in substitutions that are nested deeper are not found.
const MAX_DEPTH: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Posix,
    PowerShell,
}

/// One simple command.
#[derive(Debug)]
pub struct Command<'a> {
    /// As it was written.
    pub source: &'a str,
    /// Without quotes, redirections and leading keywords. A substitution is `$`.
    pub words: Vec<String>,
    /// Its here-documents and here-strings.
    pub input: Vec<String>,
}

/// Words that may stand before a command.
const KEYWORDS: &[&str] = &[
    "!", "{", "}", "if", "then", "elif", "else", "fi", "while", "until", "do", "done",
];
/// Words that start a clause which runs nothing itself.
const CLAUSES: &[&str] = &["for", "select", "case", "esac", "[["];

/// Every command, those inside substitutions too.
pub fn commands(line: &str, dialect: Dialect) -> Vec<Command<'_>> {
    let mut reader = Reader::new(line, dialect, 0);
    reader.list(None);
    reader.found
}

struct Reader<'a> {
    rest: &'a str,
    dialect: Dialect,
    depth: usize,
    /// Here-documents whose text starts on the next line.
    pending: Vec<HereDocument>,
    found: Vec<Command<'a>>,
}

struct HereDocument {
    delimiter: String,
    /// Substitutions run unless the delimiter is quoted.
    expands: bool,
    /// The index in `found` of the command that reads it.
    reader: Option<usize>,
}

impl<'a> Reader<'a> {
    fn new(rest: &'a str, dialect: Dialect, depth: usize) -> Self {
        Self {
            rest,
            dialect,
            depth,
            pending: Vec::new(),
            found: Vec::new(),
        }
    }

    fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    fn next(&mut self) -> Option<char> {
        let c = self.peek()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn eat(&mut self, start: &str) -> bool {
        let rest = self.rest.strip_prefix(start);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    /// Gives the text before `end`, and goes on after it.
    fn take_until(&mut self, end: &str) -> &'a str {
        let (taken, rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        self.rest = rest;
        taken
    }

    fn read_since(&self, start: &'a str) -> &'a str {
        &start[..start.len() - self.rest.len()]
    }

    fn escape(&self) -> char {
        match self.dialect {
            Dialect::Posix => '\\',
            Dialect::PowerShell => '`',
        }
    }

    fn ends_command(&self, c: char, closer: Option<char>) -> bool {
        let is_brace = self.dialect == Dialect::PowerShell && matches!(c, '{' | '}');
        matches!(c, ';' | '&' | '|' | '(' | ')' | '\n') || is_brace || Some(c) == closer
    }

    /// Commands and the operators between them, up to and including `closer`.
    fn list(&mut self, closer: Option<char>) {
        let mut open_brackets = 0_usize;
        loop {
            self.command(closer);
            match self.next() {
                None => return,
                Some('\n') => self.here_documents(),
                Some('(') => open_brackets += 1,
                Some(')') if open_brackets > 0 => open_brackets -= 1,
                operator if operator == closer => return,
                Some(_) => {}
            }
        }
    }

    /// Reads up to the next operator.
    fn command(&mut self, closer: Option<char>) {
        self.skip_blanks();
        let start = self.rest;
        let mut command = Command {
            source: "",
            words: Vec::new(),
            input: Vec::new(),
        };
        let mut documents = Vec::new();
        while let Some(c) = self.peek() {
            if c == '#' {
                self.rest = self.rest.trim_start_matches(|c| c != '\n');
                break;
            } else if self.eat("<(") || self.eat(">(") {
                self.substitution(')');
            } else if let Some(operator) = self.redirection() {
                self.redirect(operator, closer, &mut command, &mut documents);
            } else if self.ends_command(c, closer) {
                break;
            } else {
                let word = self.word(closer);
                if !command.words.is_empty() || !KEYWORDS.contains(&word.as_str()) {
                    command.words.push(word);
                }
            }
            command.source = self.read_since(start);
            self.skip_blanks();
        }

        let is_run = self.is_run(&command);
        for mut document in documents {
            document.reader = is_run.then_some(self.found.len());
            self.pending.push(document);
        }
        if is_run {
            self.found.push(command);
        }
    }

    /// Whether the words just read are a command, and not a clause or the name of a function that is being defined.
    fn is_run(&self, command: &Command) -> bool {
        let Some(first) = command.words.first() else {
            return false;
        };
        !CLAUSES.contains(&first.as_str()) && !self.rest.starts_with("()")
    }

    fn skip_blanks(&mut self) {
        loop {
            self.rest = self.rest.trim_start_matches([' ', '\t', '\r']);
            let escaped = self.rest.strip_prefix(self.escape());
            let next_line = escaped.and_then(|it| it.trim_start_matches('\r').strip_prefix('\n'));
            let Some(next_line) = next_line else { return };
            self.rest = next_line;
        }
    }

    /// Takes an operator such as `>`, `2>&` or `<<-`, if one is next.
    fn redirection(&mut self) -> Option<&'static str> {
        const OPERATORS: &[&str] = &[
            "<<<", "<<-", "<<", "&>>", "&>", ">>", ">&", "<&", ">|", "<>", ">", "<",
        ];
        let rest = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let operator = OPERATORS.iter().find(|it| rest.starts_with(**it))?;
        self.rest = &rest[operator.len()..];
        Some(operator)
    }

    fn redirect(
        &mut self,
        operator: &str,
        closer: Option<char>,
        command: &mut Command,
        documents: &mut Vec<HereDocument>,
    ) {
        self.skip_blanks();
        let start = self.rest;
        let target = self.word(closer);
        match operator {
            "<<<" => command.input.push(target),
            "<<" | "<<-" => documents.push(HereDocument {
                expands: self.read_since(start) == target,
                delimiter: target,
                reader: None,
            }),
            _ => {}
        }
    }

    fn word(&mut self, closer: Option<char>) -> String {
        let mut word = String::new();
        while let Some(c) = self.peek() {
            if c == '(' && word.ends_with('=') && self.dialect == Dialect::Posix {
                word += self.take_until(")"); // An array.
                continue;
            }
            if matches!(c, ' ' | '\t' | '\r' | '<' | '>') || self.ends_command(c, closer) {
                break;
            }
            if self.expansion(&mut word) || self.here_string(&mut word) {
                continue;
            }
            self.next();
            match c {
                '\'' => word += self.take_until("'"),
                '"' => self.expanding_text(&mut word, Some('"')),
                '$' if self.eat("'") => self.escaping_text(&mut word),
                _ if c == self.escape() => word.extend(self.next().filter(|&it| it != '\n')),
                _ => word.push(c),
            }
        }
        word
    }

    /// PowerShell's `@'...'@` and `@"..."@`.
    fn here_string(&mut self, word: &mut String) -> bool {
        if self.dialect != Dialect::PowerShell {
            return false;
        }
        if self.eat("@'") {
            *word += self.take_until("\n'@");
        } else if self.eat("@\"") {
            let text = self.take_until("\n\"@");
            self.substitutions_in(text);
            *word += text;
        } else {
            return false;
        }
        true
    }

    /// The inside of `$'...'`.
    fn escaping_text(&mut self, word: &mut String) {
        while let Some(c) = self.next() {
            match c {
                '\'' => return,
                '\\' => word.extend(self.next()),
                _ => word.push(c),
            }
        }
    }

    /// Text in which only substitutions and a few escapes are special, as between double quotes.
    fn expanding_text(&mut self, word: &mut String, closer: Option<char>) {
        loop {
            if self.expansion(word) {
                continue;
            }
            let Some(c) = self.next().filter(|&c| Some(c) != closer) else {
                return;
            };
            if c == self.escape() && self.rest.starts_with(['"', '$', '`', c]) {
                word.extend(self.next());
            } else {
                word.push(c);
            }
        }
    }

    /// Takes a substitution or a sum, if one is next.
    fn expansion(&mut self, word: &mut String) -> bool {
        if self.dialect == Dialect::Posix && self.eat("$((") {
            // In a sum, `<<` is a shift.
            let sum = self.take_until("))");
            self.substitutions_in(sum);
        } else if self.eat("$(") {
            self.substitution(')');
        } else if self.dialect == Dialect::Posix && self.eat("`") {
            self.substitution('`');
        } else {
            return false;
        }
        word.push('$');
        true
    }

    fn substitution(&mut self, closer: char) {
        if self.depth < MAX_DEPTH {
            self.depth += 1;
            self.list(Some(closer));
            self.depth -= 1;
        }
    }

    fn substitutions_in(&mut self, text: &'a str) {
        if self.depth < MAX_DEPTH {
            let mut inner = Reader::new(text, self.dialect, self.depth + 1);
            inner.expanding_text(&mut String::new(), None);
            self.found.append(&mut inner.found);
        }
    }

    /// Reads the text of each here-document that the line just ended has opened.
    fn here_documents(&mut self) {
        for document in mem::take(&mut self.pending) {
            let start = self.rest;
            let mut text = "";
            while !self.rest.is_empty()
                && self.take_until("\n").trim_matches(['\t', '\r']) != document.delimiter
            {
                text = self.read_since(start);
            }
            if let Some(index) = document.reader {
                self.found[index].input.push(text.into());
            }
            if document.expands {
                self.substitutions_in(text);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Dialect, commands};

    fn read(line: &str, dialect: Dialect) -> String {
        let found = commands(line, dialect);
        let joined: Vec<String> = found.iter().map(|it| it.words.join(",")).collect();
        joined.join(" | ")
    }

    #[test]
    fn a_posix_line_gives_the_words_of_each_command() {
        for (line, expected) in [
            ("a 'b c' \"d\\\"e\" f\\ g", "a,b c,d\"e,f g"),
            ("a && \\\n b || c; d & e | f", "a | b | c | d | e | f"),
            ("2>&1 a >out b <in &>all", "a,b"),
            ("a \"x $(b ')') `c`\" d", "b,) | c | a,x $ $,d"),
            ("a x#y # b; c\nd", "a,x#y | d"),
            ("a <<E; b\n$(c)\nd\nE\ne", "a | b | c | e"),
            ("a <<-'E'\n$(c)\n\tE\ne", "a | e"),
            ("a \"$(cat <<'E'\nit's (b\nE\n)\"; c", "cat | a,$ | c"),
            ("a $((1 << 2))\nb", "a,$ | b"),
            ("for i in a b; do ! c; done", "c"),
            ("f() { a; }; x=(b c); d <(e)", "a | x=(b c | e | d"),
            ("a $'it\\'s; b'", "a,it's; b"),
            ("a 'b; c", "a,b; c"),
        ] {
            assert_eq!(read(line, Dialect::Posix), expected, "{line}");
        }
    }

    #[test]
    fn powershell_has_its_own_escapes_blocks_and_texts() {
        for (line, expected) in [
            (r#"& "C:\a b\c.cmd" d"#, r"C:\a b\c.cmd,d"),
            ("a \"`\"; b\" `\n c", "a,\"; b,c"),
            ("1..2 | % { a }", "1..2 | % | a"),
            ("a @'\nit's; b\n'@; c", "a,\nit's; b | c"),
        ] {
            assert_eq!(read(line, Dialect::PowerShell), expected, "{line}");
        }
    }

    #[test]
    fn deep_nesting_still_ends() {
        let line = "$(".repeat(100_000) + "; a";
        assert!(read(&line, Dialect::Posix).starts_with("$$"));
    }
}
