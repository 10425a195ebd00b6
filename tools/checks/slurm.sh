#!/bin/bash
# Runs a small study through inst/templates/slurm.tmpl on a one-node Slurm of
# its own, then stops the daemons. Slurm listens on every interface, so all of
# it runs in a network namespace that has only the loopback.
#
# Needs root, Debian's slurm-wlm, munge and iproute2, and an R that has ogive
# and future.batchtools.
set -euo pipefail
if [ "${1:-}" != isolated ]; then
  exec unshare --net "$0" isolated
fi
ip link set lo up
# getaddrinfo() gives no IPv4 address unless there is one besides 127.0.0.1.
ip address add 127.0.0.2/8 dev lo

tools=$(dirname "$(realpath "$0")")
work=$(mktemp -d)
chmod 755 "$work"
cd "$work"
daemons=()
stop() {
  status=$?
  [ $status = 0 ] || tail -n 15 ./*.log
  timeout 10 scancel --me || true
  kill "${daemons[@]}" || true
  wait
  rm -rf "$work"
  exit $status
}
trap stop EXIT

export SLURM_CONF=$work/slurm.conf
node=$(hostname -s)
cat >"$SLURM_CONF" <<CONF
ClusterName=ogive
SlurmctldHost=$node(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0
PropagatePrioProcess=1
GresTypes=gpu
NodeName=$node NodeAddr=127.0.0.1 CPUs=2 Gres=gpu:2 State=UNKNOWN
PartitionName=main Nodes=ALL Default=YES State=UP
CONF
# Two stand-ins for GPUs: Slurm hands them out, and nothing computes on them.
mknod gpu0 c 1 3
mknod gpu1 c 1 5
echo "Name=gpu File=$work/gpu[0-1]" >gres.conf

mkdir state spool
mungekey --create --keyfile munge.key
munged --foreground --key-file munge.key --socket "$work/munge.socket" \
  --pid-file munge.pid --seed-file munge.seed >munged.log 2>&1 &
daemons+=($!)
timeout 20 sh -c 'until [ -S munge.socket ]; do sleep 0.2; done'
slurmctld -D >slurmctld.log 2>&1 &
daemons+=($!)
slurmd -D >slurmd.log 2>&1 &
daemons+=($!)
timeout 60 sh -c 'until [ "$(sinfo -h -o %t)" = idle ]; do sleep 1; done'

USER=$(id -un) timeout 600 Rscript "$tools/slurm.R"
scontrol --oneliner show jobs | grep -oE '(JobId|JobState|NumCPUs|TresPerNode)=\S+' |
  paste - - - -
