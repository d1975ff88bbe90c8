# shellcheck shell=bash
# Shared by the scripts that start Hadoop or Hive.

# These servers listen on every interface, so they get a network that has only loopback.
# They also get processes of their own, which all end when the check does.
isolated() {
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(--map-root-user)
  unshare "${as_root[@]}" --net --uts --pid --mount-proc --fork --kill-child \
    bash -c 'hostname localhost && ip link set lo up && "$@"; exit' isolated "$@"
}

PATH=$PATH:/usr/sbin:/sbin
