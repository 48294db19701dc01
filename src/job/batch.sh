#!/usr/bin/env bash
# What Slurm runs: one chunk in each task of an array, or the join. TASK is "join", or the chunk of the array's task 0.
# Paths come as arguments, so nothing in them needs quoting. Usage: batch.sh KILN JOB_FOLDER TASK [OPTION...]
set -euo pipefail

task=$3
if [[ $task != join ]]; then task=$((task + SLURM_ARRAY_TASK_ID)); fi
exec >"$2/logs/$task.log" 2>&1
exec "$1" job run "$2" "$task" "${@:4}"
