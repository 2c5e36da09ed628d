#!/bin/sh
# Shows which providers work, and how to fix the others.
self=$(readlink -f -- "$0" 2>/dev/null) || self=$0
exec sh "$(dirname -- "$self")/council" status "$@"
