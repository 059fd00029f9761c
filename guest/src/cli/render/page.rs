//! Aligned, optionally coloured text. Everything goes through [`printable`], so no file's text can steer a terminal.

use crate::cli::output::Exit;
use crate::model::Warning;
use crate::text::printable;

const LABEL_WIDTH: usize = 13;
/// One long cell must not push every other row aside.
const MAX_COLUMN_WIDTH: usize = 48;
const COLUMN_GAP: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Plain,
    Strong,
    Faint,
    Good,
    Bad,
    Wary,
}

impl Tone {
    fn ansi_code(self) -> Option<&'static str> {
        match self {
            Self::Plain => None,
            Self::Strong => Some("1"),
            Self::Faint => Some("2"),
            Self::Good => Some("32"),
            Self::Bad => Some("31"),
            Self::Wary => Some("33"),
        }
    }
}

impl From<Exit> for Tone {
    fn from(exit: Exit) -> Self {
        match exit {
            Exit::Success => Self::Good,
            Exit::Blocked | Exit::WrongCall => Self::Bad,
            Exit::NeedsInput => Self::Wary,
        }
    }
}

pub struct Cell {
    tone: Tone,
    text: String,
}

impl Cell {
    fn width(&self) -> usize {
        self.text.chars().count()
    }
}

pub fn cell(tone: Tone, text: &str) -> Cell {
    Cell {
        tone,
        text: text.into(),
    }
}

pub struct Page {
    pub text: String,
    is_coloured: bool,
}

impl Page {
    pub fn new(is_coloured: bool) -> Self {
        Self {
            text: String::new(),
            is_coloured,
        }
    }

    fn write(&mut self, tone: Tone, text: &str) {
        let text = printable(text);
        match tone.ansi_code() {
            Some(code) if self.is_coloured && !text.is_empty() => {
                self.text += &format!("\x1b[{code}m{text}\x1b[0m");
            }
            _ => self.text += &text,
        }
    }

    pub fn line(&mut self, parts: &[(Tone, &str)]) {
        for (tone, text) in parts {
            self.write(*tone, text);
        }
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
            let padding = " ".repeat(LABEL_WIDTH.saturating_sub(label.len()));
            self.line(&[(Tone::Faint, label), (Tone::Plain, &padding), (tone, value)]);
        }
    }

    /// Indented columns. An empty column takes no room.
    pub fn table(&mut self, rows: impl Iterator<Item = Vec<Cell>>) {
        self.write_rows(&rows.collect::<Vec<_>>());
    }

    fn write_rows(&mut self, rows: &[Vec<Cell>]) {
        let widths = column_widths(rows);
        for row in rows {
            self.text += "  ";
            for (cell, &width) in row.iter().zip(&widths) {
                if width > 0 || !cell.text.is_empty() {
                    self.write(cell.tone, &cell.text);
                    self.text += &" ".repeat(width.saturating_sub(cell.width()) + COLUMN_GAP);
                }
            }
            self.line(&[]);
        }
    }

    pub fn warnings(&mut self, warnings: &[Warning]) {
        if !warnings.is_empty() {
            self.gap();
        }
        for warning in warnings {
            self.line(&[(Tone::Wary, "warning: "), (Tone::Plain, &warning.message)]);
        }
    }
}

/// A row's last cell takes no part in the alignment.
fn column_widths(rows: &[Vec<Cell>]) -> Vec<usize> {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let mut widths = vec![0; columns];
    for (_last, aligned) in rows.iter().filter_map(|row| row.split_last()) {
        for (width, cell) in widths.iter_mut().zip(aligned) {
            *width = cell.width().min(MAX_COLUMN_WIDTH).max(*width);
        }
    }
    widths
}
