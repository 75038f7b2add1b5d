#!/bin/bash
# Runs the ssh recipe of docs/long-runs.md against two sshds of its own, on free loopback ports, and stops one
# in the middle. Usage: scripts/test_over_ssh.sh PROGRAM. It needs openssh-server, GNU parallel, rsync and python3.
set -euo pipefail
program=$(realpath "$1")
manual=$(realpath "$(dirname "$0")/../docs/long-runs.md")
scratch=$(mktemp -d)
servers=()
trap 'kill "${servers[@]}" 2>/dev/null || true; rm -rf "$scratch"' EXIT
mkdir "$scratch"/{bin,here,parallel}
ln -s "$program" "$scratch/bin/queens"
touch "$scratch/parallel/will-cite"
export PATH=$scratch/bin:$PATH PARALLEL_HOME=$scratch/parallel PARALLEL_SSH="ssh -F $scratch/ssh-config"

ssh-keygen -q -t ed25519 -N '' -f "$scratch/host-key"
ssh-keygen -q -t ed25519 -N '' -f "$scratch/user-key"
# As root, sshd needs this empty folder.
if ((EUID == 0)); then mkdir -p /run/sshd; fi

for host in ada bob; do
    mkdir "$scratch/$host"
    port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
    echo "[127.0.0.1]:$port $(cat "$scratch/host-key.pub")" >>"$scratch/known-hosts"
    # Each starts in a folder of its own, so only what is sent back reaches this one.
    cat >"$scratch/$host.config" <<CONFIG
ListenAddress 127.0.0.1:$port
HostKey $scratch/host-key
AuthorizedKeysFile $scratch/user-key.pub
PidFile none
StrictModes no
PasswordAuthentication no
KbdInteractiveAuthentication no
ForceCommand cd $scratch/$host && PATH=$scratch/bin:/usr/bin:/bin HOME=$scratch/$host sh -c "\$SSH_ORIGINAL_COMMAND"
CONFIG
    cat >>"$scratch/ssh-config" <<CONFIG
Host $host
    HostName 127.0.0.1
    Port $port
    IdentityFile $scratch/user-key
    UserKnownHostsFile $scratch/known-hosts
    BatchMode yes
CONFIG
    /usr/sbin/sshd -D -f "$scratch/$host.config" -E "$scratch/$host.log" &
    servers+=($!)
    for _ in {1..50}; do $PARALLEL_SSH $host true 2>/dev/null && break || sleep 0.2; done
done

# Bob dies as soon as he has begun a part, so that part is never sent back.
(
    until [[ -d $scratch/bob/q18-parts || ! -d $scratch ]]; do sleep 0.01; done
    kill "${servers[1]}"
) &

cd "$scratch/here"
recipe=$(sed -n '/^    queens split 26 --parts/,/^    done$/p' "$manual" | sed 's/26/18/g; s/--parts [0-9]*/--parts 8/')
[[ $(timeout 600 bash -c "$recipe" | tail -n 1) == 666090624 ]]
[[ -d ../bob/q18-parts && $(queens merge q18) == 666090624 ]]
if $PARALLEL_SSH bob true 2>/dev/null; then exit 1; fi
echo "The count over ssh passed, though a machine died."
