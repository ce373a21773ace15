#!/bin/sh
# check_calls.sh LIBRARY: fails unless the misuse test calls every function that LIBRARY exports.
set -eu
cd "$(dirname "$0")"
cannot_fail='gpc_(backend_count|cache_clear|last_error|last_native_error|task_fail|version)'
status=0
for name in $(nm -D --defined-only "$1" | grep -o 'gpc_\w*' | grep -Evx "$cannot_fail"); do
    case $name in
    *_retain | *_release) pattern="X(${name%_*})" ;;
    *) pattern=$name ;;
    esac
    grep -qwF "$pattern" calls.inc misuse.c world.h || { echo "not called: $name" && status=1; }
done
exit $status
