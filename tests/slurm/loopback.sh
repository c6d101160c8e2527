#!/usr/bin/env bash
# Run the workflow through a one-node SLURM cluster on 127.0.0.1, and compare its tables with a local run's.
# It needs root and Debian's slurm-wlm and munge. Use a container: it writes /etc/slurm/slurm.conf.
# Arguments, such as --configfile FILE, go to both runs.
set -euo pipefail
cd "$(dirname "$0")/../.."

conf=/etc/slurm/slurm.conf
if [ -e "$conf" ] || [ -e /run/munge/munge.socket.2 ]; then
    echo "This machine has SLURM or munge set up already. Run this in a fresh container." >&2
    exit 1
fi
make environment
.venv/bin/python -m pip install --quiet --constraint requirements.txt snakemake-executor-plugin-slurm

work=$(mktemp -d)
stop() {
    for file in "$work"/*.pid; do
        [ -s "$file" ] && kill "$(cat "$file")"
    done
    rm -f "$conf"
}
trap stop EXIT

# The plugin drops SLURM_CONF, so the file must be in its usual place.
cat > "$conf" <<CONF
ClusterName=local
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
ReturnToService=2
MinJobAge=3600
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldLogFile=$work/slurmctld.log
SlurmdLogFile=$work/slurmd.log
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=4000
PartitionName=debug Nodes=localhost Default=YES MaxTime=INFINITE State=UP
CONF
mkdir -p "$work/state" "$work/spool" /run/munge
mungekey --create --keyfile="$work/munge.key"
munged --force --key-file="$work/munge.key" --pid-file="$work/munged.pid" \
    --log-file="$work/munged.log" --seed-file="$work/munged.seed"
slurmctld
slurmd -N localhost

.venv/bin/snakemake --profile workflow/profiles/slurm "$@" --config results="$work/slurm"
.venv/bin/snakemake --cores all --quiet all "$@" --config results="$work/local"

completed=$(squeue --noheader --states=COMPLETED | wc -l)
[ "$completed" -gt 0 ]
count=0
for table in "$work"/local/*.csv; do
    cmp "$table" "$work/slurm/$(basename "$table")"
    count=$((count + 1))
done
echo "SLURM completed $completed jobs. All $count tables equal the local ones, byte for byte."
