# A resident shell that runs one command at a time: starting a process from one as large as Cadre takes milliseconds,
# and a small shell forks in a fraction of one. It has to suit bash 3.2, which is what macOS has.
#
# Arguments: the mark that its reports begin with, `cell` if it has mounts of its own, and any wrapper for commands.
cadre_mark=$1 cadre_in_cell=$2
shift 2
cadre_wrapper=("$@")
set --
unset CADRE_RUNNER
exec 2>/dev/null

# The user's PATH may lead into the workspace, where a command could put a `sleep` of its own.
cadre_path=$PATH
PATH=/usr/bin:/bin:$PATH

# Lists in `cadre_pids` what is left of the command. A process that has left its group, as those of `timeout` and
# `setsid` do, still has this shell's mounts in a cell, and its variable elsewhere. Reading every environment is slow,
# so after a short command only the ids given out since are looked at, unless the argument says `all`.
cadre_left() {
  local each last files=()
  cadre_pids=
  kill -0 -- "-$cadre_job" && cadre_pids=-$cadre_job
  if [[ $cadre_in_cell ]]; then
    for each in /proc/[0-9]*; do
      [[ $cadre_own != *" $each "* && $each/ns/mnt -ef /proc/self/ns/mnt ]] && cadre_pids+=" ${each#/proc/}"
    done
  elif [[ -e /proc/self/environ ]]; then
    if [[ $1 != all ]] && read -r _ _ _ _ last </proc/loadavg && ((last >= cadre_job && last < cadre_job + 500)); then
      for ((each = cadre_job + 1; each <= last; each++)); do
        [[ -e /proc/$each ]] && files+=("/proc/$each/environ")
      done
    else
      for each in /proc/[0-9]*; do
        [[ $cadre_own != *" $each "* ]] && files+=("$each/environ")
      done
    fi
    [[ $files ]] && for each in $(grep -ls "CADRE_SHELL_$cadre_mark=" "${files[@]}"); do
      cadre_pids+=" ${each//[!0-9]/}"
    done
  fi
  [[ $cadre_pids ]]
}

# Politely, and after a second by force.
cadre_end() {
  cadre_left all || exit
  kill -- $cadre_pids
  for _ in {1..20}; do
    sleep 0.05
    kill -0 -- $cadre_pids || break
  done
  # Again and again, for what was being forked meanwhile.
  for _ in {1..5}; do
    cadre_left all || exit
    kill -9 -- $cadre_pids
  done
  exit
}

# This `cat` notices the end of input even while a command runs. That is how Cadre stops a runner, and it also happens
# when Cadre is killed, so no command outlives it. If a command has killed the runner, its watcher clears up instead.
exec < <(
  cadre_own=" /proc/$BASHPID "
  echo $BASHPID
  (echo $BASHPID && exec cat)
  kill $$ || cadre_end
)
# This one makes the output a true pipe, which `> /dev/stderr` needs.
exec > >(exec cat)
read -r cadre_watcher
read -r cadre_reader
cadre_own=" /proc/$$ /proc/$! /proc/$cadre_watcher /proc/$cadre_reader "

# Each command gets a subshell and a process group of its own, so nothing carries over to the next.
set -m
trap cadre_end TERM PIPE

cadre_next() {
  IFS= read -r -d '' cadre_setup && IFS= read -r -d '' cadre_command
}

cadre_enter() {
  set +m
  PATH=$cadre_path
  eval "$cadre_setup" || return
  [[ -z $cadre_wrapper ]] || exec "${cadre_wrapper[@]}" "$BASH" -c "$cadre_command"
}

cadre_follow() {
  cadre_job=$!
  printf '\0%s started %d %d\n' "$cadre_mark" $cadre_job $$
  wait $cadre_job
  local code=$?
  # What a command leaves behind gets a moment to end by itself before it counts as a background process.
  if cadre_left && sleep 0.1 && cadre_left; then
    printf '\0%s lingering %d\n' "$cadre_mark" $code
    while cadre_left; do
      sleep 0.5 &
      wait $!
    done
    exit
  fi
  cadre_job=
  printf '\0%s finished %d\n' "$cadre_mark" $code
}

# One line, evaluated by itself, so that an error's line number is counted from the start of the command.
cadre_loop='while cadre_next; do (cadre_enter && eval "$cadre_command") </dev/null 2>&1 & cadre_follow; done'
