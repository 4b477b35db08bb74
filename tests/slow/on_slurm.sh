#!/bin/sh
# on_slurm.sh GPUVET
# Tries contrib/slurm on a cluster of its own, whose nodes have the stand-in driver that lies beside
# GPUVET. Needs root, and Debian's slurm-wlm, munge, jq and iproute2. The cluster lives in a
# temporary folder and in a network namespace that has only loopback.
set -eu
[ "${1:-}" = --isolated ] || exec unshare --net sh "$0" --isolated "$@"
program=$(realpath "$2")
root=$(cd "$(dirname "$0")/../.." && pwd)
contrib=$root/contrib/slurm
folder=$(mktemp -d)
daemons=''

stop() {
    for pid in $daemons; do
        kill "$pid" 2>/dev/null || true
        wait "$pid" || true
    done
    rm -rf "$folder"
}
trap stop EXIT
trap 'exit 130' INT TERM

fail() {
    tail -n 3 "$folder"/slurmctld.log "$folder"/n?.log >&2
    echo "FAILED: $*" >&2
    exit 1
}

# start NAME COMMAND...; they are stopped in the opposite order.
start() {
    log=$folder/$1.log
    shift
    "$@" </dev/null >"$log" 2>&1 &
    daemons="$! $daemons"
}

eventually() {
    for _ in $(seq 120); do
        ! "$@" >/dev/null 2>&1 || return 0
        sleep 0.5
    done
    fail "never true: $*"
}

# exits STATUS COMMAND...; what it said is left in the file "said".
exits() {
    expected=$1 status=0
    shift
    "$@" >said 2>&1 || status=$?
    [ $status -eq "$expected" ] || fail "exit status $status, not $expected: $* $(cat said)"
}

said() { grep -q -- "$1" said || fail "no \"$1\" in: $(cat said)"; }
reason() { sinfo --noheader --nodes="$1" --partition=all --format=%E; }
has_reason() { reason "$1" | grep -q -- "$2"; }
is_in_state() { [ "$(sinfo --noheader --nodes="$1" --partition=all --format=%T)" = "$2" ]; }

# hardware NODE DEVICES [STANDIN_FAIL]
hardware() {
    printf 'export STANDIN_DEVICES="%s" STANDIN_FAIL="%s"\n' "$2" "${3:-}" >"$1.env"
}

write_configuration() {
    cat >slurm.conf <<END
ClusterName=gpuvet
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$folder/munge.socket
StateSaveLocation=$folder/state
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/%n.pid
SlurmdSpoolDir=$folder/%n.spool
SlurmdLogFile=$folder/%n.steps.log
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/pgid
SelectType=select/cons_tres
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=n[1-4] NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 Port=[17001-17004] Gres=gpu:2
PartitionName=all Nodes=n[1-4] Default=YES
PartitionName=three Nodes=n[1-3]
END
    echo "CgroupPlugin=cgroup/v1" >cgroup.conf # version 2 would ask systemd for a scope
    touch gpu0 gpu1
    echo "Name=gpu File=$folder/gpu[0-1]" >gres.conf
    cat >gpuvet <<END
#!/bin/sh
[ -z "\${SLURMD_NODENAME:-}" ] || . "$folder/\$SLURMD_NODENAME.env"
cd "$root" && LD_LIBRARY_PATH="$(dirname "$program")/tests/standin" exec "$program" "\$@"
END
    cat >health-check <<END
#!/bin/sh
export SLURM_CONF="$SLURM_CONF" GPUVET="$GPUVET" PATH="$folder:$PATH"
exec "$contrib/health-check" "\$@"
END
    printf '#!/bin/sh\necho "$*" >>"%s/syslog"\n' "$folder" >./logger
    chmod +x gpuvet health-check logger
}

# n4 is never started.
start_cluster() {
    ip link set lo up
    ip address add 127.0.0.2/8 dev lo # getaddrinfo does not count 127.0.0.1 as having IPv4
    mungekey --create --keyfile=munge.key
    start munged munged --foreground --force --socket="$folder/munge.socket" \
        --key-file="$folder/munge.key" --pid-file="$folder/munged.pid" \
        --seed-file="$folder/munged.seed"
    eventually test -S munge.socket
    start slurmctld slurmctld -D
    for node in n1 n2 n3; do
        hardware $node tiny,tiny
        start $node slurmd -D -N $node
    done
    for node in n1 n2 n3; do eventually is_in_state $node idle; done
}

# check_partition STATUS PARTITION [SECONDS]
check_partition() {
    rm -rf reports
    exits "$1" "$contrib/check-partition" -o "$folder/reports" -w "${3:-60}" "$2" \
        --no-compile --memory 1MiB --max 64KiB --budget 0.1s
}

try_partition_check() {
    check_partition 0 three
    [ "$(jq -s '[.[].devices[] | select(.health == "ok")] | length' reports/*.json)" = 6 ] ||
        fail "not six healthy GPUs"
    [ -s reports/fleet.html ] || fail "no page"
    echo "ok: a sound partition passes"

    exits 2 "$contrib/check-partition" -o reports three
    said "reports is not empty"
    exits 2 "$contrib/check-partition" none
    said 'no partition "none"'
    exits 2 "$contrib/check-partition" three --expcet h100
    said "did you mean --expect"
    echo "ok: old reports, an unknown partition and a mistyped option are refused"

    hardware n2 tiny,tiny:memory_share=0.45
    hardware n3 tiny
    check_partition 1 three
    said "\[outlier\]" && said "n2.json" && said "expect-count"
    echo "ok: a slow GPU and a missing one fail"

    hardware n2 tiny,tiny
    hardware n3 tiny,tiny
    check_partition 1 all 15
    said "^n4 is silent" && said "\[unreadable-report\]"
    [ "$(grep -c "is silent" said)" = 1 ] || fail "n4 held up another node: $(cat said)"
    echo "ok: a silent node fails"
}

# health REASON DEVICES [STANDIN_FAIL [OPTION...]]: one round on n1. The reason "none" is no drain.
health() {
    wanted=$1
    hardware n1 "$2" "${3:-}"
    shift $(($# < 3 ? 2 : 3))
    exits "$([ "$wanted" = none ] && echo 0 || echo 1)" env SLURMD_NODENAME=n1 ./health-check "$@"
    has_reason n1 "^$wanted" || fail "the reason is \"$(reason n1)\", not \"$wanted\""
    echo "ok: $(cut -d ' ' -f 2- n1.env) $* -> $(reason n1)"
    [ "$wanted" = none ] || scontrol update NodeName=n1 State=RESUME
}

try_health_check() {
    health none tiny,tiny
    health none tiny,tiny:compute_processes=3:utilization_percent=100
    health none tiny,tiny cuInit=46 # CUDA_ERROR_DEVICE_UNAVAILABLE
    health none tiny,tiny cuInit=2  # CUDA_ERROR_OUT_OF_MEMORY
    health none tiny,tiny:ecc_corrected=5
    health none tiny,tiny:remap_pending=1 "" --ignore memory-remap-pending
    health "gpuvet: memory-ecc: GPU 1: .* 2$" tiny,tiny:ecc_uncorrected=2
    health "gpuvet: memory-remap-failed: GPU 0" tiny:remap_failed=1,tiny
    health "gpuvet: identity-mismatch: GPU 1" h100,h100:multiprocessor_count=100
    health "gpuvet: expect-count" tiny
    health "gpuvet: expect-count" ""
    health "gpuvet: expect-name" h100,h100 "" --expect h200
    health "gpuvet: driver-unresponsive" tiny,tiny cuInit=hang --timeout 2s

    exits 2 env SLURMD_NODENAME=n1 ./health-check --no-such-option
    has_reason n1 ^none || fail "a mistyped option drained the node"
    hardware n1 tiny
    scontrol update NodeName=n1 State=DRAIN Reason="new fans"
    exits 1 env SLURMD_NODENAME=n1 ./health-check
    has_reason n1 "^new fans$" || fail "an administrator's reason was replaced"
    echo "ok: a mistyped option drains nothing, and an earlier reason stays"
}

# n3 works hard while slurmd itself runs the check.
try_under_slurmd() {
    hardware n3 tiny:compute_processes=1:utilization_percent=100,tiny
    start job srun --nodelist=n3 --exclusive --gres=gpu:2 sleep 600
    eventually is_in_state n3 allocated
    printf 'HealthCheckProgram=%s\nHealthCheckInterval=3\n' "$folder/health-check" >>slurm.conf
    scontrol reconfigure
    hardware n2 tiny,tiny:ecc_uncorrected=1
    eventually has_reason n2 "^gpuvet: memory-ecc: GPU 1"
    grep -q "n2: memory-ecc" syslog || fail "nothing went to syslog"
    is_in_state n3 allocated || fail "a busy node was drained: $(reason n3)"
    hardware n3 tiny:compute_processes=1:remap_pending=1,tiny
    eventually is_in_state n3 draining
    scancel --nodelist=n3
    eventually is_in_state n3 drained
    echo "ok: slurmd drains a faulty node, and a busy one only when it has a fault"
}

export SLURM_CONF="$folder/slurm.conf" GPUVET="$folder/gpuvet"
cd "$folder"
write_configuration
start_cluster
try_partition_check
try_health_check
try_under_slurmd
