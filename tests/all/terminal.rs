//! What a real terminal shows, by way of tmux.

#![cfg(target_os = "linux")]

use crate::common::in_a_shell;

/// The screen of 80 by 12, with whatever has scrolled off it, a second after `word` first shows.
fn screen(line: &str, word: &str) -> Vec<String> {
    let script = format!(
        "tmux() {{ command tmux -S \"$PWD/socket\" -f /dev/null \"$@\"; }}
        tmux new-session -d -x 80 -y 12 \"$0 {line} --time-limit 60s\" || exit
        until tmux capture-pane -p | grep -q '{word}' || ((SECONDS > 50)); do sleep 0.1; done
        sleep 1; tmux capture-pane -p -S -100; tmux kill-server"
    );
    let text = in_a_shell(tempfile::tempdir().unwrap(), &script).ok();
    text.lines().filter(|line| !line.is_empty()).map(String::from).collect()
}

#[test]
#[ignore = "needs tmux"]
fn each_row_and_each_bar_has_a_line_of_its_own() {
    let table = screen("stress -j 20", "checked");
    assert_eq!(table.len(), 10, "{table:#?}");
    assert!(table[0].starts_with("thread") && table[9].ends_with("12 faster threads not shown"));
    assert!(table.iter().take(9).all(|line| line.len() < 48), "{table:#?}");

    let bars = screen("count 25..26", "left");
    assert!(
        bars.len() == 2 && bars[0].starts_with("N = 25") && bars[1].starts_with("25..26"),
        "{bars:#?}"
    );
}
