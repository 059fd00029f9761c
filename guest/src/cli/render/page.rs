//! Aligned, optionally coloured text. Everything goes through [`printable`], so no file's text can steer a terminal.

use crate::model::Warning;
use crate::text::printable;

const LABEL_WIDTH: usize = 13;
/// One long cell must not push every other row aside.
const MAX_COLUMN_WIDTH: usize = 48;

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Plain,
    Strong,
    Faint,
    Good,
    Bad,
    Wary,
}

pub type Cell = (Tone, String);

pub fn cell(tone: Tone, text: &str) -> Cell {
    (tone, text.into())
}

pub struct Page {
    pub text: String,
    coloured: bool,
}

impl Page {
    pub fn new(coloured: bool) -> Self {
        Self {
            text: String::new(),
            coloured,
        }
    }

    fn write(&mut self, tone: Tone, text: &str) {
        let code = match tone {
            _ if !self.coloured || text.is_empty() => "",
            Tone::Plain => "",
            Tone::Strong => "1",
            Tone::Faint => "2",
            Tone::Good => "32",
            Tone::Bad => "31",
            Tone::Wary => "33",
        };
        let text = printable(text);
        if code.is_empty() {
            self.text += &text
        } else {
            self.text.extend(["\x1b[", code, "m", &text, "\x1b[0m"])
        }
    }

    pub fn line(&mut self, parts: &[(Tone, &str)]) {
        parts
            .iter()
            .for_each(|(tone, text)| self.write(*tone, text));
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.text.push('\n');
    }

    /// A blank line, unless it would be the first or follow another.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    pub fn heading(&mut self, text: &str) {
        self.gap();
        self.line(&[(Tone::Strong, text)]);
    }

    /// A label and its value. Nothing for an empty value.
    pub fn row(&mut self, label: &str, tone: Tone, value: &str) {
        if !value.is_empty() {
            self.line(&[
                (Tone::Faint, label),
                (
                    Tone::Plain,
                    &" ".repeat(LABEL_WIDTH.saturating_sub(label.len())),
                ),
                (tone, value),
            ]);
        }
    }

    /// Indented columns. A row's last cell takes no part in the alignment.
    pub fn table(&mut self, rows: &[Vec<Cell>]) {
        let width = |cell: &Cell| cell.1.chars().count();
        let mut widths: Vec<usize> = Vec::new();
        for row in rows {
            widths.resize(widths.len().max(row.len()), 0);
            for (most, cell) in widths.iter_mut().zip(&row[..row.len().saturating_sub(1)]) {
                *most = width(cell).min(MAX_COLUMN_WIDTH).max(*most);
            }
        }
        for row in rows {
            self.text += "  ";
            for (cell, most) in row
                .iter()
                .zip(&widths)
                .filter(|(cell, most)| **most > 0 || !cell.1.is_empty())
            {
                self.write(cell.0, &cell.1);
                self.text += &" ".repeat(most.saturating_sub(width(cell)) + 2);
            }
            self.line(&[]);
        }
    }

    pub fn warnings(&mut self, warnings: &[Warning]) {
        if !warnings.is_empty() {
            self.gap();
        }
        warnings.iter().for_each(|warning| {
            self.line(&[(Tone::Wary, "warning: "), (Tone::Plain, &warning.message)])
        });
    }
}
