#!/bin/sh
# Asks the council and prints the path of its report, or manages background runs.
self=$(readlink -f -- "$0" 2>/dev/null) || self=$0
exec sh "$(dirname -- "$self")/council" job --chair none "$@"
