#!/usr/bin/env bash
# What Slurm runs: one chunk in each task of the array, and the join in a job that is no array.
# Paths come as arguments, so nothing in them needs quoting. Usage: batch.sh KILN JOB_FOLDER [OPTION...]
set -euo pipefail

task=${SLURM_ARRAY_TASK_ID:-join}
exec >"$2/logs/$task.log" 2>&1
exec "$1" job run "$2" "$task" "${@:3}"
