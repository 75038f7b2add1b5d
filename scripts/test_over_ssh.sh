#!/bin/bash
# Runs the ssh recipe of docs/long-runs.md against an sshd of its own, on a free loopback port.
# Usage: scripts/test_over_ssh.sh PROGRAM. It needs openssh-server, GNU parallel, rsync and python3.
set -euo pipefail
program=$(realpath "$1")
scratch=$(mktemp -d)
trap 'kill "${server:-}" 2>/dev/null; rm -rf "$scratch"' EXIT
mkdir "$scratch"/{bin,far,here}
ln -s "$program" "$scratch/bin/queens"
export PATH=$scratch/bin:$PATH PARALLEL_HOME=$scratch/parallel

ssh-keygen -q -t ed25519 -N '' -f "$scratch/host-key"
ssh-keygen -q -t ed25519 -N '' -f "$scratch/user-key"
port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
echo "[127.0.0.1]:$port $(cat "$scratch/host-key.pub")" >"$scratch/known-hosts"
# The far side starts in a folder of its own, so only what is sent back reaches this one.
cat >"$scratch/sshd-config" <<CONFIG
ListenAddress 127.0.0.1:$port
HostKey $scratch/host-key
AuthorizedKeysFile $scratch/user-key.pub
PidFile none
StrictModes no
PasswordAuthentication no
KbdInteractiveAuthentication no
ForceCommand cd $scratch/far && PATH=$scratch/bin:/usr/bin:/bin HOME=$scratch/far sh -c "\$SSH_ORIGINAL_COMMAND"
CONFIG
cat >"$scratch/ssh-config" <<CONFIG
Host ada bob
    HostName 127.0.0.1
    Port $port
    IdentityFile $scratch/user-key
    UserKnownHostsFile $scratch/known-hosts
    BatchMode yes
CONFIG
export PARALLEL_SSH="ssh -F $scratch/ssh-config"

# As root, sshd needs this empty folder.
if ((EUID == 0)); then mkdir -p /run/sshd; fi
/usr/sbin/sshd -D -f "$scratch/sshd-config" -E "$scratch/sshd.log" &
server=$!
for _ in {1..50}; do $PARALLEL_SSH ada true 2>/dev/null && break || sleep 0.2; done

cd "$scratch/here"
run_on_machines() { parallel --will-cite -S 1/ada,1/bob --return '{= s/.* // =}'; }

# Two lines are lost, as if their machine had dropped out, and the next round shares them out anew.
queens split 18 --parts 6 | sed '2d;5d' | run_on_machines
status=0
queens merge --into q18 q18-parts || status=$?
((status == 3))
queens split 18 q18 --parts 3 | run_on_machines
[[ $(queens merge --into q18 q18-parts) == 666090624 ]]
[[ $(find ../far/q18-parts -name '*.jsonl' | wc -l) == 7 ]]
echo "The count over ssh passed."
