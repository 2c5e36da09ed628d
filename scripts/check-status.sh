#!/bin/sh
# Shows which providers work, and how to fix the others.
exec sh "$(dirname -- "$0")/council" status "$@"
