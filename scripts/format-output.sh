#!/bin/sh
# Turns the JSON of query-council.sh (on stdin, in a file, or as the argument) into Markdown.
self=$(readlink -f -- "$0" 2>/dev/null) || self=$0
exec sh "$(dirname -- "$self")/council" render "$@"
