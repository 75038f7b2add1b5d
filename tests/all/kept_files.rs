//! Checkpoints as people keep them, and as they lose them under a running count.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use queens::Count;

use crate::common::saved::Saved;
use crate::common::{files, run_in, total_line};

#[test]
fn files_that_are_not_read_are_named() {
    for (name, words) in [
        ("a.jsonl.gz", "compressed"),
        ("old/a.jsonl", "holds records too"),
        ("a.txt", "ends in .jsonl"),
    ] {
        let saved = Saved::new();
        let moved = saved.file.with_file_name(name);
        fs::create_dir_all(moved.parent().unwrap()).unwrap();
        fs::rename(&saved.file, moved).unwrap();
        saved.run("merge c").fails(1, &["no checkpoint", words]);
        assert!(saved.run("count 12 --checkpoint c").err.contains(words));
    }
}

#[test]
fn capitals_and_files_named_themselves_are_read() {
    let saved = Saved::new();
    fs::rename(&saved.file, saved.file.with_file_name("A.JSONL")).unwrap();
    for line in ["merge c", "merge c/A.JSONL", "merge c/A.JSONL c"] {
        assert_eq!(saved.run(line).clean(), total_line(12));
    }
    assert!(saved.run("audit c/A.JSONL --all").clean().starts_with("30 tasks"));
    saved.run("count 12 --checkpoint c/A.JSONL").fails(1, &["is a file", "name the folder"]);
}

#[test]
fn any_number_of_nul_bytes_is_a_torn_tail() {
    let saved = Saved::new();
    let text = saved.lines.concat();
    let zeros = "\0".repeat(2 << 20);
    saved.write(text.clone() + &zeros);
    assert_eq!(saved.run("merge c").clean(), total_line(12));
    saved.write(text[..text.len() - 30].to_owned() + &zeros);
    assert!(saved.run("status c").clean().contains("29 of 30"));
    assert_eq!(saved.run("count 12 --checkpoint c").clean(), total_line(12));
}

#[test]
fn a_header_that_comes_last_is_named_as_the_cause() {
    let saved = Saved::new();
    saved.write(saved.lines.iter().rev().cloned().collect::<String>());
    saved.run("merge c").fails(3, &["before any header"]);
}

#[test]
#[cfg(unix)]
fn a_dangling_link_is_named_as_the_cause() {
    let saved = Saved::new();
    for link in ["d", "c/lost.jsonl"] {
        std::os::unix::fs::symlink("purged", saved.root.path().join(link)).unwrap();
    }
    for line in ["merge d", "count 12 --checkpoint d", "count 12 --checkpoint d/inner"] {
        saved.run(line).fails(1, &["d is a link to purged"]);
    }
    assert!(saved.run("merge c").err.contains("lost.jsonl is a link to purged"));
}

/// Resumes a count whose pool is busy doing `harm` as soon as the count's own file has a task.
fn count_through(
    harm: fn(&Path, &Path),
) -> (tempfile::TempDir, queens::Result<Option<u128>>, String) {
    let root = tempfile::tempdir().unwrap();
    let warnings = Arc::new(Mutex::new(String::new()));
    let folder = root.path().join("c");
    Count::new(18).checkpoint(&folder).shard(0, 40).run().unwrap();
    let earlier = files(&folder).remove(0);
    let seen = Arc::clone(&warnings);
    let ended = AtomicBool::new(false);
    let pool = Arc::new(rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap());
    let count = Count::new(18)
        .checkpoint(&folder)
        .pool(pool)
        .on_warning(move |warning| *seen.lock().unwrap() += warning);
    let result = std::thread::scope(|scope| {
        scope.spawn(|| {
            let has_a_task = |file: &std::path::PathBuf| {
                *file != earlier && fs::read_to_string(file).unwrap().lines().count() > 2
            };
            while !ended.load(Relaxed) {
                if let Some(file) = files(&folder).into_iter().find(has_a_task) {
                    return harm(&folder, &file);
                }
            }
        });
        let result = count.run();
        ended.store(true, Relaxed);
        result
    });
    let warnings = warnings.lock().unwrap().clone();
    (root, result.map(|outcome| outcome.count()), warnings)
}

#[test]
#[cfg(unix)]
fn whatever_happens_to_its_file_a_count_saves_it_all_again() {
    use queens::Checkpoint;

    use crate::common::reference::total;

    let harms: [fn(&Path, &Path); 3] = [
        |folder, _| fs::remove_dir_all(folder).unwrap(),
        |folder, file| {
            fs::write(
                folder.join("edited"),
                fs::read_to_string(file).unwrap().lines().next().unwrap(),
            )
            .unwrap();
            fs::rename(folder.join("edited"), file).unwrap();
        },
        |_, file| fs::write(file, "").unwrap(),
    ];
    for harm in harms {
        let (root, count, warnings) = count_through(harm);
        assert!(
            count.unwrap() == Some(total(18)) && warnings.contains("saved again"),
            "{warnings}"
        );
        assert_eq!(
            Checkpoint::open(&[root.path().join("c")]).unwrap().total().unwrap(),
            Some(total(18))
        );
    }
}

#[test]
#[cfg(unix)]
fn a_count_that_cannot_save_again_fails() {
    let (_, count, _) = count_through(|folder, _| {
        fs::rename(folder, folder.with_file_name("away")).unwrap();
        fs::write(folder, "a file in the way").unwrap();
    });
    assert!(count.unwrap_err().to_string().contains("cannot use"));
}

#[test]
fn a_second_process_on_the_same_tasks_is_noticed() {
    let (_, _, warnings) =
        count_through(|folder, _| fs::write(folder.join("0-shard3of8-other.jsonl"), "").unwrap());
    assert!(warnings.contains("another process"), "{warnings}");
    let root = tempfile::tempdir().unwrap();
    run_in(&root, "count 12 --checkpoint c --shard 0/2").clean();
    run_in(&root, "count 12 --checkpoint c").clean();
}
