//! The cluster scripts against stand-ins for Slurm's commands, for the cases that a healthy
//! one-node Slurm cannot show. `cluster/test.sh` runs a real one.

#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use tempfile::TempDir;

use crate::common::{Ran, run_in, total_line};

/// The scripts as the program writes them out, and stand-ins that note their arguments.
struct Site(TempDir);

impl Site {
    fn new() -> Self {
        let site = Self(tempfile::tempdir().unwrap());
        run_in(&site.0, "cluster").clean();
        site.stand_in(
            "sbatch",
            "echo \"${SLURM_MEM_PER_NODE:+inherited}\" >>sbatch.log; grep -c sbatch sbatch.log",
        );
        site.stand_in("scontrol", "echo 'MaxArraySize            = 1001'");
        site.stand_in("squeue", "[[ -n $SQUEUE_PARTITION ]] || echo 1-00:01:00");
        site
    }

    fn stand_in(&self, name: &str, body: &str) {
        // A shell writes it, since a file that this process has open for writing cannot be run.
        let script = format!("#!/bin/bash\necho \"$*\" >>{name}.log\n{body}\n");
        assert!(
            Command::new("sh")
                .args(["-c", "printf %s \"$1\" >\"$0\"", name, &script])
                .current_dir(&self.0)
                .status()
                .unwrap()
                .success()
        );
        fs::set_permissions(self.0.path().join(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn run(&self, script: &str) -> Ran {
        let element =
            "SLURM_ARRAY_JOB_ID=7 SLURM_ARRAY_TASK_ID=1 SLURM_CPUS_PER_TASK=1 QUEENS_PAUSE=0";
        let script = format!("export PATH=$PWD:$PATH QUEENS=$0 {element}; {script}");
        Ran::from(
            Command::new("bash")
                .args(["-c", &script, env!("CARGO_BIN_EXE_queens")])
                .current_dir(&self.0)
                .output()
                .unwrap(),
        )
    }

    fn calls(&self, name: &str) -> Vec<String> {
        let log = fs::read_to_string(self.0.path().join(format!("{name}.log"))).unwrap();
        log.lines().filter(|line| !line.is_empty()).map(String::from).collect()
    }
}

#[test]
fn the_merge_gets_no_array_and_none_of_the_counts_resources() {
    let site = Site::new();
    let submit = "SLURM_MEM_PER_NODE=9 cluster/submit.sh 26 200 q --array=0-199%20 --exclusive --mem=32G --time 4:00:00 -p long --account=a";
    assert_eq!(site.run(submit).ok(), "array 1 merge 2\n");
    let [count, merge] = &site.calls("sbatch")[..] else { panic!("{:?}", site.calls("sbatch")) };
    assert!(
        count
            .contains("--exclusive --mem=32G --time 4:00:00 -p long --account=a --array=0-199%20 ")
    );
    assert!(merge.contains("/q -p long --account=a --mem=1G --dependency=afterany:1 "), "{merge}");
}

#[test]
fn more_shards_than_an_array_holds_go_in_several() {
    let site = Site::new();
    assert_eq!(
        site.run("ARRAY=0,3-5,1000-1002,2400-2499 cluster/submit.sh 29 2500 q").ok(),
        "array 1,2,3 merge 4\n"
    );
    let calls = site.calls("sbatch");
    for (call, (indexes, first)) in
        calls.iter().zip([("0,3-5,1000", 0), ("0-1", 1001), ("398-497", 2002)])
    {
        assert!(
            call.contains(&format!("--array={indexes} "))
                && call.ends_with(&format!(" 29 2500 {first}")),
            "{call}"
        );
    }
    assert!(calls[3].contains("afterany:1:2:3"));
    site.run("ARRAY=5-2500 cluster/submit.sh 29 2500 q").fails(2, &["0 to 2499"]);
}

#[test]
fn abbreviated_options_are_understood() {
    let site = Site::new();
    site.run("cluster/submit.sh 26 200 q --arr 3-5 --part=long --acc a -qhigh --cpus 4 --cont")
        .ok();
    let [count, merge] = &site.calls("sbatch")[..] else { panic!("{:?}", site.calls("sbatch")) };
    assert!(count.contains(" --part=long --acc a -qhigh --cpus 4 --cont --array=3-5 "), "{count}");
    assert!(merge.contains("/q --part=long --acc a -qhigh --mem=1G --dependency="), "{merge}");
}

#[test]
fn every_job_goes_to_the_cluster_that_took_the_first() {
    for clusters in [
        "cluster/submit.sh 26 20 q --cluster north,south",
        "SLURM_CLUSTERS=north,south cluster/submit.sh 26 20 q",
    ] {
        let site = Site::new();
        site.stand_in("sbatch", "echo \"$(wc -l <sbatch.log);south\"");
        site.stand_in(
            "scontrol",
            "[[ $SLURM_CLUSTERS$* != *,* ]] || exit 1; [[ $* == *south* ]] && echo 'MaxArraySize = 10' || echo 'MaxArraySize = 99'",
        );
        assert_eq!(site.run(clusters).ok(), "array 1,2 merge 3\n");
        let is_pinned = |call: &String| call.contains(" --clusters=south --");
        assert_eq!(Vec::from_iter(site.calls("sbatch").iter().map(is_pinned)), [false, true, true]);
    }
    let site = Site::new();
    site.stand_in("squeue", "[[ -z $SLURM_CLUSTERS ]] && echo 10:00");
    site.run("SLURM_CLUSTERS=north,south bash cluster/count.sbatch $0 12 4").clean();
}

#[test]
fn a_limit_on_elements_is_kept_and_a_hint_is_passed_on() {
    let site = Site::new();
    site.stand_in(
        "scontrol",
        "echo 'MaxArraySize = 1001'; echo 'SchedulerParameters = a=1,max_array_tasks=150,b'",
    );
    site.stand_in("sbatch", "[[ $SLURM_HINT == nomultithread ]] && wc -l <sbatch.log");
    site.run("SLURM_HINT=nomultithread cluster/submit.sh 26 200 q").ok();
    let calls = site.calls("sbatch");
    assert!(calls[0].contains("--array=0-149 ") && calls[1].contains("--array=0-49 "), "{calls:?}");
}

/// The stand-in would hang for ten minutes.
#[test]
fn a_requeue_gives_up_before_the_allocation_ends() {
    let site = Site::new();
    site.stand_in("scontrol", "exec sleep 600");
    site.stand_in("squeue", "echo 0:03");
    site.stand_in("slow", "echo '{\"tasks_counted\":1}'; exit 3");
    let ran = site.run("QUEENS_PAUSE=600 bash cluster/count.sbatch slow 26 4");
    assert!(ran.code == Some(3) && ran.err.contains("could not requeue itself"), "{ran:?}");
}

#[test]
fn a_refused_merge_still_names_the_array() {
    let site = Site::new();
    site.stand_in("sbatch", "[[ $* != *merge* ]] && echo '41;north'");
    let ran = site.run("cluster/submit.sh 26 200 q");
    assert_eq!((ran.code, ran.out.as_str()), (Some(1), "array 41\n"));
}

#[test]
fn an_element_outlasts_a_busy_controller_and_a_users_filter() {
    let site = Site::new();
    site.stand_in(
        "squeue",
        "(($(wc -l <squeue.log) > 2)) || exit 1; [[ -n $SQUEUE_PARTITION ]] || echo 1-00:01:00",
    );
    let log = site.run("SQUEUE_PARTITION=other bash cluster/count.sbatch $0 12 4 2").ok();
    assert!(
        log.contains("--shard 3/4")
            && log.contains("--time-limit 86400s")
            && log.contains("--memory "),
        "{log}"
    );

    site.stand_in("squeue", "");
    assert!(
        site.run("bash cluster/count.sbatch $0 12 4")
            .err
            .contains("warning: squeue gave no time limit")
    );
    assert!(
        site.run("SLURM_JOB_END_TIME=$(($(date +%s) + 1029)) bash cluster/count.sbatch $0 12 4")
            .ok()
            .contains("--time-limit 96")
    );
}

#[test]
fn an_element_requeues_itself_only_if_it_got_somewhere() {
    let site = Site::new();
    site.stand_in("scontrol", "(($(wc -l <scontrol.log) > 1))");
    site.stand_in("slow", "echo \"{\\\"tasks_counted\\\":$DONE}\"; exit 3");
    assert_eq!(site.run("DONE=10 bash cluster/count.sbatch slow 26 4").code, Some(3));
    assert_eq!(site.calls("scontrol"), ["requeue 7_1"; 2]);
    let stuck = site.run("DONE=0 bash cluster/count.sbatch slow 26 4");
    assert!(stuck.code == Some(1) && stuck.err.contains("longer --time"));
}

#[test]
fn the_merge_says_what_to_submit_next_and_an_audit_ends_in_a_report() {
    let site = Site::new();
    site.run("bash cluster/count.sbatch $0 12 2").ok();
    let merge = site.run("bash cluster/merge.sbatch $0 12 2");
    assert!(merge.code == Some(3) && merge.out.contains("ARRAY=0 submit.sh 12 2 /"), "{merge:?}");
    site.run("SLURM_ARRAY_TASK_ID=0 bash cluster/count.sbatch $0 12 2").ok();
    site.run("bash cluster/count.sbatch $0 12 3 0 '--share 50% --seed 0' && bash cluster/merge.sbatch $0 12 3 '--share 50% --seed 0'").ok();
    assert_eq!(site.run("cat total.txt").ok(), total_line(12));
    assert!(site.run("cat report.md").ok().contains("confirm 6 of 30 tasks"));
}

#[test]
fn the_shards_of_an_audit_share_one_seed_that_is_drawn_once() {
    let seeds = |audit: &str| {
        let site = Site::new();
        site.run(&format!("AUDIT='{audit}' cluster/submit.sh 26 1500 q")).ok();
        Vec::from_iter(
            site.calls("sbatch").iter().map(|call| call.split_once(audit).unwrap().1.to_owned()),
        )
    };
    let [first, second] = ["--share 2%"; 2].map(seeds);
    assert!(
        first.len() == 3
            && first.iter().all(|seed| *seed == first[0] && seed.starts_with(" --seed "))
    );
    assert_ne!(first, second);
    assert_eq!(["--share 2% --seed=5", "--all", "--task 4"].map(seeds), [[""; 3]; 3]);
}

#[test]
fn a_changed_script_is_never_overwritten() {
    let site = Site::new();
    run_in(&site.0, "cluster").clean();
    site.run("echo '# mine' >>cluster/merge.sbatch").ok();
    run_in(&site.0, "cluster").fails(1, &["merge.sbatch is there already"]);
}

#[test]
fn the_merge_asks_for_memory_in_one_way_only() {
    for (before, after, expected) in [
        ("", "--mem-per-cpu=2G", "--mem-per-cpu=1G"),
        ("SBATCH_MEM_PER_CPU=2G", "", "--mem-per-cpu=1G"),
        ("MERGE_OPTIONS='--mem-per-cpu 3G'", "--mem=8G", "--mem-per-cpu 3G"),
        ("MERGE_OPTIONS=--mem=3G", "--mem-per-cpu=2G", "--mem=3G"),
    ] {
        let site = Site::new();
        site.run(&format!("{before} cluster/submit.sh 26 2 q {after}")).ok();
        let merge = &site.calls("sbatch")[1];
        assert!(merge.contains(expected) && merge.matches("--mem").count() == 1, "{merge}");
    }
}
