#!/bin/sh
# Asks the council, and prints the answers as JSON in the older "rounds" shape.
exec sh "$(dirname -- "$0")/council" ask --format rounds --chair none "$@"
