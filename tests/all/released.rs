//! The checkpoints of released versions, which must open whole in every later one.

use crate::common::saved::Saved;
use crate::common::{reference, total_line};

#[test]
fn the_other_shard_finishes_each_half() {
    let half_turn = |n: usize| format!("{}\n", reference::sequence("half_turn")[n - 1].1);
    for (name, command, done, total) in [
        ("parity-even", "count 16", 26, total_line(16)),
        ("parity-odd", "count 15", 22, total_line(15)),
        ("tori-released", "count 14", 8, total_line(14)),
        ("bitmask", "count 13", 33, total_line(13)),
        ("board", "count 12 --block 1,1", 51, "13128\n".into()),
        ("stars-even", "count 16", 3, total_line(16)),
        ("stars-odd", "count 13", 89, total_line(13)),
        ("stars-released", "count 14", 62, total_line(14)),
        ("folded", "sequence A032522 23", 25, half_turn(23)),
        ("folded-released", "sequence A032522 22", 4, half_turn(22)),
    ] {
        let saved = Saved::fixture(&format!("format-1-{name}"));
        assert_eq!(saved.json("status c").1["tasks_done"], done, "{name}");
        assert!(saved.run("audit c --all").clean().contains(" 0 wrong"));
        saved.run("merge c").fails(3, &["--array=1\n"]);
        saved.run(&format!("{command} --checkpoint c --shard 1/2")).ok();
        assert_eq!(saved.run("merge c").clean(), total);
        assert_eq!(saved.json("report c").1["count"], total.trim());
    }
}

#[test]
fn contributors_keep_their_labels_and_their_repair() {
    let saved = Saved::fixture("format-1-contributors");
    let report = saved.json("report c").1;
    let digest = "1f9d29b3d8a7260fa0b20e9040c495a869f25a39b74027a956fcab64fbf2ff0c";
    assert_eq!([&report["count"], &report["digest"]], ["14200", digest]);
    let bob = &saved.json("status c").1["contributors"][1];
    assert!(bob["name"] == "Bob" && bob["tasks_done"] == 11 && bob["tasks_replaced"] == 1, "{bob}");
}

#[test]
fn the_released_repairs_and_audits_keep_their_totals_and_digests() {
    let repaired = Saved::fixture("format-1-repaired").json("report c").1;
    let digest = "ebec1bf31e1c420fa60ee5d4e43bcf937f7e09beec511a049b6d979dc468fcd2";
    assert_eq!([&repaired["count"], &repaired["digest"]], ["365596", digest]);
    assert_eq!([&repaired["tasks_replaced"], &repaired["tasks_audited"]], [1, 3]);

    let overruled = Saved::fixture("format-1-overruled");
    overruled.run("merge c").fails(1, &["task 5 has two counts"]);
    overruled.run("audit c --task 5 --repair").ok();
    let report = overruled.json("report c").1;
    let digest = "b4bdcdb0164ccd18936a8f8c65d7174b047d322d5ce6d6abddc76872bc98d8b2";
    assert_eq!([&report["count"], &report["digest"]], ["14200", digest]);

    let board = Saved::fixture("format-1-board");
    let digest = "15f9282dfde1d963b3932195ac2b05cc825a6a3fabcb65e0687fdbe871a8d3be";
    assert_eq!(board.json("report c").1["digest"], digest);
}
