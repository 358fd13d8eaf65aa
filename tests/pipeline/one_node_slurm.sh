#!/bin/bash
# Runs its arguments beside a one-node Slurm that lives in namespaces of its own, on loopback.
# Needs root and Debian's slurmctld, slurmd, slurm-client, munge and iproute2.
set -eu
if [ "${1:-}" != --inside ]; then
    exec unshare --net --mount --pid --fork --mount-proc bash "$0" --inside "$@"
fi
shift
state=$(mktemp -d)
chmod 755 "$state"
ip link set lo up
ip address add 127.0.0.2/8 dev lo
mount -t tmpfs none /etc/slurm  # job steps look for the configuration there and nowhere else
cat > /etc/slurm/slurm.conf <<CONF
ClusterName=local
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$state/munge
StateSaveLocation=$state/saved
SlurmdSpoolDir=$state/spool
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=4000 State=UNKNOWN
PartitionName=main Nodes=localhost Default=YES MaxTime=INFINITE State=UP
CONF
mungekey --create --keyfile "$state/key"
munged --foreground --force --key-file "$state/key" --socket "$state/munge" \
    --pid-file "$state/munged.pid" --seed-file "$state/seed" > "$state/log" 2>&1 &
sleep 1
slurmctld -D >> "$state/log" 2>&1 &
slurmd -D -N localhost >> "$state/log" 2>&1 &
for _ in $(seq 30); do
    [ "$(sinfo --noheader --format=%t 2>/dev/null)" = idle ] && break
    sleep 1
done
"$@"  # the daemons end with this process, the first of their namespace
