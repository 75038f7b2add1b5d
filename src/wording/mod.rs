//! Numbers, tables and other people's text, as messages and reports spell them.

#![cfg_attr(not(feature = "cli"), allow(dead_code, reason = "the program uses the rest"))]

pub mod figures;
pub mod table;

use std::fmt::Display;

use crate::task_set::TaskSet;

/// A number and its noun, such as "1 task" or "2 tasks".
pub fn plural(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// Increasing numbers as `sbatch --array` and `queens audit --task` take them.
pub fn ranges(numbers: impl Iterator<Item = u64>) -> String {
    TaskSet::of_sorted(numbers).to_string()
}

/// Markdown in lines that fit 100 columns, even in a list. No new line starts with a word that could be markup.
pub fn wrapped(text: &str) -> String {
    const WIDTH: usize = 98;
    let may_start = |word: &str| {
        let is_a_number =
            word.trim_end_matches(['.', ')']).bytes().all(|byte| byte.is_ascii_digit());
        !(word.starts_with(['-', '+', '#', '=']) || is_a_number)
    };
    let mut lines: Vec<String> = Vec::new();
    for paragraph in text.lines() {
        let words: Vec<&str> = paragraph.split(' ').collect();
        let mut phrases = words.chunk_by(|_, next| !may_start(next)).map(|words| words.join(" "));
        lines.extend(phrases.next());
        for phrase in phrases {
            match lines.last_mut() {
                Some(line) if line.chars().count() + 1 + phrase.chars().count() <= WIDTH => {
                    *line += &format!(" {phrase}")
                }
                _ => lines.push(phrase),
            }
        }
    }
    lines.join("\n")
}
