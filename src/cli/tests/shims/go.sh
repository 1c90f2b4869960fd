#!/bin/sh
# Comes first on a gate's PATH as `go`. It steps out of the PATH, and hands `go test` to its shim.
here=${0%/*}
PATH=":$PATH:"
while :; do
  case $PATH in
    *":$here:"*) PATH="${PATH%%":$here:"*}:${PATH#*":$here:"}" ;;
    *) break ;;
  esac
done
PATH=${PATH#:}
PATH=${PATH%:}

if [ "$1" = test ] && [ -n "$PROOFHOUSE_NODE" ]; then
  exec "$PROOFHOUSE_NODE" "$here/../go.cjs" "$@"
fi
exec go "$@"
