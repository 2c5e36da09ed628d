#!/bin/sh
# Asks the council, and prints the answers as JSON in the older "rounds" shape.
self=$(readlink -f -- "$0" 2>/dev/null) || self=$0
exec sh "$(dirname -- "$self")/council" ask --format rounds --chair none --stdin=false "$@"
