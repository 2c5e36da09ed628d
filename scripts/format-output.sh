#!/bin/sh
# Turns the JSON of query-council.sh (on stdin, in a file, or as the argument) into Markdown.
exec sh "$(dirname -- "$0")/council" render "$@"
