# shellcheck shell=bash
# For steps that need a teacher. `serve ARGUMENTS` starts one on a free port and
# sets $address. $work is a scratch folder. Both go when the step ends.
work=$(mktemp -d)
daemons=()
trap 'for pid in "${daemons[@]}"; do kill "$pid"; wait "$pid"; done; rm -rf "$work"' EXIT

serve() {
  local out=$work/daemon${#daemons[@]}
  mkfifo "$out"
  (cd "$work" && exec "$FALLIBLE_BIN" serve "$@" --listen 127.0.0.1:0 --data "$out.data" --log-level warn >"$out") &
  daemons+=($!)
  exec {output}<"$out"
  read -r _ _ address <&"$output"
}
