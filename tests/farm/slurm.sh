#!/usr/bin/env bash
# The farm scripts on a Slurm cluster of one node, which has namespaces of its own: it is on no
# network, and the kernel ends its processes with this script. Usage: slurm.sh BUILD
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin
isolated=(setpriv --pdeathsig=KILL unshare --net --uts --pid --mount-proc --kill-child)

if [ $$ != 1 ]; then
    for program in slurmctld slurmd sbatch munged mungekey ip; do
        command -v $program >/dev/null && continue
        echo "The Slurm test needs $program, from Debian's slurm-wlm, munge and iproute2." \
            "Run 'make deps validate-slurm'." >&2
        exit 1
    done
    if [ "$(id -u)" != 0 ] || ! "${isolated[@]}" true; then
        echo "The Slurm test needs to be root, with the right to make namespaces (in a container," \
            "CAP_SYS_ADMIN, CAP_NET_ADMIN and CAP_MKNOD). Run 'sudo make validate-slurm'." >&2
        exit 1
    fi
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    "${isolated[@]}" bash "$0" "$1" "$work" && exit
    tail -n 20 "$work"/cluster/*.log "$work"/slurm-*.out >&2
    exit 1
fi

trap 'exit 1' INT TERM HUP # The first process of a namespace ignores signals that it does not catch.
# shellcheck source=tests/farm/checks.sh
source "$(dirname "$0")/checks.sh"
set_up "$1" "$2"

# Arguments: what is awaited, and a command that succeeds once it has come.
await() {
    local -ri deadline=SECONDS+180
    until "${@:2}"; do
        ((SECONDS < deadline)) || fail "gave up waiting for $1: $(squeue 2>&1)"
        sleep 0.2
    done
}

node_is_idle() {
    [ "$(sinfo --noheader --format=%T)" = idle ]
}

queue_is_empty() {
    local jobs
    jobs=$(squeue --noheader) && [ -z "$jobs" ]
}

# The node claims two GPUs, and cores enough for a job on each.
start_cluster() {
    local -r root=$PWD/cluster
    chmod 711 . # munged insists that its socket can be reached.
    mkdir -m711 "$root" "$root/state" "$root/spool"
    mknod "$root/gpu0" c 1 3 # Slurm takes any device for a GPU: these are null and zero.
    mknod "$root/gpu1" c 1 5
    hostname node
    ip link set lo up
    # Slurm resolves names with AI_ADDRCONFIG, which finds nothing if 127.0.0.1 is the only address.
    ip address add 127.0.0.2/8 dev lo
    echo "Name=gpu File=$root/gpu[0-1]" >"$root/gres.conf"
    export SLURM_CONF=$root/slurm.conf
    cat >"$SLURM_CONF" <<END
ClusterName=silt
SlurmctldHost=node(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$root/munge.socket
StateSaveLocation=$root/state
SlurmdSpoolDir=$root/spool
SlurmctldPidFile=$root/slurmctld.pid
SlurmdPidFile=$root/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MinJobAge=3600
GresTypes=gpu
NodeName=node NodeAddr=127.0.0.1 CPUs=16 Gres=gpu:2
PartitionName=all Nodes=node Default=YES
END
    mungekey --create --keyfile="$root/munge.key"
    munged --foreground --origin=127.0.0.1 --key-file="$root/munge.key" --socket="$root/munge.socket" \
        --pid-file="$root/munged.pid" --seed-file="$root/munge.seed" &>"$root/munged.log" &
    await munged test -S "$root/munge.socket"
    slurmctld -D &>"$root/slurmctld.log" &
    slurmd -D &>"$root/slurmd.log" &
    await "the node" node_is_idle
}

# Runs a command that ends by submitting a job, and waits for the queue to empty.
submit() {
    job=$("$@")
    job=${job##* }
    await "job $job" queue_is_empty
}

# The states in which the last job's tasks ended.
outcome() {
    squeue --noheader --states=all --array --jobs="$job" --format=%T | paste -sd' '
}

logged() {
    grep -q "$1" "slurm-$job"*.out || fail "job $job did not say '$1'"
}

start_cluster
export DEVICES="A|A"

begin "a split shot, each job on the GPU that it was allocated"
shot="it's a \"5%d\" \$shot"
submit "$FARM/split.sh" "$SCENE" "$shot" 11 4 slurm
same "$(outcome)" "COMPLETED COMPLETED COMPLETED"
is_whole "$shot"
same "$(devices_used)" "0 of 0,1 of 1"

begin "a sweep's array, each task on the GPU that it was allocated"
submit sbatch --array=0-1 "$FARM/sweep.sh" "$SCENE" "a 'sweep' 5%" "$SPEED" 1 "[2, 3]"
same "$(outcome)" "COMPLETED COMPLETED"
is_swept "a 'sweep' 5%/1" "a 'sweep' 5%/[2, 3]"
same "$(devices_used)" "0 of 0,1 of 1"

begin "a node that shows each job only its own GPU"
DEVICES=A submit sbatch --array=0-1 "$FARM/sweep.sh" "$SCENE" confined "$SPEED" 1 2
is_swept confined/1 confined/2
same "$(devices_used)" "0 of 0,0 of 1"

begin "GNU parallel within an allocation of two GPUs"
submit sbatch --gpus=2 "$FARM/sweep.sh" "$SCENE" within "$SPEED" 1 2
is_swept within/1 within/2
same "$(devices_used)" "0 of 0,1,1 of 0,1"

begin "a failed simulation cancels the array"
echo "groups: {a: {solver: missing}}" >bad.yaml
submit "$FARM/split.sh" bad.yaml bad 11 4 slurm
same "$(outcome)" "CANCELLED CANCELLED CANCELLED"
has_no_frames bad

rm "$shot"/*.png
for other in GALLIUM_DRIVER=softpipe MESA_GL_VERSION_OVERRIDE=3.3; do
    begin "chunks with $other fail"
    submit env $other sbatch --array=0-1 "$FARM/chunk.sh" "$SCENE" "$shot" 11 4
    same "$(outcome)" "FAILED FAILED"
    logged "other bits"
    has_no_frames "$shot"
done

begin "a task that was allocated a GPU and finds only software fails"
DEVICES='' submit sbatch --array=0 "$FARM/sweep.sh" "$SCENE" driverless "$SPEED" 1
same "$(outcome)" FAILED
logged "Is the driver missing?"
has_no_frames driverless/1

echo "The farm scripts work on $(sbatch --version)."
